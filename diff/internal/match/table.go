package match

import (
	"math/bits"

	"github.com/xeisa/xeisa/diff/internal/form"
)

// table finds the keys that exactly one item of A and one of B have. It is
// reused for every search, and keeps the order in which A's items came.
type table struct {
	buckets []int32 // 1 + the index of a row
	rows    []row
}

type row struct {
	key  uint64
	a, b int32
}

const several = form.None - 1

// reset makes room for n items of A. All of them come before B's.
func (t *table) reset(n int) {
	size := 2 << bits.Len(uint(n))
	if cap(t.buckets) < size {
		t.buckets, t.rows = make([]int32, size), make([]row, 0, n)
	}
	t.buckets, t.rows = t.buckets[:size], t.rows[:0]
	clear(t.buckets)
}

func (t *table) bucket(key uint64) *int32 {
	for at := int(key >> 8); ; at++ {
		if b := &t.buckets[at&(len(t.buckets)-1)]; *b == 0 || t.rows[*b-1].key == key {
			return b
		}
	}
}

func (t *table) addA(key uint64, item int32) {
	if b := t.bucket(key); *b == 0 {
		t.rows = append(t.rows, row{key, item, form.None})
		*b = int32(len(t.rows))
	} else if r := &t.rows[*b-1]; r.a != item {
		r.a = several
	}
}

func (t *table) addB(key uint64, item int32) {
	b := t.bucket(key)
	if *b == 0 {
		return
	}
	if r := &t.rows[*b-1]; r.b == form.None {
		r.b = item
	} else if r.b != item {
		r.b = several
	}
}

func (t *table) eachUnique(visit func(a, b int32)) {
	for _, r := range t.rows {
		if r.a >= 0 && r.b >= 0 {
			visit(r.a, r.b)
		}
	}
}
