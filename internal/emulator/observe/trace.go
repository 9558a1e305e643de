package observe

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/emulator/alu"
	"github.com/xeisa/xeisa/internal/emulator/machine"
	"github.com/xeisa/xeisa/internal/plain"
)

// A Trace writes each instruction of one thread, with its values in the enabled channels.
type Trace struct {
	To   io.Writer
	Item [3]int // a work-item of the thread

	thread *machine.Thread
	text   []byte
}

// Begin implements machine.Observer.
func (t *Trace) Begin(g *machine.Group) {
	t.thread = nil
	if i := slices.IndexFunc(g.Threads, func(thread *machine.Thread) bool { return slices.Contains(thread.Items, t.Item) }); i >= 0 {
		t.thread = g.Threads[i]
	}
}

// Step implements machine.Observer.
func (t *Trace) Step(s *machine.Step) error {
	if s.Thread != t.thread {
		return nil
	}
	t.text = fmt.Appendf(t.text[:0], "%#-7x %s\n", s.PC, plain.Squeezed(s.String()))
	if all := uint32(1<<s.ExecSize - 1); s.Enabled != all && s.ExecSize > 0 {
		t.line("channels", []string{fmt.Sprintf("%#x", s.Enabled)})
	}
	for i := range s.Reads {
		if o := &s.Reads[i]; !o.Constant && o.Role <= machine.Implied {
			t.operand(s, o, [...]string{machine.Named: fmt.Sprint("src", i), machine.Implied: "acc"}[o.Role])
		}
	}
	switch {
	case s.Operation != nil:
		t.results(s)
	case s.Product != nil:
		t.product(s)
	default:
		t.transfers(s)
	}
	_, err := t.To.Write(t.text)
	return err
}

// line writes values after their name, and only one if they are all the same.
func (t *Trace) line(name string, values []string) {
	if len(values) > 1 && !slices.ContainsFunc(values, func(v string) bool { return v != values[0] }) {
		values = []string{values[0], "in all"}
	}
	if len(values) > 0 {
		t.text = fmt.Appendf(t.text, "%10s%-8s %s\n", "", name, strings.Join(values, " "))
	}
}

func (t *Trace) operand(s *machine.Step, o *machine.Operand, name string) {
	var values []string
	for n := range machine.Channels(s.Enabled) {
		values = append(values, Element(o.Value(n), o.Type))
	}
	t.line(name, values)
}

func (t *Trace) results(s *machine.Step) {
	for i := range s.Writes {
		if o := &s.Writes[i]; o.Role <= machine.Implied {
			t.operand(s, o, [...]string{machine.Named: "dst", machine.Implied: "new acc"}[o.Role])
		}
	}
	if s.Operation.WritesFlag && s.Enabled != 0 {
		t.line("flag", []string{fmt.Sprintf("%#x", s.Flags&s.Enabled)})
	}
}

func (t *Trace) product(s *machine.Step) {
	for row := range s.Product.Rows {
		var values []string
		for column := range machine.Channels(s.Enabled) {
			values = append(values, Element(s.Product.Value(row, column), s.Product.D))
		}
		t.line(fmt.Sprint("row ", row), values)
	}
}

// transfers writes a line for each run of memory, in dwords where it has whole ones. An atomic shows what it finds.
func (t *Trace) transfers(s *machine.Step) {
	var values []string
	var last *machine.Transfer
	for i := range s.Transfers {
		next := &s.Transfers[i]
		if next.Reach == machine.Zeros {
			continue
		}
		if last == nil || next.Memory != last.Memory || next.Reach != last.Reach || next.Offset != last.Offset+int64(last.Size) {
			t.run(s, values)
			values = []string{placeOf(next)}
		}
		if last = next; next.Reach == machine.Inside {
			data := next.Bytes()
			if s.Message.Kind == message.KindStore {
				data = make([]byte, next.Size)
				machine.Store(next, &s.Thread.Registers, data)
			}
			for chunk := range slices.Chunk(data, 4) {
				values = append(values, fmt.Sprintf("%0*x", 2*len(chunk), le.Uint32(append(slices.Clip(chunk), 0, 0, 0))))
			}
		}
	}
	t.run(s, values)
}

func (t *Trace) run(s *machine.Step, values []string) {
	if len(values) > 0 {
		t.line(s.Message.Kind.String(), values)
	}
}

func placeOf(t *machine.Transfer) string {
	if t.Reach == machine.Outside {
		return "outside: " + plain.Text(where(t.Memory, t.Offset))
	}
	return fmt.Sprintf("%s + %d:", plain.Text(t.Memory.Name), t.Offset)
}

// Element returns the bits of an element as text: integers in decimal unless they
// are likely to be addresses or masks, and floats in the fewest digits that tell them apart.
func Element(bits uint64, t decode.Type) string {
	switch {
	case t == decode.DF:
		return strconv.FormatFloat(alu.Float(bits, t), 'g', -1, 64)
	case t.IsFloat():
		return strconv.FormatFloat(alu.Float(bits, t), 'g', -1, 32)
	}
	if n := int64(alu.Extend(bits, t)); n < 1<<31 && (n >= 0 || alu.Signed(t)) {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%#x", bits)
}
