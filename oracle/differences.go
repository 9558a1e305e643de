package oracle

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
)

// Difference is a field on which two readings of an instruction disagree.
type Difference struct {
	Field string // its path in decode.Instruction, such as "Src[1].Region.Width"
	A, B  string // the two values
}

func (d Difference) String() string { return fmt.Sprintf("%s is %s against %s", d.Field, d.A, d.B) }

// Differences compares two readings of an instruction in every field that
// [Library.Decode] reports. It leaves out the position and the raw and stray
// bits, and what IGA does not tell: the regions of macro operands and of
// sources outside r, acc and sr, the part of an offset below one element, the
// type of sync's null, and the offset bits of a send that is not to a surface
// of ugm.
func Differences(a, b decode.Instruction) []Difference {
	keepReported(&a)
	keepReported(&b)
	if a == b {
		return nil
	}
	return differences(nil, "", reflect.ValueOf(a), reflect.ValueOf(b))
}

func keepReported(in *decode.Instruction) {
	in.PC, in.Raw, in.Stray, in.Foreign = 0, decode.Word{}, decode.Word{}, false
	roundOffset(in.Platform, &in.Dst)
	for i := range in.Src {
		src := &in.Src[i]
		roundOffset(in.Platform, src)
		hasRegion := src.File == decode.FileGRF || src.File == decode.FileAcc || src.File == decode.FileSR
		if !hasRegion || src.Macro != decode.MacroNone {
			src.Region = decode.Region{}
		}
	}
	if !hasReportedOffset(&in.Send) {
		in.Send.ExOffset = 0
	}
	if in.Op == decode.Madm {
		in.Dst.Region = decode.Region{}
	}
	if in.Op == decode.Sync && in.Src[0].Kind == decode.Direct && in.Src[0].File == decode.FileNull {
		in.Src[0].Type = decode.TypeNone
	}
}

func hasReportedOffset(s *decode.SendFields) bool {
	const bindless, surfaceState = 1, 2
	model := s.Desc.Value >> 29 & 3
	return s.Unit == message.UnitUGM && (s.Desc.InRegister || model == bindless || model == surfaceState)
}

func roundOffset(p decode.Platform, o *decode.Operand) {
	if o.Kind == decode.Direct {
		bits := subregisterBits(p, *o)
		subregister := uint8(8 * int(o.Offset) / bits) // which overflows in IGA too
		o.Offset = uint8(int(subregister) * bits / 8)
	}
}

func differences(list []Difference, path string, a, b reflect.Value) []Difference {
	switch a.Kind() {
	case reflect.Struct:
		if path != "" {
			path += "."
		}
		for i := range a.NumField() {
			list = differences(list, path+a.Type().Field(i).Name, a.Field(i), b.Field(i))
		}
	case reflect.Array:
		for i := range a.Len() {
			list = differences(list, fmt.Sprintf("%s[%d]", path, i), a.Index(i), b.Index(i))
		}
	default:
		if !a.Equal(b) {
			list = append(list, Difference{path, cmp.Or(fmt.Sprint(a), "none"), cmp.Or(fmt.Sprint(b), "none")})
		}
	}
	return list
}
