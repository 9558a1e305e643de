package stats

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// copies follows, in code order, the movs that copy one register to another.
type copies struct {
	unread  [largeFile][]int32 // by register: the copies into it that nothing has read yet
	counted []bool             // by instruction
}

func newCopies(instructions int) *copies { return &copies{counted: make([]bool, instructions)} }

// followCopies takes in an access of instruction i to some registers. A copy
// counts if the next to read its register is a dpas that multiplies by it.
func (c *counter) followCopies(i int32, role flow.Role, first, last int) {
	in := &c.graph.Code[i]
	isCopy := role == flow.Dst && flow.IsCopy(in) && in.Src[0].Kind == decode.Direct && in.Src[0].File == decode.FileGRF
	isFactor := (role == flow.Src1 || role == flow.Src2) && pipe(in) == Dpas
	for register := first; register <= min(last, largeFile-1); register++ {
		unread := &c.copies.unread[register]
		if isCopy {
			*unread = append(*unread, i)
			continue
		}
		for _, mov := range *unread {
			if isFactor && !c.copies.counted[mov] {
				c.copies.counted[mov] = true
				c.scope(c.loopOf(mov)).totals[DpasCopies]++
			}
		}
		*unread = (*unread)[:0]
	}
}
