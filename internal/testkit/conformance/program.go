package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/emulate"
)

//go:embed programs/prelude.h
var prelude string

// A program is one compilation. Its kernels all take the arguments of KERNEL in the prelude.
type program struct {
	name, template string
	// source is for the GPU. reference computes the same with what PoCL has.
	source, reference string
	kernels           []string
	input             clType
	items, group      int
	columns           []column

	needs []string // features of a target
	simd  int      // the size of sub-group that it needs, if any
}

// A column is the results of one case, with a value for each work-item.
type column struct {
	name   string
	of     clType
	offset int
	tolerance
}

// A tolerance says how far a float may be from the reference. Any NaN equals any other.
type tolerance struct {
	inexact  bool // and so a zero may have either sign
	ulps     uint64
	absolute float64
}

const (
	groupSize  = 64
	totalCount = 256 // of the words for atomics, which come before the columns
)

func (p *program) outputSize() int {
	if len(p.columns) == 0 {
		return 4 * totalCount
	}
	last := p.columns[len(p.columns)-1]
	return last.offset + p.items*last.of.size()
}

// add appends a column, and returns the place of a work-item's value, in OpenCL C.
func (p *program) add(name string, of clType, t tolerance) string {
	p.columns = append(p.columns, column{name, of, p.outputSize(), t})
	return fmt.Sprintf("RESULT(%s, %d)", of, p.columns[len(p.columns)-1].offset)
}

const outputArgument = 1

func (p *program) launch() emulate.Launch {
	record := make([]byte, 48)
	for i := range record {
		record[i] = byte(37*i + 11)
	}
	return emulate.Launch{Global: []int{p.items}, Local: []int{p.group}, Arguments: []emulate.Argument{
		{Buffer: p.input.input()},
		{Buffer: make([]byte, p.outputSize())},
		{Local: 16 * groupSize},
		{Value: binary.LittleEndian.AppendUint32(nil, 7)},
		{Value: record},
	}}
}

// export writes the source and the launch, so that a build in the store can be traced.
func (p *program) export(dir string) error {
	launch := p.launch()
	text := fmt.Sprintf("format: 1\nglobal: [%d]\nlocal: [%d]\narguments: [{file: %s.in}, {type: uchar, count: %d}, {local: %d}, {bytes: '%x'}, {bytes: '%x'}]\n",
		p.items, p.group, p.name, p.outputSize(), launch.Arguments[2].Local, launch.Arguments[3].Value, launch.Arguments[4].Value)
	write := func(extension string, content []byte) error {
		return os.WriteFile(filepath.Join(dir, p.name+extension), content, 0o644)
	}
	return errors.Join(os.MkdirAll(dir, 0o755), write(".cl", []byte(p.source)), write(".in", launch.Arguments[0].Buffer), write(".yaml", []byte(text)))
}

// check runs a kernel with every check, and returns a line for each finding and each column that differs.
func (p *program) check(k *decode.Kernel, want []byte) (faults []string) {
	launch := p.launch()
	result, err := emulate.Run(context.Background(), k, launch, emulate.Options{})
	if err != nil {
		return []string{err.Error()}
	}
	for _, f := range result.Findings {
		faults = append(faults, fmt.Sprintf("%s at %#x, item %d: %s", f.Check, f.PC, f.WorkItem[0], f.Text))
	}
	got := result.Buffers[outputArgument]
	for n := range totalCount {
		if g, w := got[4*n:][:4], want[4*n:][:4]; !bytes.Equal(g, w) {
			faults = append(faults, fmt.Sprintf("totals[%d] has the bytes %x, not %x", n, g, w))
		}
	}
	for _, c := range p.columns {
		if differing := c.differing(got, want, p.items); len(differing) > 0 {
			n := differing[0]
			var inputs []string
			for i, name := range "abcx" {
				inputs = append(inputs, fmt.Sprintf("%c=%s", name, show(p.input, launch.Arguments[0].Buffer[i*inputPitch:], n%inputCount)))
			}
			faults = append(faults, fmt.Sprintf("%s: %d differ; [%d] is %s, not %s (%s)", c.name, len(differing), n,
				show(c.of, got[c.offset:], n), show(c.of, want[c.offset:], n), strings.Join(inputs, " ")))
		}
	}
	return faults
}

func show(t clType, array []byte, n int) string {
	if t.isFloat() {
		return fmt.Sprintf("%.9g:%x", t.layout().value(t.at(array, n)), t.at(array, n))
	}
	return fmt.Sprintf("%#x", t.at(array, n))
}

// differing returns the scalars of a column that are out of tolerance.
func (c *column) differing(got, want []byte, items int) (scalars []int) {
	got, want = got[c.offset:][:items*c.of.size()], want[c.offset:][:items*c.of.size()]
	if bytes.Equal(got, want) {
		return nil
	}
	for n := range items * c.of.room() {
		if n%c.of.room() < c.of.lanes() && !c.agree(c.of.at(got, n), c.of.at(want, n)) {
			scalars = append(scalars, n)
		}
	}
	return scalars
}

func (c *column) agree(got, want uint64) bool {
	if got == want || !c.of.isFloat() {
		return got == want
	}
	l := c.of.layout()
	g, w := l.value(got), l.value(want)
	if math.IsNaN(g) || math.IsNaN(w) {
		return math.IsNaN(g) && math.IsNaN(w)
	}
	apart := max(got, want) - min(got, want)
	if (got^want)&l.sign != 0 {
		apart = got&^l.sign + want&^l.sign
	}
	return c.inexact && (apart <= c.ulps || math.Abs(g-w) <= c.absolute)
}
