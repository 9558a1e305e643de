// Package report renders results as text, JSON, Markdown and dot. What belongs
// together, what matters most and what fails is for package compare to decide.
//
// Side and Pair are the view that every format shares. Each kernel is rendered
// by itself, on any goroutine, so that no report holds all its kernels decoded.
package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/container/debugline"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/stats"
)

// Side is one kernel, ready to be shown. It is for one goroutine at a time.
type Side struct {
	Kernel *catalog.Kernel
	Graph  *flow.Graph

	sources *Sources
	// These are worked out when first needed.
	stats      *stats.Stats
	lines      *debugline.Lines
	regions    []stats.Region
	hasOrigins bool
}

// NewSide returns the view of k, whose decoded form is g.
func NewSide(k *catalog.Kernel, g *flow.Graph, sources *Sources) *Side {
	return &Side{Kernel: k, Graph: g, sources: sources}
}

// Stats returns the kernel's figures.
func (s *Side) Stats() *stats.Stats {
	if s.stats == nil {
		s.stats = stats.Of(s.Graph)
	}
	return s.stats
}

// The widths of the columns of Text.
const predicateWidth, operationWidth = 10, 18

// Text returns instruction i as in a listing, with narrower columns and with
// the symbol that the loader puts into it, if any.
func (s *Side) Text(i int32) string {
	in := &s.Graph.Code[i]
	return narrowed(in.String(), s.symbol(in.PC))
}

// narrowed lays a listing's line out in three columns: its predicate, its
// operation with the execution size, and the rest with single blanks.
func narrowed(line, symbol string) string {
	predicate, operation, rest := columnsOf(line)
	if symbol != "" {
		rest = append(rest, "//", symbol)
	}
	return strings.TrimRight(padded(predicate, predicateWidth)+padded(strings.Join(operation, " "), operationWidth)+strings.Join(rest, " "), " ")
}

func columnsOf(line string) (predicate string, operation, rest []string) {
	words, n := strings.Fields(line), 1
	if line[0] == '(' {
		predicate, words = words[0], words[1:]
	}
	if len(words) > 1 && strings.Contains(words[1], "|M") {
		n++
	}
	return predicate, words[:n], words[n:]
}

func padded(text string, width int) string {
	return text + strings.Repeat(" ", max(width-len(text), 1))
}

// mnemonic is an instruction's operation with its subfunction: "dpas.8x8".
func mnemonic(in *decode.Instruction) string {
	_, operation, _ := columnsOf(in.String())
	return operation[0]
}

func (s *Side) symbol(pc uint32) string {
	relocations := s.Graph.Kernel.Relocations
	n, found := slices.BinarySearchFunc(relocations, pc, func(r decode.Relocation, pc uint32) int { return cmp.Compare(r.PC, pc) })
	if !found {
		return ""
	}
	if addend := relocations[n].Addend; addend != 0 {
		return plain.Text(relocations[n].Symbol) + signed(int(addend))
	}
	return plain.Text(relocations[n].Symbol)
}

// loop returns the innermost loop around instruction i, or -1.
func (s *Side) loop(i int32) int32 { return s.Graph.Blocks[s.Graph.Facts[i].Block].Loop }

// LoopName names a loop by the offset of its header.
func (s *Side) LoopName(loop int32) string { return "loop " + Hex(s.loopPC(loop)) }

func (s *Side) loopPC(loop int32) uint32 {
	g := s.Graph
	return g.Code[g.Blocks[g.Loops[loop].Header].Start].PC
}

// Place names the loop and the region that instruction i is in. It may be empty.
func (s *Side) Place(i int32) string {
	var parts []string
	if loop := s.loop(i); loop >= 0 {
		name := s.LoopName(loop)
		if parent := s.Graph.Loops[loop].Parent; parent >= 0 {
			name += " in " + s.LoopName(parent)
		}
		parts = append(parts, name)
	}
	if region := s.Region(i); region != "" {
		parts = append(parts, region+" (heuristic)")
	}
	return strings.Join(parts, ", ")
}

func (s *Side) samePlace(i, j int32) bool {
	return s.loop(i) == s.loop(j) && s.Region(i) == s.Region(j)
}

// Title names a kernel among the others of its input. It is the user's text.
func Title(k *catalog.Kernel, inFolder bool) string { return titleWith(k.Demangled(), k, inFolder) }

func titleWith(name string, k *catalog.Kernel, inFolder bool) string {
	if k.Path == "-" && k.Format == catalog.Raw {
		return name
	}
	if k.Format == catalog.Raw {
		dir, file := path.Split(k.Rel)
		if short, isDump := strings.CutPrefix(file, "dnnl_dump_gpu_"); isDump {
			return dir + strings.TrimSuffix(short, ".bin")
		}
		if !strings.Contains(file, k.Name) {
			return k.Rel + ":" + name
		}
		return k.Rel
	}
	title := name
	if inFolder {
		title = k.Rel + ":" + title
	}
	if k.Member != "" {
		title += " (" + k.Member + ")"
	}
	return title
}
