package xehpc_test

import (
	"encoding/hex"
	"fmt"
	"log"

	"github.com/xeisa/xeisa/xehpc"
)

func ExampleDecode() {
	code, _ := hex.DecodeString("40001000a08a050a040c100a0000003f")
	kernel, err := xehpc.Decode(code)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(kernel.Instructions[0])
	// Output: add (16|M0)              r10.0<1>:f    r12.0<1;1,0>:f    0.5:f
}
