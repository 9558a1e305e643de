package alu

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
)

const keepAll = keepDoubles | keepSingles | keepHalves

// named returns the constant that has a name.
func named[T interface {
	~uint8
	fmt.Stringer
}](name string) (T, bool) {
	for value := range T(255) {
		if value.String() == name {
			return value, true
		}
	}
	return 0, false
}

// An edge is a line of testdata/edges.txt.
type edge struct {
	*testing.T
	in       decode.Instruction
	channels Channels
	sources  int

	result      uint64
	flag        bool
	accumulator *uint64
}

func (e *edge) hex(text string) uint64 {
	value, err := strconv.ParseUint(text, 16, 64)
	if err != nil {
		e.Fatal(err)
	}
	return value
}

func (e *edge) element(key, text string) (o decode.Operand, bits uint64) {
	o.Type, _ = named[decode.Type](strings.TrimLeft(key, "-|"))
	if strings.Contains(key, "-") {
		o.Modifier |= decode.Negate
	}
	if strings.Contains(key, "|") {
		o.Modifier |= decode.Abs
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
		return o, FloatBits(x, o.Type)
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && n < 0 {
		return o, Extend(uint64(n), o.Type)
	}
	return o, Extend(e.hex(text), o.Type)
}

func (e *edge) mnemonic(text string) {
	parts := strings.Split(text, ".")
	e.in.Op, _ = named[decode.Op](parts[0])
	for _, part := range parts[1:] {
		if f, ok := named[decode.MathFunc](part); ok {
			e.in.Math = f
		} else if c, ok := named[decode.Condition](part); ok {
			e.in.Condition = c
		} else {
			e.in.Options |= map[string]decode.Options{"sat": decode.Saturate, "acc": decode.AccWrEn}[part]
		}
	}
}

func parseEdge(t *testing.T, line string) *edge {
	e := &edge{T: t, in: decode.Instruction{Platform: decode.Xe2, ExecSize: 1}, channels: Channels{Count: 1, Mode: keepAll}}
	left, right, _ := strings.Cut(line, "<-")
	words := strings.Fields(left)
	e.mnemonic(words[0])
	for _, word := range words[1:] {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "flag":
			e.flag = true
		case "true":
			e.channels.Predicate = 1
		case "xehpg":
			e.in.Platform = decode.XeHPG
		case "cr0":
			e.channels.Mode = Mode(e.hex(value))
		case "table":
			e.in.Table = uint8(e.hex(value))
		case "acc":
			e.accumulator = new(e.hex(value))
		default:
			e.in.Dst, e.result = e.element(key, value)
		}
	}
	for i, word := range strings.Fields(right) {
		if key, value, _ := strings.Cut(word, "="); key == "acc" {
			e.channels.Src[i], e.channels.Src[i+1] = &Vector{Extend(e.hex(value), e.in.Dst.Type)}, &Vector{e.hex(value) >> 32}
		} else {
			e.channels.Src[i], e.sources = new(Vector), i+1
			e.in.Src[i], e.channels.Src[i][0] = e.element(key, value)
		}
	}
	return e
}

func TestEdges(t *testing.T) {
	text, err := os.ReadFile("testdata/edges.txt")
	if err != nil {
		t.Fatal(err)
	}
	tested := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		e := parseEdge(t, line)
		o, err := Compile(&e.in)
		if err != nil || o.Sources != e.sources {
			t.Fatalf("%s: has %d sources, error %v", line, e.sources, err)
		}
		c := &e.channels
		c.Mode &= o.Modes // so that a mode which matters must be declared
		o.Run(c)
		if got, flag := Extend(c.Result[0], e.in.Dst.Type), o.WritesFlag && c.Flags == 1; got != e.result || flag != e.flag {
			t.Errorf("%s: got %#x, flag %v", line, got, flag)
		}
		if e.accumulator != nil && (!o.WritesAccumulator || c.Accumulator[0] != *e.accumulator) {
			t.Errorf("%s: the accumulator gets %#x", line, c.Accumulator[0])
		}
		tested[Name(&e.in)] = true
	}
	for op := range meanings {
		if !tested[op.String()] {
			t.Errorf("%s has no line", op)
		}
	}
	for f := range mathMeanings {
		if !tested["math."+f.String()] {
			t.Errorf("math.%s has no line", f)
		}
	}
}

func TestWhatIsNotModelledIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		"math.idiv d=0 <- d=0 d=0": "math.idiv",
		"and f=0 <- f=0 f=0":       "and on :f",
		"math.invm d=0 <- f=0 f=0": "math.invm from :f to :d",
		"srnd hf=0 <- hf=0 uw=0":   "srnd from :hf to :hf",
		"rndd d=0 <- d=0":          "rndd on :d",
		"add f=0 <- f=0 d=0":       "an integer and a float",
		"mad nf=0 <- f=0 f=0 f=0":  ":nf",
	} {
		if _, err := Compile(&parseEdge(t, line).in); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestPackedImmediates(t *testing.T) {
	for kind, want := range map[decode.Type][5]uint64{
		decode.V:  {0, 3, 0, Extend(8, decode.S4), Extend(0xF, decode.S4)},
		decode.UV: {0, 3, 0, 8, 0xF},
		decode.VF: {FloatBits(1, decode.F), 1 << 31, FloatBits(31, decode.F), 0, FloatBits(1, decode.F)},
	} {
		if got := Immediate(&decode.Instruction{ExecSize: 16}, &decode.Operand{Type: kind, Imm: 0x007F8030}); [5]uint64(got[:]) != want || got[8] != got[0] {
			t.Errorf(":%s gives %#x", kind, got[:9])
		}
	}
}
