package page

import (
	"bytes"
	"html"
	"strings"

	"github.com/xeisa/xeisa/internal/plain"
)

// markup is HTML being written.
type markup struct{ bytes.Buffer }

// template is trusted HTML with a %s wherever text goes. Being a type of its
// own, it takes a constant but not a string that was made at run time.
type template string

// write puts the texts into t, escaped for an element or a quoted attribute.
func (m *markup) write(t template, texts ...string) {
	rest := string(t)
	for _, text := range texts {
		var before string
		before, rest, _ = strings.Cut(rest, "%s")
		m.WriteString(before)
		m.WriteString(html.EscapeString(plain.Text(text)))
	}
	m.WriteString(rest)
}

func (m *markup) badge(status string) { m.write(`<span class="badge %s">%s</span>`, status, status) }

func (m *markup) classes(names []string) {
	m.write(`<span>`)
	for _, name := range names {
		m.write(`<span class="class" data-class="%s">%s</span><wbr>`, name, name)
	}
	m.write(`</span>`)
}
