package decode

import (
	"encoding/binary"
	"fmt"

	"github.com/xeisa/xeisa/internal/isa"
)

// Fault names the field that makes a word undecodable. The zero value is none.
type Fault uint16

func faultIn(n isa.Name) Fault { return Fault(n.Owner)<<8 | Fault(n.Role) }

func (f Fault) name() isa.Name { return isa.Name{Owner: isa.Owner(f >> 8), Role: isa.Role(f)} }

// String returns the field's name, such as "src0.type".
func (f Fault) String() string { return f.name().String() }

// MarshalText returns the name that String gives.
func (f Fault) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// WordError describes an undecodable word.
type WordError struct {
	PC    uint32
	Bytes []byte
	Fault Fault
}

func (e *WordError) Error() string {
	cause := e.Fault.String() + " has a reserved value"
	if e.Fault.name().Role == isa.Compacted {
		cause = "compacted is set, but the opcode has no such form"
	}
	return fmt.Sprintf("undecodable word at %#x (%x): %s", e.PC, e.Bytes, cause)
}

// Err returns a *WordError if Op is Invalid, and otherwise nil.
func (in *Instruction) Err() error {
	if in.Op != Invalid {
		return nil
	}
	return &WordError{in.PC, in.Bytes(), in.Fault}
}

// Bytes returns the instruction as it is in the code.
func (in *Instruction) Bytes() []byte {
	b := binary.LittleEndian.AppendUint64(make([]byte, 0, 16), in.Raw[0])
	if in.Size == 8 {
		return b
	}
	return binary.LittleEndian.AppendUint64(b, in.Raw[1])
}
