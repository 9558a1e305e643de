package emulate_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"log"

	"github.com/xeisa/xeisa/emulate"
	"github.com/xeisa/xeisa/load"
)

// The kernel is reverse(global float *data, local float *tile).
func ExampleRun() {
	kernels, err := load.Kernels("../testdata/launches/reverse/reverse.bin")
	if err != nil {
		log.Fatal(err)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{1, 2, 3, 4})
	launch := emulate.Launch{Global: []int{4}, Local: []int{4}, Arguments: []emulate.Argument{{Buffer: data}, {Local: 16}}}
	result, err := emulate.Run(context.Background(), kernels[0], launch, emulate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var reversed [4]float32
	binary.Decode(result.Buffers[0], binary.LittleEndian, &reversed)
	fmt.Println(reversed, result.Counts.Stored, "bytes stored")

	launch.Arguments[1].Local = 12 // one float too few
	result, _ = emulate.Run(context.Background(), kernels[0], launch, emulate.Options{})
	fmt.Println(result.Findings[0].WorkItem, result.Findings[0].Text)
	// Output:
	// [4 3 2 1] 16 bytes stored
	// [3 0 0] writes byte 12 of shared local memory, which has 12
}
