package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/reason"
)

// Layout says how to show a comparison as text.
type Layout struct {
	View
	Colour Colour
	// MaxLines, if not 0, is about how many lines of hunks a kernel may take.
	MaxLines int
	Brief    bool // no hunks
	ByLine   bool // in their place, the source lines that gained or lost code
	Width    int  // of the terminal, at which the rows of a table are cut; or 0
}

// textWriter writes the text of one pair.
type textWriter struct {
	*Pair
	Layout
	strings.Builder
	lines       int
	offsetWidth int
}

// text returns the pair's whole report: files, verdict, summary and hunks.
func (p *Pair) text(l Layout) string {
	w := &textWriter{Pair: p, Layout: l}
	w.line(l.Colour.paint(bold, "--- "+where(p.Pair.A)))
	w.line(l.Colour.paint(bold, "+++ "+where(p.Pair.B)))
	w.line(l.Colour.paint(bold, plain.Text(PairTitle(p.Pair))+": ") + l.Colour.paint(statusStyle(p.Status), Verdict(&p.Outcome)))
	for _, fact := range p.Summary(l.Unfold) {
		for n, line := range fact.Lines {
			if n > 0 {
				fact.Topic = ""
			}
			w.line("  " + l.Colour.paint(faint, padded(fact.Topic, len("set aside")+2)) + plain.Text(line))
		}
	}
	switch {
	case p.Diff == nil || p.DuplicateOf != nil:
	case l.ByLine:
		w.byLine()
	case !l.Brief && (p.Regenerated == nil || l.Unfold || l.Strict):
		w.hunks()
	}
	return w.String()
}

// Details is the pair's text, or among several pairs nothing if its row in the table says all.
func (p *Pair) Details(l Layout, amongOthers bool) string {
	if amongOthers && (l.Brief && !l.ByLine || p.NothingNew(l.Strict)) {
		return ""
	}
	return p.text(l)
}

func where(k *catalog.Kernel) string {
	if k == nil {
		return "(none)"
	}
	return plain.Text(k.Where())
}

func statusStyle(s compare.Status) style {
	switch s {
	case compare.Identical, compare.Equivalent:
		return green
	case compare.Unreadable:
		return red
	}
	return yellow
}

func (w *textWriter) line(text string) {
	w.WriteString(text)
	w.WriteByte('\n')
	w.lines++
}

func (w *textWriter) hunks() {
	for _, s := range [...]*Side{w.A, w.B} {
		if code := s.Graph.Code; len(code) > 0 {
			w.offsetWidth = max(w.offsetWidth, len(Hex(code[len(code)-1].PC)))
		}
	}
	w.lines = 0
	hunks := w.Hunks(w.View)
	for n, hunk := range hunks {
		for i, item := range hunk.Items {
			if w.MaxLines > 0 && w.lines >= w.MaxLines {
				if rest := w.changesIn(hunk.Items[i:], hunks[n+1:]); rest > 0 {
					w.line(w.Colour.paint(cyan, "... and "+plain.Count(rest, "more change")+" (--unfold shows all)"))
					return
				}
			}
			if i == 0 {
				w.heading(hunk, n == 0)
			}
			w.item(item)
		}
	}
}

func (p *Pair) changesIn(items []Item, hunks []Hunk) (n int) {
	for _, item := range items {
		if p.Diff.Rows[item.Row].Change != diff.None {
			n += 1 + len(item.Folded)
		}
	}
	for _, hunk := range hunks {
		n += p.changesIn(hunk.Items, nil)
	}
	return n
}

func (w *textWriter) heading(hunk Hunk, first bool) {
	if first {
		w.line("")
	}
	offsets := ""
	if i := slices.IndexFunc(hunk.Items, func(item Item) bool { return w.Diff.Rows[item.Row].A != diff.None }); i >= 0 {
		offsets = " -" + Hex(w.A.Graph.Code[w.Diff.Rows[hunk.Items[i].Row].A].PC)
	}
	if i := slices.IndexFunc(hunk.Items, func(item Item) bool { return w.Diff.Rows[item.Row].B != diff.None }); i >= 0 {
		offsets += " +" + Hex(w.B.Graph.Code[w.Diff.Rows[hunk.Items[i].Row].B].PC)
	}
	about := slices.DeleteFunc([]string{hunk.Place, w.sourceLines(hunk)}, func(s string) bool { return s == "" })
	w.line(w.Colour.paint(cyan, strings.TrimSpace("@@"+offsets+" @@ "+strings.Join(about, ", "))))
}

// sourceLines names the source lines of a hunk's changes, and quotes a sole one.
func (p *Pair) sourceLines(hunk Hunk) string {
	const mostLines, quoteWidth = 4, 80
	var lines []string
	quote := ""
	for _, item := range hunk.Items {
		row := p.Diff.Rows[item.Row]
		side, i := p.newer(row)
		at, ok := side.Position(i)
		if !ok && row.A != diff.None {
			at, ok = p.A.Position(row.A)
		}
		if ok && row.Change != diff.None && !slices.Contains(lines, shortPosition(at)) {
			lines = append(lines, shortPosition(at))
			// The file on disk is taken for the newer kernel's, if both have lines.
			if side == p.B || !p.B.hasLines() {
				quote, _ = side.SourceText(at)
			}
		}
	}
	if quote = strings.TrimSpace(plain.Line(quote)); len(lines) == 1 && quote != "" {
		return plain.Text(lines[0]) + ": " + clipped(quote, quoteWidth)
	}
	return plain.Text(abridged(lines, mostLines))
}

func (w *textWriter) item(item Item) {
	row := w.Diff.Rows[item.Row]
	switch {
	case row.Change != diff.None && w.readsTheSame(row):
		w.change(row, [2]string{"", "!"}, [2]style{yellow, yellow}, w.clauses(row))
	case row.Change != diff.None:
		w.change(row, [2]string{"-", "+"}, [2]style{red, green}, w.clauses(row))
	case w.Strict && row.Noise != 0:
		w.change(row, [2]string{"<", ">"}, [2]style{faint, faint}, []string{"set aside: " + strings.Join(row.Noise.Names(), ", ")})
	case row.B != diff.None:
		w.line(w.Colour.paint(faint, w.margin(" ", w.B, row.B)+w.B.Text(row.B)))
	}
	if len(item.Folded) > 0 {
		side, last := w.newer(w.Diff.Rows[item.Folded[len(item.Folded)-1]])
		text := fmt.Sprintf("%s, the last at %s", w.foldText(item), Hex(side.Graph.Code[last].PC))
		w.line(w.Colour.paint(cyan, padded("  ...", w.offsetWidth+4)+text))
	}
}

// readsTheSame says that a row's two instructions have one text, as when one has only moved.
func (p *Pair) readsTheSame(row diff.Row) bool {
	return row.A != diff.None && row.B != diff.None && p.A.Text(row.A) == p.B.Text(row.B)
}

// clauses words the reasons of a row's change, but for "load added" under a
// send whose comment begins with "load".
func (p *Pair) clauses(row diff.Row) []string {
	reasons := p.Reasons[row.Change]
	if side, i := p.newer(row); len(reasons) == 1 && (reasons[0].Kind == reason.EffectAdded || reasons[0].Kind == reason.EffectRemoved) {
		if in := &side.Graph.Code[i]; (in.Op == decode.Send || in.Op == decode.Sendc) && strings.HasPrefix(in.Message().String(), reasons[0].Subject) {
			return nil
		}
	}
	return reasons.Clauses()
}

func (w *textWriter) margin(sign string, s *Side, i int32) string {
	return sign + " " + padded(Hex(s.Graph.Code[i].PC), w.offsetWidth+2)
}

// change writes a row's sides that have a sign, and under them carets for its marks and its reason.
func (w *textWriter) change(row diff.Row, signs [2]string, styles [2]style, clauses []string) {
	var marks [2][]Span
	if row.A != diff.None && row.B != diff.None {
		marks[0], marks[1] = w.Marks(row)
	}
	carets := ""
	for n, side := range [...]*Side{w.A, w.B} {
		i := [...]int32{row.A, row.B}[n]
		if i == diff.None || signs[n] == "" {
			continue
		}
		w.line(w.Colour.paint(styles[n], w.margin(signs[n], side, i)) + w.marked(side.Text(i), marks[n], styles[n]))
		if carets = caretLine(marks[n]); n == 0 && carets != "" && len(marks[1]) == 0 {
			w.remark(carets, clauses)
			clauses = nil
		}
	}
	if carets == "" && len(clauses) > 0 {
		carets = strings.Repeat(" ", predicateWidth) + "^"
	}
	w.remark(carets, clauses)
}

// A reason that would pass this column goes before its carets, if it fits there.
const farthestReason = 100

func (w *textWriter) remark(carets string, clauses []string) {
	if carets == "" {
		return
	}
	if all := strings.Join(clauses, "; "); len(all) <= farthestReason/2 {
		clauses = []string{all}
	}
	first, rest, margin := plain.Text(clauses[0]), clauses[1:], strings.Repeat(" ", w.offsetWidth+4)
	column, indent := len(carets)+1, len(carets)-len(strings.TrimLeft(carets, " "))
	switch {
	case first == "":
	case len(carets)+len(first) > farthestReason && indent > width(first):
		column = indent - width(first) - 1
		carets = carets[:column] + first + carets[indent-1:]
	case len(carets)+len(first) > farthestReason:
		column = predicateWidth
		rest = clauses
	default:
		carets += " " + first
	}
	w.line(margin + w.Colour.paint(yellow, carets))
	for _, clause := range rest {
		w.line(margin + strings.Repeat(" ", column) + w.Colour.paint(yellow, plain.Text(clause)))
	}
}

func caretLine(marks []Span) string {
	var line []byte
	for _, m := range marks {
		line = append(line, strings.Repeat(" ", m.Start-len(line))+strings.Repeat("^", m.End-m.Start)...)
	}
	return string(line)
}

func (w *textWriter) marked(text string, marks []Span, s style) string {
	var b strings.Builder
	at := 0
	for _, m := range marks {
		b.WriteString(w.Colour.paint(s, text[at:m.Start]) + w.Colour.paint(s+";"+reverse, text[m.Start:m.End]))
		at = m.End
	}
	return b.String() + w.Colour.paint(s, text[at:])
}

// stepHeading is the line that sums up a step: its inputs, verdict and counts.
func stepHeading(c *compare.Comparison, step int, colour Colour) string {
	outcomes, text := c.Steps[step], plain.Text(c.Paths[step]+" -> "+c.Paths[step+1])+": "
	if len(c.Steps) > 1 {
		text = fmt.Sprintf("step %d, %s", step+1, text)
	}
	verdict := outcomes.Verdict()
	return colour.paint(bold, text) + colour.paint(statusStyle(verdict), verdict.String()) + " (" + Tally(outcomes) + ")"
}

// WriteText writes the report, given what Pair.Details returned for each outcome.
func WriteText(w *bufio.Writer, c *compare.Comparison, details []string, l Layout) {
	if len(details) == 1 {
		w.WriteString(details[0])
		return
	}
	w.WriteString(overview(c, l))
	for step, outcomes := range c.Steps {
		text := details[:len(outcomes)]
		details = details[len(outcomes):]
		if len(c.Steps) > 1 && slices.Max(append(text[:len(text):len(text)], "")) != "" {
			w.WriteString("\n=== " + stepHeading(c, step, l.Colour) + "\n")
		}
		for _, text := range text {
			if text != "" {
				w.WriteString("\n" + text)
			}
		}
	}
}

// mostFailures is how many failures of a gate are named.
const mostFailures = 10

// GateLines says why the gate is shut, and how much a reviewed report let pass. They hold the user's text.
func GateLines(c *compare.Comparison) (lines []string) {
	for n, f := range c.Failures {
		if n == mostFailures {
			lines = append(lines, "and "+plain.Count(len(c.Failures)-n, "more failure"))
			break
		}
		lines = append(lines, "fails on "+f.Condition+": "+PairTitle(f.Outcome.Pair)+": "+Why(f))
	}
	if c.Accepted > 0 {
		lines = append(lines, plain.Count(c.Accepted, "failure")+" accepted, as in the reviewed report")
	}
	return lines
}

// WriteGate ends a text report with its GateLines.
func WriteGate(w *bufio.Writer, c *compare.Comparison, colour Colour) {
	for n, line := range GateLines(c) {
		if n == 0 {
			w.WriteByte('\n')
		}
		s := red
		if len(c.Failures) == 0 {
			s = green
		}
		w.WriteString(colour.paint(s, plain.Text(line)) + "\n")
	}
}
