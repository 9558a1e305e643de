package campaign

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/assemble"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/oracle"
)

const refusal = "refused: "

// assembled reports whether the side has an assembler, and it took the line.
func (r *Reading) assembled() bool {
	return r.Assembled != "" && !strings.HasPrefix(r.Assembled, refusal)
}

// assembleWithIGA returns a Reading's Assembled. IGA's assembler has rules that
// its decoder lacks, so a refusal is no finding.
func assembleWithIGA(lib *oracle.Library, p decode.Platform, line string) (string, error) {
	code, err := lib.Assemble(p, line, oracle.AssembleOptions{})
	if rejected, ok := errors.AsType[*oracle.RejectedError](err); ok {
		reason, _, _ := strings.Cut(rejected.Diagnostics[0].Message, "\n")
		return refusal + plain.Text(reason), nil
	}
	return hex.EncodeToString(code), err
}

// judgeAssembly completes our reading of a word that both sides read alike.
func judgeAssembly(d *decode.Decoder, ours, theirs *Reading) Dispute {
	switch ours.Assembled, ours.Lost = RoundTrip(d, ours.fields); {
	case ours.Lost != "":
		return NoRoundTrip
	case theirs.assembled() && ours.Assembled != theirs.Assembled:
		return OtherAssembly
	}
	return ""
}

// RoundTrip assembles an instruction's line, and a send's in load and store
// syntax too. It returns a Reading's Assembled and Lost.
func RoundTrip(d *decode.Decoder, in decode.Instruction) (assembled, lost string) {
	defer func() {
		if cause := recover(); cause != nil {
			lost = fmt.Sprint("panic: ", cause)
		}
	}()
	line := lineOf(&in, false)
	back, assembled := reassemble(d, line)
	if !canBeWritten(&in, line) {
		return assembled, ""
	}
	if back.Op == decode.Invalid && in.Size == 8 {
		// A compacted form may need something that the line does not show. Then,
		// and only then, the line as it stands has none.
		in.Size = 16
		if back, _ = reassemble(d, lineOf(&in, false)); meaning(back) == meaning(in) {
			return assembled, "although the line shows all of the word"
		}
	}
	if lost = whatIsLost(in, back, false); lost == "" && in.Op == decode.Send {
		back, _ = reassemble(d, lineOf(&in, true))
		lost = whatIsLost(in, back, true)
	}
	return assembled, lost
}

// canBeWritten is false for a line with a value that IGA decodes but cannot
// name, for a register beside a UIP, since the two share their bits, and for a
// gather send with a second payload or without ExBSO, which its syntax rules out.
func canBeWritten(in *decode.Instruction, line string) bool {
	statement, _, _ := strings.Cut(line, "//")
	overlap := in.Src[0].Kind == decode.Direct && in.Src[1].Kind == decode.Label
	hidden := (in.Op == decode.Send || in.Op == decode.Sendc) && in.Src[0].File == decode.FileS &&
		(in.Src[1].File != decode.FileNull || in.Send.ExDesc.InRegister && in.Send.Unit != message.UnitUGM && !in.Options.Has(decode.ExBSO))
	return !overlap && !hidden && !strings.Contains(statement, "?") && !strings.Contains(statement, "INVALID")
}

func reassemble(d *decode.Decoder, line string) (in decode.Instruction, assembled string) {
	program := assemble.Listing(d, line, assemble.Options{})
	if len(program.Errors) > 0 {
		return in, refusal + program.Errors[0].Cause
	}
	for first := range d.Instructions(program.Code) {
		in = *first
		break
	}
	return in, hex.EncodeToString(program.Code)
}

func meaning(in decode.Instruction) decode.Instruction {
	in.Raw, in.Size = decode.Word{}, 0
	return in
}

// whatIsLost compares two instructions in their lines, and in the fields that IGA reports.
func whatIsLost(in, back decode.Instruction, loadStore bool) string {
	line := lineOf(&back, loadStore)
	switch {
	case back.Op == decode.Invalid:
		return fmt.Sprintf("%q is refused", lineOf(&in, loadStore))
	case line != lineOf(&in, loadStore):
		return fmt.Sprintf("comes back as %q", line)
	case loadStore: // which has no place for a store's destination, among others
		return ""
	}
	if differences := oracle.Differences(shown(in), shown(back)); len(differences) > 0 {
		return differences[0].String()
	}
	return ""
}

// shown clears what IGA reports although its syntax has no place for it.
func shown(in decode.Instruction) decode.Instruction {
	for i := range in.Src {
		if o := &in.Src[i]; o.Kind == decode.Immediate && in.Sync != decode.SyncAllRd && in.Sync != decode.SyncAllWr {
			o.Imm &= 1<<o.Type.Bits() - 1
		}
	}
	if o := &in.Src[0]; in.Op == decode.Sync {
		in.ExecSize, in.FirstChannel = 0, 0
		if o.File == decode.FileNull { // or an immediate
			o.Type, o.Offset = decode.TypeNone, 0
		}
	}
	return in
}
