package decode_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
)

// FuzzDecode checks that all ways of decoding some bytes agree and account for all of them.
func FuzzDecode(f *testing.F) {
	all := platforms()
	for i, p := range all {
		for _, c := range readStored(f, storedPath(p, "chosen")) {
			f.Add(uint8(i), bytes.Repeat(c.word, 3))
		}
		f.Add(uint8(i), fromHex(f, loop+badTypeWord+"40"))
	}
	f.Fuzz(func(t *testing.T, which uint8, code []byte) {
		p := all[int(which)%len(all)]
		k, err := p.Decode(code)
		var again []byte
		for i, in := range k.Instructions {
			var single decode.Instruction
			if err := p.DecodeAt(&single, code, uint32(len(again))); err != nil || single != in {
				t.Fatalf("instruction %d is %#v in the kernel, but %#v alone (%v)", i, in, single, err)
			}
			again = append(again, in.Bytes()...)
		}
		tail, ok := bytes.CutPrefix(code, again)
		if whole := len(tail) == 0 || bytes.Equal(tail, make([]byte, 8)); !ok || whole != (err == nil) {
			t.Fatalf("%d bytes are left, and the error is %v", len(tail), err)
		}
		checkListing(t, p, decode.Syntax{}, k, code)
		checkKernelListing(t, p, k, code)
	})
}

// FuzzPrint checks that any word prints as one plain line, as JSON and as an explanation.
func FuzzPrint(f *testing.F) {
	all := platforms()
	for i, p := range all {
		for n, c := range readStored(f, storedPath(p, "chosen")) {
			w := wordOf(c.word)
			f.Add(uint8(i), uint8(n), w[0], w[1])
		}
	}
	f.Fuzz(func(t *testing.T, which, options uint8, low, high uint64) {
		e := all[int(which)%len(all)].Explain(decode.Word{low, high})
		syntax := decode.Syntax{NumericLabels: options&1 != 0, PC: options&2 != 0, Bits: options&4 != 0, LoadStore: options&8 != 0}
		line, spans := syntax.AppendSpans(nil, &e.Instruction)
		if bytes.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '~' }) || bytes.HasSuffix(line, []byte(" ")) {
			t.Fatalf("line %q", line)
		}
		for _, s := range append(spans.Src[:], spans.Dst, spans.Options, spans.Comment) {
			if s.Start > s.End || s.End > len(line) || s.Start < s.End && line[s.Start] == ' ' {
				t.Fatalf("span %v of %q", s, line)
			}
		}
		reserved := slices.ContainsFunc(append(e.CompactedFields, e.Fields...), func(f decode.Field) bool { return f.Reserved })
		if reserved != (e.Instruction.Op == decode.Invalid) {
			t.Fatalf("%s is explained as %+v", line, e)
		}
		if _, err := json.Marshal(e); err != nil {
			t.Fatal(err)
		}
	})
}
