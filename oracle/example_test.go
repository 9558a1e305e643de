package oracle_test

import (
	"fmt"
	"log"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/oracle"
)

// This example needs the library, so `go test` only compiles it.
func Example() {
	iga, err := oracle.Open("")
	if err != nil {
		log.Fatal(err)
	}
	code, err := iga.Assemble(decode.Xe2, "add (16|M0) r2.0<1>:f r3.0<1;1,0>:f 1.0:f", oracle.AssembleOptions{AutoCompact: true})
	if err != nil {
		log.Fatal(err)
	}
	listing, err := iga.Disassemble(decode.Xe2, code, oracle.ListOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(listing.Text)
}

func ExampleDifferences() {
	a := decode.Instruction{Op: decode.Mov, ExecSize: 16, Dst: decode.Operand{Kind: decode.Direct, File: decode.FileGRF, Reg: 2}}
	b := a
	b.Dst.Reg = 3
	fmt.Println(oracle.Differences(a, b))
	// Output: [Dst.Reg is 2 against 3]
}
