package diff

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/flow"
)

// Kernels skip a load that is out of bounds, and then clear its result with a
// computed mask. On that path the operand holds what its register was last used
// for, which any new register allocation changes. These leftovers are no inputs
// of the arithmetic, though the def-use chains link them to it.

// masksLoad reports whether instruction i ands an operand that a load may have defined with another register.
func masksLoad(o *form.Outline, chains *defuse.Chains, i int32, role flow.Role) bool {
	in := &o.Code[i]
	return in.Op == decode.And && role <= flow.Src1 && in.Src[flow.Src1-role].Kind == decode.Direct &&
		slices.ContainsFunc(chains.Defs(i), func(def defuse.Link) bool {
			return def.Reader == role && def.Instr != defuse.Entry && o.Facts[def.Instr].Effect == flow.Load
		})
}

// isLeftover reports whether r concerns only what a register held before it was put to this use, or nothing at all.
func (e *explainer) isLeftover(r rewiring) bool {
	undefinedA, undefinedB := e.ChainsA.ReadsUndefined(r.a, r.roleInA), e.ChainsB.ReadsUndefined(r.b, r.role)
	return undefinedA && len(r.lost) == 0 || undefinedB && len(r.gained) == 0 || r.kept > 0 && (undefinedA || undefinedB) || e.keepsItsValue(r)
}

// keepsItsValue reports whether r's operand has the definitions that it is meant to have, and leftovers beside them in both kernels.
func (e *explainer) keepsItsValue(r rewiring) bool {
	hasLeftovers := func(o *form.Outline, chains *defuse.Chains, i int32, role flow.Role) bool {
		return chains.ReadsUndefined(i, role) || masksLoad(o, chains, i, role)
	}
	return r.kept > 0 && hasLeftovers(e.A, e.ChainsA, r.a, r.roleInA) && hasLeftovers(e.B, e.ChainsB, r.b, r.role)
}
