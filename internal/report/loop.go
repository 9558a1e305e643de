package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/stats"
)

// LoopListing is a kernel's main loop, or all of a kernel that has none, with what each wait is for.
type LoopListing struct {
	side   *Side
	loop   int32
	guards *hazard.Guards
}

// MainLoop prepares the listing.
func (s *Side) MainLoop() *LoopListing {
	return &LoopListing{s, s.Stats().MainLoop(), hazard.NewGuards(s.Graph)}
}

// has says whether instruction i is listed.
func (l *LoopListing) has(i int32) bool {
	return l.side.Stats().InLoop(i, l.loop) && !l.side.Graph.Facts[i].Filler
}

// Write lists the loop. Before may add lines of its own, as in a decode.Listing.
func (l *LoopListing) Write(w *bufio.Writer, syntax decode.Syntax, before func([]byte, *decode.Instruction) []byte) {
	g := l.side.Graph
	w.WriteString("// " + l.heading() + "\n")
	syntax.PC = true // the notes name instructions by their offsets
	for i := range int32(len(g.Code)) {
		if !l.has(i) {
			continue
		}
		in, line := &g.Code[i], []byte(nil)
		if g.Blocks[g.Facts[i].Block].Start == i && !syntax.NumericLabels {
			line = fmt.Appendf(line, "L%d:\n", in.PC)
		}
		if before != nil {
			line = before(line, in)
		}
		w.Write(append(syntax.Append(line, in), '\n'))
		for _, note := range append(l.waits(i), l.side.shape(i)) {
			if note != "" {
				w.WriteString("            // " + note + "\n")
			}
		}
	}
}

func (l *LoopListing) heading() string {
	name, scope := l.side.scope(l.loop)
	if name = "main " + name; l.loop == stats.NoLoop {
		name = "no loop, so the whole kernel"
	}
	return name + ": " + figureList(scope.WithoutFiller(), stats.Instructions, stats.Dpas, stats.DpasMACs, stats.OtherMACs, stats.Sends, stats.Barriers, stats.Spills, stats.Fills)
}

// waits has a line for each pipe and token that instruction i waits for.
func (l *LoopListing) waits(i int32) (lines []string) {
	in := &l.side.Graph.Code[i]
	guards, ok := l.guards.Of(i)
	if !ok {
		return []string{"the bound on work was reached, so its waits are not explained"}
	}
	var names []string
	byName := map[string][]hazard.Guard{}
	for _, guard := range guards {
		name := waitName(in, &l.side.Graph.Code[guard.Producer])
		if byName[name] == nil {
			names = append(names, name)
		}
		byName[name] = append(byName[name], guard)
	}
	for _, name := range names {
		lines = append(lines, name+" "+l.purpose(i, byName[name]))
	}
	isWait := in.SWSB.Distance > 0 || in.SWSB.Mode == decode.TokenDst || in.SWSB.Mode == decode.TokenSrc || in.Sync == decode.SyncAllRd || in.Sync == decode.SyncAllWr
	if isWait && len(lines) == 0 {
		return []string{"waits for nothing that can still be in flight"}
	}
	return lines
}

// waitName is the part of in that waits for a producer.
func waitName(in, producer *decode.Instruction) string {
	if pipe := arch.PipeOf(producer); pipe.InOrder() {
		return hazard.WaitText(decode.SWSB{Pipe: decode.PipeFloat + decode.Pipe(pipe), Distance: arch.WaitsOf(in).Finished[pipe]})
	}
	waits, own := arch.WaitsOf(in), arch.Annotation(in)
	wait := decode.SWSB{Mode: decode.TokenSrc, Token: producer.SWSB.Token}
	if arch.Annotation(producer).Mode != decode.TokenSet || waits.Sources>>wait.Token&1 == 0 { // a later one's token stands for it
		if wait.Token = own.Token; own.Mode == decode.TokenNone {
			return "sync"
		}
	}
	if own.Mode == decode.TokenSet && own.Token == wait.Token {
		return "reusing $" + strconv.Itoa(int(own.Token))
	}
	if waits.Results>>wait.Token&1 != 0 {
		wait.Mode = decode.TokenDst
	}
	return hazard.WaitText(wait)
}

// purpose words the nearest producer that some instruction depends on, or else the nearest of all.
func (l *LoopListing) purpose(i int32, guards []hazard.Guard) string {
	s := l.side
	if needed := slices.DeleteFunc(slices.Clone(guards), func(g hazard.Guard) bool { return g.Race == nil }); len(needed) > 0 {
		guards = needed
	}
	guard := slices.MinFunc(guards, func(a, b hazard.Guard) int {
		return cmp.Compare(l.stepsBack(i, a.Producer), l.stepsBack(i, b.Producer))
	})
	text := "waits for " + s.mention(guard.Producer)
	if guard.Producer >= i && l.loop != stats.NoLoop {
		text += " of the round before"
	}
	if guard.Race == nil {
		return text + "; no register needs that yet"
	}
	consumer := "this"
	if guard.Race.Consumer != i {
		consumer = s.mention(guard.Race.Consumer)
	}
	switch bytes := guard.Race.Bytes; guard.Race.Kind {
	case hazard.RAW:
		return text + " to write " + bytes + ", which " + consumer + " reads"
	case hazard.WAW:
		return text + " to write " + bytes + ", which " + consumer + " overwrites"
	default:
		return text + " to read " + bytes + ", which " + consumer + " overwrites"
	}
}

// stepsBack orders producers: those above in the loop, those of the round before, and then those outside it.
func (l *LoopListing) stepsBack(i, producer int32) int {
	steps, round := int(i-producer), len(l.side.Graph.Code)
	if steps <= 0 {
		steps += round
	}
	if !l.has(producer) {
		steps += round
	}
	return steps
}

// shape words what send i moves, if anything.
func (s *Side) shape(i int32) string {
	if t, ok := s.Stats().Transfer(i); ok {
		return transferText(t)
	}
	return ""
}

// transferText is "global load 2D 32x16x2 d16 vnni (2048 bytes)".
func transferText(t stats.Transfer) string {
	words := []string{t.Space.String(), t.Kind.String()}
	switch b := t.Block; {
	case t.Is2D && b.Count == 0:
		words = append(words, "2D of a computed shape")
	case t.Is2D:
		words = append(words, fmt.Sprintf("2D %dx%dx%d", b.Width, b.Height, b.Count))
	case t.Vector > 0 && t.Transposed:
		words = append(words, "block "+strconv.Itoa(t.Vector))
	case t.Vector > 0:
		words = append(words, fmt.Sprintf("scattered %dx%d", t.Addresses, t.Vector))
	}
	if t.Is2D || t.Vector > 0 {
		words = append(words, t.Data.String())
	}
	if t.Is2D && t.Transposed {
		words = append(words, "transposed")
	}
	if t.VNNI {
		words = append(words, "vnni")
	}
	if t.Bytes == 0 {
		return strings.Join(words, " ")
	}
	return strings.Join(words, " ") + " (" + strconv.Itoa(t.Bytes) + " bytes)"
}
