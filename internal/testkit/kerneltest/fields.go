package kerneltest

import (
	"iter"
	"reflect"

	"github.com/xeisa/xeisa/decode"
)

// EachFieldFlipped changes every number and switch of in, one at a time, and
// yields its name while it is changed. A new field needs no new test.
func EachFieldFlipped(in *decode.Instruction) iter.Seq[string] {
	return func(yield func(string) bool) { flipEach(reflect.ValueOf(in).Elem(), "", yield) }
}

func flipEach(v reflect.Value, name string, yield func(string) bool) bool {
	more := true
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			more = more && flipEach(value, name+"."+field.Name, yield)
		}
	case reflect.Array:
		for n := range v.Len() {
			more = more && flipEach(v.Index(n), name, yield)
		}
	default:
		flip(v)
		more = yield(name)
		flip(v)
	}
	return more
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
