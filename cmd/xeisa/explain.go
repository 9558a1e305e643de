package main

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/asm"
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/container/listing"
	"github.com/xeisa/xeisa/internal/detect"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [flags] HEX [HEX]",
		Short: "take an instruction word apart, or compare two",
		Long: `Show each field's bits, value and meaning, the expansion of a compacted word, a send's message, and
set bits that no field explains. Given two words, show the fields that differ.

HEX is a word's 8 or 16 bytes in the order of the code, with or without blanks. With 0x before it,
or with the backticks that 'dis --bits' prints, it is one number, most significant digit first.
With -p, a line of a listing may stand in its place.

Exit status: 0 explained; 1 undecodable; 2 trouble.`,
		Example: `  # one word
  xeisa explain -p xe2 ` + exampleWord + `
  # a line of a listing
  xeisa explain -p xe2 '(W) mov (16|M0) r2.0<1>:f 1.0:f {Compacted}'
  # the words at 0x40 of two dumps
  xeisa explain -p xe2 "$(xxd -p -s 0x40 -l 16 a.bin)" "$(xxd -p -s 0x40 -l 16 b.bin)"`,
	}
	new(explainer).define(cmd)
	return cmd
}

const exampleWord = "660900802082018000800002c4140040"

const compactedBit = 1 << 29

// explainer is a run of explain.
type explainer struct{ session }

func (e *explainer) define(cmd *cobra.Command) {
	e.defineOutput(cmd, "text", "json")
	cmd.RunE = e.action(e.run)
}

func (e *explainer) run(args []string) error {
	if len(args) > 2 && len(args[0]) < 16 {
		args = []string{strings.Join(args, " ")} // one word, pasted without quotes
	}
	if len(args) < 1 || len(args) > 2 {
		return command.Usagef("give one word in hex, or two to compare")
	}
	words := make([]decode.Word, len(args))
	for n, arg := range args {
		var err error
		if words[n], err = e.parseWord(arg); err != nil {
			return command.Usagef("%q: %v", arg, err)
		}
	}
	platform, err := e.platformOf(words)
	if err != nil {
		return err
	}
	var all []decode.Explanation
	for _, w := range words {
		all = append(all, arch.Decoder(platform).Explain(w))
	}
	undecodable := slices.ContainsFunc(all, func(x decode.Explanation) bool { return x.Instruction.Op == decode.Invalid })
	return command.Outcome(undecodable, e.write(func(w *bufio.Writer) error {
		switch {
		case e.format == "json":
			report.WriteExplainJSON(w, all)
		case len(all) == 1:
			w.WriteString(report.ExplainText(&all[0], e.colour()))
		default:
			w.WriteString(report.CompareWordsText(&all[0], &all[1], e.colour()))
		}
		return nil
	}))
}

func (e *explainer) parseWord(text string) (decode.Word, error) {
	bytes, err := parseBytes(text)
	if err != nil && listing.Occurs(text) {
		bytes, err = e.assembleLine(text)
	}
	if err != nil {
		return decode.Word{}, err
	}
	w := decode.Word{binary.LittleEndian.Uint64(bytes)}
	switch compacted := w[0]&compactedBit != 0; {
	case len(bytes) == 8 && !compacted:
		return w, fmt.Errorf("8 bytes, but bit 29 is clear, so the word has 16")
	case len(bytes) == 16 && compacted:
		e.note("warning: bit 29 is set, so the word is compacted and ends after 8 bytes")
	case len(bytes) == 16:
		w[1] = binary.LittleEndian.Uint64(bytes[8:])
	}
	return w, nil
}

func (e *explainer) assembleLine(text string) ([]byte, error) {
	if e.platform.Platform == 0 {
		return nil, errors.New("an instruction's text needs the platform; give it with -p")
	}
	code, err := asm.Assemble(e.platform.Platform, text)
	if n, _ := arch.Decoder(e.platform.Platform).Count(code); err == nil && n != 1 {
		return nil, fmt.Errorf("%s, where one is wanted", plain.Count(n, "instruction"))
	}
	return code, err
}

// parseBytes returns 8 or 16 bytes in the order of the code. Where text is a
// list of numbers with 0x, each is little-endian and the first comes first.
func parseBytes(text string) ([]byte, error) {
	var all []byte
	fields := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" ,/*\t\r\n", r) })
	for _, field := range fields {
		digits, isNumber := strings.CutPrefix(field, "0x")
		plain := strings.ReplaceAll(strings.ReplaceAll(digits, "`", ""), "_", "")
		if isNumber && len(fields) == 1 {
			plain = withLeadingZeros(plain)
		}
		bytes, err := hex.DecodeString(plain)
		if err != nil {
			return nil, fmt.Errorf("not pairs of hex digits")
		}
		if isNumber || strings.Contains(digits, "`") {
			slices.Reverse(bytes)
		}
		all = append(all, bytes...)
	}
	if len(all) != 8 && len(all) != 16 {
		return nil, fmt.Errorf("%s, but a word has 16, or 8 if compacted", plain.Count(len(all), "byte"))
	}
	return all, nil
}

// withLeadingZeros widens a number to its word's size, since debuggers print none.
func withLeadingZeros(digits string) string {
	width := 32
	if low, err := strconv.ParseUint(digits, 16, 64); err == nil && low&compactedBit != 0 && len(digits) <= 16 {
		width = 16
	}
	if digits == "" || len(digits) >= width || len(digits) == 16 {
		return digits
	}
	return strings.Repeat("0", width-len(digits)) + digits
}

// platformOf returns the flag's platform, or else works one out.
func (e *explainer) platformOf(words []decode.Word) (decode.Platform, error) {
	if e.platform.Platform != 0 {
		return e.platform.Platform, nil
	}
	platform, note, err := detect.OfWords(words)
	if err == nil {
		e.note(note)
	}
	return platform, err
}
