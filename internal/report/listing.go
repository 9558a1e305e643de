package report

import (
	"bufio"
	"bytes"
	"strconv"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/container/debugline"
	"github.com/xeisa/xeisa/internal/plain"
)

// Heading is the comment that goes before each of several kernels in a listing.
// It has the raw name, which the listing is read back under.
func Heading(k *catalog.Kernel) string {
	heading := "// " + captionWith(k.Name, k) + "\n"
	if name := k.Demangled(); name != k.Name {
		heading += "//   " + plain.Text(name) + "\n"
	}
	return heading
}

func caption(k *catalog.Kernel) string { return captionWith(k.Demangled(), k) }

func captionWith(name string, k *catalog.Kernel) string {
	text := name + " (" + k.PlatformName() + ", " + k.Where() + ")"
	if k.Label != nil {
		text += ": " + k.Label.String()
	}
	return plain.Text(text)
}

// Annotator returns a decode.Listing's Before hook that puts a comment wherever
// the source line or the region changes.
func (s *Side) Annotator() func(dst []byte, in *decode.Instruction) []byte {
	var line debugline.Position
	var region string
	return func(dst []byte, in *decode.Instruction) []byte {
		i, _ := s.Graph.IndexAt(in.PC)
		if next := s.Region(i); next != region {
			region, dst = next, append(dst, "// "+next+" (heuristic)\n"...)
		}
		at, ok := s.Position(i)
		switch {
		case at == line:
		case !ok:
			dst = append(dst, "// (no source line)\n"...)
		default:
			dst = append(dst, "// "+plain.Text(at.File)+":"+strconv.Itoa(at.Line)+"\n"...)
			if text, ok := s.SourceText(at); ok && plain.Line(text) != "" {
				dst = append(dst, "// "+plain.Line(text)+"\n"...)
			}
		}
		line = at
		return dst
	}
}

type listingJSON struct {
	*kernelJSON
	Entries     []entryJSON      `json:"entries,omitzero"`
	Relocations []relocationJSON `json:"relocations,omitzero"`
}

type entryJSON struct {
	Name     string `json:"name"`
	PC       uint32 `json:"pc"`
	Function bool   `json:"function"`
}

type relocationJSON struct {
	PC     uint32 `json:"pc"`
	Type   uint32 `json:"type"`
	Symbol string `json:"symbol"`
	Addend int64  `json:"addend"`
}

type listedJSON struct {
	decode.InstructionJSON
	originJSON
	WaitsFor []string `json:"waits_for,omitzero"`
	Shape    string   `json:"shape,omitzero"`
}

// WriteListingJSON writes a kernel's object, an instruction a line. The side
// may be nil; if not, it says where each instruction comes from. With a loop, only that is listed.
func WriteListingJSON(w *bufio.Writer, k *catalog.Kernel, decoded *decode.Kernel, syntax decode.Syntax, side *Side, loop *LoopListing) {
	head := listingJSON{kernelJSON: describeKernel(k)}
	for _, e := range decoded.Entries {
		head.Entries = append(head.Entries, entryJSON(e))
	}
	for _, r := range decoded.Relocations {
		head.Relocations = append(head.Relocations, relocationJSON(r))
	}
	w.Write(bytes.TrimSuffix(marshal(head), []byte("}")))
	w.WriteString(`,"instructions":[` + "\n")
	encoder := newEncoder(w)
	listed := 0
	for i := range decoded.Instructions {
		if loop != nil && !loop.has(int32(i)) {
			continue
		}
		j := listedJSON{InstructionJSON: syntax.JSON(&decoded.Instructions[i])}
		if side != nil {
			j.originJSON = side.origin(int32(i), true)
		}
		if loop != nil {
			j.WaitsFor, j.Shape = loop.waits(int32(i)), loop.side.shape(int32(i))
		}
		if listed++; listed > 1 {
			w.WriteByte(',')
		}
		if encoder.Encode(&j) != nil {
			return // the writer keeps its error
		}
	}
	w.WriteString("]}")
}
