package campaign

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/arch"
)

// The line protocol, which docs/fuzzing.md describes. A question is
// "PLATFORM HEX"; its answer is "ok [TEXT]" or "error [REASON]". Our own
// workers may also answer "detail FIELDS<tab>TEXT<tab>LOADSTORE<tab>ASSEMBLED".

// Serve answers questions with a side's decoder until the input ends.
func Serve(in io.Reader, out io.Writer, side Side, detail bool) error {
	decoder := side.New()
	defer decoder.Close()
	questions, answers := bufio.NewReaderSize(in, longestAnswer), bufio.NewWriterSize(out, longestAnswer)
	defer answers.Flush()
	for {
		line, err := questions.ReadString('\n')
		if err == io.EOF && line == "" {
			return nil
		} else if err != nil && err != io.EOF {
			return err
		}
		p, word, err := parseQuestion(line)
		if err != nil {
			return err
		}
		readings, err := decoder.Read(context.Background(), p, []fuzz.Word{word})
		if err != nil {
			return err
		}
		answers.Write(appendAnswer(answers.AvailableBuffer(), &readings[0], detail))
		if questions.Buffered() == 0 {
			if err := answers.Flush(); err != nil {
				return err
			}
		}
	}
}

func formatQuestions(p decode.Platform, words []fuzz.Word) []byte {
	var text []byte
	for _, w := range words {
		text = append(text, p.String()+" "+w.String()+"\n"...)
	}
	return text
}

func parseQuestion(line string) (decode.Platform, fuzz.Word, error) {
	name, digits, _ := strings.Cut(strings.TrimSpace(line), " ")
	return parseCase(name, digits)
}

func parseCase(platform, digits string) (decode.Platform, fuzz.Word, error) {
	word, wordErr := fuzz.ParseWord(digits)
	for _, p := range arch.Platforms() {
		if platform == p.String() { // going through the aliases would cost more than decoding
			return p, word, wordErr
		}
	}
	p, err := arch.ParsePlatform(platform)
	return p, word, cmp.Or(err, wordErr)
}

func appendAnswer(line []byte, r *Reading, detail bool) []byte {
	switch {
	case r.Verdict != Accepted:
		line = append(line, "error "+r.Text...)
	case !detail || r.fields.Size == 0:
		line = append(line, "ok "+r.Text...)
	default:
		line = base64.StdEncoding.AppendEncode(append(line, "detail "...), memory(&r.fields))
		line = append(line, "\t"+r.Text+"\t"+r.LoadStore+"\t"+r.Assembled...)
	}
	return append(line, '\n')
}

func parseAnswer(line string, ownWorker bool) (Reading, error) {
	verb, rest, _ := strings.Cut(strings.TrimRight(line, " \r\n"), " ")
	switch {
	case verb == "ok":
		return Reading{Verdict: Accepted, Text: rest}, nil
	case verb == "error":
		return Reading{Verdict: Refused, Text: rest}, nil
	case verb == "detail" && ownWorker:
		r := Reading{Verdict: Accepted}
		encoded, texts, _ := strings.Cut(rest, "\t")
		r.Text, texts, _ = strings.Cut(texts, "\t")
		r.LoadStore, r.Assembled, _ = strings.Cut(texts, "\t")
		fields, err := base64.StdEncoding.DecodeString(encoded)
		copy(memory(&r.fields), fields)
		return r, err
	}
	return Reading{}, fmt.Errorf("answered %.60q, which starts with neither \"ok\" nor \"error\"", strings.TrimSpace(line))
}

// memory is an instruction's bytes. They mean the same to a worker, which is
// this same executable, because an instruction holds no pointers.
func memory(in *decode.Instruction) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(in)), unsafe.Sizeof(*in))
}
