package asm_test

import (
	"fmt"
	"log"

	"github.com/xeisa/xeisa/asm"
	"github.com/xeisa/xeisa/decode"
)

func ExampleAssemble() {
	code, err := asm.Assemble(decode.Xe2, `
AGAIN:
         add (16|M0) (lt)f0.0 r2.0<1>:d r2.0<1;1,0>:d 1:w {Compacted,I@1}
(W&f0.0) jmpi AGAIN`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", code)
	// Output:
	// 4019186802021000200000840040000000000000f8ffffff
}

func ExampleErrors() {
	_, err := asm.Assemble(decode.Xe2, "mov (16|M0) r2.0<3>:f 1.0:f\njmpi NOWHERE")
	fmt.Println(err)
	// Output:
	// 1:13: dst: horizontal stride 3 is not among those of mov on xe2 here: 0, 1, 2, 4
	// 2:6: the label NOWHERE is not defined
}
