// Package advice finds code that is legal, but likely to be slower than it need be, or
// not what was meant. docs/advice.md says what each kind leaves out to stay quiet.
package advice

import (
	"cmp"
	"slices"

	"github.com/xeisa/xeisa/internal/flow"
)

// Kind is a kind of advice.
type Kind uint8

// The kinds, those that hint at wrong results first.
const (
	UnwrittenRead Kind = iota
	UnreadResult
	TokenReuse
	NeedlessWait
)

func (k Kind) String() string {
	return [...]string{"unwritten-read", "unread-result", "token-reuse", "needless-wait"}[k]
}

// None stands for no instruction.
const None = -1

// Advice is about the instruction At.
type Advice struct {
	Kind Kind
	At   int32
	// Other is what overwrites an unread result, or what is awaited without need. It may be None.
	Other int32
	// Subject is the registers, the token, or the wait that would do.
	Subject string
}

// For lists the advice for a kernel by kind, and then in code order. Where the
// control flow is not understood there is none.
func For(g *flow.Graph) []Advice {
	if len(g.Opaque) > 0 {
		return nil
	}
	all := slices.Concat(unwrittenReads(g), unreadResults(g), idleWaits(g))
	slices.SortStableFunc(all, func(a, b Advice) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.At, b.At)) })
	return all
}
