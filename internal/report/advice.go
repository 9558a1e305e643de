package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/internal/advice"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/stats"
)

// adviceFigures are the figures that go with advice.
var adviceFigures = [...]stats.Metric{stats.AllPipeWaits, stats.ReuseWaits, stats.DpasCopies}

// mention is "the load at 0x40".
func (s *Side) mention(i int32) string {
	in := &s.Graph.Code[i]
	return "the " + cmp.Or(s.Graph.Facts[i].Effect.Name(), in.Op.String()) + " at " + Hex(in.PC)
}

func (s *Side) adviceSentence(a advice.Advice) string {
	switch {
	case a.Kind == advice.UnwrittenRead:
		return a.Subject + " is read but never written"
	case a.Kind == advice.TokenReuse:
		return "reusing " + a.Subject + " makes this load wait for " + s.mention(a.Other) + ", with no dependency"
	case a.Kind == advice.NeedlessWait:
		return fmt.Sprintf("%s would do for A@%d, which also waits for %s", a.Subject, s.Graph.Code[a.At].SWSB.Distance, s.mention(a.Other))
	case a.Other != advice.None:
		return a.Subject + " is overwritten unread by " + s.mention(a.Other)
	}
	return a.Subject + " is written but never read"
}

// AdviceText shows the first advice of each kind, or unfolded all of it, and then
// the figures that go with it. Among other kernels, one that has neither advice nor
// copies in its main loop gets nothing.
func (s *Side) AdviceText(all []advice.Advice, unfold, amongOthers bool, colour Colour) string {
	var b strings.Builder
	alike := map[advice.Kind]int{}
	for _, a := range all {
		alike[a.Kind]++
	}
	for n, a := range all {
		if n > 0 && all[n-1].Kind == a.Kind && !unfold {
			continue
		}
		sentence := s.adviceSentence(a)
		if alike[a.Kind] > 1 && !unfold {
			sentence += fmt.Sprintf(", and %d like it", alike[a.Kind]-1)
		}
		fmt.Fprintf(&b, "  %s: %s\n    %s  %s", colour.paint(yellow, a.Kind.String()), sentence, Hex(s.Graph.Code[a.At].PC), s.Text(a.At))
		if place := s.whereabouts(a.At); place != "" {
			b.WriteString("  " + colour.paint(faint, plain.Text(place)))
		}
		b.WriteByte('\n')
	}
	loop := s.Stats().MainLoop()
	if amongOthers && len(all) == 0 && (loop == stats.NoLoop || s.Stats().Loops[loop].Value(stats.DpasCopies) == 0) {
		return ""
	}
	if figures := s.adviceFiguresText(loop); figures != "" {
		b.WriteString("  " + colour.paint(faint, "figures:") + " " + figures + "\n")
	}
	if b.Len() == 0 {
		return ""
	}
	return colour.paint(bold, plain.Text(s.Kernel.Where()+": "+s.Kernel.Name+":")) + "\n" + b.String() + "\n"
}

func (s *Side) adviceFiguresText(mainLoop int32) string {
	var parts []string
	for _, m := range adviceFigures {
		f, _ := s.Stats().Figure(m)
		if f.Value == 0 {
			continue
		}
		text := f.Label + " " + Value(f.Definition, f.Value)
		if _, scope := s.scope(mainLoop); mainLoop != stats.NoLoop && scope.Value(m) > 0 {
			text += " (" + number(scope.Value(m)) + " in the main loop)"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, ", ")
}

type adviceJSON struct {
	Kind  string           `json:"kind"`
	Text  string           `json:"text"`
	At    *instructionJSON `json:"at"`
	Other *instructionJSON `json:"other,omitzero"`
}

func (s *Side) addAdvice(j *checkJSON, all []advice.Advice) {
	j.Advice, j.Figures = make([]adviceJSON, len(all)), map[string]float64{}
	for n, a := range all {
		j.Advice[n] = adviceJSON{a.Kind.String(), s.adviceSentence(a), s.instructionJSON(a.At), s.instructionJSON(a.Other)}
	}
	for _, m := range adviceFigures {
		j.Figures[m.Definition().Key] = s.Stats().Value(m)
	}
}
