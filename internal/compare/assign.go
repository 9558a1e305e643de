package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/xeisa/xeisa/internal/parallel"
)

const (
	// mostWeighed is the largest number of pairs of which every one is weighed.
	mostWeighed = 64 * 64
	// littleInCommon is the likeness below which a choice is doubtful.
	littleInCommon = 0.3
	// fullCost is the cost of two kernels with nothing in common. Costs are
	// whole numbers so that ties fall the same way on every machine.
	fullCost = 1 << 20
)

// edge is a possible pair.
type edge struct {
	likeness float64
	cost     int
}

// weigh takes the root of the distance, so that a close pair is never broken
// up to improve two poor ones. Labels may be guesses, so they only tip the balance.
func weigh(a, b *item) edge {
	likeness := a.sketch.likeness(b.sketch)
	cost := costOf(likeness)
	if a.Label != nil && b.Label != nil && a.Label.Primitive == b.Label.Primitive && a.Label.Problem == b.Label.Problem {
		cost -= cost/8 + 1
	}
	return edge{likeness, cost}
}

func costOf(likeness float64) int { return 1 + int(fullCost*math.Sqrt(1-likeness)) }

// nearly reports whether paying extra on top of the edge's cost would make little difference.
func (e edge) nearly(extra int) bool { return extra <= e.cost/20 }

// doubt says what speaks against pairing a with b, given a rival for b's place or a's.
func (e edge) doubt(a, b, rival *item) string {
	switch {
	case !a.readable() || !b.readable():
		return ""
	case e.likeness < littleInCommon:
		return fmt.Sprintf("only %d%% alike", int(100*e.likeness))
	case rival != nil || a.lost != nil:
		return cmp.Or(rival, a.lost).Rel + " fits about as well"
	case a.Name != b.Name:
		return "the names differ and so does the code"
	}
	return ""
}

// pairAlike pairs as many kernels as are at least as alike as least.
func (g group) pairAlike(least float64) {
	const mostRounds = 8
	for round := 0; len(g.a)*len(g.b) > mostWeighed; round++ {
		if round == mostRounds || !g.pairNeighbours(least) {
			if least == 0 {
				g.unpaired().pairBySize()
			}
			return
		}
		g = g.unpaired()
	}
	g.pairBest(least)
}

// pairBest finds the assignment of least total cost.
func (g group) pairBest(least float64) {
	rows, columns := g.a, g.b
	swapped := len(rows) > len(columns)
	if swapped {
		rows, columns = columns, rows
	}
	edges := slices.Collect(parallel.Map(rows, func(row *item) []edge {
		weighed := make([]edge, len(columns))
		for j, column := range columns {
			if weighed[j] = weigh(row, column); weighed[j].likeness < least {
				weighed[j].cost = costOf(least) + 1 // as good as unpaired
			}
		}
		return weighed
	}))
	rowOf := assign(len(rows), len(columns), func(i, j int) int { return edges[i][j].cost })
	for j, i := range rowOf {
		if i < 0 || edges[i][j].likeness < least {
			continue
		}
		var rival *item
		for k, other := range rowOf {
			extra := edges[i][k].cost - edges[i][j].cost
			if other >= 0 {
				extra += edges[other][j].cost - edges[other][k].cost
			}
			same := columns[k].digest == columns[j].digest || other >= 0 && rows[other].digest == rows[i].digest
			if rival == nil && !same && edges[i][k].likeness >= least && edges[i][j].nearly(extra) {
				rival = columns[k]
			}
		}
		a, b := rows[i], columns[j]
		if swapped {
			a, b = b, a
		}
		link(a, b, edges[i][j].doubt(a, b, rival))
	}
}

// assign gives each row a column of its own at the least total cost, and
// returns each column's row, or -1. There must be no more rows than columns.
// It is the Hungarian method with shortest augmenting paths, in rows² × columns steps.
func assign(rows, columns int, cost func(row, column int) int) []int {
	start := columns // a spare column, from which each row sets out
	rowOf := slices.Repeat([]int{-1}, columns+1)
	rowPrice, columnPrice := make([]int, rows), make([]int, columns+1)
	for row := range rows {
		distance := slices.Repeat([]int{math.MaxInt}, columns+1)
		previous, reached := make([]int, columns+1), make([]bool, columns+1)
		at := start
		for rowOf[start] = row; rowOf[at] >= 0; {
			reached[at] = true
			from, next := rowOf[at], -1
			for j := range columns {
				if reached[j] {
					continue
				}
				if d := cost(from, j) - rowPrice[from] - columnPrice[j]; d < distance[j] {
					distance[j], previous[j] = d, at
				}
				if next < 0 || distance[j] < distance[next] {
					next = j
				}
			}
			step := distance[next]
			for j := range rowOf {
				if reached[j] {
					rowPrice[rowOf[j]] += step
					columnPrice[j] -= step
				} else {
					distance[j] -= step
				}
			}
			at = next
		}
		for ; at != start; at = previous[at] {
			rowOf[at] = rowOf[previous[at]]
		}
	}
	return rowOf[:columns]
}
