package main

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"

	"github.com/xeisa/xeisa/internal/catalog"
)

// textPerCodeByte is how long a listing is, as a rule. Growing it step by step would take twice the memory.
const textPerCodeByte = 6

var textBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// textBuffer returns room for the listing of k, which releaseText takes back.
func textBuffer(k *catalog.Kernel) *bytes.Buffer {
	text := textBuffers.Get().(*bytes.Buffer)
	text.Grow(textPerCodeByte * k.Size)
	return text
}

func releaseText(text *bytes.Buffer) {
	text.Reset()
	textBuffers.Put(text)
}

// A sharedListing is made once for a kernel and its copies, and kept until the last has had it.
type sharedListing struct {
	made        sync.Once
	text        *bytes.Buffer
	undecodable int
	err         error
	waiting     atomic.Int32
}

// shareListings gives a listing to share to the kernels that have copies, as far as a limit on memory allows.
func shareListings(kernels []*catalog.Kernel) map[*catalog.Kernel]*sharedListing {
	room := 32 << 20
	shared := map[*catalog.Kernel]*sharedListing{}
	for _, k := range kernels {
		first := k.CopyOf
		if first == nil || first.Platform != k.Platform {
			continue
		}
		if shared[first] == nil && textPerCodeByte*k.Size <= room {
			shared[first], room = new(sharedListing), room-textPerCodeByte*k.Size
		}
		shared[k] = shared[first]
	}
	for _, k := range kernels {
		if s := shared[k]; s != nil {
			s.waiting.Add(1)
		}
	}
	return shared
}

// write has list make the listing, unless it has for a copy of k.
func (s *sharedListing) write(w io.Writer, k *catalog.Kernel, list func(io.Writer) (int, error)) (undecodable int, err error) {
	if s == nil {
		return list(w)
	}
	s.made.Do(func() {
		s.text = textBuffer(k)
		s.undecodable, s.err = list(s.text)
	})
	w.Write(s.text.Bytes())
	if s.waiting.Add(-1) == 0 {
		releaseText(s.text)
		s.text = nil
	}
	return s.undecodable, s.err
}
