package diff_test

import (
	"fmt"
	"log"

	"github.com/xeisa/xeisa/asm"
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/xe2"
)

func ExampleKernels() {
	kernel := func(mode string) *decode.Kernel {
		code, _ := asm.Assemble(decode.Xe2, "(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud "+mode+":ud {A@1}")
		k, err := xe2.Decode(code)
		if err != nil {
			log.Fatal(err)
		}
		return k
	}
	before, after := kernel("0x40000440"), kernel("0x400004C0")
	result := diff.Kernels(before, after)
	fmt.Printf("%v: %v\n", result.Verdict, result.Numerics)
	for _, change := range result.Changes {
		fmt.Println(change.Classes.Names(), change.Reason)
	}
	// Output:
	// changed: float arithmetic changed
	// [constant numerics] f denormals now kept
}
