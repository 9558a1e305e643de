package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/plain"
)

// A block of more than mostInBlock instructions shows only its ends.
const mostInBlock, blockEnd = 12, 4

// WriteDot writes the kernel's control flow as a Graphviz graph: a node for
// each block, a box around each loop, and dashed edges that jump backwards.
func (s *Side) WriteDot(w *bufio.Writer, unfold bool) {
	g := s.Graph
	title := dotText(s.Kernel.Demangled() + " (" + s.Kernel.PlatformName() + ", " + s.Kernel.Where() + ")")
	fmt.Fprintf(w, "digraph kernel {\n  label=\"%s\"; labelloc=t; fontname=monospace\n  node [shape=box, fontname=monospace, fontsize=10]\n", title)
	// Index 0 is outside all loops.
	blocks, inner := make([][]int32, len(g.Loops)+1), make([][]int32, len(g.Loops)+1)
	for b, block := range g.Blocks {
		blocks[block.Loop+1] = append(blocks[block.Loop+1], int32(b))
	}
	for n, loop := range g.Loops {
		inner[loop.Parent+1] = append(inner[loop.Parent+1], int32(n))
	}
	var cluster func(loop int32)
	cluster = func(loop int32) {
		for _, b := range blocks[loop+1] {
			fmt.Fprintf(w, "  b%d [label=\"%s\"]\n", b, s.blockLabel(b, unfold))
		}
		for _, n := range inner[loop+1] {
			fmt.Fprintf(w, "  subgraph cluster_%d { label=\"%s\"; color=gray\n", n, s.LoopName(n))
			cluster(n)
			w.WriteString("  }\n")
		}
	}
	cluster(-1)
	for b, block := range g.Blocks {
		for _, to := range slices.Compact(slices.Sorted(slices.Values(block.Succs))) {
			fmt.Fprintf(w, "  b%d -> b%d", b, to)
			if int(to) <= b {
				w.WriteString(" [style=dashed]")
			}
			w.WriteByte('\n')
		}
	}
	w.WriteString("}\n")
}

func (s *Side) blockLabel(b int32, unfold bool) string {
	block := s.Graph.Blocks[b]
	size, pc := int(block.End-block.Start), s.Graph.Code[block.Start].PC
	var label strings.Builder
	fmt.Fprintf(&label, `L%d (%s): %s\l`, pc, Hex(pc), plain.Count(size, "instruction"))
	for i := block.Start; i < block.End; i++ {
		if i == block.Start+blockEnd && size > mostInBlock && !unfold {
			fmt.Fprintf(&label, `        ... %d more\l`, size-2*blockEnd)
			i = block.End - blockEnd
		}
		label.WriteString(dotText(s.Text(i)) + `\l`)
	}
	return label.String()
}

// dotText escapes text for a quoted label, in which Graphviz reads entities too.
func dotText(text string) string {
	text = strings.ReplaceAll(plain.Text(text), `\`, `\\`)
	return strings.ReplaceAll(strings.ReplaceAll(text, `"`, `\"`), "&", "&amp;")
}
