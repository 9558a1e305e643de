package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xeisa/xeisa/internal/catalog"
)

// schema is the version of the JSON. It goes up only if a key goes or changes its meaning.
const schema = 1

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(escaper{w})
	encoder.SetEscapeHTML(false)
	return encoder
}

// escaper takes whole JSON values and escapes what a terminal would obey, of
// which encoding/json knows only the ASCII part.
type escaper struct{ w io.Writer }

func (e escaper) Write(value []byte) (int, error) {
	if !slices.ContainsFunc(value, func(b byte) bool { return b > '~' }) {
		return e.w.Write(value)
	}
	var escaped []byte
	for _, r := range string(value) {
		if r <= '~' || unicode.IsGraphic(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	_, err := e.w.Write(escaped)
	return len(value), err
}

// marshal encodes one of this package's own types, which cannot fail.
func marshal[T any](value T) []byte {
	var b bytes.Buffer
	if err := newEncoder(&b).Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

// Document writes the object that every command's JSON is, a kernel at a
// time. Errors stay in the writer until it is flushed.
type Document struct {
	w       *bufio.Writer
	kernels int
}

// NewDocument starts a document.
func NewDocument(w *bufio.Writer) *Document {
	w.WriteString(`{"schema":` + strconv.Itoa(schema) + `,"kernels":[`)
	return &Document{w: w}
}

// Next starts a kernel, whose object the caller then writes.
func (d *Document) Next() {
	if d.kernels++; d.kernels > 1 {
		d.w.WriteByte(',')
	}
	d.w.WriteByte('\n')
}

// Add writes a kernel's object, if there is one.
func (d *Document) Add(object []byte) error {
	if object != nil {
		d.Next()
	}
	_, err := d.w.Write(object)
	return err
}

// Close ends the document with what could not be read.
func (d *Document) Close(errs []error) { closeDocument(d, describeErrors(errs)) }

// closeDocument ends the document with the keys of rest.
func closeDocument[T any](d *Document, rest T) {
	d.w.WriteString("\n],")
	d.w.Write(marshal(rest)[len("{"):])
	d.w.WriteByte('\n')
}

type errorsJSON struct {
	Errors []string `json:"errors"`
}

func describeErrors(errs []error) errorsJSON {
	j := errorsJSON{make([]string, len(errs))}
	for n, err := range errs {
		j.Errors[n] = err.Error()
	}
	return j
}

// WriteDocument writes a whole document from its kernels' objects.
func WriteDocument(w *bufio.Writer, kernels []string, errs []error) {
	d := NewDocument(w)
	for _, k := range kernels {
		d.Next()
		w.WriteString(k)
	}
	d.Close(errs)
}

// kernelJSON is what every command says of a kernel.
type kernelJSON struct {
	Name      string         `json:"name"`
	Demangled string         `json:"demangled,omitzero"`
	Platform  string         `json:"platform"`
	Path      string         `json:"path"`
	Member    string         `json:"member,omitzero"`
	Container string         `json:"container"`
	Primitive *primitiveJSON `json:"primitive,omitzero"`
}

type primitiveJSON struct {
	Kind           string `json:"kind"`
	Implementation string `json:"implementation"`
	Problem        string `json:"problem"`
	Details        string `json:"details"`
	Executions     *int   `json:"executions,omitzero"`
	Guess          bool   `json:"guess"`
}

func describeKernel(k *catalog.Kernel) *kernelJSON {
	if k == nil {
		return nil
	}
	j := &kernelJSON{Name: k.Name, Platform: k.PlatformName(), Path: k.Path, Member: k.Member, Container: k.Container()}
	if name := k.Demangled(); name != k.Name {
		j.Demangled = name
	}
	if l := k.Label; l != nil {
		j.Primitive = &primitiveJSON{Kind: l.Primitive, Implementation: l.Implementation, Problem: l.Problem, Details: l.Details, Guess: l.Guess}
		if l.Executions >= 0 {
			j.Primitive.Executions = &l.Executions
		}
	}
	return j
}

// originJSON says where an instruction comes from, as far as that is known.
type originJSON struct {
	Source *sourceJSON `json:"source,omitzero"`
	Region string      `json:"region,omitzero"`
}

type sourceJSON struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text,omitzero"`
}

func (s *Side) origin(i int32, withText bool) originJSON {
	j := originJSON{Region: s.Region(i)}
	if at, ok := s.Position(i); ok {
		j.Source = &sourceJSON{File: at.File, Line: at.Line}
		if withText {
			j.Source.Text, _ = s.SourceText(at)
		}
	}
	return j
}

// instructionJSON is an instruction that a report points at.
type instructionJSON struct {
	PC   uint32  `json:"pc"`
	Text string  `json:"text"`
	Loop *uint32 `json:"loop,omitzero"`
	originJSON
}

func (s *Side) instructionJSON(i int32) *instructionJSON {
	if i < 0 {
		return nil
	}
	j := &instructionJSON{PC: s.Graph.Code[i].PC, Text: s.Graph.Code[i].String(), originJSON: s.origin(i, false)}
	j.Loop = s.loopJSON(s.loop(i))
	return j
}

func (s *Side) loopJSON(loop int32) *uint32 {
	if loop < 0 {
		return nil
	}
	return new(s.loopPC(loop))
}
