// Package proof checks whether a pairing shows two kernels to compute the same.
// It trusts the footprints and edges of package flow, the shapes of package
// shape and the scoreboard rules of package hazard, and nothing that the matcher
// did. docs/equivalence.md states what it assumes.
//
// The argument is an induction over a run of both kernels. If paired operations have
// one shape and read the same values, they write the same values, and paired
// branches go to corresponding blocks. If effects also keep their order and are
// waited for alike, loads see the same memory and stores leave the same.
package proof

import (
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
)

// Outcome is the result of a check. Its zero value has not passed.
type Outcome struct {
	Passed bool
	// The rest says where a check failed.
	Kind Failure
	A, B int32     // the instruction in each kernel, or form.None
	Role flow.Role // of A's read, for OtherValue
	Why  string    // for UnknownFlow and OtherWaits
	// For OtherWaits: what is in flight at that instruction, and in which kernels.
	Producer [2]int32
	InA, InB bool
}

var passed = Outcome{Passed: true}

// Mirror returns the same outcome, seen from B.
func (o Outcome) Mirror() Outcome {
	o.A, o.B, o.Producer, o.InA, o.InB = o.B, o.A, [2]int32{o.Producer[1], o.Producer[0]}, o.InB, o.InA
	return o
}

// Failure is the way in which a check fails.
type Failure uint8

// The failures, in the order of the checks.
const (
	OtherShape Failure = iota
	OtherFlow
	UnknownFlow
	OtherOrder
	OtherValue
	OtherAddress
	OutOfWork
	OtherWaits
	OutOfWorkOnWaits
	OtherResources
	BeyondLimits
)

type proof struct {
	*form.Pairing
	// sameFlow finds B's block for each of A's, and for the end of the code; and the reverse.
	blocks, blocksOfB []int32
	// sameWaits finds the operations of A whose result both kernels may use before it is there.
	isLate map[int32]bool
	// SameResults sets these.
	anyCachePolicy, unreadIsFree bool
}

// Equivalent proves that the kernels of a pairing compute the same. Each check
// may rely on those before it.
func Equivalent(pairing *form.Pairing) Outcome { return (&proof{Pairing: pairing}).run() }

func (p *proof) run() Outcome {
	return all(p.sameShapes, p.sameFlow, p.sameOrder, p.sameValues, p.sameWaits, p.sameStaleValues, p.sameResources, p.withinLimits)
}

// all passes if every check does.
func all(checks ...func() Outcome) Outcome {
	for _, check := range checks {
		if outcome := check(); !outcome.Passed {
			return outcome
		}
	}
	return passed
}

func (p *proof) failAt(kind Failure, a int32) Outcome { return Outcome{Kind: kind, A: a, B: p.ToB[a]} }

// passIf is the outcome of a check that concerns no one instruction.
func passIf(holds bool, otherwise Failure) Outcome {
	return Outcome{Passed: holds, Kind: otherwise, A: form.None, B: form.None}
}
