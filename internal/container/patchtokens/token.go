package patchtokens

import (
	"fmt"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container"
)

// A token remembers which of its fields have been read, so that the others can be kept.
type token struct {
	id   uint32
	body container.Words
	data []byte // what follows a token of program data
	read uint64 // a bit for each field
}

// At returns field i.
func (t *token) At(i int) uint32 {
	t.read |= 1 << i
	return t.body.At(i)
}

func splitTokens(list container.Region) (tokens []*token, ok bool) {
	c := container.Cursor{Rest: list}
	for len(c.Rest.Data) > 0 {
		header := container.Words(c.Take(8).Data)
		if header.At(1) < 8 {
			return nil, false
		}
		t := &token{id: header.At(0), body: c.Take(header.At(1) - 8).Data}
		switch t.id {
		case tokenGlobalData:
			t.data = c.Take(t.At(2)).Data
		case tokenConstantData:
			t.data = c.Take(t.At(1)).Data
		}
		if c.Short {
			return nil, false
		}
		tokens = append(tokens, t)
	}
	return tokens, true
}

// verbatim keeps a token that is not understood, so that a difference in it is seen.
func (t *token) verbatim() decode.Setting {
	return container.Opaque(fmt.Sprint("patch token ", t.id), t.body)
}

// unreadFields keeps the fields of known tokens that have no counterpart in a zebin.
func unreadFields(list []*token) (settings []decode.Setting) {
	seen := map[uint32]int{}
	for _, t := range list {
		seen[t.id]++
		for i := range len(t.body) / 4 {
			if value := t.body.At(i); t.read>>i&1 == 0 && value != 0 {
				settings = append(settings, decode.Setting{Name: fmt.Sprintf("field %d of patch token %d (number %d)", i, t.id, seen[t.id]), Value: number(value)})
			}
		}
	}
	return settings
}

// texts returns the strings that follow some fields, of which the last give their sizes.
func (t *token) texts(firstSize, count int) []string {
	c := container.Cursor{Rest: container.Region{Data: t.body}}
	c.Take(uint32(4 * (firstSize + count)))
	texts := make([]string, count)
	for i := range texts {
		texts[i] = container.CString(c.Take(t.At(firstSize + i)).Data)
	}
	return texts
}
