package load_test

import (
	"fmt"
	"log"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/load"
)

func ExampleKernels() {
	kernels, err := load.Kernels("../testdata/sgemm/sgemm.bin")
	if err != nil {
		log.Fatal(err)
	}
	for _, k := range kernels {
		fmt.Println(k.Name, k.Platform, k.Resources.Registers)
	}
	// Output: sgemm xe2 128
}

func ExampleOptions_Kernels() {
	options := load.Options{Platform: decode.Xe2, Patterns: []string{"sg*"}}
	kernels, err := options.Kernels("../testdata/sgemm/sgemm.bin", "absent.bin")
	fmt.Println(kernels[0].Name)
	fmt.Println(err)
	// Output:
	// sgemm
	// absent.bin: no such file or folder; check the path
}
