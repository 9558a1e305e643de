package embedded

import (
	"bufio"
	"compress/gzip"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/xeisa/xeisa/internal/container"
)

const GzipMagic = "\x1f\x8b\x08"

// Unpack returns the content of a gzip or zstd stream, as it is read. The caller bounds how much it takes.
func Unpack(packed io.Reader) (io.ReadCloser, error) {
	buffered := bufio.NewReader(packed)
	if start, _ := buffered.Peek(len(GzipMagic)); string(start) == GzipMagic {
		return gzip.NewReader(buffered)
	}
	const largestWindow = 128 << 20 // of zstd's highest level
	d, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	if err != nil {
		return nil, err
	}
	return d.IOReadCloser(), nil
}

// measureFrame walks the blocks of a zstd frame, which does not state its packed
// size, and takes the frame for an image if its content starts like one.
func measureFrame(file *io.SectionReader) (image Image, ok bool) {
	var h zstd.Header
	if h.Decode(head(file)) != nil {
		return image, false
	}
	image.Kind, image.Size = Compressed, int64(h.HeaderSize)
	const blockHeaderSize, repeatedByte, checksumSize = 3, 1, 4
	for last := false; !last; {
		var header [4]byte
		if n, _ := file.ReadAt(header[:blockHeaderSize], image.Size); n < blockHeaderSize {
			image.Size = file.Size() + 1
			break
		}
		block := le.Uint32(header[:])
		size := int64(block >> 3)
		if block>>1&3 == repeatedByte {
			size = 1
		}
		last = block&1 != 0 || block == 0 // no packer writes an empty block but at the end, and padding would read as millions
		image.Size += blockHeaderSize + size
	}
	if h.HasCheckSum {
		image.Size += checksumSize
	}
	if !unpacksToImage(io.NewSectionReader(file, 0, image.Size)) {
		return image, false
	}
	if image.Size > file.Size() {
		image.Size, image.Err = 0, container.Damaged("its compressed data reach past the end of the file")
	}
	return image, true
}

func unpacksToImage(frame io.Reader) bool {
	content, err := Unpack(frame)
	if err != nil {
		return false
	}
	defer content.Close()
	start := make([]byte, 64)
	n, _ := io.ReadFull(content, start)
	return startsImage(start[:n])
}
