package decode

import (
	"math"
	"strconv"
	"testing"
)

func TestDecimalIsAsStrconvWritesIt(t *testing.T) {
	values := []int64{math.MinInt64, math.MaxInt64, 1e8 - 1, 1e8}
	for half := range int64(10000) { // the two halves of eight digits are split alike, and apart
		values = append(values, half, -half, half*10000, half*10001, half*10000+9999, 99990000+half, half<<30)
	}
	for _, v := range values {
		var l line
		l.byte('x')
		if l.decimal(v); string(l.bytes()) != "x"+strconv.FormatInt(v, 10) {
			t.Fatalf("%d is written as %q", v, l.bytes())
		}
	}
}
