package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

func TestGate(t *testing.T) {
	sgemm, spilling := corpus.Testdata(t, "sgemm", "sgemm.bin"), corpus.Testdata(t, "sgemm", "sgemm_spill.bin")
	pair := func(name string) []string {
		return []string{corpus.Testdata(t, "pairs", name, "a.bin"), corpus.Testdata(t, "pairs", name, "b.bin")}
	}
	for _, c := range []struct {
		list  string
		paths []string
		want  string // the failures, each with its evidence
	}{
		{"any,changed", []string{sgemm, sgemm}, ""},
		{"any,changed", pair("commuted"), "any;"},
		{"changed,numerics,hazards,none", pair("constant"), "changed;numerics [constant numerics];"},
		{"spills,instructions=5%,instructions=1000%", []string{sgemm, spilling}, "spills spill_size;instructions=5% instructions;"},
		{"spills,instructions=0", []string{spilling, sgemm}, ""},
	} {
		var gate Gate
		if err := gate.Set(c.list); err != nil {
			t.Fatal(err)
		}
		comparison := New(loadtest.Open(t, catalog.Options{Related: true}, c.paths...).Inputs, gate)
		for range Run(comparison, summary) {
		}
		got := ""
		for _, f := range comparison.Failures {
			switch got += f.Condition; {
			case f.Cause != nil:
				got += fmt.Sprint(" ", f.Cause.Classes.Names())
			case f.Growth != nil:
				got += " " + f.Growth.Key
			}
			got += ";"
		}
		if got != c.want || comparison.Fails() != (c.want != "") {
			t.Errorf("%s on %v: got %q, want %q", c.list, c.paths, got, c.want)
		}
	}
}

func TestGateRefusesWhatItCannotRead(t *testing.T) {
	for list, want := range map[string]string{"spils": `"spills"`, "movs": "needs a limit", "mvos=1": `"movs"`, "movs=NaN": "no limit", "movs=": "no limit"} {
		if err := new(Gate).Set(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s in it", list, err, want)
		}
	}
}
