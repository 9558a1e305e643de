package message_test

import (
	"fmt"

	"github.com/xeisa/xeisa/decode/message"
)

func ExampleDecode() {
	m := message.Decode(message.Descriptor{
		Generation: message.Xe2, Unit: message.UnitUGM, ExecSize: 16,
		Desc: 0x04483580, ExDesc: 0x40000,
	})
	fmt.Println(m)
	fmt.Println(m.Kind, "from", m.Space, "memory at offset", m.Offset)
	fmt.Printf("result: %+v\n", m.Dst())
	// Output:
	// load.ugm.d32x4.a64.ca.ca.flat[A+0x40]
	// load from global memory at offset 64
	// result: {Offset:0 Bytes:64 Stride:64 Runs:4}
}

func ExampleMessage_Fields() {
	d := message.Descriptor{Generation: message.XeHPC, Unit: message.UnitUGM, ExecSize: 16, Desc: 0x04180580}
	before := message.Decode(d).Fields()
	d.Desc = 0x04140580
	for i, after := range message.Decode(d).Fields() {
		if after != before[i] {
			fmt.Println(after.Name, before[i].Value, "->", after.Value)
		}
	}
	// Output: L1 cached -> uncached
}
