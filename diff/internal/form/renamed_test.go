package form

import (
	"iter"
	"reflect"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/kerneltest"
)

// fields yields every number and switch within v.
func fields(v reflect.Value, name string) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		switch v.Kind() {
		case reflect.Struct:
			for field, value := range v.Fields() {
				fields(value, name+"."+field.Name)(yield)
			}
		case reflect.Array:
			for n := range v.Len() {
				fields(v.Index(n), name)(yield)
			}
		default:
			yield(name, v)
		}
	}
}

// flip changes a field, and changes it back if done again.
func flip(field reflect.Value) {
	switch {
	case field.CanUint():
		field.SetUint(field.Uint() ^ 1)
	case field.CanInt():
		field.SetInt(field.Int() ^ 1)
	default:
		field.SetBool(!field.Bool())
	}
}

// The test finds the fields by reflection, so it fails on a new one that renamed passes over.
func TestRenamedOverlooksOnlyWhatShapeDoes(t *testing.T) {
	overlooked := map[string]bool{}
	for _, c := range kerneltest.Read(t, "../../../internal/flow/testdata/footprints.txt") {
		for _, in := range append(kerneltest.Decode(t, c.Platform, c.Code).Instructions, decode.Instruction{Op: decode.Invalid}, decode.Instruction{Op: decode.Mov, Foreign: true}) {
			edited := in
			for name, field := range fields(reflect.ValueOf(&edited).Elem(), "") {
				flip(field)
				if renamed(&in, &edited) {
					overlooked[name] = true
					if Shape(&in) != Shape(&edited) {
						t.Errorf("%v: a change of %s passes for renaming", in, name)
					}
					if Spelling(&in) != Spelling(&edited) {
						t.Errorf("%v: a change of %s alters the spelling", in, name)
					}
				}
				flip(field)
			}
		}
	}
	for _, name := range []string{".Dst.Reg", ".Src.Offset", ".Flag.Reg", ".SWSB.Token", ".PC"} {
		if !overlooked[name] {
			t.Errorf("a change of %s never passes for renaming", name)
		}
	}
}
