package report

import (
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/internal/emulator"
	"github.com/xeisa/xeisa/internal/emulator/driver"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/launch"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/stats"
)

// A Run is one launch of a kernel, ready to be shown. Its Side has the dispatch's linked code.
type Run struct {
	*Side
	*emulator.Result
	Launch     string
	Dispatch   *driver.Dispatch
	Checks     observe.Check
	Agreements []launch.Agreement
	Profile    stats.Profile
}

// What the text shows unless it is asked for everything.
const shownFindings, shownLoops = 10, 3

// Text shows a run: what ran, its findings, and how its results compare.
func (r *Run) Text(everything bool, colour Colour) string {
	var b strings.Builder
	c, d := r.Counts, r.Dispatch
	fmt.Fprintf(&b, "%s ran %s in %s of %s (%s, SIMD%d)\n", colour.paint(bold, plain.Text(r.Kernel.Demangled())+":"),
		plain.Count(d.Items(), "work-item"), plain.Count(int(c.Groups), "group"), r.join(d.Local, "x"), r.Kernel.PlatformName(), d.Info.Env.SIMD)
	row := func(name, text string, s style) { fmt.Fprintf(&b, "  %-12s %s\n", name, colour.paint(s, text)) }
	executed := fmt.Sprintf("%s in %s", plain.Count(int(c.Instructions), "instruction"), plain.Count(int(c.Threads), "thread"))
	if c.MultiplyAdds > 0 {
		executed += ", " + plain.Count(int(c.MultiplyAdds), "multiply-add")
	}
	row("executed", executed, "")
	for i, loop := range r.Profile.Loops {
		if i < shownLoops || everything {
			row("", fmt.Sprintf("%s: %s, %s", r.LoopName(loop.Loop), plain.Count(int(loop.Instructions), "instruction"), plain.Count(int(loop.Iterations), "iteration")), "")
		}
	}
	row("bytes", trafficText(c), "")
	if len(c.Approximated) > 0 {
		row("approximate", strings.Join(c.Approximated, ", ")+": the hardware's last bits may differ", yellow)
	}
	switch {
	case r.Checks == 0:
		row("findings", "not looked for", "")
	case len(r.Findings) == 0:
		row("findings", "none ("+strings.Join(r.Checks.Names(), ", ")+")", "")
	default:
		row("findings", fmt.Sprint(len(r.Findings)), red)
	}
	r.results(row)
	for i, f := range r.Findings {
		if i == shownFindings && !everything {
			fmt.Fprintf(&b, "\n%d more; -v shows all\n", len(r.Findings)-i)
			break
		}
		b.WriteString("\n" + r.findingText(f, colour))
	}
	if everything {
		b.WriteString("\n" + r.blocksText(colour))
	}
	return b.String()
}

// join writes a size or an id in as many dimensions as the launch has.
func (r *Run) join(numbers [3]int, between string) string {
	return plain.Numbers(numbers[:r.Dispatch.Dimensions], between)
}

func trafficText(c *observe.Counts) string {
	var parts []string
	for i, t := range []observe.Traffic{c.Global(), c.Shared(), c.Scratch()} {
		if i == 0 || t != (observe.Traffic{}) {
			parts = append(parts, fmt.Sprintf("%s %d loaded, %d stored", [...]string{"global", "SLM", "spills and private"}[i], t.Loaded, t.Stored))
		}
	}
	return strings.Join(parts, "; ")
}

func (r *Run) results(row func(name, text string, s style)) {
	heading := "results"
	if len(r.Agreements) == 0 {
		row(heading, "not compared: the launch expects none", "")
	}
	for _, a := range r.Agreements {
		name := plain.Text(r.Dispatch.Name(a.Argument))
		switch {
		case a.Differing > 0:
			row(heading, fmt.Sprintf("%s differs in %d of %d elements of type %s", name, a.Differing, a.Elements, launch.TypeName(a.Type)), red)
		case a.Tolerated > 0:
			row(heading, fmt.Sprintf("%s is as expected, %d of its %d elements only within the tolerance", name, a.Tolerated, a.Elements), green)
		default:
			row(heading, name+" is as expected", green)
		}
		for _, d := range a.First {
			row("", fmt.Sprintf("  [%d] is %s, expected %s", d.Index, launch.ElementText(d.Got, a.Type), launch.ElementText(d.Expected, a.Type)), "")
		}
		heading = ""
	}
}

// causeNames says what the other instruction of a finding is.
var causeNames = map[observe.Check]string{observe.Bounds: "load", observe.Tokens: "producer", observe.Races: "other"}

func (r *Run) findingText(f observe.Finding, colour Colour) string {
	heading := plain.Text(f.Text)
	if f.Times > 1 {
		heading += fmt.Sprintf(" (%d times)", f.Times)
	}
	text := fmt.Sprintf("%s %s\n%s", colour.paint(bold, f.Check.Names()[0]+":"), colour.paint(red, heading), r.siteText("at", f.Site, colour))
	if f.Cause != nil {
		text += r.siteText(causeNames[f.Check], *f.Cause, colour)
	}
	return text
}

func (r *Run) siteText(name string, at observe.Site, colour Colour) string {
	i := int32(at.Index)
	place := "work-item " + r.join(at.Item, ",")
	if position, ok := r.Position(i); ok {
		place += ", " + plain.Text(shortPosition(position))
		if line, ok := r.SourceText(position); ok {
			place += ": " + plain.Line(strings.TrimSpace(line))
		}
	}
	return fmt.Sprintf("  %s %-7s %s\n%19s%s\n", colour.paint(faint, fmt.Sprintf("%-8s", name)), Hex(r.Graph.Code[i].PC), plain.Text(r.Side.Text(i)), "", colour.paint(faint, place))
}

func (r *Run) blocksText(colour Colour) string {
	t := table{columns: []column{{"block", numbers}, {"entered", numbers}, {"instructions", numbers}, {"place", words}}, indent: "  "}
	for _, b := range r.Profile.Blocks {
		t.add(cells(Hex(r.Graph.Code[b.Start].PC), fmt.Sprint(b.Entered), fmt.Sprint(b.Instructions), r.Place(b.Start))...)
	}
	return t.text(colour)
}

// Explain words an instruction that could not be executed.
func (r *Run) Explain(f *machine.Fault) string {
	i, _ := r.Graph.IndexAt(f.Instruction.PC)
	place := fmt.Sprintf("work-item %s at %s", r.join(f.Item, ","), Hex(f.Instruction.PC))
	if position, ok := r.Position(i); ok {
		place += ", " + shortPosition(position)
	}
	return fmt.Sprintf("%v (%s: %s)", f.Err, place, plain.Squeezed(r.Side.Text(i)))
}
