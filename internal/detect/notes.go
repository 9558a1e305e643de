package detect

import (
	"fmt"
	"slices"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/plain"
)

// Notes says what was chosen and why: a line for each platform, with
// the best evidence for it, and one for each kind of contradiction.
func Notes(kernels []*Kernel) []string {
	type kind struct {
		platform    string
		contradicts arch.Set
	}
	var order []kind
	groups := map[kind][]*Kernel{}
	for _, k := range kernels {
		key := kind{k.PlatformName(), k.contradicts}
		if k.reason == byFlag && key.contradicts == 0 {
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
	k := slices.MinFunc(group, func(a, b *Kernel) int { return int(a.reason) - int(b.reason) })
	files := andOthers(group, func(k *Kernel) string { return k.Where })
	switch {
	case k.contradicts != 0 && k.reason == byFlag && k.Witness != "":
		return fmt.Sprintf("warning: -p %v may misread %s; going by %s, the likely platform is %v", k.Platform, files, k.Witness, k.contradicts)
	case k.contradicts != 0 && k.reason == byFlag:
		return fmt.Sprintf("warning: -p %v does not fit %s, and may misread it; the likely platform is %v", k.Platform, files, k.contradicts)
	case k.contradicts != 0:
		return fmt.Sprintf("warning: %s says %v, but the code of %s is for %s and is read as that", k.Witness, k.contradicts, files, k.PlatformName())
	}
	note := "platform " + k.PlatformName()
	if !alone {
		note += " for " + files
	}
	switch k.reason {
	case byContainer:
		return note + ": stated in the binary"
	case byWitness:
		witnessed := slices.DeleteFunc(slices.Clone(group), func(k *Kernel) bool { return k.reason != byWitness })
		return note + ": from " + andOthers(witnessed, func(k *Kernel) string { return k.Witness })
	case byBytes:
		if note += ": no other"; k.setAside != 0 {
			note += " before " + k.setAside.String()
		}
		if k.Trial.listed {
			return note + " fits every line of " + k.Where
		}
		return note + " explains every bit of " + k.Where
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
