package diff

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/reason"
	"github.com/xeisa/xeisa/internal/shape"
)

// rewiring is an operand whose definitions do not correspond.
type rewiring struct {
	a, b          int32
	role, roleInA flow.Role
	// lost are A's links that B lacks, and gained the reverse. kept counts the rest.
	lost, gained []defuse.Link
	kept         int
}

// explainValues reports the operands that come from somewhere else, unless that
// follows from a change of what they came from, or now come from.
func (e *explainer) explainValues() {
	var found []rewiring
	for _, a := range e.A.Ops {
		if b := e.ToB[a]; b != None && !shape.Discards(&e.B.Code[b]) {
			found = e.appendRewirings(found, a, b)
		}
	}
	found = slices.DeleteFunc(found, e.isConsequence)
	var leftovers []rewiring
	found = slices.DeleteFunc(found, func(r rewiring) bool {
		leftover := e.isLeftover(r)
		if leftover {
			leftovers = append(leftovers, r)
		}
		return leftover
	})
	for _, r := range e.blameDefinitions(found) {
		if !e.isConsequence(r) {
			e.noteRewiring(r, e.describeRewiring(r))
		}
	}
	if leftovers = slices.DeleteFunc(leftovers, e.isConsequence); len(leftovers) == 1 {
		e.noteRewiring(leftovers[0], e.describeRewiring(leftovers[0]))
	} else if len(leftovers) > 1 {
		r := leftovers[0]
		e.noteRewiring(r, reason.Reason{Kind: reason.UndefinedUses, Operand: operandOf(&e.B.Code[r.b], r.role), Count: len(leftovers) - 1})
	}
}

func (e *explainer) noteRewiring(r rewiring, why reason.Reason) {
	e.note(r.a, r.b, ClassDataflow, why).Origins |= originsOf(r.role)
}

// inB gives the link of B that would correspond to a link into A's instruction a.
func (e *explainer) inB(a int32, link defuse.Link) defuse.Link {
	link.Reader = e.Orders[a].Role(link.Reader)
	if link.Instr != defuse.Entry {
		if link.Instr = e.ToB[link.Instr]; link.Instr == None {
			link.Instr = defuse.Entry - 1
		}
	}
	return link
}

func (e *explainer) appendRewirings(found []rewiring, a, b int32) []rewiring {
	ours, theirs := e.ChainsA.Defs(a), e.ChainsB.Defs(b)
	var byRole [flow.Dst]rewiring
	for _, link := range ours {
		if other := e.inB(a, link); slices.Contains(theirs, other) {
			byRole[other.Reader].kept++
		} else {
			byRole[other.Reader].lost = append(byRole[other.Reader].lost, link)
		}
	}
	for _, other := range theirs {
		if !slices.ContainsFunc(ours, func(link defuse.Link) bool { return e.inB(a, link) == other }) {
			byRole[other.Reader].gained = append(byRole[other.Reader].gained, other)
		}
	}
	for role, r := range byRole {
		if r.a, r.b, r.role = a, b, flow.Role(role); len(r.lost)+len(r.gained) > 0 {
			r.roleInA = e.Orders[a].Inverse().Role(r.role)
			found = append(found, r)
		}
	}
	return found
}

// isConsequence reports whether changes that are already noted account for r.
func (e *explainer) isConsequence(r rewiring) bool {
	// With other paths, other definitions reach an operand beside the same ones.
	// It looks the same when long lists of them were cut at different places.
	if r.kept > 0 && (e.rewired || e.ChainsA.Abridged(r.a, r.roleInA) || e.ChainsB.Abridged(r.b, r.role)) {
		return true
	}
	// An operand that has itself been edited needs no second reason.
	if e.ofA[r.a] != 0 && e.changes[e.ofA[r.a]-1].Origins == 0 && (len(r.lost) == 0 || len(r.gained) == 0 || r.kept > 0) {
		return true
	}
	return anyChanged(r.lost, e.ofA, e.ToB, e.ChainsB.Defs(r.b), r.role) ||
		anyChanged(r.gained, e.ofB, e.ToA, e.ChainsA.Defs(r.a), r.roleInA)
}

// anyChanged reports whether one of the links is from a changed instruction. It
// does not count if the other side reads it too, but in another role.
func anyChanged(links []defuse.Link, changeOf, partner []int32, otherDefs []defuse.Link, role flow.Role) bool {
	return slices.ContainsFunc(links, func(link defuse.Link) bool {
		if link.Instr == defuse.Entry || changeOf[link.Instr] == 0 {
			return false
		}
		counterpart, elsewhere := partner[link.Instr], false
		for _, other := range otherDefs {
			if counterpart != None && other.Instr == counterpart {
				if other.Reader == role {
					return true
				}
				elsewhere = true
			}
		}
		return !elsewhere
	})
}

func (e *explainer) describeRewiring(r rewiring) reason.Reason {
	operand := operandOf(&e.B.Code[r.b], r.role)
	if len(r.gained) == 0 {
		if r.lost[0].Instr == defuse.Entry {
			return reason.Reason{Kind: reason.NoLongerInput, Operand: operand}
		}
		return reason.Reason{Kind: reason.LostDefinition, Operand: operand, Other: mention(e.A, r.lost[0].Instr)}
	}
	source, address := r.gained[0].Instr, int(r.gained[0].Shift)
	sameSource := len(r.lost) > 0 && e.inB(r.a, r.lost[0]).Instr == source
	switch {
	case source == defuse.Entry && address >= flow.PayloadRegisters*e.B.Kernel.Platform.RegisterSize() && address < int(flow.AccBase):
		return reason.Reason{Kind: reason.NowUnwritten, Operand: operand}
	case source == defuse.Entry && sameSource:
		return reason.Reason{Kind: reason.OtherInput, Operand: operand}
	case source == defuse.Entry:
		return reason.Reason{Kind: reason.NowInput, Operand: operand}
	case sameSource:
		return reason.Reason{Kind: reason.OtherBytes, Operand: operand, Other: mention(e.B, source)}
	}
	return reason.Reason{Kind: reason.NewDefinition, Operand: operand, Other: mention(e.B, source)}
}

func operandOf(in *decode.Instruction, role flow.Role) reason.Operand {
	if (in.Op == decode.Send || in.Op == decode.Sendc) && role <= flow.Src1 {
		return [...]reason.Operand{reason.AddressPayload, reason.DataPayload}[role]
	}
	return [...]reason.Operand{
		flow.Src0: reason.Src0, flow.Src1: reason.Src1, flow.Src2: reason.Src2, flow.PredicateFlag: reason.Predicate, flow.AccSrc: reason.Accumulator,
		flow.Descriptor: reason.Descriptor, flow.Pointer: reason.IndirectAddress, flow.FloatMode: reason.FloatMode,
	}[role]
}

func originsOf(role flow.Role) Origins {
	if role > flow.PredicateFlag {
		return OriginImplicit
	}
	return OriginSrc0 << role
}
