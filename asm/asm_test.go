package asm_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/xeisa/xeisa/asm"
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/oracle"
)

// A textCase is a line "text => want" of a file in testdata.
type textCase struct {
	platform   decode.Platform
	text, want string
	asInIGA    bool
}

func readCases(tb testing.TB, name string) (cases []textCase) {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	var platform decode.Platform
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if text, want, ok := strings.Cut(strings.Replace(line, " ~>", " =>", 1), " =>"); ok && line[0] != '#' {
			cases = append(cases, textCase{platform, text, strings.TrimSpace(want), !strings.Contains(line, " ~>")})
		} else if line != "" && line[0] != '#' {
			if platform, err = arch.ParsePlatform(strings.TrimSuffix(line, ":")); err != nil {
				tb.Fatal(err)
			}
		}
	}
	return cases
}

func assemble(tb testing.TB, p decode.Platform, text string) []byte {
	tb.Helper()
	code, err := asm.Assemble(p, text)
	if err != nil {
		tb.Errorf("%.200s\n%v", text, err)
	}
	return code
}

// list returns code's lines, without comments and padding.
func list(p decode.Platform, code []byte) string {
	var lines []string
	for in := range arch.Decoder(p).Instructions(code) {
		line, _, _ := strings.Cut(string(decode.Syntax{NumericLabels: true}.Append(nil, in)), "//")
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(lines, "; ")
}

func TestSpellings(t *testing.T) {
	for _, c := range readCases(t, "spellings.txt") {
		if got := list(c.platform, assemble(t, c.platform, c.text)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestSpellingsMeanWhatTheyDoInIGA(t *testing.T) {
	lines := strings.NewReplacer(" ; ", ";", "; desc", "; desc", "; ", "\n", ": ", ":\n") // IGA wants a label on a line of its own
	for _, c := range readCases(t, "spellings.txt") {
		want, err := igatest.For(t, c.platform).Assemble(c.platform, lines.Replace(c.text), oracle.AssembleOptions{})
		if same := bytes.Equal(assemble(t, c.platform, c.text), want); same != c.asInIGA {
			t.Errorf("%s\nIGA gives %s (error %v)", c.text, list(c.platform, want), err)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range readCases(t, "errors.txt") {
		if code, err := asm.Assemble(c.platform, c.text); fmt.Sprint(err) != c.want || code != nil {
			t.Errorf("%s => %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestAllErrorsAreReportedInOrder(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text := strings.Join([]string{"(W) jmpi GONE", "nop", "\tnop nop", "", "/* é", "é */ bad", "\tnop nop", "mov (1) r1:d"}, end)
		_, err := asm.Assemble(decode.Xe2, text)
		errs, _ := errors.AsType[asm.Errors](err)
		var places [][2]int
		for _, e := range errs {
			places = append(places, [2]int{e.Line, e.Column})
		}
		if want := [][2]int{{1, 10}, {3, 6}, {6, 6}, {7, 6}, {8, 13}}; !slices.Equal(places, want) {
			t.Errorf("with %q, errors are at %v, want %v:\n%v", end, places, want, err)
		}
	}
}

func TestEveryFormulaIsItsTable(t *testing.T) {
	const operands = " (16) r2:ud r3:ud r4:ud r5:ud"
	for table := range 256 {
		want := assemble(t, decode.Xe2, fmt.Sprint("bfn.", table, operands))
		k, _ := arch.Decoder(decode.Xe2).Decode(want)
		_, formula, _ := strings.Cut(k.Instructions[0].String(), "// ")
		if got := assemble(t, decode.Xe2, "bfn.("+formula+")"+operands); !bytes.Equal(got, want) {
			t.Errorf("%s is not %#x", formula, table)
		}
	}
}

func TestEveryHalfReadsBack(t *testing.T) {
	in := decode.Instruction{Op: decode.Mov, ExecSize: 1}
	in.Dst = decode.Operand{Kind: decode.Direct, File: decode.FileGRF, Type: decode.HF, Region: decode.Region{Horizontal: 1}}
	var text []byte
	for bits := range uint64(1 << 16) {
		in.Src[0] = decode.Operand{Kind: decode.Immediate, Type: decode.HF, Imm: bits}
		text = append(decode.Syntax{}.Append(text, &in), '\n')
	}
	k, _ := arch.Decoder(decode.Xe2).Decode(assemble(t, decode.Xe2, string(text)))
	for bits := range uint64(1 << 16) {
		if got := k.Instructions[bits]; got.Src[0].Imm != bits {
			t.Fatalf("%#x comes back as %v", bits, got)
		}
	}
}

func TestDamagedCodeKeepsItsBytes(t *testing.T) {
	code := assemble(t, decode.Xe2, ".inline_inst 0x1 0x2 0x3 0x7F\n(W) jmpi -64\nillegal")
	code = append(code, 0x7F, 0, 0, 0x20, 1, 2, 3, 4)
	var text strings.Builder
	if undecodable, _ := (decode.Listing{}).WriteCode(&text, arch.Decoder(decode.Xe2), code); undecodable != 2 {
		t.Fatalf("%d words are undecodable", undecodable)
	}
	if got := assemble(t, decode.Xe2, text.String()); !bytes.Equal(got, code) {
		t.Errorf("got %x, want %x from\n%s", got, code, &text)
	}
}

func TestNoPlatform(t *testing.T) {
	if _, err := asm.Assemble(0, "nop"); err == nil {
		t.Error("no error")
	}
}

// FuzzAssemble holds any text to this: it is refused at places within it, or
// its code is whole, and is what its own listing and its repetition give.
func FuzzAssemble(f *testing.F) {
	for _, c := range slices.Concat(readCases(f, "spellings.txt"), readCases(f, "errors.txt")) {
		f.Add(uint8(c.platform-1), c.text+"\n")
	}
	f.Fuzz(func(t *testing.T, platform uint8, text string) {
		p := arch.Platforms()[int(platform)%arch.Count]
		code, err := asm.Assemble(p, text)
		if errs, refused := errors.AsType[asm.Errors](err); refused {
			for _, e := range errs {
				if e.Line < 1 || e.Column < 1 || e.Line+e.Column > len(text)+2 || e.Cause == "" || strings.ContainsAny(e.Cause, "\r\n\x1b") {
					t.Errorf("%q", e)
				}
			}
			return
		}
		if strings.Contains(text, ".inline_inst") || strings.Contains(text, "undecodable") {
			return // any bits
		}
		first := list(p, code)
		if _, err := arch.Decoder(p).Count(code); err != nil {
			t.Fatal(err)
		}
		if again := list(p, assemble(t, p, first)); again != first {
			t.Errorf("%s\ncomes back as\n%s", first, again)
		}
		if twice, err := asm.Assemble(p, text+"\n"+text); err == nil && !bytes.Equal(twice, bytes.Repeat(code, 2)) && !strings.Contains(text, "L_N") {
			t.Errorf("twice over, %x becomes %x", code, twice)
		}
	})
}

// More lines than the assembler can remember, twice over, from several goroutines.
func TestRepeatedLinesGetTheirOwnWords(t *testing.T) {
	const lines = 50_000
	var text strings.Builder
	for i := range 2 * lines {
		fmt.Fprintf(&text, "mov (1) r2:d %d:d %180s\n", i%lines, "// a long comment")
	}
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			k, _ := arch.Decoder(decode.Xe2).Decode(assemble(t, decode.Xe2, text.String()))
			for i := range 2 * lines {
				if in := k.Instructions[i]; in.Src[0].Imm != uint64(i%lines) {
					t.Errorf("line %d is %v", i+1, in)
					return
				}
			}
		})
	}
	group.Wait()
}
