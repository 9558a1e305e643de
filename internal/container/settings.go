package container

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/plain"
)

// CachePolicy names the one setting that only says how memory is cached.
const CachePolicy = "l1_cache_policy"

// Verbatim keeps text that is not understood, so that a difference in it is seen.
// A digest stands for the end of a long one.
func Verbatim(name, text string) decode.Setting {
	const longest, kept = 100, 40
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:kept], "") + "... " + digest([]byte(text))
	}
	return decode.Setting{Name: name, Value: text}
}

// Opaque is Verbatim for bytes.
func Opaque(name string, data []byte) decode.Setting {
	const longest = 16
	if len(data) == 0 || len(data) > longest {
		return decode.Setting{Name: name, Value: digest(data)}
	}
	return decode.Setting{Name: name, Value: fmt.Sprintf("%x", data)}
}

func digest(data []byte) string {
	return fmt.Sprintf("%d bytes (SHA-256 %.12x)", len(data), sha256.Sum256(data))
}

// merged sorts settings by name and joins the values of each name.
func merged(settings []decode.Setting) []decode.Setting {
	slices.SortFunc(settings, func(a, b decode.Setting) int {
		return cmp.Or(plain.CompareNaturally(a.Name, b.Name), plain.CompareNaturally(a.Value, b.Value))
	})
	var out []decode.Setting
	for rest := slices.Compact(settings); len(rest) > 0; {
		name := rest[0].Name
		var value []byte
		for ; len(rest) > 0 && rest[0].Name == name; rest = rest[1:] {
			value = append(append(value, "; "...), rest[0].Value...)
		}
		// The proof knows a cache policy by the end of its name, which a variable or an unknown key may share.
		if name != CachePolicy && strings.HasSuffix(name, "cache_policy") {
			name = `"` + name + `"`
		}
		out = append(out, decode.Setting{Name: name, Value: string(value[2:])})
	}
	return out
}
