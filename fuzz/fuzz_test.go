package fuzz_test

import (
	"flag"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/arch"
)

var (
	seed  = flag.Int64("seed", 1, "the seed of the property tests")
	scale = flag.Int("scale", 1, "how many times more cases each property gets")
)

func onEachPlatform(t *testing.T, test func(*testing.T, decode.Platform, *decode.Decoder)) {
	for _, p := range arch.Platforms() {
		t.Run(p.String(), func(t *testing.T) { test(t, p, arch.Decoder(p)) })
	}
}

func try(cases int, property gopter.Prop) *gopter.TestResult {
	parameters := gopter.DefaultTestParametersWithSeed(*seed)
	parameters.MinSuccessfulTests = cases * *scale
	return property.Check(parameters)
}

// check holds a property whose condition returns what is wrong, or "".
func check[T fuzz.Word | fuzz.Kernel](t *testing.T, cases int, generator gopter.Gen, condition func(T) string) {
	t.Helper()
	if result := try(cases, prop.ForAll(condition, generator)); !result.Passed() {
		var report strings.Builder
		gopter.NewFormatedReporter(false, 200, &report).ReportTestResult(t.Name(), result)
		t.Error(report.String())
	}
}

func unless(ok bool, complaint string) string {
	if ok {
		return ""
	}
	return complaint
}

func anyWord(p decode.Platform) gopter.Gen {
	generators := []gopter.Gen{fuzz.Valid(p), fuzz.NearValid(p), fuzz.Flipped(p), fuzz.Random(p)}
	return func(parameters *gopter.GenParameters) *gopter.GenResult {
		return generators[parameters.Rng.Intn(len(generators))](parameters)
	}
}

func TestValidWordsDecode(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		// Not through ForAll, whose sieve would discard the very words we look for.
		valid, parameters := fuzz.Valid(p), gopter.DefaultGenParameters().CloneWithSeed(*seed)
		for range 3000 * *scale {
			w := valid(parameters).Result.(fuzz.Word)
			if in := d.DecodeWord(decode.Word(w)); in.Err() != nil {
				t.Fatal(in.Err())
			}
		}
	})
}

func TestFlippedWordsAreNearTheirOrigin(t *testing.T) {
	origin := fuzz.Word{0x1234_0061, 0xffff}
	check(t, 1000, fuzz.Flipped(decode.Xe2, origin), func(w fuzz.Word) string {
		distance := bits.OnesCount64(w[0]^origin[0]) + bits.OnesCount64(w[1]^origin[1])
		return unless(w.Size() == 8 || distance >= 1 && distance <= 3, "not one to three bits away")
	})
}

func TestWordsShrinkToTheirCause(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		result := try(20000, prop.ForAll(func(w fuzz.Word) bool {
			in := d.DecodeWord(decode.Word(w))
			return in.Op != decode.Add || in.Size == 8 || !in.Options.Has(decode.Saturate)
		}, fuzz.Valid(p)))
		if result.Passed() {
			t.Fatal("no saturating add was generated")
		}
		w := result.Args[0].Arg.(fuzz.Word)
		if set := bits.OnesCount64(w[0]>>7) + bits.OnesCount64(w[1]); set != 1 {
			t.Errorf("shrank to %v, which has %d bits beside its opcode, want only (sat)", w, set)
		}
	})
}

func TestKernelsShrinkToTheirCause(t *testing.T) {
	d := arch.Decoder(decode.Xe2)
	result := try(1000, prop.ForAll(func(k fuzz.Kernel) bool {
		decoded, _ := d.Decode(k.Bytes())
		return !slices.ContainsFunc(decoded.Instructions, func(in decode.Instruction) bool {
			return in.Src[0].Kind == decode.Label && int64(in.Src[0].Imm) < 0
		})
	}, fuzz.Kernels(decode.Xe2)))
	if result.Passed() {
		t.Fatal("no backward branch was generated")
	}
	if n, _ := d.Count(result.Args[0].Arg.(fuzz.Kernel).Bytes()); n != 2 {
		t.Errorf("a backward branch shrank to %d instructions, want 2", n)
	}
}

func TestBranchesLandOnInstructions(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		check(t, 200, fuzz.Kernels(p), func(k fuzz.Kernel) string {
			code := k.Bytes()
			decoded, err := d.Decode(code)
			starts := []int32{int32(len(code))}
			for _, in := range decoded.Instructions {
				starts = append(starts, int32(in.PC))
			}
			stray := slices.ContainsFunc(decoded.Labels(), func(pc int32) bool { return !slices.Contains(starts, pc) })
			return unless(err == nil && !stray, "a label is not at an instruction")
		})
	})
}

func TestParseWord(t *testing.T) {
	check(t, 200, fuzz.Random(decode.Xe2), func(w fuzz.Word) string {
		parsed, err := fuzz.ParseWord(w.String())
		return unless(err == nil && parsed == w, "does not read back")
	})
	for _, bad := range []string{"", "6", "xy", "6000000000000000", "60000020000000000000000000000000", strings.Repeat("00", 17)} {
		if w, err := fuzz.ParseWord(bad); err == nil {
			t.Errorf("ParseWord(%q) = %v, want an error", bad, w)
		}
	}
}
