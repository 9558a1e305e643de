package decode_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/xe2"
)

func explainXe2(t *testing.T, word string) decode.Explanation {
	return xe2.Decoder().Explain(wordOf(fromHex(t, word)))
}

func TestExplainFields(t *testing.T) {
	for _, c := range []struct {
		word string
		want decode.Field
	}{
		{addWord, decode.Field{Name: "swsb", Bits: "17:8", Value: 0x12, Meaning: "F@2"}},
		{addWord, decode.Field{Name: "src0.modifier", Bits: "45:44", Value: 2, Meaning: "negate"}},
		{addWord, decode.Field{Name: "src1.immediate", Bits: "127:96", Value: 0x3F000000, Meaning: "0.5"}},
		{movQuadWord, decode.Field{Name: "dst.offset", Bits: "55:51,33", Value: 8, Meaning: "byte 8"}},
		{indirectWord, decode.Field{Name: "dst.displacement", Bits: "59:50,33", Value: 0x7E0, Meaning: "-32 bytes"}},
		{loadWord, decode.Field{Name: "ex_desc_address", Bits: "42:40", Value: 8, Meaning: "a0.2"}},
		{madWord, decode.Field{Name: "src2.register", Bits: "55:48", Value: 14, Meaning: "r14"}},
		{madWord, decode.Field{Name: "src2.register", Bits: "127:120", Value: 14, Meaning: "r14"}},
		{"4019846804041000", decode.Field{
			Name: "control_index", Bits: "22:18", Value: 1, Meaning: "exec_size 1, first_channel M0, flag f0.0, no_mask yes",
		}},
		{badTypeWord, decode.Field{Name: "src0.type", Bits: "43:40", Value: 15, Meaning: "reserved", Reserved: true}},
		{"3100002000000000", decode.Field{Name: "compacted", Bits: "29", Value: 1, Meaning: "yes", Reserved: true}},
		{"01000004000001000000000000000000", decode.Field{Name: "predicate", Bits: "27:26", Value: 1, Meaning: "seq", Ignored: true}},
	} {
		e := explainXe2(t, c.word)
		if fields := append(e.CompactedFields, e.Fields...); !slices.Contains(fields, c.want) {
			t.Errorf("%s lacks %+v in\n%+v", c.word, c.want, fields)
		}
	}
}

func TestExplainTheRest(t *testing.T) {
	if e := explainXe2(t, "e1000080604505040000000800000000"); !slices.Equal(e.Unexplained, []int{7, 91}) {
		t.Errorf("unexplained bits %v", e.Unexplained)
	}
	if e := explainXe2(t, loadWord); !slices.Contains(e.Message, message.Field{Name: "offset", Value: "+0x10"}) {
		t.Errorf("message %v", e.Message)
	}
	if e := explainXe2(t, madWord); e.Expansion != wordOf(fromHex(t, "5b001000a802040a040a0a02040c050e")) {
		t.Errorf("expansion %x", e.Expansion)
	}
}

func TestJSON(t *testing.T) {
	for word, parts := range map[string][]string{
		addWord: {
			`{"pc":0,"size":16,"bytes":"` + addWord + `","text":"(W`,
			`"op":"add","exec_size":16,"first_channel":0,"predicate":{"control":"seq","invert":true},"condition":"gt",` +
				`"flag":{"reg":1,"sub":0},"options":["NoMask","Saturate"],"swsb":{"pipe":"float","distance":2},` +
				`"dst":{"kind":"direct","file":"r","reg":10,"offset":0,"type":"f","region":{"horizontal":1}}`,
		},
		movQuadWord:  {`"src":[{"kind":"immediate","bits":"0xfffffffffffffffe","value":"18446744073709551614","type":"uq"}]`},
		indirectWord: {`"address":8,"displacement":6,"type":"w","region":{"vxh":true,"width":1,"horizontal":0}`},
		loadWord:     {`"send":{"unit":"ugm","desc":{"value":1108346112},"ex_desc":{"address":8},"ex_offset":524288,`},
		badTypeWord:  {`"error":"undecodable word at 0x0`, `"fault":"src0.type"}`},
	} {
		got, err := json.Marshal(decodeXe2(t, word))
		for _, part := range parts {
			if err != nil || !strings.Contains(string(got), part) {
				t.Errorf("%s, %v\nlacks %s", got, err, part)
			}
		}
	}
}
