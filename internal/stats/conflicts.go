package stats

import (
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
)

// readPorts has 1 + the register that each source last read, or 0. Reading the
// same one again through the same source costs nothing.
type readPorts [3]int

// A fileLayout is the bits of a register's number that give its bank, and its bank and bundle.
type fileLayout struct{ bank, bundle int }

func layoutOf(p decode.Platform) fileLayout {
	switch p {
	case decode.XeHPG:
		return fileLayout{0b10, 0b111110}
	case decode.XeHPC:
		return fileLayout{0b1, 0b11111}
	}
	return fileLayout{0b1, 0b1111}
}

// operands is the registers of one instruction, each plus 1. One with operands
// of two registers reads them in two passes.
type operands struct {
	first, second readPorts
	twoPasses     bool
	written       int
}

func (o *operands) add(role flow.Role, first, last int) {
	switch {
	case role > flow.Src2:
		o.written = first + 1
	case o.first[role] == 0:
		if o.first[role] = first + 1; last > first {
			o.second[role], o.twoPasses = first+2, true
		}
	}
}

// conflicts counts the reads of an instruction that cannot share a cycle.
func (c *counter) conflicts(o *operands) {
	c.pass(&o.first)
	if o.twoPasses {
		c.pass(&o.second)
	}
	for port := range c.ports {
		if c.ports[port] == o.written {
			c.ports[port] = 0
		}
	}
}

func (c *counter) pass(reads *readPorts) {
	var fetched [3]int
	n := 0
	for port, register := range reads {
		if register == 0 || register == c.ports[port] {
			continue
		}
		c.ports[port] = register
		if port == 0 || register != reads[0] && register != reads[port-1] {
			fetched[n] = register - 1
			n++
		}
	}
	if n < 2 {
		return
	}
	share := func(a, b, bits int) bool { return (fetched[a]^fetched[b])&bits == 0 }
	switch bank, bundle := c.layout.bank, c.layout.bundle; {
	case share(0, 1, bundle) || n == 3 && (share(0, 2, bundle) || share(1, 2, bundle)):
		c.to.totals[BundleConflicts]++
	case n == 3 && share(0, 1, bank) && share(1, 2, bank):
		c.to.totals[BankConflicts]++
	}
}
