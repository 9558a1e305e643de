package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/diff"
)

// Cause is a group of like changes.
type Cause struct {
	Text    string // the first one's first reason, or else "mov added"
	Classes diff.Classes
	Count   int
	Changes []int32 // indices in the result's Changes

	explained bool // Text is a reason
	varied    bool // not all have the numbers that Text has
	wholesale bool // it concerns the whole kernel
}

func (c Cause) String() string {
	switch {
	case c.Count == 1:
		return c.Text
	case c.varied:
		return c.Text + ", and " + strconv.Itoa(c.Count-1) + " like it"
	}
	return strconv.Itoa(c.Count) + " x " + c.Text
}

// headline leaves out the particulars of a change to the whole kernel: "argument layout".
func (c Cause) headline() string {
	if topic, _, ok := strings.Cut(c.Text, ": "); ok && c.wholesale {
		return topic
	}
	return c.Text
}

// rank puts first what a reader most needs to know.
func (c Cause) rank() int {
	for rank, applies := range [...]bool{
		c.Classes&diff.ClassHazard != 0,
		c.wholesale,
		c.Classes&diff.ClassNumerics != 0 && c.Classes&diff.ClassDataflow == 0,
		c.Classes&(diff.ClassMemory|diff.ClassControl) != 0,
		c.Classes&diff.ClassNumerics != 0,
		c.Classes&diff.ClassDataflow == 0,
	} {
		if applies {
			return rank
		}
	}
	return math.MaxInt
}

// causes groups the changes.
func (p *Pair) causes() []Cause {
	var causes []Cause
	index := map[likeness]int{}
	for at, change := range p.Result.Changes {
		row := diff.Row{A: int32(change.A), B: int32(change.B)}
		c := Cause{Text: change.Reason, explained: change.Reason != "", wholesale: row.A == diff.None && row.B == diff.None}
		if !c.wholesale {
			c.Text, _, _ = strings.Cut(c.Text, "; ")
		}
		kind := withoutNumbers(c.Text)
		if !c.explained && !c.wholesale {
			c.Text = p.mnemonic(row) + " " + kindOfRow(row)
			kind = c.Text
		}
		like := likeness{reason: kind, classes: change.Classes & diff.ClassNumerics}
		n, seen := index[like]
		if !seen || c.wholesale {
			if !c.explained && row.A != diff.None && row.B != diff.None {
				c.Text += p.edit(diff.Row{A: row.A, B: row.B, Change: int32(at)})
			}
			n, causes = len(causes), append(causes, c)
			index[like] = n
		}
		causes[n].varied = causes[n].varied || seen && causes[n].Text != c.Text && !c.wholesale
		causes[n].Count++
		causes[n].Changes = append(causes[n].Changes, int32(at))
		causes[n].Classes |= change.Classes
	}
	slices.SortStableFunc(causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.Count, a.Count))
	})
	return causes
}

// edit is ": 1e-05 -> 1e-06" for a modified instruction with one marked token, and else nothing.
func (p *Pair) edit(row diff.Row) string {
	inA, inB := p.Marks(row)
	if len(inA) != 1 || len(inB) != 1 {
		return ""
	}
	return ": " + p.A.Text(row.A)[inA[0].Start:inA[0].End] + " -> " + p.B.Text(row.B)[inB[0].Start:inB[0].End]
}

// classList is "[constant, numerics]", after a blank.
func classList(classes diff.Classes) string {
	if classes == 0 {
		return ""
	}
	return " [" + strings.Join(classes.Names(), ", ") + "]"
}
