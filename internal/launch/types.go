package launch

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container/zebin"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/emulator/observe"
	"github.com/xeisa/xeisa/internal/plain"
)

var types = map[string]decode.Type{
	"char": decode.B, "uchar": decode.UB, "short": decode.W, "ushort": decode.UW,
	"int": decode.D, "uint": decode.UD, "long": decode.Q, "ulong": decode.UQ,
	"half": decode.HF, "bfloat16": decode.BF, "float": decode.F, "double": decode.DF,
}

// TypeNames lists the types of element, by their names in OpenCL C.
func TypeNames() []string { return slices.Sorted(maps.Keys(types)) }

// TypeNamed returns one of them.
func TypeNamed(name string) (decode.Type, error) {
	if t, ok := types[name]; ok {
		return t, nil
	}
	return 0, plain.Unknown("type", name, TypeNames())
}

// TypeName is the reverse of TypeNamed.
func TypeName(t decode.Type) string {
	for name, known := range types {
		if known == t {
			return name
		}
	}
	return t.String()
}

// Pointee returns the type of the elements behind a declaration such as "float4*", or none.
func Pointee(declared string) decode.Type { return types[strings.TrimRight(declared, "*0123456789")] }

func sizeOf(t decode.Type) int { return t.Bits() / 8 }

// AppendElement appends the low bytes of bits.
func AppendElement(b []byte, bits uint64, t decode.Type) []byte {
	var whole [8]byte
	binary.LittleEndian.PutUint64(whole[:], bits)
	return append(b, whole[:sizeOf(t)]...)
}

// ElementAt returns the bits of an element of a buffer.
func ElementAt(b []byte, index int, t decode.Type) uint64 {
	var whole [8]byte
	copy(whole[:sizeOf(t)], b[index*sizeOf(t):])
	return binary.LittleEndian.Uint64(whole[:])
}

// ElementText shows an element, and a float's bits too.
func ElementText(bits uint64, t decode.Type) string {
	if t.IsFloat() {
		return fmt.Sprintf("%s (%#x)", observe.Element(bits, t), bits)
	}
	return observe.Element(bits, t)
}

// ElementType returns the type that the launch, or else the program, gives the elements of a buffer; or none.
func (l *Launch) ElementType(info *zebin.Launching, argument int) decode.Type {
	declared, _ := info.Parameter(argument).Type()
	return cmp.Or(l.Types[argument], Pointee(declared))
}

// parseElement returns the bits of a number. It takes YAML's spellings of infinity and NaN too.
func parseElement(text string, t decode.Type) (bits uint64, err error) {
	base := 10
	if strings.HasPrefix(strings.TrimLeft(text, "+-"), "0x") {
		base = 0
	}
	switch {
	case t.IsFloat():
		var x float64
		x, err = strconv.ParseFloat(strings.NewReplacer(".inf", "inf", ".nan", "nan").Replace(strings.ToLower(text)), 64)
		bits = alu.FloatBits(x, t)
	case alu.Signed(t):
		var n int64
		n, err = strconv.ParseInt(text, base, t.Bits())
		bits = uint64(n)
	default:
		bits, err = strconv.ParseUint(text, base, t.Bits())
	}
	if err != nil {
		return 0, fmt.Errorf("%.40q is no value of type %s", text, TypeName(t))
	}
	return bits, nil
}
