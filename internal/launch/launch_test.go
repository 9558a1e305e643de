package launch

import (
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/container/zebin"
	"github.com/xeisa/xeisa/internal/emulator/driver"
)

type files map[string]string

// read writes files into a new folder, and reads the launch with a name there.
func (f files) read(t *testing.T, name string) (*Launch, error) {
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, []byte(content), 0o666) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return Read(filepath.Join(dir, name))
}

func describe(a driver.Argument) string {
	return fmt.Sprintf("%x|%x|%d|%d", a.Value, a.Buffer, a.Offset, a.Local)
}

// These bytes are part of format 1, the random ones too.
func TestYAMLArguments(t *testing.T) {
	for argument, want := range map[string]string{
		"{type: short, value: -2}":                      "feff||0|0",
		"{type: uchar, value: [010, 0xff]}":             "0aff||0|0",
		"{type: ulong, value: 18446744073709551615}":    "ffffffffffffffff||0|0",
		"{type: half, value: [1.5, -.inf, .nan]}":       "003e00fc007e||0|0",
		`{bytes: "0100 ff"}`:                            "0100ff||0|0",
		"{local: 64}":                                   "||0|64",
		"null":                                          "0000000000000000||0|0",
		"{type: short, count: 2, offset: 2}":            "|00000000|2|0",
		"{type: char, count: 5, fill: [1, -1]}":         "|01ff01ff01|0|0",
		"{type: bfloat16, count: 3, fill: index}":       "|0000803f0040|0|0",
		"{type: uint, count: 2, fill: random}":          "|8ae02321fdb19cc2|0|0",
		"{type: half, count: 3, fill: random, seed: 7}": "|5038cc386833|0|0",
		"{file: data/x.bin}":                            "|" + hex.EncodeToString([]byte("abc")) + "|0|0",
	} {
		l, err := files{"l.yaml": "format: 1\nglobal: 4\narguments:\n- " + argument, "data/x.bin": "abc"}.read(t, "l.yaml")
		if err != nil {
			t.Errorf("%s: %v", argument, err)
		} else if got := describe(l.Arguments[0]); got != want {
			t.Errorf("%s: got %s, want %s", argument, got, want)
		}
	}
}

func TestYAMLAsPeopleSaveIt(t *testing.T) {
	const text = "format: 1\nglobal: [8, 2]\narguments:\n  - &x {type: uchar, count: 2, expect: [1, 2]}\n  - *x\n  - {same: 0, offset: 1}\n"
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"} {
		l, err := files{"l.yaml": saved}.read(t, "l.yaml")
		if err != nil {
			t.Fatal(err)
		}
		first := func(argument int) *byte { return &l.Arguments[argument].Buffer[0] }
		if !reflect.DeepEqual(l.Global, []int{8, 2}) || first(0) != first(2) || first(0) == first(1) || string(l.Expected[1]) != "\x01\x02" {
			t.Errorf("%q gives %+v", saved, l)
		}
	}
}

func TestBadYAML(t *testing.T) {
	const start = "format: 1\nglobal: 4\narguments:\n- "
	for text, want := range map[string]string{
		"":                        "not a launch",
		"\x7fELF\x02\x01":         "not a launch",
		"global: 4":               `start it with "format: 1"`,
		"format: 2\nnew: 1":       "get a newer one",
		"format: 1":               "the key global is missing",
		"format: 1\nglobl: 4":     `l.yaml:2: unknown key "globl"`,
		"format: 1\nglobal: -4":   `"-4" is not a size`,
		"format: 1\nglobal: [[]]": "a single value",

		start + "3":                                      "l.yaml:4: an argument is a mapping",
		start + "{type: int}":                            "needs one of the keys",
		start + "{value: 1}":                             "the key type is missing",
		start + "{type: flaot, value: 1}":                "float",
		start + "{type: char, value: 200}":               `"200" is no value of type char`,
		start + "{type: int, value: 1.5}":                "no value of type int",
		start + "{type: float, value: 1,5}":              `unknown key "5"`,
		start + "{type: int, value: 1, value: 2}":        "comes twice",
		start + "{type: int, value: 1, fill: 2}":         "fill does not go with value",
		start + "{type: int, count: 0}":                  "at least one",
		start + "{type: long, count: 99999999999999}":    "over the limit of 1024 MiB",
		start + "{type: int, count: 1, fill: [1, 2]}":    "more elements than the count",
		start + "{type: int, count: 1, fill: []}":        "a list of numbers",
		start + "{type: int, count: 2, expect: [1]}":     "has 4 bytes, and the buffer has 8",
		start + "{bytes: abc}":                           "pairs of hexadecimal",
		start + "{file: missing.bin}":                    "missing.bin: ",
		start + "{file: .}":                              "not a regular file",
		start + "{same: 0}":                              "not an earlier buffer",
		start + strings.Repeat("null\n- ", MaxArguments): "1024 arguments",
	} {
		if _, err := (files{"l.yaml": text}).read(t, "l.yaml"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func capture() files {
	return files{
		"worksizes.txt": "8 2 \r\n0 0 \r\n1 0 \r\n", "kernelName.txt": "k\r\n", "Local3.txt": "64",
		"Argument0.bin": "handle 0", "Argument1.bin": "handle 0", "Argument2.bin": "handle 1", "Argument10.bin": "i", "SVM_Arg_Offset_2.txt": "2\n",
		"Pre/Enqueue_1_Kernel_k_Arg_0_Buffer_7.bin": "abcd", "Pre/Enqueue_1_Kernel_k_Arg_2_Buffer_7.bin": "abcd", "Post/Enqueue_1_Kernel_k_Arg_0_Buffer_7.bin": "efgh",
	}
}

func TestFolder(t *testing.T) {
	l, err := capture().read(t, "")
	if err != nil {
		t.Fatal(err)
	}
	a := l.Arguments
	if got := fmt.Sprintf("%s %v %v %s %d %d %s", l.Name, l.Global, l.Offset, l.Expected[0], a[2].Offset, a[3].Local, a[10].Value); got != "k [8 2] [1 0] efgh 2 64 i" {
		t.Error(got)
	}
	if &a[0].Buffer[0] != &a[1].Buffer[0] || &a[0].Buffer[0] != &a[2].Buffer[0] {
		t.Error("one handle, or one buffer number, is not one buffer")
	}
}

func TestBadFolder(t *testing.T) {
	for _, c := range [][3]string{
		{"worksizes.txt", "8\n", "needs three lines"},
		{"worksizes.txt", "8\nx\n0", `worksizes.txt:2: "x" is not a size`},
		{"Local3.txt", "-1", "Local3.txt: does not hold a number"},
		{"Argument99999999999999999999.bin", "", "1024 arguments"},
		{"Pre/Enqueue_1_Kernel_k_Arg_2_Buffer_7.bin", "", "is empty"},
		{"Pre/Enqueue_1_Kernel_k_Arg_2_Buffer_7.bin", "ab", "differs from the file of another argument"},
		{"Pre/Enqueue_2_Kernel_k_Arg_2_Buffer_7.bin", "abcd", "for the same argument"},
		{"Post/Enqueue_1_Kernel_k_Arg_0_Buffer_7.bin", "ef", "has 2 bytes, and the buffer has 4"},
		{"Post/Enqueue_1_Kernel_k_Arg_3_Buffer_7.bin", "ef", "argument 3 has no buffer"},
	} {
		f := capture()
		f[c[0]] = c[1]
		if _, err := f.read(t, ""); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func TestTolerance(t *testing.T) {
	floats := func(texts ...string) (b []byte) {
		for _, text := range texts {
			bits, _ := parseElement(text, decode.F)
			b = AppendElement(b, bits, decode.F)
		}
		return b
	}
	l := &Launch{Expected: map[int][]byte{0: floats("1", "0", "1000", "0.001", "inf", "1")}}
	got := [][]byte{floats("1", "-0", "1005", "0.005", "1e30", "nan")}
	info := &zebin.Launching{Parameters: []zebin.Parameter{{Sized: "float4*;8"}}}
	for _, c := range []struct {
		how                  Comparison
		differing, tolerated int
	}{
		{Comparison{}, 5, 0},
		{Comparison{Tolerance: new(0.0)}, 4, 1},
		{Comparison{Tolerance: new(0.01)}, 2, 3},
		{Comparison{Tolerance: new(0.01), Type: decode.UD}, 5, 0},
	} {
		if a := l.Compare(got, info, c.how)[0]; a.Differing != c.differing || a.Tolerated != c.tolerated {
			t.Errorf("%+v: %+v", c, a)
		}
	}
}
