package decode_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/decode/message"
	"github.com/xeisa/xeisa/internal/isa"
	"github.com/xeisa/xeisa/xe2"
	"github.com/xeisa/xeisa/xehpc"
)

// Words of Xe2.
const (
	addWord      = "40125094a4aa050a040c103a0000003f"
	movQuadWord  = "6100000030432502fffffffffeffffff"
	madWord      = "5b0000200a0a0e0c"
	loadWord     = "31c31080000a0e140c0800fa00000004"
	indirectWord = "61000c005805c12f0c40710000000000"
	badTypeWord  = "40125094a4af050a040c103a0000003f"

	loop = `61000080604505040000000000000000 4019846804041000 70190080608601000404005564006400
		200000840040000000000000e8ffffff 31c00080040000000c7f203000000000`
)

func decodeXe2(t *testing.T, word string) decode.Instruction {
	return xe2.Decoder().DecodeWord(wordOf(fromHex(t, word)))
}

func TestFields(t *testing.T) {
	const none = decode.NoStride
	unstrided := decode.Region{Vertical: none, Width: none, Horizontal: none}
	packed := decode.Region{Vertical: none, Width: none, Horizontal: 1}
	for word, want := range map[string]decode.Instruction{
		addWord: {
			Op: decode.Add, ExecSize: 16, Options: decode.NoMask | decode.Saturate,
			Predicate: decode.Predicate{Control: decode.PredicateSeq, Invert: true},
			Condition: decode.ConditionGT, Flag: decode.Flag{Reg: 1},
			SWSB: decode.SWSB{Pipe: decode.PipeFloat, Distance: 2},
			Dst:  decode.Operand{Kind: decode.Direct, File: decode.FileGRF, Reg: 10, Type: decode.F, Region: packed},
			Src: [3]decode.Operand{
				{Kind: decode.Direct, File: decode.FileGRF, Reg: 12, Type: decode.F, Modifier: decode.Negate, Region: decode.Region{Vertical: 1, Width: 1}},
				{Kind: decode.Immediate, Type: decode.F, Imm: 0x3F000000},
			},
		},
		indirectWord: {
			Op: decode.Mov, ExecSize: 8,
			Dst: decode.Operand{Kind: decode.Indirect, File: decode.FileGRF, Offset: 4, Imm: 1<<64 - 32, Type: decode.W, Region: packed},
			Src: [3]decode.Operand{
				{Kind: decode.Indirect, File: decode.FileGRF, Offset: 8, Imm: 6, Type: decode.W, Region: decode.Region{Vertical: decode.VxH, Width: 1}},
			},
		},
		loadWord: {
			Op: decode.Send, ExecSize: 16, Options: decode.NoMask, SWSB: decode.SWSB{Mode: decode.TokenSet, Token: 3},
			Dst: decode.Operand{Kind: decode.Direct, File: decode.FileGRF, Reg: 20, Region: unstrided},
			Src: [3]decode.Operand{
				{Kind: decode.Direct, File: decode.FileGRF, Reg: 8, Region: unstrided},
				{Kind: decode.Direct, File: decode.FileNull, Region: unstrided},
			},
			Send: decode.SendFields{
				Unit: message.UnitUGM, Desc: decode.Descriptor{Value: 0x42100500},
				ExDesc: decode.Descriptor{InRegister: true, Offset: 8}, ExOffset: 0x80000, DstLen: 1, Src0Len: 1,
			},
		},
	} {
		want.Platform = decode.Xe2
		if got := withoutPlace(decodeXe2(t, word)); got != want {
			t.Errorf("%s\n got %#v\nwant %#v", word, got, want)
		}
	}
}

func TestStrayBits(t *testing.T) {
	for _, c := range []struct {
		what    string
		decoder *decode.Decoder
		word    string
		stray   decode.Word
		foreign bool
	}{
		{"a reserved bit", xe2.Decoder(), "e1000080604505040000000000000000", decode.Word{1 << 7}, false},
		{"a flag that nothing uses", xe2.Decoder(), "61002080604505040000000000000000", decode.Word{1 << 21}, false},
		{"a predicate on sync", xe2.Decoder(), "01000004000001000000000000000000", decode.Word{1 << 26}, true},
		{"the odd byte that ngen encodes for src1", xe2.Decoder(), "40001000a00a050a040c100a040e9000", decode.Word{0, 1 << 55}, true},
		{"halves of an immediate that differ", xe2.Decoder(), "61000080604505040000000001000000", decode.Word{0, 1 << 48}, true},
		{"a length beside a null payload", xe2.Decoder(), "3123018000000c140c0800fb10003400", decode.Word{0, 2 << 35}, true},
		{"Xe2's send offset read as Xe-HPC", xehpc.Decoder(), loadWord, decode.Word{1 << 43}, true},
	} {
		in := c.decoder.DecodeWord(wordOf(fromHex(t, c.word)))
		if in.Op == decode.Invalid || in.Stray != c.stray || in.Foreign != c.foreign {
			t.Errorf("%s: %v has Stray %x and Foreign %v, want %x and %v", c.what, in, in.Stray, in.Foreign, c.stray, c.foreign)
		}
	}
}

func TestDecodingGoesOnAfterBadWords(t *testing.T) {
	k, err := xe2.Decode(fromHex(t, badTypeWord+"7f00002000000000"+"3100002000000000"+madWord))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, in := range k.Instructions {
		got = append(got, fmt.Sprint(in.Err()))
	}
	want := []string{
		"undecodable word at 0x0 (" + badTypeWord + "): src0.type has a reserved value",
		"undecodable word at 0x10 (7f00002000000000): opcode has a reserved value",
		"undecodable word at 0x18 (3100002000000000): compacted is set, but the opcode has no such form",
		"<nil>",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestTruncatedTail(t *testing.T) {
	code := fromHex(t, madWord+addWord)
	for size := 9; size < len(code); size++ {
		k, err := xe2.Decode(code[:size])
		cut, ok := errors.AsType[*decode.TruncatedError](err)
		if !ok || *cut != (decode.TruncatedError{PC: 8, Bytes: size - 8}) || len(k.Instructions) != 1 {
			t.Errorf("%d bytes: %d instructions and %v", size, len(k.Instructions), err)
		}
		if err := xe2.Decoder().DecodeAt(new(decode.Instruction), code[:size], 8); err == nil {
			t.Errorf("%d bytes: DecodeAt finds a whole word", size)
		}
	}
	if k, err := xe2.Decode(fromHex(t, madWord+"0000000000000000")); err != nil || len(k.Instructions) != 1 {
		t.Errorf("padded code: %d instructions and %v", len(k.Instructions), err)
	}
}

func TestListingHookAndBadTargets(t *testing.T) {
	code := fromHex(t, "200000800040000000000000f0ffffff"+badTypeWord+"20000080004000000000000000010000")
	listing := decode.Listing{Before: func(dst []byte, in *decode.Instruction) []byte {
		return fmt.Appendf(dst, "// %d\n", in.PC)
	}}
	var text strings.Builder
	undecodable, err := listing.WriteCode(&text, xe2.Decoder(), code)
	want := `L_N16:
L0:
// 0
(W)     jmpi                                 L_N16
L16:
// 16
        illegal // undecodable word at 0x10 (` + badTypeWord + `): src0.type has a reserved value
// 32
(W)     jmpi                                 L288
L48:
L288:
`
	if text.String() != want || undecodable != 1 || err != nil {
		t.Errorf("%d undecodable, %v\n%s", undecodable, err, &text)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestListingReportsWriteErrors(t *testing.T) {
	for _, repeat := range []int{1, 1000} {
		_, err := decode.Listing{}.WriteCode(fullDisk{}, xe2.Decoder(), bytes.Repeat(fromHex(t, loop), repeat))
		if !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%d loops: %v", repeat, err)
		}
	}
}

func TestSpans(t *testing.T) {
	for word, want := range map[string]string{
		addWord:  "f1.0|f1.0|r10.0<1>:f|-r12.0<1;1,0>:f|0.5:f||||{F@2}|",
		madWord:  "||r10.0<1>:f|r10.0<1;0>:f|r12.0<1;0>:f|r14.0<1>:f|||{Compacted}|",
		loadWord: "||r20|r8|null:0||a0.2|0x42100500|{$3}|// wr:1+0, rd:1; load.ugm.d32.a32.ss[a0.2][A+0x10]",
	} {
		in := decodeXe2(t, word)
		text, s := decode.Syntax{PC: true}.AppendSpans([]byte("before\n"), &in)
		line := strings.TrimPrefix(string(text), "before\n")
		var parts []string
		for _, span := range []decode.Span{s.Predicate, s.Condition, s.Dst, s.Src[0], s.Src[1], s.Src[2], s.ExDesc, s.Desc, s.Options, s.Comment} {
			parts = append(parts, line[span.Start:span.End])
		}
		if got := strings.Join(parts, "|"); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

// storedCode returns the decodable stored words of a platform as one kernel.
func storedCode(tb testing.TB, p platform) (code []byte) {
	for _, kind := range []string{"sweep", "chosen"} {
		for _, c := range readStored(tb, storedPath(p, kind)) {
			if c.text != refused {
				code = append(code, c.word...)
			}
		}
	}
	return code
}

func TestNoAllocationForEachInstruction(t *testing.T) {
	forEachPlatform(t, func(t *testing.T, p platform) {
		code, line := storedCode(t, p), make([]byte, 0, 1024)
		var in decode.Instruction
		allocations := testing.AllocsPerRun(2, func() {
			for pc := uint32(0); int(pc) < len(code) && p.DecodeAt(&in, code, pc) == nil; pc += uint32(in.Size) {
				line, _ = in.AppendText(line[:0])
			}
		})
		if allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}

func TestNewDecoderFromManyGoroutines(t *testing.T) {
	forEachPlatform(t, func(t *testing.T, p platform) {
		code, fresh := storedCode(t, p), decode.NewDecoder(p.tables)
		want, _ := p.Decode(code)
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				if got, _ := fresh.Decode(code); !slices.Equal(got.Instructions, want.Instructions) {
					t.Error("the instructions differ")
				}
			})
		}
		group.Wait()
	})
}

func TestTablesAreFreshCopies(t *testing.T) {
	tables := xe2.Tables()
	isa.Find(tables, decode.Add).Op = uint8(decode.Mul)
	word := wordOf(fromHex(t, addWord))
	changed, fresh := decode.NewDecoder(tables).DecodeWord(word), decode.NewDecoder(xe2.Tables()).DecodeWord(word)
	if changed.Op != decode.Mul || fresh.Op != decode.Add {
		t.Errorf("changed tables give %v, fresh ones %v", changed.Op, fresh.Op)
	}
}
