package diff

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/reason"
	"github.com/xeisa/xeisa/internal/shape"
)

// markNumerics marks the changes that can alter a floating-point result.
func (e *explainer) markNumerics() {
	ours, theirs := newFloatReach(e.A, e.ChainsA), newFloatReach(e.B, e.ChainsB)
	idle := idleModeBits(e.A.Graph) & idleModeBits(e.B.Graph)
	for n := range e.changes {
		c := &e.changes[n]
		if bits := e.changedModeBits(c); bits != 0 && bits&^idle == 0 {
			why := reason.NoSuchOperand
			if c.A == None || c.B == None {
				why = reason.IdleDenormals
			}
			e.reasons[n] = append(e.reasons[n], reason.Reason{Kind: why})
			continue
		}
		if c.Classes == ClassType && isRetypedCopy(&e.A.Code[c.A], &e.B.Code[c.B]) || e.onlyLeftoversDiffer(c) {
			continue
		}
		alters := func(b int32) bool { return theirs.alters(b, c) }
		if c.A != None && ours.alters(c.A, c) || c.B != None && alters(c.B) || slices.ContainsFunc(e.readers[c.A], alters) {
			c.Classes |= ClassNumerics
		}
	}
}

func (e *explainer) onlyLeftoversDiffer(c *Change) bool {
	return c.Classes == ClassDataflow && c.Origins != 0 && shape.Same(&e.A.Code[c.A], &e.B.Code[c.B], e.Orders[c.A]) &&
		e.hasOnlyLeftovers(e.appendRewirings(nil, c.A, c.B))
}

func (e *explainer) hasOnlyLeftovers(found []rewiring) bool {
	return len(found) > 0 && !slices.ContainsFunc(found, func(r rewiring) bool { return !e.keepsItsValue(r) })
}

// floatReach finds the values that float arithmetic takes as they are.
type floatReach struct {
	*form.Outline
	chains *defuse.Chains
	state  []reach
}

type reach uint8

const (
	unvisited reach = iota
	staysOut
	reachesFloat
)

func newFloatReach(o *form.Outline, chains *defuse.Chains) *floatReach {
	return &floatReach{o, chains, make([]reach, len(o.Code))}
}

// alters reports whether change c of instruction i touches float arithmetic.
func (f *floatReach) alters(i int32, c *Change) bool {
	in := &f.Code[i]
	switch {
	case isFloatArithmetic(in):
		return true
	case in.Dst.File == decode.FileCR:
		return true
	case !isBitwise(in):
		return false
	case flow.IsCopy(in) && in.Src[0].Kind != decode.Immediate && (c.A == None || c.B == None):
		return false // one copy more or less
	}
	// Compilers also build message headers with float moves, so a float
	// constant counts where it is computed with or stored.
	stored := slices.ContainsFunc(f.chains.Uses(i), func(use defuse.Link) bool {
		return use.Reader == flow.Src1 && f.Code[use.Instr].Op == decode.Send
	})
	return stored && in.Src[0].Kind == decode.Immediate && in.Src[0].Type.IsFloat() || f.feedsFloat(i, 0)
}

// maxBitwiseChain bounds how far a value is followed through bitwise operations.
const maxBitwiseChain = 16

func (f *floatReach) feedsFloat(i int32, depth int) bool {
	if f.state[i] == unvisited && depth < maxBitwiseChain {
		f.state[i] = staysOut
		if slices.ContainsFunc(f.chains.Uses(i), func(use defuse.Link) bool {
			in := &f.Code[use.Instr]
			if use.Reader > flow.Src2 || masksLoad(f.Outline, f.chains, use.Instr, use.Reader) {
				return false
			}
			return in.Dst.File == decode.FileCR || in.Src[use.Reader].Type.IsFloat() && isFloatArithmetic(in) || isBitwise(in) && f.feedsFloat(use.Instr, depth+1)
		}) {
			f.state[i] = reachesFloat
		}
	}
	return f.state[i] == reachesFloat
}

// isFloatArithmetic reports whether in computes with, or converts to or from, floats.
func isFloatArithmetic(in *decode.Instruction) bool {
	return flow.HasFloats(in) && !flow.IsCopy(in)
}

// isBitwise reports whether in is of the kind that kernels build a float's bits with.
func isBitwise(in *decode.Instruction) bool {
	switch in.Op {
	case decode.Mov, decode.Sel, decode.Csel, decode.And, decode.Or, decode.Xor, decode.Not, decode.Bfn, decode.Shl, decode.Shr, decode.Asr:
		return true
	}
	return false
}
