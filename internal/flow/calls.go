package flow

import (
	"slices"

	"github.com/xeisa/xeisa/decode"
)

// callWork bounds, for each instruction, the steps spent on matching calls with rets.
const callWork = 64

// functions finds the rets of a graph's functions, each function once.
type functions struct {
	*control
	returns map[int32][]int32 // by a function's first block, the blocks that end in its rets
	seenBy  []int32           // by block, 1 + the first block of the last function to reach it
	work    int
}

// connectCalls leads each ret back to after the calls of its function. It
// takes a ret to use the address that the call left, as compilers do.
func (c *control) connectCalls() {
	f := functions{c, map[int32][]int32{}, make([]int32, len(c.Blocks)), callWork * len(c.Code)}
	var callees, unknown []int32
	for _, call := range c.calls {
		if callee, ok := c.TargetBlock(c.Blocks[call].End-1, 0); ok {
			callees = append(callees, callee)
			f.connectReturns(call, callee)
		} else {
			unknown = append(unknown, call)
		}
	}
	// A call through a register may reach any of the functions here as well.
	slices.Sort(callees)
	callees = slices.Compact(callees)
	for _, call := range unknown {
		if f.spend(c.Blocks[call].End-1, len(callees)) {
			c.Blocks[call].Succs = append(c.Blocks[call].Succs, callees...)
		}
	}
	f.findOpenReturns(len(unknown) > 0)
}

func (f *functions) connectReturns(call, callee int32) {
	at := f.Blocks[call].End - 1
	if f.Code[at].Op == decode.Calla {
		f.giveUp(at, "the call's absolute address depends on where the code is loaded")
	} else if callee == call+1 {
		f.giveUp(at, "the call only reads the instruction pointer")
	}
	if returns := f.returnsOf(callee); f.spend(at, len(returns)) {
		for _, ret := range returns {
			f.Blocks[ret].Succs = append(f.Blocks[ret].Succs, f.local[call]...)
		}
	}
}

// findOpenReturns marks the rets that may have callers outside the graph.
func (f *functions) findOpenReturns(all bool) {
	f.openReturns = make([]bool, len(f.Blocks))
	for b := range f.Blocks {
		block := &f.Blocks[b]
		f.openReturns[b] = f.Code[block.End-1].Op == decode.Ret && (all || len(block.Succs) == len(f.local[b]))
	}
	if len(f.calls) == 0 {
		return
	}
	for _, root := range f.Roots {
		returns := f.returnsOf(root)
		if f.spend(f.Blocks[root].Start, len(returns)) {
			for _, ret := range returns {
				f.openReturns[ret] = true
			}
		}
	}
}

func (f *functions) returnsOf(first int32) []int32 {
	returns, known := f.returns[first]
	if known || f.work < 0 {
		return returns
	}
	f.seenBy[first] = first + 1
	for stack := []int32{first}; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack, f.work = stack[:len(stack)-1], f.work-1
		if f.Code[f.Blocks[b].End-1].Op == decode.Ret {
			returns = append(returns, b)
		}
		for _, succ := range f.local[b] {
			if f.seenBy[succ] != first+1 {
				f.seenBy[succ], stack = first+1, append(stack, succ)
			}
		}
	}
	f.returns[first] = returns
	return returns
}

// spend accounts for some edges of instruction i, and gives up on it when there are too many.
func (f *functions) spend(i int32, edges int) bool {
	if f.work -= edges; f.work < 0 {
		f.giveUp(i, "there are too many calls and returns to match")
	}
	return f.work >= 0
}
