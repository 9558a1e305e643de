package embedded

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"slices"
)

const windowSize = 256 << 10

// windows yields a stretch in parts, each with its offset and with the first overlap bytes of the next.
func windows(file io.ReaderAt, within stretch, overlap int64) iter.Seq2[int64, []byte] {
	return func(yield func(int64, []byte) bool) {
		buffer := make([]byte, min(within.Size, windowSize+overlap))
		for at := within.At; at < within.end(); at += windowSize {
			n, _ := file.ReadAt(buffer[:min(int64(len(buffer)), within.end()-at)], at)
			if n == 0 || !yield(at, buffer[:n]) {
				return
			}
		}
	}
}

// scan calls found for each place where one of the texts stands, in order.
// It passes over as many bytes from there as found returns.
func scan(file io.ReaderAt, within stretch, texts []string, found func(at int64, text string) (skip int64)) {
	type hit struct {
		at   int64
		text string
	}
	const longestText = 32
	resume := within.At
	for start, window := range windows(file, within, longestText) {
		var hits []hit
		for _, text := range texts {
			for from := max(resume-start, 0); from < int64(len(window)); from++ {
				i := bytes.Index(window[from:], []byte(text))
				if from += int64(i); i < 0 || from >= windowSize {
					break
				}
				hits = append(hits, hit{start + from, text})
			}
		}
		slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(a.at, b.at) })
		for _, h := range hits {
			if h.at >= resume {
				resume = h.at + found(h.at, h.text)
			}
		}
		if resume >= within.end() {
			return
		}
	}
}

// head returns enough of a file to tell its format.
func head(file io.ReaderAt) []byte {
	data := make([]byte, 512)
	n, _ := file.ReadAt(data, 0)
	return data[:n]
}
