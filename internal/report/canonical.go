package report

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hazard"
	"github.com/xeisa/xeisa/internal/plain"
)

// canonical is a listing that stays the same when only registers, waits,
// compaction, filler or offsets change. In place of its register, a source
// names the instructions that wrote it, counted from the reader, so that
// swapped operands still show and an edit changes few other lines.
type canonical struct {
	*Side
	chains *flow.Chains
	// ordinal is how many listed instructions of the same operation come before each.
	ordinal []int32
	// seen is how many of each operation have been listed.
	seen    [256]int32
	targets []int32 // the offsets that branches go to, in order
}

// WriteCanonical writes the kernel's canonical listing.
func (s *Side) WriteCanonical(w *bufio.Writer) {
	c := newCanonical(s)
	writeResources(w, &s.Graph.Kernel.Resources)
	labels, findings := c.targets, hazard.Check(s.Graph)
	for i := range int32(len(s.Graph.Code)) {
		in := &s.Graph.Code[i]
		for ; len(labels) > 0 && labels[0] <= int32(in.PC); labels = labels[1:] {
			w.WriteString("L:\n")
		}
		for ; len(findings) > 0 && findings[0].Consumer <= i; findings = findings[1:] {
			fmt.Fprintf(w, "// %v hazard: no wait for %s\n", findings[0].Kind, c.reference(findings[0].Producer))
		}
		if c.listed(i) {
			w.WriteString(c.line(i, len(c.targets)-len(labels)) + "\n")
			c.seen[in.Op]++
		}
	}
}

func newCanonical(s *Side) *canonical {
	c := &canonical{Side: s, chains: flow.DefUse(s.Graph), ordinal: make([]int32, len(s.Graph.Code))}
	var seen [len(c.seen)]int32
	for i, in := range s.Graph.Code {
		if c.ordinal[i] = seen[in.Op]; c.listed(int32(i)) {
			seen[in.Op]++
		}
		for n := range in.Src {
			if target, ok := targetOf(&in, n); ok {
				c.targets = append(c.targets, target)
			}
		}
	}
	slices.Sort(c.targets)
	c.targets = slices.Compact(c.targets)
	return c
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
	for _, setting := range slices.Concat(r.Arguments, r.Settings) {
		w.WriteString(plain.Text("// "+setting.Name+": "+setting.Value) + "\n")
	}
	for _, d := range r.Data {
		fmt.Fprintf(w, "// %s: %d bytes, CRC %08x\n", plain.Text(d.Name), len(d.Bytes), crc32.ChecksumIEEE(d.Bytes))
	}
}

func (c *canonical) listed(i int32) bool {
	return !c.Graph.Facts[i].Filler && c.Graph.Facts[i].Effect != flow.Wait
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

// valueName stands for a register: "_" where it is written, else its writers.
func (c *canonical) valueName(i int32, role flow.Role, register string) string {
	if register[0] == 'a' && !isNumbered(register, "acc") {
		return register
	}
	if role >= flow.Dst {
		return "_"
	}
	var writers []string
	input := false
	for _, link := range c.chains.Feeds(i) {
		switch {
		case link.Reader != role:
		case link.Instr == flow.Entry:
			input = true
		case link.Shift == 0:
			writers = append(writers, c.reference(link.Instr))
		default:
			writers = append(writers, c.reference(link.Instr)+"["+strconv.Itoa(int(link.Shift))+"]")
		}
	}
	// Beside a writer, what is there on entry is junk that a payload has room for.
	if len(writers) == 0 && input {
		return register
	}
	if len(writers) == 1 {
		return writers[0]
	}
	slices.Sort(writers)
	return "(" + strings.ReplaceAll(abridged(slices.Compact(writers), mostWriters), ", ", "|") + ")"
}

// reference is "mul-2" for the second mul before the instruction being listed,
// and "mul+1" for the first from there on.
func (c *canonical) reference(writer int32) string {
	op := c.Graph.Code[writer].Op
	return op.String() + distance(c.ordinal[writer], c.seen[op])
}

// distance counts from the gap after the first before items, with no zero.
func distance(ordinal, before int32) string {
	if ordinal >= before {
		ordinal++
	}
	return signed(int(ordinal - before))
}
