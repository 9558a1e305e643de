package analyze_test

import (
	"encoding/hex"
	"fmt"
	"log"

	"github.com/xeisa/xeisa/analyze"
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/xe2"
)

// loadThenMove loads r10 and copies it, without a wait between the two.
const loadThenMove = "31c3008000000c0a0c0200fb00003400" + "61000c802002050b040a100000000000"

func kernel(dump string) *decode.Kernel {
	code, _ := hex.DecodeString(dump)
	k, err := xe2.Decode(code)
	if err != nil {
		log.Fatal(err)
	}
	return k
}

func ExampleStats() {
	figures := analyze.Stats(kernel(loadThenMove)).Figures
	fmt.Println(figures["instructions"], "instructions load", figures["global_loaded"], "bytes")
	// Output: 2 instructions load 64 bytes
}

func ExampleHazards() {
	for _, hazard := range analyze.Hazards(kernel(loadThenMove)) {
		fmt.Println(hazard)
	}
	// Output: RAW: 0x10 reads r10.0-31 while 0x0 may still be writing it; missing $3.dst
}

func ExampleHazards_unchecked() {
	fmt.Println(analyze.Hazards(kernel("7f000000000000000000000000000000")))
	// Output: [unchecked: 0x0: the word cannot be decoded]
}
