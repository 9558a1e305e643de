package report

import (
	"bufio"
	"fmt"
	"html"
	"strings"

	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/plain"
)

// GitHub takes 65,536 characters in a comment. These leave room for a caller's own words.
const (
	commentSize      = 60_000
	commentTableSize = 20_000
	// CommentLines is about how many lines of hunks a kernel gets in a comment.
	CommentLines = 60
)

// WriteMarkdown writes a pull-request comment, given what Pair.Details returned
// for each outcome. What does not fit is counted.
func WriteMarkdown(w *bufio.Writer, c *compare.Comparison, details []string) {
	outcomes := c.Outcomes()
	head := markdownHead(c)
	w.WriteString(head)
	room, left := commentSize-len(head), 0
	for n, o := range outcomes {
		if details[n] == "" {
			continue
		}
		block := fenced(details[n])
		if len(outcomes) > 1 {
			block = fmt.Sprintf("<details><summary><code>%s</code>: %s</summary>\n\n%s\n</details>\n", html.EscapeString(plain.Text(PairTitle(o.Pair))), Verdict(o), block)
		}
		if len(block) >= room {
			left++
			continue
		}
		w.WriteString("\n" + block)
		room -= len(block) + 1
	}
	if left > 0 {
		fmt.Fprintf(w, "\nNo room for the details of %s; `xeisa diff` shows all.\n", plain.Count(left, "kernel"))
	}
}

func markdownHead(c *compare.Comparison) string {
	var b strings.Builder
	outcomes := c.Outcomes()
	fmt.Fprintf(&b, "### xeisa: %v\n\n", outcomes.Verdict())
	for step, outcomes := range c.Steps {
		if len(c.Steps) > 1 {
			fmt.Fprintf(&b, "Step %d, ", step+1)
		}
		fmt.Fprintf(&b, "%s to %s, %s\n\n", codeSpan(c.Paths[step]), codeSpan(c.Paths[step+1]), Tally(outcomes))
		if len(outcomes) > 1 {
			writeList(&b, Findings(outcomes), markdownText)
		}
		if alarming := outcomes.Alarming(); outcomes.Many() && len(alarming) > 0 {
			t := table{columns: []column{{"look first at", names}, {"why", words}}}
			for _, o := range alarming[:min(len(alarming), kernelsPerAlarm)] {
				t.add(cells(PairTitle(o.Pair), strings.Join(concerns(o), "; "))...)
			}
			b.WriteString(t.markdown(commentTableSize/10) + "\n")
		}
	}
	var failures []string
	for _, f := range c.Failures[:min(len(c.Failures), compare.MainCauses)] {
		failures = append(failures, fmt.Sprintf("**Fails on %s:** %s, %s", markdownText(f.Condition), codeSpan(PairTitle(f.Outcome.Pair)), markdownText(Why(f))))
	}
	if more := len(c.Failures) - len(failures); more > 0 {
		failures = append(failures, plain.Count(more, "more failure"))
	}
	if c.Accepted > 0 {
		failures = append(failures, plain.Count(c.Accepted, "failure")+" accepted, as in the reviewed report")
	}
	writeList(&b, failures, strings.TrimSpace)
	if len(outcomes) > 1 {
		t, _ := kernelsTable(c, func(int) bool { return false })
		b.WriteString(t.markdown(commentTableSize))
	}
	return strings.TrimRight(b.String(), "\n") + "\n"
}

func writeList(b *strings.Builder, items []string, format func(string) string) {
	for _, item := range items {
		b.WriteString("- " + format(item) + "\n")
	}
	if len(items) > 0 {
		b.WriteString("\n")
	}
}

// markdown returns as many of the table's rows as fit in about size bytes.
func (t *table) markdown(size int) string {
	if len(t.rows) == 0 {
		return ""
	}
	widths := t.widths()
	line := func(text func(n int) string) string {
		line := "|"
		for n := range t.columns {
			if widths[n] > 0 {
				line += " " + strings.ReplaceAll(text(n), "|", `\|`) + " |"
			}
		}
		return line + "\n"
	}
	text := line(func(n int) string { return t.columns[n].heading })
	text += line(func(n int) string { return [...]string{words: "---", numbers: "--:", names: "---"}[t.columns[n].kind] })
	for r, row := range t.rows {
		if len(text) > size {
			return text + "\n" + plain.Count(len(t.rows)-r, "more kernel") + " not listed.\n"
		}
		text += line(func(n int) string {
			if t.columns[n].kind == names {
				return codeSpan(row[n].text)
			}
			return markdownText(row[n].text)
		})
	}
	return text
}

// markdownText escapes what Markdown or GitHub would read as markup, a link or a mention.
func markdownText(text string) string {
	var b strings.Builder
	for _, r := range plain.Text(text) {
		switch {
		case strings.ContainsRune("\\`*_[]<&~$", r):
			b.WriteByte('\\')
		case r == '@' || r == '#':
			b.WriteString(codeSpan(string(r)))
			continue
		}
		b.WriteRune(r)
	}
	return b.String()
}

func codeSpan(text string) string {
	text = plain.Text(text)
	quote := backticksFor(text, 1)
	if len(quote) > 1 {
		text = " " + text + " "
	}
	return quote + text + quote
}

func fenced(text string) string {
	fence := backticksFor(text, 3)
	return fence + "diff\n" + text + fence + "\n"
}

// backticksFor returns a run of at least least backticks that text does not hold.
func backticksFor(text string, least int) string {
	run := strings.Repeat("`", least)
	for strings.Contains(text, run) {
		run += "`"
	}
	return run
}
