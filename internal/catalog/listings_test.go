package catalog_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
)

const (
	igcHeader = "//.kernel tiny\n//.platform DG2\n//.thread_config numGRF=256, numAcc=8, numSWSB=16\n//.declare V1 (2)  rf=r size=4\n\n"
	body      = "L0:\n(W) mov (8|M0) r2.0<1>:ud 0x1:ud // ALU pipe: int; $1\n(W&f0.0) jmpi L0\n"
	ending    = "(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,A@1,$1}\n"
	// Sixteen dwords fill one register or two.
	wideLoad   = "(W) send.ugm (1|M0) r4 r2 null:0 0x0 0x0210D580 {$0}\n"
	narrowLoad = "(W) send.ugm (1|M0) r4 r2 null:0 0x0 0x0220D580 {$0}\n"
)

// summary has a line for each kernel of some text, and for each error and warning.
func summary(t testing.TB, path, text string, p decode.Platform) string {
	set, err := catalog.Open([]string{path}, catalog.Options{Stdin: strings.NewReader(text), Platform: p})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	if err := set.Err(); err != nil {
		lines = append(lines, err.Error())
	}
	for _, found := range set.Kernels() {
		if k, err := found.Decode(); err != nil {
			lines = append(lines, err.Error())
		} else {
			lines = append(lines, fmt.Sprintf("%s, %s, %s, %d instructions, %d registers, excerpt %v, %v",
				k.Name, found.Container(), found.PlatformName(), len(k.Instructions), k.Resources.Registers, found.Excerpt, k.Relocations))
		}
	}
	for _, note := range set.Notes {
		if strings.HasPrefix(note, "warning: ") {
			lines = append(lines, note)
		}
	}
	return strings.Join(lines, "\n")
}

var listingCases = []struct {
	text     string
	platform decode.Platform
	want     string // a part of the summary
}{
	{igcHeader + body + ending, 0, "tiny, listing, xehpg, 3 instructions, 256 registers, excerpt false, []"},
	{igcHeader + body + ending, decode.Xe2, "warning: -p xe2 may misread standard input; going by the header of standard input, the likely platform is xehpg"},
	{igcHeader + "mov (1|M0) r2.8<1>:d 0:d\n", 0, "standard input:6:12: a register of xehpg has no element 8 of type d; mend the line"},
	{strings.Replace(igcHeader, "DG2", "TGLLP", 1) + body, 0, "built for Xe-LP, which is not supported"},
	{strings.Replace(igcHeader, "DG2", "XE9", 1) + body, 0, `its header names an unknown platform "XE9"; give the platform with -p`},
	{igcHeader, 0, "a listing without instructions"},
	{"// a (xehpc, a.bin)\n" + body + ending + "// b (xehpg, xehpg/b (1).bin): conv\n" + body, 0,
		"a, listing, xehpc, 3 instructions, 0 registers, excerpt false, []\nb, listing, xehpg, 2 instructions, 0 registers, excerpt true, []"},
	{"// a (xehpc, a.bin)\n" + body + "// b (xehpc, b.bin)\nnop\nbad\nworse\n", 0, "standard input:7:1: expected an instruction, found \"bad\"; 'xeisa asm' shows 1 more fault"},

	{body + ending, 0, "which read it differently; give the platform with -p"},
	{narrowLoad + ending, 0, "stdin, listing, xehpg, 2 instructions"},
	{wideLoad + ending, 0, "stdin, listing, xehpc or xe2"},
	{"(f0.0.any8h) mov (8|M0) r2.0<1>:ud 0x1:ud\n", 0, "listing, xehpg,"},

	{"\t(f0.0) goto (16|M0) L96 DONE\r\n\tnop", decode.Xe2, "2 instructions, 0 registers, excerpt true, [{0 0 L96 0} {0 0 DONE (at byte 8) 0}]\n" +
		"warning: standard input does not define DONE, L96; a branch there is taken to leave these lines"},
	{body + "(W) jmpi L16\n" + ending, decode.Xe2, "standard input:4:10: the label L16 is not defined"},
	{"The kernel hangs at\n" + body, decode.Xe2, `standard input:1:1: expected an instruction, found "The"`},
	{"    mov (M1_NM, 1) V0032(0,0)<1> 0x0:d\n", decode.Xe2, "Virtual ISA"},
}

func TestListings(t *testing.T) {
	for _, c := range listingCases {
		if got := summary(t, "-", c.text, c.platform); !strings.Contains(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestListingsAsPeopleSaveThem(t *testing.T) {
	clean := igcHeader + body + ending
	powerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"), "UTF-16": powerShell, "BOM": "\uFEFF" + clean,
		"tabs": strings.ReplaceAll(clean, " ", "\t"), "no-break spaces": strings.ReplaceAll(clean, " ", "\u00A0"),
		"indented": "  " + strings.ReplaceAll(clean, "\n", " \n  "), "colour": strings.ReplaceAll(clean, "mov", "\x1b[01;31m\x1b[Kmov\x1b[m"), "no last newline": strings.TrimSpace(clean),
	} {
		if got, want := summary(t, "-", text, 0), summary(t, "-", clean, 0); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestListingsInAFolder(t *testing.T) {
	code := string(kerneltest.Code(t, decode.XeHPG, narrowLoad+body+ending))
	own, edited := narrowLoad+body+ending, narrowLoad+body+"nop\n"+ending
	for name, c := range map[string]struct {
		files map[string]string
		want  []string // a part of each line of the summary
	}{
		"beside its binary": {map[string]string{"k.bin": code + "\x00\x00\x00\x00\x00\x00\x00\x00", "any name.txt": own}, []string{"k, raw"}},
		"edited":            {map[string]string{"k.bin": code, "k.asm": edited}, []string{"k, listing", "k, raw"}},
		"in another folder": {map[string]string{"k.bin": code, "text/k.asm": own}, []string{"k, raw", "k, listing"}},
		"faulty":            {map[string]string{"k.bin": code, "j.asm": own + "bad"}, []string{"j.asm:6:1: expected", "k, raw"}},
		"faulty, not .asm":  {map[string]string{"k.bin": code, "j.txt": own + "bad"}, []string{"k, raw", "warning: passed over a listing"}},
		"faulty, with .dat": {map[string]string{"k.dat": code, "k.asm": igcHeader + "bad"}, []string{"tiny, raw", "warning: passed over a listing"}},
		"only quoted":       {map[string]string{"k.bin": code, "notes.md": "See this:\n" + edited, "x86.asm": "mov eax, 1\n"}, []string{"k, raw"}},
	} {
		dir := t.TempDir()
		for file, content := range c.files {
			os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o755)
			if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		got := strings.Split(summary(t, dir, "", 0), "\n")
		for i, want := range c.want {
			if len(got) != len(c.want) || !strings.Contains(got[i], want) {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
				break
			}
		}
	}
}

var listEvery = flag.Int("list-every", 25, "take the listing of every nth file of the corpus")

func TestPlatformOfRealListings(t *testing.T) {
	outcomes := map[string]int{}
	kerneltest.EachInCorpus(t, *listEvery, func(path string, k *decode.Kernel) {
		var text bytes.Buffer
		decode.Listing{}.WriteKernel(&text, k)
		set, err := catalog.Open([]string{"-"}, catalog.Options{Stdin: &text})
		switch {
		case err != nil:
			t.Fatal(err)
		case set.Err() != nil && strings.HasSuffix(set.Err().Error(), "give the platform with -p"):
			outcomes[k.Platform.String()+": needs -p"]++
		case set.Err() != nil || !namesPlatform(set.Kernels()[0], k.Platform):
			t.Errorf("%s: %v %v", path, set.Err(), set.Notes)
		default:
			outcomes[k.Platform.String()+": "+set.Kernels()[0].PlatformName()]++
		}
	})
	t.Log(outcomes)
}

func FuzzListing(f *testing.F) {
	for _, c := range listingCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if summary(t, "-", text, 0) == "" {
			t.Error("neither a kernel nor an error")
		}
	})
}
