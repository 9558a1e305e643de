// Package embedded finds the device code inside other files: the host's
// programs, libraries and objects, archives, and any data that has a GPU program in it.
//
// Every toolchain has its own table of images, and a program that a build
// embeds as data has none. So the search reads no table. It looks for the first
// bytes of each format, and has the format's own headers say where the image
// ends. The host's sections serve as a check: whatever is left over in one that is
// meant for device code is an image too, of unknown kind, so that none goes unseen.
package embedded

import (
	"bytes"
	"cmp"
	"debug/elf"
	"io"
	"slices"

	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/container/archive"
	"github.com/xeisa/xeisa/internal/container/patchtokens"
)

// Kind is the format of an image.
type Kind uint8

// The kinds.
const (
	Unknown    Kind = iota
	Program         // a zebin, or patch tokens
	Compressed      // a zstd frame that holds another image
	SPIRV
	Bitcode
)

// Image is a stretch of a file that holds device code.
type Image struct {
	stretch
	Kind    Kind
	Member  string   // of a fat binary
	Kernels []string // that SPIR-V defines
	Err     error    // why a Program or Compressed image cannot be read
}

type stretch struct{ At, Size int64 }

func (s stretch) end() int64 { return s.At + s.Size }

// In returns the stretch's bytes.
func (s stretch) In(file io.ReaderAt) *io.SectionReader {
	return io.NewSectionReader(file, s.At, s.Size)
}

// searcher is one search of a file.
type searcher struct {
	file    *meter
	images  []Image
	known   []stretch // images, and the headers and padding of archives
	devices []stretch // that should hold nothing but device code
}

// Search returns the images of a file, in order. With onlyDevice, all of the file should be images.
func Search(file *io.SectionReader, onlyDevice bool) ([]Image, error) {
	s, whole := searcher{file: newMeter(file)}, stretch{0, file.Size()}
	if onlyDevice {
		s.devices = append(s.devices, whole)
	}
	s.devices = append(s.devices, sectionsOfPE(whole.In(s.file))...)
	s.search(whole, 0)
	s.addLeftovers()
	slices.SortStableFunc(s.images, func(a, b Image) int { return cmp.Compare(a.At, b.At) })
	return s.images, s.file.err
}

var magics = []string{elf.ELFMAG, archive.Magic, patchtokens.Magic, ZstdMagic, SPIRVMagic}

// search looks through a stretch that lies within depth archives.
func (s *searcher) search(within stretch, depth int) {
	scan(s.file, within, magics, func(at int64, magic string) (skip int64) {
		rest := stretch{at, within.end() - at}
		if s.file.err != nil {
			return rest.Size
		}
		if magic == archive.Magic {
			return s.addArchive(rest, depth)
		}
		image, ok := measure(rest.In(s.file))
		if !ok {
			if magic == elf.ELFMAG {
				s.addHostSections(rest)
			}
			return 0
		}
		image.At = at
		if s.add(image); image.Kind == SPIRV || image.Err != nil {
			return 0 // its end is not certain, and must hide nothing
		}
		return image.Size
	})
}

func (s *searcher) add(image Image) {
	s.images, s.known = append(s.images, image), append(s.known, image.stretch)
}

// addArchive adds the programs of a fat binary, and searches other members, such as a static library's objects.
func (s *searcher) addArchive(rest stretch, depth int) (size int64) {
	const deepest = 4
	members, size, err := archive.Members(rest.In(s.file))
	if depth == deepest {
		return 0
	}
	isProgram := func(m archive.Member) bool { return startsProgram(head(stretch{rest.At + m.At, m.Size}.In(s.file))) }
	fat, from := slices.ContainsFunc(members, isProgram), rest.At
	for _, m := range members {
		body := stretch{rest.At + m.At, m.Size}
		s.known, from = append(s.known, stretch{from, body.At - from}), body.end()
		if isProgram(m) {
			s.addMember(m.Name, body, depth)
			continue
		}
		if fat {
			s.devices = append(s.devices, body)
		}
		s.devices = append(s.devices, shifted(sectionsOfPE(body.In(s.file)), body.At)...)
		s.search(body, depth+1)
	}
	s.known = append(s.known, stretch{from, rest.At + size - from})
	if err == nil && rest.At == 0 && !startsImageOrPadding(head(stretch{size, rest.Size - size}.In(s.file))) {
		err = container.Damaged("no header of an archive member at offset %#x", size)
	}
	if err != nil && (fat || rest.At == 0) {
		s.add(Image{stretch: stretch{rest.At, 0}, Kind: Program, Err: err})
	}
	if err != nil && rest.At == 0 {
		return rest.Size // all of the file is the archive
	}
	return size
}

// addMember adds the program that a member starts with, and whatever follows it.
func (s *searcher) addMember(name string, body stretch, depth int) {
	image, ok := measure(body.In(s.file))
	if !ok || image.Err != nil {
		image = Image{stretch: body, Kind: Program} // its reader will say what is wrong
	}
	image.At, image.Member = body.At, name
	s.add(image)
	s.devices = append(s.devices, body)
	s.search(stretch{image.end(), body.end() - image.end()}, depth+1)
}

// addLeftovers adds what is neither known nor zero in the stretches for device code.
func (s *searcher) addLeftovers() {
	byStart := func(a, b stretch) int { return cmp.Compare(a.At, b.At) }
	slices.SortFunc(s.known, byStart)
	slices.SortFunc(s.devices, byStart)
	at, known := int64(0), s.known
	for _, device := range s.devices {
		for at = max(at, device.At); at < device.end(); {
			next := device.end()
			if len(known) > 0 && known[0].At <= at {
				at, known = max(at, known[0].end()), known[1:]
				continue
			} else if len(known) > 0 {
				next = min(next, known[0].At)
			}
			s.addLeftover(stretch{at, next - at})
			at = next
		}
	}
}

func (s *searcher) addLeftover(gap stretch) {
	if gap = withoutZeros(s.file, gap); gap.Size == 0 {
		return
	}
	image := Image{stretch: gap}
	if bytes.Contains(head(gap.In(s.file)), []byte(BitcodeMagic)) {
		image.Kind = Bitcode
	}
	s.images = append(s.images, image)
}

// withoutZeros trims a stretch at both ends, since padding varies with what lies around it.
func withoutZeros(file io.ReaderAt, gap stretch) (trimmed stretch) {
	for at, window := range windows(file, gap, 0) {
		if rest := bytes.TrimLeft(window, "\x00"); len(rest) > 0 {
			if trimmed.Size == 0 {
				trimmed.At = at + int64(len(window)-len(rest))
			}
			trimmed.Size = at + int64(len(bytes.TrimRight(window, "\x00"))) - trimmed.At
		}
	}
	return trimmed
}

// meter counts what is read, and keeps the first error. Each false start costs a
// look at what follows it, so a file full of them would take time by the square of its size.
type meter struct {
	file io.ReaderAt
	left int64
	err  error
}

func newMeter(file *io.SectionReader) *meter {
	return &meter{file: file, left: 16*file.Size() + 64<<20}
}

func (m *meter) ReadAt(p []byte, at int64) (n int, err error) {
	const leastCost = 512
	if m.left -= max(int64(len(p)), leastCost); m.left < 0 && m.err == nil {
		m.err = &container.Refusal{Cause: "so many false starts of GPU programs that the limit of 16 readings of a file was reached", Cure: container.CureDamaged}
	}
	if m.err != nil {
		return 0, m.err
	}
	if n, err = m.file.ReadAt(p, at); err != io.EOF {
		m.err = err
	}
	return n, err
}
