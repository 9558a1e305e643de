// Package page writes reports as one self-contained HTML file.
//
// Summaries are written here as HTML. Code goes into the page as data, which
// the scripts in assets draw when a kernel is opened, a window at a time.
package page

import (
	"bufio"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/report"
)

// WriteDiff writes the page of a comparison, given what Diff returned for each
// of its outcomes. Errors stay in the writer until it is flushed.
func WriteDiff(w *bufio.Writer, c *compare.Comparison, sections []Section) {
	outcomes := c.Outcomes()
	verdict, title := outcomes.Verdict().String(), strings.Join(c.Paths, " → ")
	d := newDocument(w, "xeisa: "+verdict+", "+title)
	d.write(`<header>`)
	d.badge(verdict)
	d.heading(title)
	for _, f := range c.Failures {
		d.write(`<p class="alarm">Fails on %s: %s, %s</p>`, f.Condition, report.PairTitle(f.Outcome.Pair), report.Why(f))
	}
	d.write("</header>\n<main>")
	ids := map[*compare.Pair]string{}
	for n, o := range outcomes {
		ids[o.Pair] = sectionID(n)
	}
	if len(c.Steps) > 1 {
		d.series(c, ids)
	}
	first := 0
	for step, outcomes := range c.Steps {
		d.write(`<div class="%s">`, stepLook(outcomes))
		if len(c.Steps) > 1 {
			d.write(`<h2>Step %s: %s → %s</h2>`, strconv.Itoa(step+1), c.Paths[step], c.Paths[step+1])
		}
		if len(outcomes) > 1 {
			d.byCause(outcomes, sections[first:], first)
			d.tableHead(outcomes)
		}
		d.write(`<div class="rows">`)
		for _, n := range outcomes.WorstFirst() {
			d.section(first+n, sections[first+n].html, len(sections) == 1)
			if original := outcomes[n].DuplicateOf; ids[original] != "" {
				d.write(`<p class="original">The same code is in <a href="#%s">%s</a>.</p>`, ids[original], report.PairTitle(original))
			}
			d.write(`</details>`)
		}
		d.write(`</div></div>`)
		first += len(outcomes)
	}
	d.close()
}

// WriteListing writes the page that lists the kernels in paths, given what
// Listing returned for each. Errors stay in the writer.
func WriteListing(w *bufio.Writer, paths []string, sections [][]byte) {
	title := strings.Join(paths, ", ")
	d := newDocument(w, "xeisa: "+title)
	d.write(`<header>`)
	d.heading(title)
	d.write("</header>\n<main>")
	for n, section := range sections {
		d.section(n, section, len(sections) == 1)
		d.write(`</details>`)
	}
	d.close()
}

// document is a page being written. Its markup is what has not gone to w yet.
type document struct {
	markup
	w      *bufio.Writer
	script string
}

func newDocument(w *bufio.Writer, title string) *document {
	d := &document{w: w, script: bundle("script/*.js") + bundle("main.js")}
	style := bundle("style/*.css")
	d.write("<!DOCTYPE html>\n" + `<html lang="en"><head><meta charset="utf-8">` + "\n")
	d.WriteString(`<meta http-equiv="Content-Security-Policy" content="` + policy(style, d.script) + "\">\n")
	d.write(`<meta name="viewport" content="width=device-width"><title>%s</title>`+"\n", title)
	d.WriteString("<style>" + style + "</style></head>\n<body>")
	return d
}

func (d *document) heading(title string) {
	d.write(`<h1>%s</h1><button id="theme" class="control">Light or dark<kbd>t</kbd></button>`, title)
	d.write(`<noscript><p>Without JavaScript, this page shows only the summaries.</p></noscript>`)
}

// stepLook says whether a step's kernels form a table, and whether that has a column of run results.
func stepLook(outcomes compare.Outcomes) string {
	look := "step"
	if len(outcomes) > 1 {
		look += " table"
	}
	if outcomes.Answering(0) < len(outcomes) {
		look += " with-run"
	}
	return look
}

// series writes the table of kernel by step. Each cell leads to its section.
func (d *document) series(c *compare.Comparison, ids map[*compare.Pair]string) {
	outcomes := map[*compare.Pair]*compare.Outcome{}
	for _, o := range c.Outcomes() {
		outcomes[o.Pair] = o
	}
	d.write(`<div class="series"><table><tr><th>Kernel</th>`)
	for step, path := range c.Paths[1:] {
		d.write(`<th title="%s">Step %s</th>`, path, strconv.Itoa(step+1))
	}
	for _, track := range c.Tracks {
		var title string
		var cells markup
		for _, pair := range track {
			cells.write(`<td>`)
			if o, ok := outcomes[pair]; ok {
				title = report.PairTitle(pair)
				cells.write(`<a href="#%s">`, ids[pair])
				cells.badge(o.Status.String())
				cells.counts(o)
				cells.write(`</a>`)
			}
			cells.write(`</td>`)
		}
		d.write("</tr>\n<tr><th>%s</th>", title)
		d.Write(cells.Bytes())
	}
	d.write(`</tr></table></div>`)
}

func sectionID(n int) string { return "k" + strconv.Itoa(n+1) }

// section starts a kernel's element, which the caller ends.
func (d *document) section(n int, content []byte, open bool) {
	d.write("\n"+`<details class="kernel" id="%s"`, sectionID(n))
	if open {
		d.write(` open`)
	}
	d.write(`>`)
	d.WriteTo(d.w)
	d.w.Write(content)
}

func (d *document) close() {
	d.WriteString("</main>\n" + `<script type="module">` + d.script + "</script></body></html>\n")
	d.WriteTo(d.w)
}
