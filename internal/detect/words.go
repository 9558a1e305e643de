package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/plain"
)

// OfWords returns the newest platform that reads a few loose words best, if all
// that read them as well agree, and a note that says which those are.
func OfWords(words []decode.Word) (_ decode.Platform, note string, _ error) {
	var names, readings []string
	var chosen decode.Platform
	least := 0
	for _, p := range arch.Platforms() {
		reading, faults := readAs(p, words)
		if chosen == 0 || faults < least {
			names, readings, least = nil, nil, faults
		}
		if base := arch.Of(p).Extends; len(readings) > 0 && chosen == base && reading == readings[len(readings)-1] {
			continue // an extension needs evidence of its own
		}
		if faults == least {
			names, readings, chosen = append(names, p.String()), append(readings, reading), p
		}
	}
	candidates := strings.Join(names, " or ")
	if len(slices.Compact(readings)) > 1 {
		return 0, "", fmt.Errorf("the word may be %s, which read it differently; give the platform with -p", candidates)
	}
	return chosen, fmt.Sprintf("platform %s: no other explains more bits; the fields shown are %v's", candidates, chosen), nil
}

// readAs returns the words' text on a platform, and a measure of what it fails to explain.
func readAs(p decode.Platform, words []decode.Word) (text string, faults int) {
	for _, w := range words {
		switch in := arch.Decoder(p).DecodeWord(w); {
		case in.Op == decode.Invalid:
			faults += len(words) + 1
			continue
		case in.Stray != decode.Word{}:
			faults++
			fallthrough
		default:
			text += plain.Squeezed(in.String()) + "\n"
		}
	}
	return text, faults
}
