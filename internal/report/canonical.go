package report

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/defuse"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/plain"
)

// canonical is a listing that stays the same when only registers, waits,
// compaction, filler or offsets change. A value is named after
// the instruction that writes it, and a source counts back to its writer among
// those of that name. So swapped operands still show, and an edit changes few
// other lines.
type canonical struct {
	*Side
	chains  *defuse.Chains
	names   []string         // of what each instruction writes
	ordinal []int32          // how many instructions of the same name come before each
	seen    map[string]int32 // how many of each name have been listed
	targets []int32          // the offsets that branches go to, in order
}

// WriteCanonical writes the kernel's canonical listing.
func (s *Side) WriteCanonical(w *bufio.Writer) {
	c := newCanonical(s)
	writeResources(w, &s.Graph.Kernel.Resources)
	labels, findings := c.targets, hazard.Check(s.Graph)
	for i := range int32(len(s.Graph.Code)) {
		for ; len(labels) > 0 && labels[0] <= int32(s.Graph.Code[i].PC); labels = labels[1:] {
			w.WriteString("L:\n")
		}
		for ; len(findings) > 0 && findings[0].Consumer <= i; findings = findings[1:] {
			if f := findings[0]; f.Kind == hazard.Excess {
				fmt.Fprintf(w, "// uses %s\n", f.Missing)
			} else {
				fmt.Fprintf(w, "// %v hazard: no wait for %s\n", f.Kind, c.reference(f.Producer))
			}
		}
		if facts := s.Graph.Facts[i]; !facts.Filler && facts.Effect != flow.Wait {
			w.WriteString(c.line(i, len(c.targets)-len(labels)) + "\n")
		}
		c.seen[c.names[i]]++
	}
}

func newCanonical(s *Side) *canonical {
	code := s.Graph.Code
	c := &canonical{Side: s, chains: defuse.Of(s.Graph), names: make([]string, len(code)), ordinal: make([]int32, len(code)), seen: map[string]int32{}}
	for i := range code {
		if !s.Graph.Facts[i].Filler {
			c.names[i] = definitionName(&code[i])
		}
		c.ordinal[i] = c.seen[c.names[i]]
		c.seen[c.names[i]]++
		for n := range code[i].Src {
			if target, ok := targetOf(&code[i], n); ok {
				c.targets = append(c.targets, target)
			}
		}
	}
	clear(c.seen)
	slices.Sort(c.targets)
	c.targets = slices.Compact(c.targets)
	return c
}

// definitionName is the operation with a digest of its sizes and types, such as
// "mul_3f". It is only a label, and says less than a shape on purpose: editing a
// constant, a modifier or a predicate renames nothing.
func definitionName(in *decode.Instruction) string {
	fields := []byte{in.ExecSize, in.FirstChannel, byte(in.Options & decode.NoMask), byte(in.Send.Unit), byte(in.Send.DstLen), byte(in.Dst.Type), in.Dst.Region.Horizontal}
	for _, src := range in.Src {
		if fields = append(fields, byte(src.Kind)); src.Kind == decode.Direct {
			fields = append(fields, byte(src.Type), src.Region.Vertical)
		}
	}
	return fmt.Sprintf("%v_%02x", in.Op, byte(crc32.ChecksumIEEE(fields)))
}

func targetOf(in *decode.Instruction, src int) (int32, bool) {
	target := int32(in.Src[src].Imm)
	if in.Op != decode.Calla {
		target += int32(in.PC)
	}
	return target, in.Src[src].Kind == decode.Label
}

func writeResources(w *bufio.Writer, r *decode.Resources) {
	if !r.Known {
		return
	}
	fmt.Fprintf(w, "// registers %d, SIMD %d, barriers %d, SLM %d, scratch %d\n", r.Registers, r.SIMD, r.Barriers, r.SLM, r.Scratch)
	for _, setting := range slices.Concat(r.Arguments, r.Settings, r.FormatSpecific) {
		w.WriteString(plain.Text("// "+setting.Name+": "+setting.Value) + "\n")
	}
	for _, d := range r.Data {
		fmt.Fprintf(w, "// %s: %d bytes, CRC %08x\n", plain.Text(d.Name), len(d.Bytes), crc32.ChecksumIEEE(d.Bytes))
	}
}

// line is instruction i, which has the given number of labels before it.
func (c *canonical) line(i int32, labelsBefore int) string {
	in := c.Graph.Code[i]
	if in.Op == decode.Invalid {
		return fmt.Sprintf("        undecodable %x", in.Bytes())
	}
	in.SWSB, in.Size, in.Options = decode.SWSB{}, 16, in.Options&^decode.Atomic
	bytes, spans := decode.Syntax{}.AppendSpans(nil, &in)
	text, line, at := string(bytes), "", 0
	for _, t := range tokenize(text) {
		name := ""
		if role, ok := roleAt(&spans, t.Start); ok && t.kind == registerToken {
			name = c.valueName(i, role, text[t.Start:t.End])
		} else if ok && t.kind == labelToken && role <= flow.Src2 {
			target, _ := targetOf(&in, int(role))
			n, _ := slices.BinarySearch(c.targets, target)
			name = "L" + distance(int32(n), int32(labelsBefore))
		} else {
			continue
		}
		line, at = line+text[at:t.Start]+name, t.End
	}
	return narrowed(line+text[at:], c.symbol(in.PC))
}

func roleAt(s *decode.Spans, at int) (flow.Role, bool) {
	roles := [...]flow.Role{flow.Src0, flow.Src1, flow.Src2, flow.PredicateFlag, flow.Descriptor, flow.Descriptor, flow.Dst, flow.ConditionFlag}
	for n, span := range [...]Span{s.Src[0], s.Src[1], s.Src[2], s.Predicate, s.Desc, s.ExDesc, s.Dst, s.Condition} {
		if span.Start <= at && at < span.End {
			return roles[n], true
		}
	}
	return 0, false
}

// mostWriters is how many of a source's writers are named.
const mostWriters = 3

// valueName stands for a register: by the instruction's own name where it is written, else by its writers.
func (c *canonical) valueName(i int32, role flow.Role, register string) string {
	if register[0] == 'a' && !isNumbered(register, "acc") {
		return register
	}
	if role >= flow.Dst {
		return c.names[i]
	}
	var writers []string
	input := false
	for _, link := range c.chains.Defs(i) {
		switch {
		case link.Reader != role:
		case link.Instr == defuse.Entry:
			input = true
		case link.Shift == 0:
			writers = append(writers, c.reference(link.Instr))
		default:
			writers = append(writers, c.reference(link.Instr)+"["+strconv.Itoa(int(link.Shift))+"]")
		}
	}
	// Beside a writer, what is there on entry is undefined bytes that a payload has room for.
	switch {
	case len(writers) == 0 && input:
		return register
	case len(writers) == 0:
		return "_"
	case len(writers) == 1:
		return writers[0]
	}
	slices.Sort(writers)
	return "(" + strings.ReplaceAll(abridged(slices.Compact(writers), mostWriters), ", ", "|") + ")"
}

// reference is "mul_3f" for the last of that name before the instruction being
// listed, "mul_3f-2" for the one before, and "mul_3f+1" for the first from there on.
func (c *canonical) reference(writer int32) string {
	name := c.names[writer]
	if c.ordinal[writer] == c.seen[name]-1 {
		return name
	}
	return name + distance(c.ordinal[writer], c.seen[name])
}

// distance counts from the gap after the first before items, with no zero.
func distance(ordinal, before int32) string {
	if ordinal >= before {
		ordinal++
	}
	return signed(int(ordinal - before))
}
