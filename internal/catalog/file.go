package catalog

import (
	"bytes"
	"hash/crc32"
	"io"
	"os"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/embedded"
	"github.com/xeisa/xeisa/internal/textfile"
)

const (
	// keepLimit is how many bytes of files stay in memory between Open and
	// Decode. The rest are read again.
	keepLimit = 32 << 20

	stdinPath = "-"
)

// source is bytes that can be read again: a file, what came through a pipe, or
// what a stretch of another source unpacks to.
type source struct {
	path     string
	piped    []byte
	unpacked *lazy[[]byte]
}

// read calls use with the source's bytes.
func (s *source) read(use func(io.ReaderAt) error) error {
	switch {
	case s.piped != nil:
		return use(bytes.NewReader(s.piped))
	case s.unpacked != nil:
		data, err := s.unpacked.get()
		if err != nil {
			return err
		}
		return use(bytes.NewReader(data))
	}
	f, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer f.Close()
	return use(f)
}

func (s *source) unpack(at, size int64) (data []byte, err error) {
	err = s.read(func(file io.ReaderAt) error {
		content, err := embedded.Unpack(io.NewSectionReader(file, at, size))
		if err == nil {
			defer content.Close()
			data, err = readAtMost(content, container.StreamLimit)
		}
		if err != nil && err != container.StreamLimit.Err {
			return container.Damaged("compressed data: %v", err)
		}
		return err
	})
	return data, err
}

// file is a part of a source that has been read.
type file struct {
	*source
	keep bool // spans hold their bytes
}

// span is a part of a source, held or to be read again.
type span struct {
	held     []byte
	from     *source
	at       int64
	size     int
	checksum uint32
}

func (f file) span(r container.Region) span {
	if f.keep || len(r.Data) == 0 {
		return span{held: r.Data}
	}
	return span{from: f.source, at: r.At, size: len(r.Data), checksum: crc32.ChecksumIEEE(r.Data)}
}

func (s span) bytes() ([]byte, error) {
	if s.from == nil {
		return s.held, nil
	}
	data := make([]byte, s.size)
	if err := s.from.read(func(file io.ReaderAt) error {
		_, err := file.ReadAt(data, s.at)
		return err
	}); err != nil && err != io.EOF {
		return nil, inFile(s.from.path, err)
	}
	if crc32.ChecksumIEEE(data) != s.checksum {
		return nil, inFile(s.from.path, errChanged)
	}
	return data, nil
}

var errChanged = &container.Refusal{Cause: "changed while it was being read", Cure: "wait for the run that writes it to finish"}

// content is a source that is being read for the first time.
type content struct {
	*source
	head  []byte
	rest  io.Reader
	parts *io.SectionReader // of a regular file; of anything else, once it is loaded
}

// whole reads the content from its start. It can be called once.
func (c *content) whole() io.Reader { return io.MultiReader(bytes.NewReader(c.head), c.rest) }

// load sets parts. What can be read only from start to end is taken into memory.
func (c *content) load() error {
	if c.parts != nil {
		return container.FileLimit.Check(c.parts.Size())
	}
	data, err := readAtMost(c.whole(), container.StreamLimit)
	if c.parts = sectionOf(data); c.unpacked == nil {
		c.piped = data
	}
	return err
}

func sectionOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// readHead reads as much as sniff needs.
func readHead(r io.Reader) ([]byte, error) {
	head := make([]byte, textfile.HeadSize)
	n, err := io.ReadFull(r, head)
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		err = nil
	}
	return head[:n], err
}

func readAtMost(r io.Reader, limit container.Limit) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit.Bytes+1))
	if err != nil {
		return nil, err
	}
	return data, limit.Check(int64(len(data)))
}

// readWithin refuses a part by its size, or reads it.
func readWithin(part *io.SectionReader, limit container.Limit) ([]byte, error) {
	if err := limit.Check(part.Size()); err != nil {
		return nil, err
	}
	data := make([]byte, part.Size())
	if n, err := part.ReadAt(data, 0); n < len(data) {
		if err == io.EOF {
			err = errChanged
		}
		return nil, err
	}
	return data, nil
}
