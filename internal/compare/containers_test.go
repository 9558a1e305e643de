package compare

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"path/filepath"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

// zebin is a sample to edit.
type zebin struct {
	*elf.File
	data []byte
}

func newZebin(t *testing.T, sample string) zebin {
	t.Helper()
	data := loadtest.Sample(t, sample)
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return zebin{f, data}
}

func (z zebin) body(section string) []byte {
	s := z.Section(section)
	return z.data[s.Offset:][:s.Size]
}

func (z zebin) index(section string) int { return slices.Index(z.Sections, z.Section(section)) }

// dropDescription gives .ze_info a type that nobody reads.
func (z zebin) dropDescription() {
	z.header(z.index(".ze_info"))[4] ^= 2
}

// firstTarget returns the symbol of the first relocation of a kernel.
func (z zebin) firstTarget(kernel string) []byte {
	return z.body(".symtab")[elf.Sym64Size*binary.LittleEndian.Uint32(z.body(".rel.text." + kernel)[12:]):]
}

func wantChanged(t *testing.T, a, b zebin, kernel string) {
	t.Helper()
	dir := loadtest.Folder(t, files{"a": a.data, "b": b.data})
	pairs := matchPaths(t, filepath.Join(dir, "a"), filepath.Join(dir, "b"))
	p := pairs[slices.IndexFunc(pairs, func(p *Pair) bool { return p.Kernel().Name == kernel })]
	if r := p.Compare(); r.Status != Changed {
		t.Errorf("%s is %v (%v)", kernel, r.Status, r.Err)
	}
}

func TestARelocationOfOtherBytesIsAChange(t *testing.T) {
	a, b := newZebin(t, callsZebin), newZebin(t, callsZebin)
	offset := b.body(".rel.text.calls")
	binary.LittleEndian.PutUint64(offset, binary.LittleEndian.Uint64(offset)-4)
	wantChanged(t, a, b, "calls")
}

func TestSymbolsWithoutNamesAreToldApart(t *testing.T) {
	a, b := newZebin(t, printfZebin), newZebin(t, printfZebin)
	for section, z := range map[string]zebin{".spv": a, ".ze_info": b} {
		symbol := z.firstTarget("report")
		clear(symbol[:4])
		binary.LittleEndian.PutUint16(symbol[6:], uint16(z.index(section)))
	}
	wantChanged(t, a, b, "report")
}

func TestALostDescriptionIsAChange(t *testing.T) {
	a, b := newZebin(t, multiZebin), newZebin(t, multiZebin)
	// Without entry points, which would give the loss away.
	copy(a.data, bytes.ReplaceAll(a.data, []byte("offset_to_skip_"), []byte("offset_of_skip_")))
	b.dropDescription()
	wantChanged(t, a, b, "fill")
}
