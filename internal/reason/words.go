package reason

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var placeholder = regexp.MustCompile(`\$[a-z]+`)

func (r Reason) String() string {
	return placeholder.ReplaceAllStringFunc(r.Kind.wording, func(field string) string {
		switch field {
		case "$operand":
			return operandNames[r.Operand]
		case "$subject":
			return r.Subject
		case "$before":
			return r.Before.String()
		case "$after":
			return r.After.String()
		case "$other":
			return fmt.Sprintf("the %s at %#x", r.Other.Name, r.Other.PC)
		case "$pc":
			return fmt.Sprintf("%#x", r.Other.PC)
		case "$count":
			return strconv.Itoa(r.Count)
		case "$bytes":
			return r.Bytes
		case "$token":
			return r.Token
		}
		return field
	})
}

var operandNames = [...]string{
	Dst: "dst", Src0: "src0", Src1: "src1", Src2: "src2", AddressPayload: "the address payload", DataPayload: "the data payload",
	Predicate: "the predicate", Accumulator: "the accumulator", Descriptor: "the descriptor", IndirectAddress: "the indirect address",
	FloatMode: "the float mode",
}

func (v Value) String() string {
	if v.isNumber {
		return strconv.Itoa(v.number)
	}
	return cmp.Or(v.name, "none")
}

// Clauses words the list in parts that can each have a line.
func (l List) Clauses() (clauses []string) {
	for len(l) > 0 {
		lead := l.Lead()
		text := lead[0].String()
		for n, r := range lead[1:] {
			text += [...]string{topic: ": ", edit: ", "}[lead[n].Kind.form] + r.String()
		}
		clauses, l = append(clauses, text), l[len(lead):]
	}
	return clauses
}

func (l List) String() string { return strings.Join(l.Clauses(), "; ") }

// controlBits is what the bits of cr0.0 mean, when set and when clear.
var controlBits = [...]struct {
	mask       uint64
	set, clear string
}{
	{0x40000000, "bf16, tf32 and 8-bit float denormals now kept", "bf16, tf32 and 8-bit float denormals now flushed"},
	{0x400, "hf denormals now kept", "hf denormals now flushed"},
	{0x80, "f denormals now kept", "f denormals now flushed"},
	{0x40, "df denormals now kept", "df denormals now flushed"},
	{0x30, "rounding mode changed", "rounding mode changed"},
	{0x1000, "float to int now rounds as IEEE", "float to int no longer rounds as IEEE"},
	{0x1, "alternate float mode now on", "alternate float mode now off"},
	{0x4, "single program flow now on", "single program flow now off"},
}

// ControlBits gives the meaning of a change in a constant that goes into cr0.0.
func ControlBits(before, after uint64) (meanings List) {
	for _, bit := range controlBits {
		switch {
		case (before^after)&bit.mask == 0:
		case after&bit.mask != 0:
			meanings = append(meanings, Reason{Kind: ControlBit, Subject: bit.set})
		default:
			meanings = append(meanings, Reason{Kind: ControlBit, Subject: bit.clear})
		}
	}
	return meanings
}
