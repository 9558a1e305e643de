package decode_test

import (
	"flag"
	"fmt"
	"iter"
	"math/rand/v2"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/isa"
	"github.com/xeisa/xeisa/internal/testkit/igatest"
	"github.com/xeisa/xeisa/oracle"
)

var bases = flag.Int("bases", 2, "how many words of each opcode the sweeps start from")

// sweep yields every opcode, every encoding of every enumerated field, every
// single bit flipped, and every row of every compaction table, each with a
// name that is the same for words that try the same thing.
func (p platform) sweep(bases int) iter.Seq2[string, isa.Word] {
	return func(yield func(string, isa.Word) bool) {
		more := true
		try := func(what string, w isa.Word) { more = more && yield(what, w) }
		for opcode := range uint64(len(p.tables.Operations)) {
			try(fmt.Sprint("opcode ", opcode), isa.Word{opcode})
			p.sweepCompacted(opcode, try)
		}
		swept := map[string]bool{}
		for _, base := range p.validWords(bases) {
			op := &p.tables.Operations[p.tables.Opcode.Get(base)]
			try(decode.Op(op.Op).String(), base)
			for bit := range 128 {
				try("", flip(base, bit))
			}
			p.tables.Walk(&base, func(f isa.Field) { sweepField(base, op, f, swept, try) })
		}
	}
}

func sweepField(base isa.Word, op *isa.Operation, f isa.Field, swept map[string]bool, try func(string, isa.Word)) {
	name := fmt.Sprint(op.Form, f.Name)
	// Fields with hundreds of encodings are swept once for each form.
	if wide := f.Bits.Width() > 5; f.Values == nil || wide && swept[name] {
		return
	}
	swept[name] = true
	for encoding := range uint64(1) << f.Bits.Width() {
		what := fmt.Sprint(f.Role, f.Bits, encoding, f.Values.At(encoding))
		if f.Role == isa.SWSB {
			wait := isa.Wait(f.Values.At(encoding))
			what = fmt.Sprint(f.Role, encoding>>7, wait.Pipe(), wait.Mode(), wait >= isa.NoAccSBSet)
		} else if f.Role == isa.ArchRegister {
			what = fmt.Sprint(f.Role, encoding>>4, f.Values.At(encoding))
		}
		try(what, f.Bits.With(base, encoding))
	}
}

func (p platform) sweepCompacted(opcode uint64, try func(string, isa.Word)) {
	random := rand.New(rand.NewPCG(opcode, 0))
	anyWord := func() isa.Word {
		return p.tables.Compacted.With(p.tables.Opcode.With(isa.Word{random.Uint64()}, opcode), 1)
	}
	form := p.tables.Operations[opcode].Form
	try(fmt.Sprint("compacted ", form), anyWord())
	c := p.tables.Compactions[form]
	if c == nil {
		return
	}
	for _, table := range c.Tables {
		for row := range uint64(len(table.Rows)) {
			w := table.Index.With(anyWord(), row)
			for tries := 0; tries < 50 && p.DecodeWord(decode.Word(w)).Op == decode.Invalid; tries++ {
				w = table.Index.With(anyWord(), row)
			}
			what := "" // a row is only seen in a word that decodes
			if p.DecodeWord(decode.Word(w)).Op != decode.Invalid {
				what = fmt.Sprint(len(c.Tables), form == isa.FormDpas, table.Name, row)
			}
			try(what, w)
		}
	}
}

func TestSweepAgainstIGA(t *testing.T) {
	forEachPlatform(t, func(t *testing.T, p platform) {
		lib := igatest.For(t, p.Platform())
		var words, failures int
		var accepted []byte
		for _, w := range p.sweep(*bases) {
			words++
			in := p.DecodeWord(decode.Word(w))
			got, want := ourText(&in), igaText(t, lib, p.Platform(), in.Bytes())
			if got != want && (want == refused || !igaPrintsJunk(&in)) {
				t.Errorf("%x\n got %q\nwant %q", in.Bytes(), got, want)
				if failures++; failures == 10 {
					t.FailNow()
				}
			}
			if in.Op != decode.Invalid && words%8 == 0 {
				accepted = append(accepted, in.Bytes()...)
			}
		}
		compareFields(t, lib, p, accepted)
		t.Logf("%d words", words)
	})
}

func compareFields(t *testing.T, lib *oracle.Library, p platform, code []byte) {
	t.Helper()
	k, err := p.Decode(code)
	if err != nil {
		t.Fatal(err)
	}
	theirs, err := lib.Decode(p.Platform(), code)
	if err != nil || len(theirs) != len(k.Instructions) {
		t.Fatalf("IGA decodes %d instructions of %d: %v", len(theirs), len(k.Instructions), err)
	}
	failures := 0
	for i, in := range k.Instructions {
		if differences := oracle.Differences(in, theirs[i]); len(differences) > 0 {
			t.Errorf("%x %v\n%v", in.Bytes(), in, differences)
			if failures++; failures == 10 {
				return
			}
		}
	}
}

// The differ compares instructions, not words, so no bit may get lost.
func TestEveryBitShowsInTheInstruction(t *testing.T) {
	forEachPlatform(t, func(t *testing.T, p platform) {
		for _, base := range p.validWords(10 * *bases) {
			before := p.DecodeWord(decode.Word(base))
			for bit := range 128 {
				after := p.DecodeWord(decode.Word(flip(base, bit)))
				if withoutPlace(before) == withoutPlace(after) && !p.meansNothing(&before, bit) {
					t.Fatalf("bit %d of %x is lost: %v", bit, before.Bytes(), before)
				}
			}
		}
	})
}

// meansNothing reports whether a bit is the pipe of a distance of 0, or the
// stride of the destination that sync does not have.
func (p platform) meansNothing(in *decode.Instruction, bit int) bool {
	within := func(b isa.Bits) bool { return b.Get(flip(isa.Word{}, bit)) != 0 }
	return in.SWSB == decode.SWSB{} && within(p.tables.SWSB) ||
		in.Op == decode.Sync && within(p.tables.Basic.Dst.Horizontal.Bits)
}

func TestCompactedWordMeansItsExpansion(t *testing.T) {
	forEachPlatform(t, func(t *testing.T, p platform) {
		compared := 0
		for opcode := range uint64(len(p.tables.Operations)) {
			p.sweepCompacted(opcode, func(_ string, w isa.Word) {
				full, err := p.Expand(decode.Word(w))
				if err != nil {
					return
				}
				compared++
				short, long := p.DecodeWord(decode.Word(w)), p.DecodeWord(full)
				if long.Size != 16 || withoutPlace(short) != withoutPlace(long) {
					t.Fatalf("%x expands to %x\n%#v\n%#v", short.Bytes(), long.Bytes(), short, long)
				}
			})
		}
		if compared < 1000 {
			t.Errorf("only %d compacted words decode", compared)
		}
	})
}
