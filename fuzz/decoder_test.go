package fuzz_test

import (
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
)

// The properties in this file need no IGA.

func TestCompactedMeansItsExpansion(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		compacted := 0
		check(t, 4000, anyWord(p), func(w fuzz.Word) string {
			short := d.DecodeWord(decode.Word(w))
			full, err := d.Expand(decode.Word(w))
			if short.Op == decode.Invalid || short.Size == 16 {
				return unless((err != nil) == (short.Op == decode.Invalid), fmt.Sprint("Expand gives ", err))
			}
			compacted++
			long := d.DecodeWord(full)
			short.Raw, short.Size = full, 16
			return unless(short == long, fmt.Sprintf("%v expands to %v", short, long))
		})
		if compacted < 400 {
			t.Errorf("only %d compacted words were tried", compacted)
		}
	})
}

func TestNoWordPanicsOrReadsPastItsEnd(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		check(t, 2000, anyWord(p), func(w fuzz.Word) string {
			alone := d.DecodeWord(decode.Word(w))
			decode.Syntax{PC: true, Bits: true, LoadStore: true}.Append(nil, &alone)
			d.Explain(decode.Word(w))
			followed := append(w.Bytes(), slices.Repeat([]byte{0xff}, 16)...)
			var in decode.Instruction
			if err := d.DecodeAt(&in, followed, 0); err != nil || in != alone {
				return "the bytes after the word change its meaning"
			}
			for size := range w.Size() {
				if d.DecodeAt(&in, followed[:size], 0) == nil {
					return fmt.Sprintf("decodes from only %d bytes", size)
				}
			}
			return ""
		})
	})
}

func TestTruncatedKernelsKeepTheirWholeWords(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, p decode.Platform, d *decode.Decoder) {
		check(t, 100, fuzz.Kernels(p), func(k fuzz.Kernel) string {
			code := k.Bytes()
			whole, _ := d.Decode(code)
			for cut := 1; cut < 8; cut++ {
				short := slices.Clip(code[:len(code)-cut])
				part, err := d.Decode(short)
				_, listErr := decode.Listing{}.WriteCode(io.Discard, d, short)
				if err == nil || listErr == nil || !slices.Equal(part.Instructions, whole.Instructions[:len(whole.Instructions)-1]) {
					return fmt.Sprintf("without its last %d bytes: %d instructions, errors %v and %v", cut, len(part.Instructions), err, listErr)
				}
			}
			return ""
		})
	})
}
