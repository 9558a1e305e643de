package xehpg_test

import (
	"encoding/hex"
	"fmt"
	"log"

	"github.com/xeisa/xeisa/xehpg"
)

func ExampleDecode() {
	code, _ := hex.DecodeString("40000300a08a050a040c100a0000003f")
	kernel, err := xehpg.Decode(code)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(kernel.Instructions[0])
	// Output: add (8|M0)               r10.0<1>:f    r12.0<1;1,0>:f    0.5:f
}
