package match

import (
	"iter"
	"slices"
	"sort"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/xeisa/xeisa/diff/internal/form"
)

// Pair is an item of A and an item of B.
type Pair struct{ A, B int32 }

// Backbone returns the most pairs of p that are in the same order on both sides.
func Backbone(p *form.Pairing) []Pair {
	pairs := make([]Pair, 0, len(p.A.Ops)+1)
	for a, b := range p.ToB {
		if b != form.None {
			pairs = append(pairs, Pair{int32(a), b})
		}
	}
	return increasing(pairs)
}

// increasing keeps a longest subsequence in which B rises, by patience sorting.
func increasing(pairs []Pair) []Pair {
	tails := make([]int32, 0, len(pairs))
	before := make([]int32, len(pairs))
	for n, pair := range pairs {
		length := len(tails)
		if length > 0 && pairs[tails[length-1]].B > pair.B {
			length = sort.Search(length, func(k int) bool { return pairs[tails[k]].B > pair.B })
			tails[length] = int32(n)
		} else {
			tails = append(tails, int32(n))
		}
		if length > 0 {
			before[n] = tails[length-1]
		}
	}
	for k := len(tails) - 1; k > 0; k-- {
		tails[k-1] = before[tails[k]]
	}
	for k, n := range tails {
		pairs[k] = pairs[n]
	}
	return pairs[:len(tails)]
}

// gaps yields the stretch before each of the rising pairs, and the one from the
// last of them up to end, each as its first items and the items after its last.
func gaps(pairs []Pair, end Pair) iter.Seq2[Pair, Pair] {
	return func(yield func(from, to Pair) bool) {
		var from Pair
		for _, to := range pairs {
			if !yield(from, to) {
				return
			}
			from = Pair{to.A + 1, to.B + 1}
		}
		yield(from, end)
	}
}

// maxAligned bounds the tokens given to go-diff at once, whose time grows with
// the square of their number. Its own timeout would make results depend on the machine.
const maxAligned = 2048

// align returns the positions of a common subsequence of two lists of tokens.
func (m *matcher) align(ours, theirs []uint64) []Pair {
	if slices.Equal(ours, theirs) {
		pairs := make([]Pair, len(ours))
		for n := range pairs {
			pairs[n] = Pair{int32(n), int32(n)}
		}
		return pairs
	}
	x, y := spell(ours, theirs)
	pieces := (len(x.runes)+len(y.runes))/maxAligned + 1
	m.cutShort = m.cutShort || pieces > 1
	var pairs []Pair
	for piece := range pieces {
		a, b := len(x.runes)*piece/pieces, len(y.runes)*piece/pieces
		endA, endB := len(x.runes)*(piece+1)/pieces, len(y.runes)*(piece+1)/pieces
		for p := range common(x.runes[a:endA], y.runes[b:endB]) {
			pairs = append(pairs, Pair{x.positions[a+int(p.A)], y.positions[b+int(p.B)]})
		}
	}
	return pairs
}

// common yields the positions of a longest common subsequence.
func common(ours, theirs []rune) iter.Seq[Pair] {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	return func(yield func(Pair) bool) {
		var at Pair
		for _, edit := range differ.DiffMainRunes(slices.Clip(ours), slices.Clip(theirs), false) {
			for range edit.Text {
				if edit.Type == diffmatchpatch.DiffEqual && !yield(at) {
					return
				}
				if edit.Type != diffmatchpatch.DiffInsert {
					at.A++
				}
				if edit.Type != diffmatchpatch.DiffDelete {
					at.B++
				}
			}
		}
	}
}

// spelling is the tokens of a list that the other list has too, as go-diff takes them.
type spelling struct {
	runes     []rune
	positions []int32
}

// firstRune lies above the surrogates, which go-diff would take to be all equal.
const firstRune, runeCount = 0x10000, 0x100000

func spell(ours, theirs []uint64) (x, y spelling) {
	runes := make(map[uint64]rune, len(ours))
	for _, token := range ours {
		runes[token] = 0
	}
	next := rune(0)
	for n, token := range theirs {
		r, shared := runes[token]
		if shared && r == 0 {
			r, next = firstRune+next%runeCount, next+1
			runes[token] = r
		}
		if shared {
			y.runes, y.positions = append(y.runes, r), append(y.positions, int32(n))
		}
	}
	for n, token := range ours {
		if r := runes[token]; r != 0 {
			x.runes, x.positions = append(x.runes, r), append(x.positions, int32(n))
		}
	}
	return x, y
}
