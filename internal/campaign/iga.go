package campaign

import (
	"errors"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/oracle"
)

// LiveIGA reads words with the library in this process, which an abort in the
// library ends. With assembling, it also assembles each line, which takes as long as all else.
func LiveIGA(lib *oracle.Library, assembling bool) Side {
	read := func(p decode.Platform, w fuzz.Word) (Reading, error) {
		code := w.Bytes()
		reading, err := listWord(lib, p, code, false)
		if err != nil || reading.Verdict != Accepted {
			return reading, err
		}
		if assembling {
			if reading.Assembled, err = assembleWithIGA(lib, p, reading.Text); err != nil {
				return reading, err
			}
		}
		return withDetail(lib, p, code, reading)
	}
	return Side{Name: NameOf(lib), Kind: IGA, New: func() Decoder { return readFunc(read) }}
}

// NameOf is what reports call a library.
func NameOf(lib *oracle.Library) string { return "IGA " + lib.Version() }

// Words go singly: IGA is no faster on many at once, and its errors do not all
// say which word they belong to.
func listWord(lib *oracle.Library, p decode.Platform, code []byte, loadStore bool) (Reading, error) {
	listing, err := lib.Disassemble(p, code, oracle.ListOptions{NumericLabels: true, LoadStore: loadStore})
	if rejected, ok := errors.AsType[*oracle.RejectedError](err); ok {
		reason, _, _ := strings.Cut(rejected.Diagnostics[0].Message, "\n")
		return Reading{Verdict: Refused, Text: plain.Text(reason)}, nil
	}
	return Reading{Verdict: Accepted, Text: plain.Text(strings.TrimRight(listing.Text, " \r\n"))}, err
}

func withDetail(lib *oracle.Library, p decode.Platform, code []byte, reading Reading) (Reading, error) {
	fields, err := lib.Decode(p, code)
	if err != nil && !errors.Is(err, oracle.ErrTooOld) {
		return reading, err
	}
	if len(fields) == 1 {
		reading.fields = fields[0]
	}
	if reading.fields.Op != decode.Send {
		return reading, nil
	}
	other, err := listWord(lib, p, code, true)
	reading.LoadStore = other.Text
	return reading, err
}
