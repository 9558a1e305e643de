package observe

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/emulator/machine"
)

// Scoreboard finds results that are read before their token is awaited. The
// machine finishes each instruction before the next, so such a read gets the
// right value here, and on hardware only if it is lucky.
type Scoreboard struct {
	findings     *Findings
	registerSize int
	threads      [][]inFlight
}

// inFlight is a result that has not been awaited.
type inFlight struct {
	machine.Span
	index int
	// tokens has those whose wait ends it. A dpas need not set one: they finish
	// in order, so the token of any later dpas stands for it.
	tokens   arch.Tokens
	systolic bool
	// parts has the bytes of Span that are written, if some channels are disabled.
	// The other side of a branch may read the rest, which keep their values.
	parts []machine.Span
}

// Overlaps reports whether some bytes hold any of the result.
func (f *inFlight) Overlaps(span machine.Span) bool {
	return f.Span.Overlaps(span) && (f.parts == nil || slices.ContainsFunc(f.parts, span.Overlaps))
}

// NewScoreboard returns an observer that makes the check of tokens.
func NewScoreboard(p decode.Platform, findings *Findings) *Scoreboard {
	return &Scoreboard{findings: findings, registerSize: p.RegisterSize()}
}

// Begin implements machine.Observer.
func (b *Scoreboard) Begin(g *machine.Group) {
	for len(b.threads) < len(g.Threads) {
		b.threads = append(b.threads, nil)
	}
	for i := range b.threads {
		b.threads[i] = b.threads[i][:0]
	}
}

// Step implements machine.Observer.
func (b *Scoreboard) Step(s *machine.Step) error {
	flying := &b.threads[s.Thread.Number]
	if len(*flying) > 0 {
		if s.SWSB.Mode != decode.TokenNone || s.Op == decode.Sync {
			awaited := arch.WaitsOf(s.Instruction.Instruction).Results
			*flying = slices.DeleteFunc(*flying, func(f inFlight) bool { return f.tokens&awaited != 0 })
		}
		b.check(s, flying)
	}
	var token arch.Tokens
	if s.SWSB.Mode == decode.TokenSet {
		token = 1 << s.SWSB.Token
	}
	if s.Product != nil {
		*flying = slices.DeleteFunc(*flying, func(f inFlight) bool { return f.systolic && f.Span == s.Product.Results })
		for i := range *flying {
			if f := &(*flying)[i]; f.systolic {
				f.tokens |= token
			}
		}
		*flying = append(*flying, inFlight{s.Product.Results, s.Index, token, true, nil})
	} else if token != 0 {
		if written := writtenBy(s); written.Start < written.End {
			*flying = append(*flying, inFlight{written, s.Index, token, false, partsWrittenBy(s)})
		}
	}
	return nil
}

// writtenBy returns a span that covers the step's result.
func writtenBy(s *machine.Step) machine.Span {
	if len(s.Writes) > 0 && s.Enabled != 0 {
		return s.Writes[len(s.Writes)-1].Span
	}
	if s.Message != nil && s.Message.Kind == message.KindLoad {
		return moved(s)
	}
	return machine.Span{}
}

func partsWrittenBy(s *machine.Step) (parts []machine.Span) {
	switch {
	case bits.OnesCount32(s.Enabled) == int(s.ExecSize):
	case len(s.Writes) > 0:
		for n := range machine.Channels(s.Enabled) {
			parts = append(parts, s.Writes[len(s.Writes)-1].Element(n))
		}
	default:
		for i := range s.Transfers {
			for _, piece := range s.Transfers[i].Pieces() {
				parts = append(parts, piece)
			}
		}
	}
	return parts
}

func moved(s *machine.Step) machine.Span {
	all := machine.Span{Start: machine.RegisterBytes}
	for i := range s.Transfers {
		span := s.Transfers[i].Cover()
		all = machine.Span{Start: min(all.Start, span.Start), End: max(all.End, span.End)}
	}
	return all
}

func (b *Scoreboard) check(s *machine.Step, flying *[]inFlight) {
	// A mov to null is how code waits for a fence, and reads nothing that matters.
	if s.Enabled == 0 || s.Operation != nil && len(s.Writes) == 0 && !s.Operation.WritesFlag {
		return
	}
	for i := range *flying {
		if channel, reads := readsFrom(s, &(*flying)[i]); reads {
			f := (*flying)[i]
			b.findings.report(Tokens, siteOf(s, channel), &Site{f.index, s.Thread.Items[0]}, func() string { return b.describe(f) })
			*flying = slices.Delete(*flying, i, i+1) // one lost wait is one finding
			return
		}
	}
}

func (b *Scoreboard) describe(f inFlight) string {
	registers := fmt.Sprintf("r%d", f.Start/b.registerSize)
	if last := (f.End - 1) / b.registerSize; last > f.Start/b.registerSize {
		registers += fmt.Sprintf("-r%d", last)
	}
	if f.tokens == 0 {
		return fmt.Sprintf("reads the result in %s of a dpas that no token stands for", registers)
	}
	return fmt.Sprintf("reads the result in %s with no wait for $%d.dst", registers, first(uint32(f.tokens)))
}

// readsFrom returns a channel that reads some of a result.
func readsFrom(s *machine.Step, f *inFlight) (channel int, reads bool) {
	if channels := reading(s.Reads, s.Enabled, f) | reading(s.Pointers, s.Enabled, f); channels != 0 {
		return first(channels), true
	}
	if p := s.Product; p != nil {
		// The array keeps a chain of sums in order by itself.
		return 0, p.Lefts.Overlaps(f.Span) || p.Rights.Overlaps(f.Span) || p.Addends.Overlaps(f.Span) && !f.systolic
	}
	if s.Message != nil && s.Message.Kind == message.KindStore {
		for i := range s.Transfers {
			for n, piece := range s.Transfers[i].Pieces() {
				if f.Overlaps(piece) {
					return s.Transfers[i].Channel(n + max(f.Start-piece.Start, 0)), true
				}
			}
		}
	}
	return first(s.Enabled), slices.ContainsFunc(s.Deciders, f.Overlaps)
}

// reading returns those of some channels whose element of an operand overlaps a result.
func reading(operands []machine.Operand, enabled uint32, f *inFlight) (channels uint32) {
	for i := range operands {
		for left := enabled; left != 0 && operands[i].Span.Overlaps(f.Span); left &= left - 1 {
			if f.Overlaps(operands[i].Element(first(left))) {
				channels |= left & -left
			}
		}
	}
	return channels
}
