package compare

import (
	"cmp"
	"slices"
	"sort"

	"github.com/xeisa/xeisa/internal/parallel"
)

// A large group is not searched pair by pair. What few kernels have, such as
// a problem's strides, tells which belong together, so each kernel is weighed
// against those that share its rarest features. The work is linear.
const (
	mostVotes      = 2048 // for one kernel's candidates
	mostVoters     = 256  // from one feature
	mostCandidates = 16
)

// copies is the unpaired kernels of one side that are all the same.
type copies []*item

// distinct returns the items with their copies, smallest first.
func distinct(items []*item) []copies {
	var all []copies
	index := map[*sketch]int{} // copies share their sketch
	for _, it := range items {
		i, ok := index[it.sketch]
		if !ok {
			i, all = len(all), append(all, nil)
			index[it.sketch] = i
		}
		all[i] = append(all[i], it)
	}
	slices.SortStableFunc(all, func(x, y copies) int { return bySize(x[0], y[0]) })
	return all
}

func bySize(a, b *item) int { return cmp.Compare(a.sketch.total, b.sketch.total) }

// index finds the kernels that have a feature.
type index struct {
	kernels []copies
	holders map[uint32][]int32 // in the order of kernels
}

func indexOf(kernels []copies) *index {
	x := &index{kernels, map[uint32][]int32{}}
	for i, k := range kernels {
		for _, feature := range k[0].sketch.features {
			x.holders[feature] = append(x.holders[feature], int32(i))
		}
	}
	return x
}

// candidates returns the kernels most likely to be it.
func (x *index) candidates(it *item) []int32 {
	var lists [][]int32
	for _, feature := range it.sketch.features {
		if holders := x.holders[feature]; len(holders) > 0 {
			lists = append(lists, holders)
		}
	}
	slices.SortStableFunc(lists, func(p, q []int32) int { return cmp.Compare(len(p), len(q)) })
	sameSize := int32(sort.Search(len(x.kernels), func(i int) bool { return bySize(x.kernels[i][0], it) >= 0 }))
	votes := map[int32]int{}
	var found []int32
	for cast := 0; cast < mostVotes && len(lists) > 0; lists = lists[1:] {
		holders := lists[0]
		near, _ := slices.BinarySearch(holders, sameSize)
		from := max(min(near-mostVoters/2, len(holders)-mostVoters), 0)
		for _, k := range holders[from:min(from+mostVoters, len(holders))] {
			if votes[k] == 0 {
				found = append(found, k)
			}
			votes[k] += 1 + fullCost/len(holders)
			cast++
		}
	}
	apart := func(k int32) int {
		return max(x.kernels[k][0].sketch.total-it.sketch.total, it.sketch.total-x.kernels[k][0].sketch.total)
	}
	slices.SortFunc(found, func(p, q int32) int {
		return cmp.Or(cmp.Compare(votes[q], votes[p]), cmp.Compare(apart(p), apart(q)), cmp.Compare(p, q))
	})
	return found[:min(len(found), mostCandidates)]
}

// neighbour is a candidate for a kernel of A.
type neighbour struct {
	edge
	a, b int32 // among the distinct kernels
}

func byCost(x, y neighbour) int { return cmp.Compare(x.cost, y.cost) }

// pairNeighbours pairs the closest candidates first, and reports whether there were any.
func (g group) pairNeighbours(least float64) (paired bool) {
	as, x := distinct(g.a), indexOf(distinct(g.b))
	var neighbours [][]neighbour
	for list := range parallel.Map(as, func(a copies) []neighbour { return x.neighbours(a[0], least) }) {
		for i := range list {
			list[i].a = int32(len(neighbours))
		}
		neighbours = append(neighbours, list)
	}
	all := slices.Concat(neighbours...)
	slices.SortStableFunc(all, byCost)
	type choice struct {
		edge
		*item
	}
	taken := make([]choice, len(x.kernels))
	for _, n := range all {
		a, b := &as[n.a], &x.kernels[n.b]
		if last := taken[n.b]; len(*a) > 0 && len(*b) == 0 && last.nearly(n.cost-last.cost) {
			(*a)[0].lost = last.item
		}
		for ; len(*a) > 0 && len(*b) > 0; *a, *b = (*a)[1:], (*b)[1:] {
			link((*a)[0], (*b)[0], n.doubt((*a)[0], (*b)[0], x.rival(n, neighbours[n.a])))
			taken[n.b], paired = choice{n.edge, (*b)[0]}, true
		}
	}
	return paired
}

func (x *index) neighbours(it *item, least float64) []neighbour {
	var list []neighbour
	for _, k := range x.candidates(it) {
		if e := weigh(it, x.kernels[k][0]); e.likeness >= least {
			list = append(list, neighbour{edge: e, b: k})
		}
	}
	return list
}

// rival returns an unpaired kernel that is nearly as good as the chosen one, if any.
func (x *index) rival(chosen neighbour, others []neighbour) *item {
	for _, n := range others {
		if n.b != chosen.b && len(x.kernels[n.b]) > 0 && chosen.nearly(n.cost-chosen.cost) {
			return x.kernels[n.b][0]
		}
	}
	return nil
}

// pairBySize is the last resort for many kernels that nothing tells apart.
func (g group) pairBySize() {
	slices.SortStableFunc(g.a, bySize)
	slices.SortStableFunc(g.b, bySize)
	for i := range min(len(g.a), len(g.b)) {
		link(g.a[i], g.b[i], "paired by size alone")
	}
}
