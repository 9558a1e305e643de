package match

import (
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff/internal/form"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

func outlineOf(k *decode.Kernel) *form.Outline { return form.NewOutline(flow.Build(k)) }

// scalar is "op dst, src" on the first dwords of two registers.
func scalar(op decode.Op, dst, src uint8) decode.Instruction {
	in := decode.Instruction{Op: op, Platform: decode.Xe2, Size: 16, ExecSize: 1, Options: decode.NoMask}
	in.Dst = decode.Operand{Kind: decode.Direct, File: decode.FileGRF, Reg: dst, Type: decode.UD}
	in.Src[0] = in.Dst
	in.Src[0].Reg = src
	return in
}

// program ends with a run that no edit touches, as a real kernel would.
func program(start ...decode.Instruction) *form.Outline {
	code := slices.Concat(start, slices.Repeat([]decode.Instruction{scalar(decode.Lzd, 90, 90)}, 20))
	for i := range code {
		code[i].PC = uint32(16 * i)
	}
	return outlineOf(&decode.Kernel{Platform: decode.Xe2, Instructions: code})
}

func TestWhatCountsAsAPatch(t *testing.T) {
	first, second := scalar(decode.Not, 20, 1), scalar(decode.Not, 21, 2)
	reader, extra := scalar(decode.Cbit, 22, 20), scalar(decode.Fbl, 30, 3)
	before := program(first, second, reader)
	for _, c := range []struct {
		name  string
		after *form.Outline
		want  []int32 // the counterparts of the three, or nil if it is no patch
	}{
		{"an added step", program(first, extra, second, reader), []int32{0, 2, 3}},
		{"a removed step", program(first, reader), []int32{0, form.None, 1}},
		{"a renamed result", program(scalar(decode.Not, 40, 1), second, scalar(decode.Cbit, 22, 40), extra), []int32{0, 1, 2}},
		{"like steps that changed places", program(second, first, reader, extra), []int32{1, 0, 2}},
		{"nothing but another order", program(first, reader, second), nil},
		{"a rewired operand", program(first, second, scalar(decode.Cbit, 22, 21), scalar(decode.Lzd, 90, 90), extra), nil},
	} {
		var got []int32
		if m := asPatch(before, c.after); m != nil {
			got = m.ToB[:3]
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

// A reader of both results keeps a link to each even if they are mixed up.
func TestLikeStepsUnderOneReader(t *testing.T) {
	fill := func(dst uint8) decode.Instruction { return scalar(decode.Not, dst, 1) }
	reader := scalar(decode.Cbit, 30, 20)
	reader.ExecSize, reader.Src[0].Region = 32, decode.Region{Vertical: 1, Width: 1}
	start := scalar(decode.Fbl, 20, 2)
	start.Dst.Offset = 4
	p := Propose(program(start, fill(20), fill(21), reader), program(start, fill(21), fill(20), reader, scalar(decode.Fbh, 40, 3)))
	if want := []int32{0, 2, 1, 3}; !slices.Equal(p.ToB[:4], want) {
		t.Errorf("got %v, want %v", p.ToB[:4], want)
	}
}

func TestPatchesOfRealKernels(t *testing.T) {
	tried, taken := 0, 0
	kerneltest.EachInCorpus(t, 8, func(path string, k *decode.Kernel) {
		before, edited := outlineOf(k), *k
		at := before.Steps[len(before.Steps)/2]
		if before.Facts[at].Effect != flow.Pure {
			return
		}
		edited.Instructions = slices.Clone(k.Instructions)
		edited.Instructions[at].Options ^= decode.Saturate
		m := asPatch(before, outlineOf(&edited))
		if tried++; m == nil {
			return
		}
		taken++
		for _, a := range before.Steps {
			if m.ToB[a] != a {
				t.Fatalf("%s: after an edit of instruction %d, %d is paired with %d", path, at, a, m.ToB[a])
			}
		}
	})
	if taken*10 < tried*9 {
		t.Errorf("only %d of %d edits were taken for patches", taken, tried)
	}
}
