package main

import (
	"bufio"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/parallel"
	"github.com/xeisa/xeisa/internal/report"
	"github.com/xeisa/xeisa/internal/report/page"
)

// listPage lists the kernels of paths as one HTML page.
func (l *lister) listPage(w *bufio.Writer, paths []string, kernels []*catalog.Kernel) (undecodable int) {
	type part struct {
		listed
		section []byte
	}
	var sections [][]byte
	for p := range parallel.Map(kernels, func(k *catalog.Kernel) part {
		title := report.Title(k, len(paths) > 1 || l.set.Inputs[0].Folder)
		decoded, err := k.Decode()
		if decoded == nil {
			return part{listed{err: err}, page.Listing(title, nil, err)}
		}
		side := report.NewSide(k, flow.Build(decoded), l.sources)
		return part{listed{undecodable: countUndecodable(decoded), err: err}, page.Listing(title, side, err)}
	}) {
		l.fail(p.err)
		sections, undecodable = append(sections, p.section), undecodable+p.undecodable
		l.progress.show("listing", len(sections), len(kernels))
	}
	for _, in := range l.set.Inputs {
		if in.Err != nil {
			sections = append(sections, page.Listing(in.Path, nil, in.Err))
		}
	}
	page.WriteListing(w, paths, sections)
	return undecodable
}
