package decode_test

import (
	"encoding/hex"
	"fmt"
	"log"
	"os"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/xe2"
)

func ExampleListing() {
	code, _ := hex.DecodeString("61000080604505040000000000000000" + "4019846804041000" +
		"70190080608601000404005564006400" + "200000840040000000000000e8ffffff")
	if _, err := (decode.Listing{}).WriteCode(os.Stdout, xe2.Decoder(), code); err != nil {
		log.Fatal(err)
	}
	// Output:
	// L0:
	// (W)     mov (1|M0)               r4.0<1>:d     0:w
	// L16:
	// (W)     add (1|M0)               r4.0<1>:d     r4.0<0;1,0>:d     1:w               {Compacted,I@1}
	// (W)     cmp (1|M0)    (lt)f0.0   null<1>:d     r4.0<0;1,0>:d     100:w               {I@1}
	// (W&f0.0) jmpi                                L16
	// L56:
}

func ExampleDecoder_Explain() {
	e := xe2.Decoder().Explain(decode.Word{0x0c0e0a0a2000125b})
	for _, f := range e.CompactedFields[:4] {
		fmt.Printf("%-12s %-5s %s\n", f.Name, f.Bits, f.Meaning)
	}
	// Output:
	// opcode       6:0   mad
	// breakpoint   7     no
	// swsb         17:8  F@2
	// dst.register 39:32 r10
}
