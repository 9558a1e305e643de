package fuzz_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/campaign"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/load"
	"github.com/xeisa/xeisa/oracle"
)

// agreement returns the condition that verdict, text and fields are IGA's,
// but for the allowed differences.
func agreement(t *testing.T, p decode.Platform) func(fuzz.Word) string {
	bench := campaign.NewBench(campaign.Match{Subject: campaign.Xeisa(), Reference: campaign.LiveIGA(igatest.For(t, p), true)}, 1)
	t.Cleanup(bench.Close)
	return func(w fuzz.Word) string {
		disputes, err := bench.Disputes(t.Context(), p, []fuzz.Word{w})
		if trial := disputes[0]; err != nil || trial.Failed() {
			return fmt.Sprintf("%s: ours %q, IGA's %q %v (error %v)", trial.Dispute, trial.Subject.Text, trial.Reference.Text, trial.Differences, err)
		}
		return ""
	}
}

func TestVerdictTextAndFieldsAreIGAs(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, _ *decode.Decoder) {
		check(t, 6000, anyWord(p), agreement(t, p))
	})
}

func TestRealWordsAndTheirFlipsReadAsInIGA(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, _ *decode.Decoder) {
		agrees := agreement(t, p)
		kernels, err := load.Options{Platform: p}.Kernels(corpus.Dumps(t, p, "*_gpu_gemm_kernel.0.bin")...)
		if err != nil {
			t.Fatal(err)
		}
		var real []fuzz.Word
		for _, k := range kernels {
			for _, in := range k.Instructions {
				real = append(real, fuzz.Word(in.Raw))
			}
		}
		for i := 0; i < len(real); i += 1 + len(real)/(3000**scale) {
			if complaint := agrees(real[i]); complaint != "" {
				t.Fatalf("%v: %s", real[i], complaint)
			}
		}
		check(t, 2000, fuzz.Flipped(p, real...), agrees)
	})
}

func hasByteImmediate(in decode.Instruction) bool {
	return slices.ContainsFunc(in.Src[:], func(o decode.Operand) bool { return o.Kind == decode.Immediate && o.Type == decode.B })
}

func TestKernelsListAsInIGA(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		lib, compared := igatest.For(t, p), 0
		check(t, 150, fuzz.Kernels(p), func(generated fuzz.Kernel) string {
			k, _ := d.Decode(generated.Bytes())
			if _, err := lib.Disassemble(p, generated.Bytes(), oracle.ListOptions{}); err != nil {
				return err.Error()
			}
			if slices.ContainsFunc(k.Instructions, hasByteImmediate) {
				return "" // IGA prints junk for these
			}
			compared++
			mismatch, err := campaign.CompareListings(lib, k)
			return unless(mismatch == nil && err == nil, fmt.Sprintf("%+v (error %v)", mismatch, err))
		})
		if compared < 100 {
			t.Errorf("only %d listings were compared", compared)
		}
	})
}
