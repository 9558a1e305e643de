package fuzz_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/space"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/oracle"
)

// roundTrip has IGA assemble our line for an instruction, and says how the
// result differs. The error is IGA's refusal.
func roundTrip(lib *oracle.Library, d *decode.Decoder, before decode.Instruction) (string, error) {
	if before.Src[0].Kind == decode.Label || before.Src[1].Kind == decode.Label { // IGA wants them within the code
		before = d.DecodeWord(space.Of(before.Platform).WithTargets(before.Raw, [2]int{16, 0}))
	}
	line := string(decode.Syntax{NumericLabels: true}.Append(nil, &before))
	code, err := lib.Assemble(before.Platform, line, oracle.AssembleOptions{})
	if err != nil {
		return "", err
	}
	var after decode.Instruction
	if err := d.DecodeAt(&after, code, 0); err != nil {
		return err.Error(), nil
	}
	if before.Op == decode.Sync { // its syntax has no place for these
		after.ExecSize, after.FirstChannel, after.Src[0].Type = before.ExecSize, before.FirstChannel, before.Src[0].Type
	}
	differences := oracle.Differences(before, after)
	return unless(len(differences) == 0, fmt.Sprint(line, differences)), nil
}

func TestRealWordsAssembleToTheSameAST(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		lib := igatest.Open(t)
		code, err := os.ReadFile("real/" + p.String() + ".bin")
		if err != nil {
			t.Fatal(err)
		}
		for in := range d.Instructions(code) {
			// Compilers give an EOT a wait that the pinned assembler refuses on XeHPC.
			if complaint, err := roundTrip(lib, d, *in); complaint != "" || err != nil && !in.Options.Has(decode.EOT) {
				t.Errorf("%v: %s (error %v)", in, complaint, err)
			}
		}
	})
}

func TestValidWordsAssembleToTheSameAST(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		const cases = 2000
		lib, assembled := igatest.Open(t), 0
		check(t, cases, fuzz.Valid(p), func(w fuzz.Word) string {
			in := d.DecodeWord(decode.Word(w))
			if assemblerAlters(&in) {
				return ""
			}
			complaint, refusal := roundTrip(lib, d, in)
			if refusal == nil { // the assembler has rules that the decoder lacks
				assembled++
			}
			return complaint
		})
		if assembled < cases/2 {
			t.Errorf("IGA assembled only %d of %d words", assembled, cases)
		}
	})
}

// assemblerAlters reports whether in is one of the oddities that IGA decodes,
// but silently encodes as something else, from its own listing too.
func assemblerAlters(in *decode.Instruction) bool {
	special := func(o decode.Operand) bool {
		return o.Kind == decode.Direct && o.File != decode.FileGRF && o.File != decode.FileNull
	}
	immediate := func(o decode.Operand, bits int) bool { return o.Kind == decode.Immediate && o.Type.Bits() == bits }
	switch {
	case in.SWSB.Pipe != decode.PipeNone && in.SWSB.Distance == 0:
		return true
	case in.Op == decode.Send || in.Op == decode.Sendc:
		return special(in.Dst) || special(in.Src[0]) || special(in.Src[1])
	case in.Op == decode.Sync:
		return in.Src[0].Offset != 0 || immediate(in.Src[0], 16)
	case in.Op == decode.Jmpi:
		return !in.Options.Has(decode.NoMask)
	case in.Op == decode.Brc:
		return in.Src[0].Kind == decode.Direct && in.Src[0].File != decode.FileGRF
	case in.Src[2].Kind != decode.Absent:
		return immediate(in.Src[0], 8) || immediate(in.Src[2], 8) || immediate(in.Src[0], 64) && in.Condition != decode.ConditionNone
	}
	return false
}
