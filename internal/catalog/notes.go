package catalog

import (
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/plain"
)

// platformNotes says what was chosen and why: a line for each platform, with
// the best evidence for it, and one for each kind of contradiction.
func platformNotes(kernels []*Kernel) []string {
	type kind struct {
		platform    string
		contradicts arch.Set
	}
	var order []kind
	groups := map[kind][]*Kernel{}
	for _, k := range kernels {
		key := kind{k.PlatformName(), k.choice.contradicts}
		if k.Err != nil || k.choice.reason == byFlag && key.contradicts == 0 {
			continue
		}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], k)
	}
	var notes []string
	for _, key := range order {
		notes = append(notes, platformNote(groups[key], len(order) == 1))
	}
	return notes
}

func platformNote(group []*Kernel, alone bool) string {
	k := slices.MinFunc(group, func(a, b *Kernel) int { return int(a.choice.reason) - int(b.choice.reason) })
	c := k.choice
	files := andOthers(group, (*Kernel).Where)
	switch {
	case c.contradicts != 0 && c.reason == byFlag && c.witness != "":
		return fmt.Sprintf("warning: -p %v may misread %s; going by %s, the likely platform is %v", k.Platform, files, c.witness, c.contradicts)
	case c.contradicts != 0 && c.reason == byFlag:
		return fmt.Sprintf("warning: -p %v does not fit %s, and may misread it; the likely platform is %v", k.Platform, files, c.contradicts)
	case c.contradicts != 0:
		return fmt.Sprintf("warning: %s says %v, but the code of %s is for %s and is read as that", c.witness, c.contradicts, files, k.PlatformName())
	}
	note := "platform " + k.PlatformName()
	if !alone {
		note += " for " + files
	}
	switch c.reason {
	case byContainer:
		return note + ": stated in the binary"
	case byWitness:
		witnessed := slices.DeleteFunc(slices.Clone(group), func(k *Kernel) bool { return k.choice.reason != byWitness })
		return note + ": from " + andOthers(witnessed, func(k *Kernel) string { return k.choice.witness })
	case byBytes:
		return note + ": no other explains every bit of " + k.Where()
	case byCompany:
		return note + ": that of the other kernels"
	}
	return note + ": the code reads the same on each, and nothing tells them apart"
}

// andOthers names the first kernel's file, and counts the others'.
func andOthers(group []*Kernel, file func(*Kernel) string) string {
	distinct := map[string]bool{}
	for _, k := range group {
		distinct[file(k)] = true
	}
	if len(distinct) == 1 {
		return file(group[0])
	}
	return file(group[0]) + " and " + plain.Count(len(distinct)-1, "more file")
}
