package xe3_test

import (
	"encoding/hex"
	"fmt"
	"log"

	"github.com/xeisa/xeisa/xe3"
)

// A gather send takes its payload from the registers that s0 lists, here r9 and r5.
func ExampleDecode() {
	code, _ := hex.DecodeString("61000080204201600000000009050000" + "3131100000000c0a106000fb00000000")
	kernel, err := xe3.Decode(code)
	if err != nil {
		log.Fatal(err)
	}
	for _, in := range kernel.Instructions {
		fmt.Println(in)
	}
	// Output:
	// (W)     mov (1|M0)               s0.0<1>:ud    0x509:ud
	//         send.ugm (16|M0)         r10      r[s0.0]  0x0            0x04100580           {S@1} // wr:2+0, rd:1; load.ugm.d32.a64
}
