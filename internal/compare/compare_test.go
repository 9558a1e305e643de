package compare

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/parallel"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

type files = loadtest.Files

var dump = loadtest.Dump

const (
	multiZebin = "zebin_multi_xehpg_22.43.bin"
	callsZebin = "zebin_calls_indirect_xehpc_22.43.bin"
)

func kernel(tb testing.TB, name string) []byte { return loadtest.Code(tb, multiZebin, name) }

// withConstants returns code whose first constants are the given ones.
func withConstants(tb testing.TB, p decode.Platform, code []byte, values ...uint32) []byte {
	code = slices.Clone(code)
	for in := range arch.Decoder(p).Instructions(code) {
		if src := in.Src[1]; len(values) > 0 && in.Size == 16 && (in.Op == decode.Add || in.Op == decode.And) && src.Kind == decode.Immediate {
			if src.Type != decode.UD && src.Type != decode.D {
				values[0] = values[0]&0xffff | values[0]<<16 // a short one is stored twice
			}
			binary.LittleEndian.PutUint32(code[in.PC+12:], values[0])
			values = values[1:]
		}
	}
	if len(values) > 0 {
		tb.Fatal("the kernel has too few constants")
	}
	return code
}

func edited(tb testing.TB, code []byte, values ...uint32) []byte {
	return withConstants(tb, decode.XeHPG, code, values...)
}

func matchPaths(tb testing.TB, a, b string) []*Pair {
	set := loadtest.Open(tb, catalog.Options{Related: true}, a, b)
	return Match(set.Inputs[0], set.Inputs[1])
}

func short(k *catalog.Kernel) string {
	if k == nil {
		return "-"
	}
	name := strings.NewReplacer("dnnl_dump_gpu_", "", ".bin", "").Replace(k.Rel)
	if k.Format != catalog.Raw {
		name += ":" + k.Name
	}
	return strings.TrimSpace(name + " " + k.Member)
}

func summary(r *Result) string {
	text := fmt.Sprintf("%s>%s %v", short(r.A), short(r.B), r.Status)
	if r.Renamed {
		text += " renamed"
	}
	if r.Doubt != "" {
		text += " doubtful"
	}
	if r.DuplicateOf != nil {
		text += " as " + short(r.DuplicateOf.Kernel())
	}
	return text
}

func TestPairing(t *testing.T) {
	fill, relu, gather := kernel(t, "fill"), kernel(t, "relu"), kernel(t, "gather")
	garbage := bytes.Repeat([]byte{0xff}, 256)
	program := loadtest.Sample(t, "bare_saxpy_xehpg_22.43.gen")
	for name, c := range map[string]struct {
		a, b files
		want string
	}{
		"counters mean nothing": {
			files{dump("k", 0): fill, dump("k", 1): gather}, files{dump("k", 0): gather, dump("k", 1): fill},
			"k.1>k.0 identical; k.0>k.1 identical",
		},
		"the closest kernels": {
			files{dump("k", 0): fill, dump("k", 1): gather}, files{dump("k", 0): edited(t, gather, 8), dump("k", 1): edited(t, fill, 8)},
			"k.1>k.0 changed; k.0>k.1 changed",
		},
		"added and removed": {
			files{dump("k", 0): fill, dump("old", 1): kernel(t, "empty")}, files{dump("k", 0): gather, dump("k", 1): fill},
			"->k.0 added; k.0>k.1 identical; old.1>- removed",
		},
		"renamed": {
			files{dump("a", 0): fill, dump("b", 1): gather}, files{dump("c", 0): edited(t, gather, 8), dump("d", 1): fill},
			"b.1>c.0 changed renamed doubtful; a.0>d.1 identical renamed",
		},
		"duplicates": {
			files{dump("k", 0): relu, dump("k", 1): relu}, files{dump("k", 0): relu, dump("k", 1): relu, dump("k", 2): relu},
			"k.0>k.0 identical; k.1>k.1 identical as k.0; ->k.2 added as k.0",
		},
		"a toss-up": {
			files{dump("k", 0): relu}, files{dump("k", 0): edited(t, relu, 8), dump("k", 1): edited(t, relu, 16)},
			"k.0>k.0 changed doubtful; ->k.1 added",
		},
		"folders keep their own": {
			files{"x/" + dump("k", 0): fill, "y/" + dump("k", 0): gather}, files{"x/" + dump("k", 0): gather, "y/" + dump("k", 0): gather},
			"x/k.0>x/k.0 changed; y/k.0>y/k.0 identical",
		},
		"folders of other names": {
			files{"monday/" + dump("k", 0): fill, "monday/" + dump("k", 1): gather}, files{"friday/" + dump("k", 5): edited(t, gather, 8), "friday/" + dump("k", 6): fill},
			"monday/k.1>friday/k.5 changed; monday/k.0>friday/k.6 identical",
		},
		"one broken dump": {
			files{dump("k", 0): fill, dump("k", 1): gather}, files{dump("k", 0): garbage, dump("k", 1): fill},
			"k.1>k.0 unreadable; k.0>k.1 identical",
		},
		"a broken program": {
			files{"p.bin": program, "k.bin": fill}, files{"p.bin": garbage, "k.bin": fill},
			"k>k identical; p:saxpy>p unreadable",
		},
	} {
		got := strings.Join(slices.Collect(each(matchPaths(t, loadtest.Folder(t, c.a), loadtest.Folder(t, c.b)), summary)), "; ")
		if got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func each[T any](pairs []*Pair, use func(*Result) T) iter.Seq[T] {
	return parallel.Map(pairs, func(p *Pair) T { return use(p.Compare()) })
}

func statuses(pairs []*Pair) string {
	return strings.Join(slices.Collect(each(pairs, func(r *Result) string { return r.Status.String() })), " ")
}

func TestFiles(t *testing.T) {
	for _, c := range [][3]string{
		{multiZebin, "patchtokens_multi_xehpg_22.43.bin", "identical identical identical identical identical"},
		{"patchtokens_globals_xehpg_22.43.bin", "zebin_globals_xehpg_17537.bin", "changed"},
		{"fat_saxpy_26.27.ar", "fat_saxpy_26.27.ar", "identical identical identical identical"},
		{"fat_saxpy_26.27.ar", "variant_saxpy_lnl_26.27.bin", "identical"},
	} {
		if got := statuses(matchPaths(t, loadtest.Path(t, c[0]), loadtest.Path(t, c[1]))); got != c[2] {
			t.Errorf("%s against %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestRawCodeAgainstItsOwnProgram(t *testing.T) {
	const program = "zebin_printf_xe2_26.27.bin"
	set := loadtest.Open(t, catalog.Options{Related: true, Stdin: bytes.NewReader(loadtest.Code(t, program, "report"))}, "-", loadtest.Path(t, program))
	if got := statuses(Match(set.Inputs[0], set.Inputs[1])); got != "identical" || !strings.Contains(set.Notes[0], "not compared") {
		t.Errorf("got %s, with the notes %q", got, set.Notes)
	}
}

func TestACallerChangesWithItsFunctions(t *testing.T) {
	program, library := loadtest.Sample(t, callsZebin), loadtest.Code(t, callsZebin, "Intel_*")
	other := bytes.Replace(program, library, withConstants(t, decode.XeHPC, library, 64, 128), 1)
	set := loadtest.Open(t, catalog.Options{Related: true, Patterns: []string{"calls"}, Stdin: bytes.NewReader(other)}, loadtest.Path(t, callsZebin), "-")
	pairs := Match(set.Inputs[0], set.Inputs[1])
	r := pairs[0].Compare()
	if len(pairs) != 1 || r.Status != Changed || r.Diff.Classes&diff.ClassControl == 0 || !strings.Contains(r.Diff.Changes[0].Reason, "functions") {
		t.Errorf("%d pairs, the first %v: %+v", len(pairs), r.Status, r.Diff.Changes)
	}
}

func TestFiguresThatMoved(t *testing.T) {
	r := matchPaths(t, loadtest.Path(t, "O0_saxpy_xehpc_22.43.bin"), loadtest.Path(t, "O0_saxpy_xehpc_26.27.bin"))[0].Compare()
	if r.Status != Changed || r.Before.Stats == nil || r.After.Stats == nil || len(r.Moved) == 0 {
		t.Errorf("%v, with %d figures that moved", r.Status, len(r.Moved))
	}
}

func TestSeries(t *testing.T) {
	fill, gather := kernel(t, "fill"), kernel(t, "gather")
	var paths []string
	for _, step := range []files{
		{dump("k", 0): fill, dump("k", 1): gather},
		{dump("k", 0): edited(t, gather, 8), dump("k", 1): fill},
		{dump("k", 0): edited(t, gather, 8), dump("k", 1): edited(t, fill, 8), dump("new", 2): kernel(t, "empty")},
		{dump("k", 0): edited(t, fill, 8), dump("new", 1): kernel(t, "empty")},
	} {
		paths = append(paths, loadtest.Folder(t, step))
	}
	var got []string
	for _, track := range New(loadtest.Open(t, catalog.Options{Related: true}, paths...).Inputs, nil).Tracks {
		first := slices.IndexFunc(track, func(p *Pair) bool { return p != nil })
		got = append(got, fmt.Sprint(short(track.Kernel()), " from step ", first, ": ", statuses(track[first:])))
	}
	want := []string{"k.0 from step 0: changed identical removed", "k.0 from step 0: identical changed identical", "new.1 from step 1: added identical"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestVerdict(t *testing.T) {
	for _, c := range [][3]Status{{Identical, Identical, Identical}, {Equivalent, Identical, Equivalent}, {Equivalent, Added, Changed}, {Identical, Unreadable, Changed}} {
		if got := (Outcomes{{Status: c[0]}, {Status: c[1]}}).Verdict(); got != c[2] {
			t.Errorf("%v and %v give %v", c[0], c[1], got)
		}
	}
}
