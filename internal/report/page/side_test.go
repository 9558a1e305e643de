package page

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

// The page's text has other blanks than the listing, whose spans say where the operands are.
func TestOperandsAreWhereTheListingHasThem(t *testing.T) {
	t.Run("cases", func(t *testing.T) {
		for _, c := range kerneltest.Read(t, "../../flow/testdata/footprints.txt") {
			checkOperands(t, c.Name, kerneltest.Decode(t, c.Platform, c.Code))
		}
	})
	t.Run("corpus", func(t *testing.T) {
		kerneltest.EachInCorpus(t, 20, func(path string, k *decode.Kernel) { checkOperands(t, path, k) })
	})
}

func checkOperands(t *testing.T, name string, k *decode.Kernel) {
	g := flow.Build(k)
	side := report.NewSide(nil, g, nil)
	for i := range int32(len(g.Code)) {
		line, spans := decode.Syntax{}.AppendSpans(nil, &g.Code[i])
		places := map[flow.Role][]decode.Span{
			flow.Src0: {spans.Src[0]}, flow.Src1: {spans.Src[1]}, flow.Src2: {spans.Src[2]}, flow.Dst: {spans.Dst},
			flow.PredicateFlag: {spans.Predicate}, flow.ConditionFlag: {spans.Condition}, flow.Descriptor: {spans.ExDesc, spans.Desc},
		}
		text := side.Text(i)
		for operand := range slices.Chunk(operandsOf(g, i, text), 3) {
			role, got := flow.Role(operand[0]), text[operand[1]:operand[2]]
			if !slices.ContainsFunc(places[role], func(s decode.Span) bool { return string(line[s.Start:s.End]) == got }) {
				t.Fatalf("%s, %q: %q is not the operand of role %d", name, text, got, role)
			}
		}
	}
}

// model.js names the roles by their numbers.
func TestScriptKnowsTheRoles(t *testing.T) {
	script := bundle("script/model.js")
	_, list, _ := strings.Cut(script, "const ROLES = ")
	list, _, _ = strings.Cut(list, ";")
	var names []string
	if err := json.Unmarshal([]byte(list), &names); err != nil {
		t.Fatal(err)
	}
	for role, want := range map[flow.Role]string{
		flow.Src0: "src0", flow.Src1: "src1", flow.Src2: "src2", flow.PredicateFlag: "predicate", flow.AccSrc: "accumulator",
		flow.Descriptor: "descriptor", flow.Pointer: "address", flow.FloatMode: "float mode",
		flow.Dst: "dst", flow.ConditionFlag: "flag", flow.AccDst: "accumulator",
	} {
		if int(role) >= len(names) || names[role] != want {
			t.Errorf("role %d should be %q in %q", role, want, names)
		}
	}
}
