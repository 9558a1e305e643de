// Package report shows results as text, JSON, Markdown and dot.
//
// Side and Pair are the view that every format shares. Each kernel is rendered
// by itself, on any goroutine, so that no report holds all its kernels decoded.
package report

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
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
	lines      *catalog.Lines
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
	var room [256]byte
	in := &s.Graph.Code[i]
	return narrowed(string(decode.Syntax{}.Append(room[:0], in)), s.symbol(in.PC))
}

// narrowed lays a listing's line out as its predicate, its operation with the
// execution size, and the rest with single blanks.
func narrowed(line, symbol string) string {
	var room [256]byte
	text := room[:0]
	pad := func(end int) {
		for text = append(text, ' '); len(text) < end; {
			text = append(text, ' ')
		}
	}
	word, rest := cutWord(line)
	if word[0] == '(' {
		text = append(text, word...)
		word, rest = cutWord(rest)
	}
	pad(predicateWidth)
	end := len(text) + operationWidth
	text = append(text, word...)
	if word, rest = cutWord(rest); strings.Contains(word, "|M") {
		text = append(append(text, ' '), word...)
		word, rest = cutWord(rest)
	}
	pad(end)
	for text = append(text, word...); rest != ""; {
		if word, rest = cutWord(rest); word != "" {
			text = append(append(text, ' '), word...)
		}
	}
	if symbol != "" {
		text = append(append(text, " // "...), symbol...)
	}
	return string(bytes.TrimRight(text, " "))
}

// cutWord returns the first word of text and what follows it.
func cutWord(text string) (word, rest string) {
	start := 0
	for start < len(text) && text[start] == ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] != ' ' {
		end++
	}
	return text[start:end], text[end:]
}

func padded(text string, width int) string {
	return text + strings.Repeat(" ", max(width-len(text), 1))
}

// mnemonic is the operation of instruction i with its subfunction: "dpas.8x8".
func (s *Side) mnemonic(i int32) string {
	var buffer [256]byte
	line := decode.Syntax{}.Append(buffer[:0], &s.Graph.Code[i])
	if line[0] == '(' {
		line = line[bytes.IndexByte(line, ' '):]
	}
	line, _, _ = bytes.Cut(bytes.TrimLeft(line, " "), []byte(" "))
	return string(line)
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

// placeEnd returns an instruction up to which those from i on have i's loop and region.
func (s *Side) placeEnd(i int32) int32 {
	blocks, b, end := s.Graph.Blocks, int(s.Graph.Facts[i].Block), s.regionAt(i).End
	for b+1 < len(blocks) && blocks[b].End < end && blocks[b+1].Loop == blocks[b].Loop {
		b++
	}
	return min(blocks[b].End, end)
}

func (s *Side) samePlace(i, j int32) bool {
	return s.loop(i) == s.loop(j) && s.Region(i) == s.Region(j)
}

// Title names a kernel among the others of its input. It is the user's text.
func Title(k *catalog.Kernel, inFolder bool) string {
	if k.Path == "-" && k.Format == catalog.Raw {
		return k.Name
	}
	if k.Format == catalog.Raw {
		dir, file := path.Split(k.Rel)
		if short, isDump := strings.CutPrefix(file, "dnnl_dump_gpu_"); isDump {
			return dir + strings.TrimSuffix(short, ".bin")
		}
		if !strings.Contains(file, k.Name) {
			return k.Rel + ":" + k.Name
		}
		return k.Rel
	}
	title := k.Name
	if inFolder {
		title = k.Rel + ":" + title
	}
	if k.Member != "" {
		title += " (" + k.Member + ")"
	}
	return title
}
