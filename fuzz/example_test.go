package fuzz_test

import (
	"fmt"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/xe2"
)

// A false claim, that no full-size mul saturates, is refuted by the simplest one that does.
func Example() {
	claim := prop.ForAll(func(w fuzz.Word) bool {
		in := xe2.Decoder().DecodeWord(decode.Word(w))
		return !(in.Op == decode.Mul && in.Size == 16 && in.Options.Has(decode.Saturate))
	}, fuzz.Valid(decode.Xe2))

	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests = 10000
	fmt.Println(claim.Check(parameters).Args[0].Arg)
	// Output: 41000000040000000000000000000000
}
