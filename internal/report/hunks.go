package report

import (
	"slices"
	"strconv"

	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/compare"
)

// View says how much of a comparison to show.
type View struct {
	Context int  // unchanged instructions around each change
	Unfold  bool // show every one of many like changes
	Strict  bool // show what was set aside too
}

// Hunk is a run of rows in one loop or region, with changes among them.
type Hunk struct {
	Place string
	Items []Item
}

// Item is a row of a diff.Result to show.
type Item struct {
	Row int
	// Folded are the later rows with a like change, which this one stands for.
	Folded []int
}

// foldFrom is the least number of like changes that are folded into one.
const foldFrom = 4

// rowState is what becomes of a row in the report.
type rowState uint8

const (
	quiet  rowState = iota // shown only as context
	shown                  // a change
	folded                 // stood for by an earlier row
)

// Hunks returns the parts of the comparison to show.
func (p *Pair) Hunks(v View) []Hunk {
	if p.Diff == nil || len(p.Diff.Changes) == 0 && !v.Strict {
		return nil
	}
	states := make([]rowState, len(p.Diff.Rows))
	for r, row := range p.Diff.Rows {
		if row.Change != diff.None || v.Strict && row.Noise != 0 {
			states[r] = shown
		}
	}
	var hunks []Hunk
	for _, s := range p.sections() {
		var folds map[int][]int
		if !v.Unfold {
			folds = p.fold(s.Span, states)
		}
		for _, rows := range neighbourhoods(s.Span, states, v.Context) {
			hunk := Hunk{Place: s.side.Place(s.at)}
			for _, r := range rows {
				hunk.Items = append(hunk.Items, Item{r, folds[r]})
			}
			hunks = append(hunks, hunk)
		}
	}
	return hunks
}

// section is a run of rows in one place, named by one of its instructions.
type section struct {
	Span
	side *Side
	at   int32
}

// sections splits the rows wherever B enters another loop or region. A
// removed instruction stays with its neighbours unless its whole loop is gone.
func (p *Pair) sections() []section {
	survives := make([]bool, len(p.A.Graph.Loops))
	for _, row := range p.Diff.Rows {
		if row.A != diff.None && row.B != diff.None {
			if loop := p.A.loop(row.A); loop >= 0 {
				survives[loop] = true
			}
		}
	}
	var sections []section
	for r, row := range p.Diff.Rows {
		next, last := section{Span{Start: r, End: r + 1}, p.B, row.B}, len(sections)-1
		if row.B == diff.None {
			next.side, next.at = p.A, row.A
			if loop := p.A.loop(row.A); last >= 0 && (loop < 0 || survives[loop]) {
				next.side, next.at = p.neighbour(r, sections[last])
			}
		}
		if last >= 0 && sections[last].side == next.side && next.side.samePlace(sections[last].at, next.at) {
			sections[last].End = r + 1
		} else {
			sections = append(sections, next)
		}
	}
	return sections
}

// neighbour names the place of the removed row r: that of the section before
// it, or of the row after it if a loop's edge lies between.
func (p *Pair) neighbour(r int, before section) (*Side, int32) {
	rows := p.Diff.Rows
	loop := p.A.loop(rows[r].A)
	if rows[r-1].A == diff.None || p.A.loop(rows[r-1].A) == loop {
		return before.side, before.at
	}
	for _, row := range rows[r:] {
		if row.A != diff.None && p.A.loop(row.A) != loop {
			break
		}
		if row.A != diff.None && row.B != diff.None {
			return p.B, row.B
		}
	}
	return p.A, rows[r].A
}

// fold hides all but the first of each large group of like changes in a
// section, and returns the hidden rows by the row that stands for them.
func (p *Pair) fold(s Span, states []rowState) map[int][]int {
	groups := map[compare.Likeness][]int{}
	for r := s.Start; r < s.End; r++ {
		if row := p.Diff.Rows[r]; row.Change != diff.None {
			like := p.Likeness[row.Change]
			groups[like] = append(groups[like], r)
		}
	}
	folds := map[int][]int{}
	for _, rows := range groups {
		if len(rows) >= foldFrom {
			folds[rows[0]] = rows[1:]
			for _, r := range rows[1:] {
				states[r] = folded
			}
		}
	}
	return folds
}

// neighbourhoods returns the shown rows of a section with their context, in
// groups that touch. Folded rows do not part a group, but end its context.
func neighbourhoods(s Span, states []rowState, context int) [][]int {
	var groups [][]int
	next := s.Start // the first row that is in no group yet
	for r := s.Start; r < s.End; r++ {
		if states[r] != shown {
			continue
		}
		from, to := r, r+1
		for from > next && r-from < context && states[from-1] == quiet {
			from--
		}
		for to < s.End && to-r <= context && states[to] == quiet {
			to++
		}
		if len(groups) == 0 || slices.Contains(states[next:from], quiet) {
			groups = append(groups, nil)
		}
		for ; from < to; from++ {
			groups[len(groups)-1] = append(groups[len(groups)-1], from)
		}
		next = to
	}
	return groups
}

// foldText describes an item that stands for others: "32 x dpas.8x8 added".
func (p *Pair) foldText(item Item) string {
	row := p.Diff.Rows[item.Row]
	side, i := p.newer(row)
	return strconv.Itoa(1+len(item.Folded)) + " x " + mnemonic(&side.Graph.Code[i]) + " " + fateOfRow(row)
}
