package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func storedSample(t *testing.T) *store {
	s := &store{dir: t.TempDir()}
	packed, err := os.Open("testdata/sample.tar.gz")
	if err == nil {
		defer packed.Close()
		err = s.unpack(packed)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// After a change to the programs, renew the sample with "go run . --pack testdata/sample.tar.gz".
func TestSampleAgreesWithPoCL(t *testing.T) {
	all, kernels := tally{store: storedSample(t), builds: 1, report: func(line string) { t.Error(line) }}, 0
	for _, p := range sample() {
		all.try(p, p.builds())
		kernels += len(p.kernels)
	}
	if all.agreeing != kernels {
		t.Errorf("%d of %d kernels agree", all.agreeing, kernels)
	}
}

func TestWrongAnswersAreReported(t *testing.T) {
	var lines []string
	all, p := tally{store: storedSample(t), report: func(line string) { lines = append(lines, line) }}, randomPrograms(1)[0]
	want, err := all.store.answers(p)
	if err != nil {
		t.Fatal(err)
	}
	b := p.builds()[0]
	path, err := all.store.zebin(p, b)
	if err != nil {
		t.Fatal(err)
	}
	want[4]++
	want[2*p.outputSize()+p.columns[1].offset+8*100]++
	all.run(p, b, path, want)
	if all.agreeing != batch-2 || len(lines) != 2 || !strings.Contains(lines[0], "seed0: totals[1]") || !strings.Contains(lines[1], "seed2: v1: 1 differ; [100]") {
		t.Errorf("%d agree, and the report is %q", all.agreeing, lines)
	}
}

func TestTolerance(t *testing.T) {
	const one, minus, infinity = 0x3C00, 0x8000, 0x7C00
	exact, twoUlps, quarter := tolerance{}, tolerance{inexact: true, ulps: 2}, tolerance{inexact: true, absolute: 0.25}
	for _, c := range []struct {
		tolerance
		got, want uint64
		agree     bool
	}{
		{exact, one + 1, one, false},
		{exact, minus, 0, false},
		{exact, infinity + 1, minus | infinity + 2, true},
		{twoUlps, one - 2, one, true},
		{twoUlps, one + 3, one, false},
		{twoUlps, minus | 1, 1, true},
		{twoUlps, minus | one, one, false},
		{twoUlps, infinity + 1, infinity, false},
		{quarter, one + 0x100, one, true},
		{quarter, one + 0x101, one, false},
	} {
		if halves := (column{of: "half", tolerance: c.tolerance}); halves.agree(c.got, c.want) != c.agree {
			t.Errorf("%+v does not hold", c)
		}
	}
}

func TestExpand(t *testing.T) {
	if got, want := expand("[[f g]][[_ _sat]] $1$2", 1), []string{"f f", "f_sat f_sat", "g g", "g_sat g_sat"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
