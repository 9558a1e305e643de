package compare

import (
	"fmt"
	"path"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/parallel"
)

// How alike two kernels must be, from 0 to 1, to be paired with less and less
// else in common.
const (
	alikeElsewhere = 0.5
	alikeRenamed   = 0.8
)

// item is a kernel that is being paired.
type item struct {
	*catalog.Kernel
	digest  catalog.Digest // zero if it cannot be read
	sketch  *sketch        // made when first needed
	partner *item
	doubt   string
	lost    *item // went to another kernel that it fitted no better
}

// group is the kernels of either side that may be paired with each other.
type group struct{ a, b []*item }

// key is what the kernels of a group have in common.
type key struct {
	place, member, name, buffers string
	raw                          bool
	platform                     decode.Platform
}

// Match pairs the kernels of two inputs by name and content, never by a dump's
// counter. The pairs are in B's order, with removed kernels where A had them.
func Match(before, after *catalog.Input) []*Pair {
	all := group{itemsOf(before), itemsOf(after)}
	if len(all.a) == 1 && len(all.b) == 1 && (!before.Folder || !after.Folder) {
		a, b := all.a[0].Kernel, all.b[0].Kernel
		return []*Pair{{A: a, B: b, Renamed: a.Name != b.Name && a.Format != catalog.Raw && b.Format != catalog.Raw}}
	}
	parallel.Do(slices.Concat(all.a, all.b), (*item).readDigest)
	all.pairUnreadableFiles()
	all.launched().pairWithin(0, sameProblem(inSameFile))
	all.launched().pairWithin(0, sameProblem(byName))
	all.pairWithin(0, inSameFile)
	all.pairWithin(0, inSameFolder)
	all.pairSoleNames()
	all.pairWithin(alikeElsewhere, byName)
	all.pairWithin(alikeRenamed, func(it *item) key { return key{platform: it.Platform} })
	return all.pairs()
}

// itemsOf leaves stubs out, which come and go with the container's format.
func itemsOf(in *catalog.Input) []*item {
	var items []*item
	for _, k := range in.Kernels {
		if !k.Stub {
			items = append(items, &item{Kernel: k})
		}
	}
	return items
}

// readDigest leaves its error for Compare to meet again.
func (it *item) readDigest() { it.digest, _ = it.Digest() }

func (it *item) readable() bool { return it.digest != catalog.Digest{} }

// inSameFile takes a folder of dumps for one file: their own names hold a counter.
func inSameFile(it *item) key {
	if it.Format == catalog.Raw {
		return key{place: path.Dir(it.Rel), name: it.Name, raw: true}
	}
	return key{place: it.Rel, member: it.Member, name: it.Name}
}

func inSameFolder(it *item) key {
	return key{place: path.Dir(it.Rel), name: it.Name, raw: it.Format == catalog.Raw, platform: it.Platform}
}

// byName does not take one member of a fat binary for the port of another.
func byName(it *item) key {
	if it.Member != "" {
		return key{name: it.Name, platform: it.Platform}
	}
	return key{name: it.Name}
}

// launched keeps the kernels of captured launches.
func (g group) launched() group {
	hasNone := func(it *item) bool { return it.Launch == "" }
	return group{slices.DeleteFunc(slices.Clone(g.a), hasNone), slices.DeleteFunc(slices.Clone(g.b), hasNone)}
}

// sameProblem narrows a key to launches whose buffers have the same sizes. A capture's folders hold a counter.
func sameProblem(keyOf func(*item) key) func(*item) key {
	return func(it *item) key {
		k := keyOf(it)
		k.buffers = fmt.Sprint(it.BufferSizes())
		return k
	}
}

// split returns the groups that have kernels on both sides, in A's order.
func (g group) split(keyOf func(*item) key) []group {
	var groups []group
	index := map[key]int{}
	for _, it := range g.a {
		i, ok := index[keyOf(it)]
		if !ok {
			i, groups = len(groups), append(groups, group{})
			index[keyOf(it)] = i
		}
		groups[i].a = append(groups[i].a, it)
	}
	for _, it := range g.b {
		if i, ok := index[keyOf(it)]; ok {
			groups[i].b = append(groups[i].b, it)
		}
	}
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.b) == 0 })
}

func (g group) unpaired() group {
	paired := func(it *item) bool { return it.partner != nil }
	return group{slices.DeleteFunc(slices.Clone(g.a), paired), slices.DeleteFunc(slices.Clone(g.b), paired)}
}

func (g group) oneToOne() bool { return len(g.a) == 1 && len(g.b) == 1 }

func (g group) exhausted() bool { return len(g.a) == 0 || len(g.b) == 0 }

func link(a, b *item, doubt string) { a.partner, b.partner, b.doubt = b, a, doubt }

// pairUnreadableFiles keeps the kernels of a container from looking added or
// removed when its counterpart cannot be read.
func (g group) pairUnreadableFiles() {
	for _, file := range g.split(func(it *item) key { return key{place: it.Rel, member: it.Member} }) {
		for _, a := range file.a {
			if b := file.b[0]; b.Err != nil && a.Format != catalog.Raw {
				link(a, b, "")
			}
		}
		for _, b := range file.b {
			if a := file.a[0]; a.Err != nil && b.Format != catalog.Raw {
				link(a, b, "")
			}
		}
	}
}

// pairSoleNames pairs the kernels whose name is on each side once, wherever they are.
func (g group) pairSoleNames() {
	for _, name := range g.split(byName) {
		if name.oneToOne() && !name.unpaired().exhausted() {
			link(name.a[0], name.b[0], "")
		}
	}
}

// pairWithin pairs, in each group, equal kernels and then those that are most
// alike, and at least as alike as least.
func (g group) pairWithin(least float64, keyOf func(*item) key) {
	var open []group
	var unsketched []*item
	for _, sub := range g.unpaired().split(keyOf) {
		if sub.oneToOne() && least == 0 {
			link(sub.a[0], sub.b[0], "")
			continue
		}
		sub.pairEqual()
		if sub = sub.unpaired(); !sub.exhausted() {
			open = append(open, sub)
			unsketched = append(append(unsketched, sub.a...), sub.b...)
		}
	}
	sketchAll(unsketched)
	for _, sub := range open {
		sub.pairAlike(least)
	}
}

func (g group) pairEqual() {
	waiting := map[catalog.Digest][]*item{}
	for _, b := range g.b {
		waiting[b.digest] = append(waiting[b.digest], b)
	}
	for _, a := range g.a {
		if equal := waiting[a.digest]; a.readable() && len(equal) > 0 {
			link(a, equal[0], "")
			waiting[a.digest] = equal[1:]
		}
	}
}

// pairs lists the outcome.
func (g group) pairs() []*Pair {
	var rows [][2]*item
	alone := map[*item][]*item{} // by the paired kernel that they follow in A
	var last *item
	for _, a := range g.a {
		if a.partner != nil && a.partner.partner == a {
			last = a
		} else {
			alone[last] = append(alone[last], a)
		}
	}
	addAlone := func(after *item) {
		for _, a := range alone[after] {
			rows = append(rows, [2]*item{a, a.partner})
		}
		delete(alone, after)
	}
	addAlone(nil)
	for _, b := range g.b {
		rows = append(rows, [2]*item{b.partner, b})
		addAlone(b.partner)
	}
	pairs := make([]*Pair, len(rows))
	for i, row := range rows {
		pairs[i] = newPair(row[0], row[1])
	}
	markDuplicates(rows, pairs)
	return pairs
}

func newPair(a, b *item) *Pair {
	switch {
	case a == nil:
		return &Pair{B: b.Kernel}
	case b == nil:
		return &Pair{A: a.Kernel}
	}
	return &Pair{A: a.Kernel, B: b.Kernel, Doubt: b.doubt, Renamed: a.Name != b.Name && a.readable() && b.readable()}
}

// identity is equal for kernels that compare alike against any other.
type identity struct {
	digest   catalog.Digest
	platform decode.Platform
	library  *catalog.Kernel
}

func identityOf(it *item) identity {
	if it == nil {
		return identity{}
	}
	return identity{it.digest, it.Platform, it.Library}
}

func markDuplicates(rows [][2]*item, pairs []*Pair) {
	first := map[[2]identity]*Pair{}
	mark := func(id [2]identity, p *Pair) *Pair {
		if earlier := first[id]; earlier != nil {
			return earlier
		}
		first[id] = p
		return nil
	}
	for i, row := range rows {
		if a, b := row[0], row[1]; a != nil && b != nil && a.readable() && b.readable() {
			pairs[i].DuplicateOf = mark([2]identity{identityOf(a), identityOf(b)}, pairs[i])
			mark([2]identity{0: identityOf(a)}, pairs[i])
			mark([2]identity{1: identityOf(b)}, pairs[i])
		}
	}
	for i, row := range rows {
		if a, b := row[0], row[1]; a == nil && b.readable() || b == nil && a.readable() {
			pairs[i].DuplicateOf = mark([2]identity{identityOf(a), identityOf(b)}, pairs[i])
		}
	}
}
