package catalog

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/textfile"
)

const (
	// MaxFileSize is the most that one file may hold.
	MaxFileSize = 256 << 20
	// keepLimit is how many bytes of files stay in memory between Open and
	// Decode. The rest are read again.
	keepLimit = 32 << 20

	stdinPath = "-"
)

// file is a file that has been read.
type file struct {
	path string
	keep bool // spans hold their bytes
}

// span is a part of a file, held or to be read again.
type span struct {
	held     []byte
	path     string
	at       int64
	size     int
	checksum uint32
}

func (f *file) span(r container.Region) span {
	if f.keep || len(r.Data) == 0 {
		return span{held: r.Data}
	}
	return span{path: f.path, at: r.At, size: len(r.Data), checksum: crc32.ChecksumIEEE(r.Data)}
}

func (s span) bytes() ([]byte, error) {
	if s.path == "" {
		return s.held, nil
	}
	f, err := os.Open(s.path)
	if err != nil {
		return nil, inFile(s.path, err)
	}
	defer f.Close()
	data := make([]byte, s.size)
	if _, err := f.ReadAt(data, s.at); err != nil && err != io.EOF {
		return nil, inFile(s.path, err)
	}
	if crc32.ChecksumIEEE(data) != s.checksum {
		return nil, &Error{s.path, "changed while it was being read", "wait for the run that writes it to finish"}
	}
	return data, nil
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

// readRest returns head and all that follows it. The size is 0 for a pipe.
func readRest(head []byte, r io.Reader, size int64) ([]byte, error) {
	if len(head) < textfile.HeadSize {
		return head, nil
	}
	if size > MaxFileSize {
		return nil, errTooLarge()
	}
	data := bytes.NewBuffer(slices.Grow(head, max(int(size)+bytes.MinRead-len(head), 0)))
	if _, err := data.ReadFrom(io.LimitReader(r, MaxFileSize+1-int64(len(head)))); err != nil {
		return nil, err
	}
	if data.Len() > MaxFileSize {
		return nil, errTooLarge()
	}
	return data.Bytes(), nil
}

func errTooLarge() error {
	return &container.Refusal{Cause: fmt.Sprintf("larger than the limit of %d MiB a file", MaxFileSize>>20), Cure: "give one kernel or program a file"}
}
