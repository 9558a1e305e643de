package diff_test

import (
	"encoding/hex"
	"fmt"
	"log"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/xe2"
)

func ExampleKernels() {
	kernel := func(dump string) *decode.Kernel {
		code, _ := hex.DecodeString(dump)
		k, err := xe2.Decode(code)
		if err != nil {
			log.Fatal(err)
		}
		return k
	}
	before, after := kernel("66090080208201800080000240040040"), kernel("660900802082018000800002c0040040")
	result := diff.Kernels(before, after)
	fmt.Printf("%v: %v\n", result.Verdict, result.Numerics)
	for _, change := range result.Changes {
		fmt.Println(change.Classes.Names(), change.Reason)
	}
	// Output:
	// changed: float arithmetic changed
	// [constant numerics] f denormals now kept
}
