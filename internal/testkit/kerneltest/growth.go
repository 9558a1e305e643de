package kerneltest

import (
	"fmt"
	"strings"
)

// Calls is the listing of a kernel that calls one function n times, with a sum in register r.
func Calls(n, r int) string {
	return framed(r, strings.Repeat("add (8|M0) rS.0<1>:d rS.0<1;1,0>:d 1:w {A@1}\n(f0.0) call (8|M0) r100.0 FUNCTION {A@1}\n", n)) +
		inRegister(r, "FUNCTION:\n(W) mov (1|M0) r90.0<1>:d 5:w {A@1}\nxor (8|M0) rS.0<1>:d rS.0<1;1,0>:d r90.0<0;1,0>:d {A@1}\nret (8|M0) r100.0 {A@1}\n")
}

// Nested is the listing of a kernel with n divergent branches, each inside the one before.
func Nested(n, r int) string {
	var b strings.Builder
	for level := range n {
		fmt.Fprintf(&b, "cmp (8|M0) (lt)f0.0 null<1>:d rS.0<1;1,0>:d %d:d {A@1}\n(f0.0) goto (8|M0) MEET%[1]d MEET%[1]d\n", level)
		b.WriteString("(W) mov (1|M0) r90.0<1>:d 5:w {A@1}\nadd (8|M0) rS.0<1>:d rS.0<1;1,0>:d r90.0<0;1,0>:d {A@1}\n")
	}
	for level := n - 1; level >= 0; level-- {
		fmt.Fprintf(&b, "MEET%d:\njoin (8|M0) MEET%d\nxor (8|M0) rS.0<1>:d rS.0<1;1,0>:d %[1]d:d {A@1}\n", level, (level+n)%(n+1))
	}
	fmt.Fprintf(&b, "MEET%d:\n", n)
	return framed(r, b.String())
}

func framed(r int, body string) string {
	return inRegister(r, "mov (8|M0) rS.0<1>:d r1.0<1;1,0>:d\n"+body+"send.ugm (8|M0) null r2 rS:1 0x0 0x04000584 {A@1,$0}\n"+
		"(W) send.gtwy (1|M0) null r0 null:0 0x0 0x02000010 {EOT,A@1,$1}\n")
}

func inRegister(r int, text string) string { return strings.ReplaceAll(text, "rS", fmt.Sprint("r", r)) }
