package container

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Region is a part of a file that knows its place in it.
type Region struct {
	Data []byte
	At   int64
}

// Sub returns size bytes from offset, if the region has them.
func (r Region) Sub(offset, size uint64) (Region, bool) {
	if n := uint64(len(r.Data)); offset > n || size > n-offset {
		return Region{}, false
	}
	return Region{Data: r.Data[offset : offset+size], At: r.At + int64(offset)}, true
}

// CString returns the text before the first NUL.
func CString(data []byte) string {
	text, _, _ := bytes.Cut(data, []byte{0})
	return string(text)
}

// Words is a run of 32-bit fields.
type Words []byte

// At returns field i. One past the end is zero, as in an older, shorter version of a record.
func (w Words) At(i int) uint32 {
	if 4*i+4 > len(w) {
		return 0
	}
	return binary.LittleEndian.Uint32(w[4*i:])
}

// Cursor takes successive parts of a region. Once it has run out it stays so.
type Cursor struct {
	Rest  Region
	Short bool
}

// Take returns the next size bytes, or nothing if there are fewer.
func (c *Cursor) Take(size uint32) Region {
	part, ok := c.Rest.Sub(0, uint64(size))
	if c.Short = c.Short || !ok; c.Short {
		return Region{}
	}
	c.Rest = Region{c.Rest.Data[size:], c.Rest.At + int64(size)}
	return part
}

// AllZero reports whether data is empty or only padding.
func AllZero(data []byte) bool {
	return !slices.ContainsFunc(data, func(b byte) bool { return b != 0 })
}
