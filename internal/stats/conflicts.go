package stats

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// readPorts has 1 + the register that each source last read, or 0. Reading the
// same one again through the same source costs nothing.
type readPorts [3]int

// locate returns where a register lies in the register file.
func locate(p decode.Platform, register int) (bank, bundle int) {
	switch p {
	case decode.XeHPG:
		return register >> 1 & 1, register >> 2 & 15
	case decode.XeHPC:
		return register & 1, register >> 1 & 15
	}
	return register & 1, register >> 1 & 7
}

// conflicts counts the reads of an instruction that cannot share a cycle. An
// instruction with operands of two registers reads them in two passes.
func (c *counter) conflicts(i int32) {
	var first, second, none readPorts
	written := 0
	for _, access := range c.graph.Accesses(i) {
		switch register := 1 + int(access.Start)>>c.registerShift; {
		case !inRegisters(access):
		case access.Role <= flow.Src2 && first[access.Role] == 0:
			first[access.Role] = register
			if (access.End()-1)>>c.registerShift >= register {
				second[access.Role] = register + 1
			}
		case access.Role == flow.Dst:
			written = register
		}
	}
	c.pass(first)
	if second != none {
		c.pass(second)
	}
	for port, register := range c.ports {
		if register == written {
			c.ports[port] = 0
		}
	}
}

func (c *counter) pass(reads readPorts) {
	var banks, bundles [3]int
	n := 0
	for port, register := range reads {
		if register == 0 || register == c.ports[port] {
			continue
		}
		c.ports[port] = register
		if port == 0 || register != reads[0] && register != reads[port-1] {
			banks[n], bundles[n] = locate(c.graph.Kernel.Platform, register-1)
			n++
		}
	}
	shared := func(a, b int) bool { return b < n && banks[a] == banks[b] && bundles[a] == bundles[b] }
	switch {
	case shared(0, 1) || shared(0, 2) || shared(1, 2):
		c.to.totals[BundleConflicts]++
	case n == len(banks) && banks[0] == banks[1] && banks[1] == banks[2]:
		c.to.totals[BankConflicts]++
	}
}
