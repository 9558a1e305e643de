package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/compare"
	"github.com/xeisa/xeisa/internal/report"
)

// A report names a pair by its newer kernel: "conv/gen_conv.3", or "multi.bin:relu".
// The older dump may have another number, so such a title can select only after pairing.
var likeTitle = regexp.MustCompile(`^[^*?]*(\.\d+|:[^*?]+)$|^\.\.\.`)

func (d *differ) takeTitles() {
	if !slices.ContainsFunc(d.patterns, func(pattern string) bool { return !likeTitle.MatchString(pattern) }) {
		d.titles, d.patterns = d.patterns, nil
	}
}

func (d *differ) keepTitled() error {
	if len(d.titles) == 0 {
		return nil
	}
	d.comparison.Keep(func(p *compare.Pair) bool {
		return slices.ContainsFunc(d.titles, func(title string) bool { return isTitled(p, title) })
	})
	if d.comparison.Size() == 0 {
		return fmt.Errorf("no kernel matches %q; --brief lists them", strings.Join(d.titles, ","))
	}
	return nil
}

// isTitled also takes a title that was cut short, and a name that only looks like one.
func isTitled(p *compare.Pair, title string) bool {
	if end, isCut := strings.CutPrefix(title, "..."); isCut {
		return strings.HasSuffix(report.PairTitle(p), end)
	}
	k := p.Kernel()
	if strings.Contains(title, "::") && (k.Demangled() == title || k.Err != nil) { // a C++ name, which an unread file may hold too
		return true
	}
	return slices.Contains([]string{report.PairTitle(p), k.Name, k.Rel, filepath.Base(k.Path)}, title) || p.A != nil && p.A.Name == title
}
