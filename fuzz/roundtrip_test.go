package fuzz_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/asm"
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/campaign"
	"github.com/xeisa/xeisa/internal/space"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/oracle"
)

func TestALineAssemblesToTheSameInstruction(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		check(t, 6000, anyWord(p), func(w fuzz.Word) (lost string) {
			if in := d.DecodeWord(decode.Word(w)); in.Op != decode.Invalid {
				_, lost = campaign.RoundTrip(d, in)
			}
			return lost
		})
	})
}

func TestLabelsAssembleToTheirTargets(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		compared := 0
		check(t, 150, fuzz.Kernels(p), func(generated fuzz.Kernel) string {
			var labelled, numeric strings.Builder
			decode.Listing{}.WriteCode(&labelled, d, generated.Bytes())
			decode.Listing{Syntax: decode.Syntax{NumericLabels: true}}.WriteCode(&numeric, d, generated.Bytes())
			got, err := asm.Assemble(p, labelled.String())
			want, wantErr := asm.Assemble(p, numeric.String())
			if wantErr == nil {
				compared++
			}
			return unless(bytes.Equal(got, want), fmt.Sprintf("%x against %x (error %v)", got, want, err))
		})
		if compared < 50 {
			t.Errorf("only %d kernels were compared", compared)
		}
	})
}

// A campaign gives IGA's assembler few branches, since it wants their targets within the code.
func TestBranchesAssembleAsInIGA(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		lib, agrees, taken := igatest.For(t, p), agreement(t, p), 0
		check(t, 2000, fuzz.Valid(p), func(w fuzz.Word) string {
			in := d.DecodeWord(decode.Word(w))
			if !in.Op.IsBranch() {
				return ""
			}
			in = d.DecodeWord(space.Of(p).WithTargets(in.Raw, [2]int{16, 0}))
			if _, err := lib.Assemble(p, string(decode.Syntax{NumericLabels: true}.Append(nil, &in)), oracle.AssembleOptions{}); err == nil {
				taken++
			}
			return agrees(fuzz.Word(in.Raw))
		})
		if taken < 100 {
			t.Errorf("IGA assembled only %d branches", taken)
		}
	})
}
