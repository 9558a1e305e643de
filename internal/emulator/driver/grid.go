package driver

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Grid is how a launch's work-items fall into groups and threads.
type Grid struct {
	Dimensions            int
	Global, Local, Offset [3]int
	Counts                [3]int // of groups; the last in each dimension may be partial

	simd  int
	order [3]int // of the dimensions within a group, fastest first
}

func product(size [3]int) int { return size[0] * size[1] * size[2] }

// RequiredSize returns that of the kernel's work-groups, or nil.
func (k *Kernel) RequiredSize() []int {
	if size := k.Info.Env.GroupSize; len(size) == 3 && size[0] != 0 {
		return size
	}
	return nil
}

func newGrid(launch Launch, k *Kernel) (Grid, error) {
	info, ones := k.Info, [3]int{1, 1, 1}
	g := Grid{Dimensions: len(launch.Global), Global: ones, Local: ones, simd: info.Env.SIMD, order: [3]int{0, 1, 2}}
	switch {
	case g.Dimensions < 1 || g.Dimensions > 3:
		return g, fmt.Errorf("the global size has %d dimensions, and needs 1 to 3", g.Dimensions)
	case len(launch.Local) > g.Dimensions || len(launch.Offset) > g.Dimensions:
		return g, errors.New("the local size or the offset has more dimensions than the global size")
	case !slices.Contains([]int{1, 8, 16, 32}, g.simd):
		return g, fmt.Errorf(".ze_info gives a SIMD width of %d", g.simd)
	}
	copy(g.Global[:], launch.Global)
	copy(g.Local[:], launch.Local)
	copy(g.Offset[:], launch.Offset)
	if slices.Equal(slices.Sorted(slices.Values(info.Env.WalkOrder)), g.order[:]) {
		g.order = [3]int(info.Env.WalkOrder)
	}
	items := 1.0
	for i, size := range g.Global {
		if items *= float64(size); size < 1 || int64(size) > math.MaxUint32 || items > maxItems {
			return g, fmt.Errorf("the global size %v is not within 1 and 2^32 in each dimension, and 2^40 in all", launch.Global)
		}
		if g.Offset[i] < 0 || int64(g.Offset[i]) > math.MaxUint32 {
			return g, fmt.Errorf("the offset %v is not within 0 and 2^32", launch.Offset)
		}
	}
	required := k.RequiredSize()
	switch given := slices.ContainsFunc(launch.Local, func(n int) bool { return n != 0 }); {
	case required != nil && given && g.Local != [3]int(required):
		return g, fmt.Errorf("the local size is %v, and the kernel requires %v", launch.Local, required)
	case required != nil:
		g.Local = [3]int(required)
	case !given:
		g.chooseLocal()
	}
	if slices.Min(g.Local[:]) < 1 || slices.Max(g.Local[:]) > maxGroupItems || product(g.Local) > maxGroupItems || g.threadsOf(g.Local) > maxThreads {
		return g, fmt.Errorf("the local size %v is not within 1 and %d work-items", g.Local[:g.Dimensions], min(maxGroupItems, maxThreads*g.simd))
	}
	for i := range g.Counts {
		g.Counts[i] = (g.Global[i] + g.Local[i] - 1) / g.Local[i]
	}
	return g, nil
}

// chooseLocal takes the largest divisor of each dimension in turn that there is room for.
func (g *Grid) chooseLocal() {
	const threads = 8
	room := threads * g.simd
	for i, size := range g.Global {
		for g.Local[i] = room; size%g.Local[i] != 0; {
			g.Local[i]--
		}
		room /= g.Local[i]
	}
}

// Items returns the number of work-items.
func (g *Grid) Items() int { return product(g.Global) }

// Groups returns the number of work-groups.
func (g *Grid) Groups() int { return product(g.Counts) }

// Threads returns the number of threads in a whole work-group.
func (g *Grid) Threads() int { return g.threadsOf(g.Local) }

func (g *Grid) threadsOf(size [3]int) int { return (product(size) + g.simd - 1) / g.simd }

// group returns the id and the size of a group. They are numbered with x fastest.
func (g *Grid) group(number int) (id, size [3]int) {
	for i := range id {
		id[i], number = number%g.Counts[i], number/g.Counts[i]
		size[i] = min(g.Local[i], g.Global[i]-id[i]*g.Local[i])
	}
	return id, size
}

// localID returns the id of the nth work-item of a group. It wraps, for the idle channels of the last thread.
func (g *Grid) localID(size [3]int, n int) (id [3]int) {
	for _, i := range g.order {
		id[i], n = n%size[i], n/size[i]
	}
	return id
}

func (g *Grid) globalID(group, local [3]int) (id [3]int) {
	for i := range id {
		id[i] = g.Offset[i] + group[i]*g.Local[i] + local[i]
	}
	return id
}

// Item returns the global id of the work-item in a channel, or of its thread's first if the channel has none.
func (g *Grid) Item(group, thread, channel int) [3]int {
	id, size := g.group(group)
	n := thread*g.simd + channel
	if channel >= g.simd || n >= product(size) {
		n = thread * g.simd
	}
	return g.globalID(id, g.localID(size, n))
}

// Has reports whether the launch has a work-item with the given global id.
func (g *Grid) Has(item [3]int) bool {
	for i, n := range item {
		if n < g.Offset[i] || n-g.Offset[i] >= g.Global[i] {
			return false
		}
	}
	return true
}
