package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
)

func TestStats(t *testing.T) {
	workspace(t)
	k := xeisa(t, "stats -f json sgemm/sgemm_spill.bin").exits(command.OK).json().Kernels[0]
	opcodes := map[string]int{}
	for _, in := range xeisa(t, "dis -f json sgemm/sgemm_spill.bin").json().Kernels[0].Instructions {
		opcodes[in.Op]++
	}
	for op, n := range opcodes {
		if k.Opcodes[op] != n || len(k.Opcodes) != len(opcodes) {
			t.Errorf("counted %d of %s, listed %d", k.Opcodes[op], op, n)
		}
	}
	if k.Name != "sgemm" || k.Platform != "xe2" || k.Figures["spill_size"] != 3072 {
		t.Errorf("got %s for %s with %v", k.Name, k.Platform, k.Figures)
	}
	for order, want := range map[string]string{"": "gemm sum big", "--sort instructions": "big gemm sum", "--sort spills,name": "big gemm sum", "--sort simd": "gemm sum big"} {
		var names []string
		for _, k := range xeisa(t, "stats -p xe2 -f json two "+order).json().Kernels {
			names = append(names, k.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q gives %s, want %s", order, got, want)
		}
	}
	xeisa(t, "stats -p xe2 --sort peak_live base two").prints("peak_live", "base/gemm.0", "two/gemm.0").omits("basis")
	xeisa(t, "stats -p xe2 --unfold two").prints("other_macs", "basis")
	xeisa(t, "stats --sort spils two").refuses(`did you mean "spills"`)
}

func TestStatsOfDeepLoopsAreExactAndShort(t *testing.T) {
	var listing string
	for n := range 70 {
		listing = fmt.Sprintf("L%d:\n(W) add (1|M0) r3.0<1>:d r3.0<0;1,0>:d 1:w\n%s(W&f0.0) jmpi L%[1]d\n", n, listing)
	}
	code := []byte(listing + "(W) send.gtwy (1|M0) null r0 null:0 0x0 0x02000010 {EOT}\n")
	xeisaWith(t, code, "stats", "-p", "xe2", "-").exits(0).prints("and 20 more loops")
	xeisaWith(t, code, "stats", "-p", "xe2", "--unfold", "-").exits(0).omits("more loops")
	xeisaWith(t, code, "stats", "-p", "xe2", "-f", "json", "-").exits(0).prints(`"depth":70`)
}

func TestCheck(t *testing.T) {
	workspace(t)
	xeisa(t, "check sgemm").exits(command.OK).prints("4 kernels checked: no missing wait")
	findings := xeisa(t, "check -p xe2 -f json racy.bin").exits(command.Found).json().Kernels[0].Findings
	if len(findings) != 1 || findings[0].Kind != "RAW" || findings[0].Missing != "$4.dst" {
		t.Errorf("got %+v", findings)
	}
	xeisa(t, "check -p xe2 absent.bin racy.bin").exits(command.Trouble).prints("RAW hazard")

	code := read(t, "sum.bin")
	code[0] = 0x7f
	xeisaWith(t, code, "check", "-q", "-p", "xe2", "-").notes("1 undecodable word not checked")
}

func TestExplain(t *testing.T) {
	want := xeisa(t, "explain -p xe2 "+exampleWord).exits(command.OK).prints("or (1|M0) cr0.0", "src1.immediate", "127:96", "Every set bit").stdout
	for _, args := range [][]string{
		{strings.ToUpper(exampleWord)},
		{"66 09 00 80 20 82 01 80 00 80 00 02 c4 14 00 40"},
		strings.Fields("66 09 00 80 20 82 01 80 00 80 00 02 c4 14 00 40"),
		{"0x400014C4020080008001822080000966"},
		{"400014C4`02008000`80018220`80000966"},
		{"/* 400014C4`02008000`80018220`80000966 */"},
		{"0x80000966, 0x80018220, 0x02008000, 0x400014C4"},
	} {
		if o := xeisa(t, "explain", args...).notes("platform xehpg or xehpc or xe2"); o.stdout != want {
			t.Errorf("%q is read as\n%s", args, o.stdout)
		}
	}
	xeisa(t, "explain -p xe2 "+exampleWord+" "+exampleWord).exits(command.OK).prints("No field differs")
	xeisa(t, "explain -p xe2 7f"+exampleWord[2:]).exits(command.Found).prints("makes the word undecodable")
	xeisa(t, "explain -p xe2 e6"+exampleWord[2:]).exits(command.OK).prints("set bits in no field").omits("Every set bit")
	xeisa(t, "explain -p xe2 "+compactedWord+exampleWord[:16]).exits(command.OK).notes("ends after 8 bytes")
	xeisa(t, "explain -p xe2 -f json "+exampleWord+" "+loadWord).prints(`"words":[{"instruction":{"pc":0`, `"differences":[{"a":{"section":"fields","name":"opcode"`).json()
	xeisa(t, "explain "+compactedWord).refuses("-p")
	for args, want := range map[string]string{"": "one word", "xyz": "hex digits", "6609": "2 bytes", exampleWord[:16]: "bit 29", strings.Repeat(exampleWord+" ", 3): "two to compare"} {
		xeisa(t, "explain "+args).refuses(want)
	}
}

func TestExplainTakesNumbersWithoutLeadingZeros(t *testing.T) {
	for number, want := range map[string]string{
		"0x20002052017041B05827000101A69": "shl (16|M0) r27.0<1>:q",
		"0x100617B4000061":                "mov (16|M0) r23.0<2>:ud",
		"0x60":                            "nop",
	} {
		xeisa(t, "explain -p xe2 "+number).exits(command.OK).prints(want)
	}
	xeisa(t, "explain -p xe2 0x").refuses("0 bytes")
}

func TestBadInput(t *testing.T) {
	workspace(t)
	random := make([]byte, 4096)
	rand.NewChaCha8([32]byte{}).Read(random)
	put(t, "random.bin", random)
	put(t, "empty.bin", nil)
	put(t, "cut.bin", read(t, "sgemm/sgemm.bin")[:5000])
	put(t, "k.visaasm", []byte(".version 4.2\n"))
	must(t, os.Mkdir("nothing", 0o777))
	for path, cause := range map[string]string{
		"absent.bin": "no such file", "empty.bin": "empty", "random.bin": "undecodable", "cut.bin": "truncated", "k.visaasm": "Virtual ISA",
		"nothing": "no GPU kernel", "formats/not_native_saxpy.spv": "SPIR-V", "formats/other_saxpy_cri_26.27.bin": "Xe3P",
	} {
		for _, command := range []string{"dis", "dis -f json", "stats", "stats -f json", "check", "diff sgemm/sgemm.bin", "diff -f json sgemm/sgemm.bin"} {
			xeisa(t, command, path).refuses(path+": ", cause, "; ")
		}
	}
}

func TestMistakes(t *testing.T) {
	workspace(t)
	for line, want := range map[string]string{
		"dfif a b":                    `did you mean "diff"?`,
		"dis -p xe-22 sum.bin":        `did you mean "xe2"?`,
		"dis -p banana sum.bin":       "choose from xehpg, xehpc, xe2",
		"dis -p tgl sum.bin":          "Xe-LP",
		"dis --fromat json sum.bin":   "did you mean --format?",
		"stats -f markdown sum.bin":   "choose from text, json",
		"dis":                         "name a file",
		"diff sum.bin":                "name two",
		"diff -U -1 sum.bin sum.bin":  "negative",
		"diff - -":                    "named twice",
		"dis -k nope sgemm/sgemm.bin": "no kernel matches",
	} {
		xeisa(t, line).refuses(want)
	}
}

func TestHelpAndManualCoverEveryFlag(t *testing.T) {
	manual := string(read(t, corpus.Testdata(t, "..", "docs", "commands.md")))
	xeisa(t, "--version").exits(command.OK).prints("xeisa ")
	for _, c := range program().Commands() {
		xeisa(t, "--help").exits(command.OK).prints(c.Short)
		xeisa(t, c.Name()+" --help").exits(command.OK).prints("Examples:", "Exit status:").omits("true|false")
		c.Flags().VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(manual, "--"+f.Name) {
				t.Errorf("docs/commands.md lacks %s --%s", c.Name(), f.Name)
			}
		})
		for _, example := range regexp.MustCompile(`(?m)^  xeisa (.*)`).FindAllStringSubmatch(c.Example, -1) {
			line, _, _ := strings.Cut(example[1], ` "`)
			line, _, _ = strings.Cut(line, " | ")
			xeisa(t, line+" --help").exits(command.OK)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	workspace(t)
	const markup, controls = "<img src=x>.bin", "a\x1b[2J\nb\u202e\"`|.bin"
	for _, name := range []string{markup, controls} {
		for dir, from := range map[string]string{"a/": "sum.bin", "b/": "racy.bin"} {
			if err := os.MkdirAll(dir, 0o777); err != nil || os.WriteFile(dir+name, read(t, from), 0o666) != nil {
				t.Skipf("this file system takes no name like %q", name)
			}
		}
	}
	put(t, "b/"+controls, codeOf(t, "pairs/reassociated/b.bin"))
	code := regexp.MustCompile("(?s)```diff\n.*?\n```\n|`` .*? ``|`[^`\n]*`")
	for _, line := range []string{
		"diff a b", "diff a b a", "diff -f markdown --fail-on any a b", "diff -f json a b", "dis b", "dis -f dot b", "dis -f json b", "dis --source b",
		"stats b", "stats --by-line b", "stats -f json b", "check b", "check -f json b",
	} {
		o := xeisa(t, line+" -p xe2").prints(markup)
		if strings.Contains(line, "json") && !json.Valid([]byte(o.stdout)) {
			t.Errorf("%s: invalid JSON", line)
		}
		if strings.ContainsAny(o.stdout+o.stderr, "\x1b\u202e") || strings.Contains(o.stdout+o.stderr, "\nb\\u202e") {
			t.Errorf("%s lets control characters through:\n%q", line, o.stdout+o.stderr)
		}
		if strings.Contains(line, "markdown") && strings.Contains(code.ReplaceAllString(o.stdout, ""), "<img") {
			t.Errorf("markup outside code:\n%s", o.stdout)
		}
	}
	xeisa(t, "dis", "absent"+controls).refuses(`absenta\x1b[2J\nb`)

	put(t, "src/multi.cl", []byte("\n\x1b[2J\r\n"))
	for _, command := range []string{"dis --source", "stats --by-line"} {
		xeisa(t, command+" --source-path src formats/g_multi_xe2_26.27.bin").prints(`\x1b[2J`).omits("\x1b")
	}
}

func TestOutputFile(t *testing.T) {
	workspace(t)
	const line = "dis -q sgemm/sgemm.bin"
	want, before := xeisa(t, line).stdout, read(t, "sgemm/sgemm.bin")
	put(t, "out/listing", []byte("old"))
	xeisa(t, "dis absent.bin -o out/listing").refuses("absent.bin")
	if got := string(read(t, "out/listing")); got != "old" {
		t.Errorf("a run that failed left %q", got)
	}
	xeisa(t, line+" -o out/listing").exits(command.OK).omits("L0")
	if files, _ := os.ReadDir("out"); string(read(t, "out/listing")) != want || len(files) != 1 {
		t.Errorf("the listing is not all that is in %v", files)
	}

	must(t, os.Link("sgemm/sgemm.bin", "link"))
	for _, output := range []string{"sgemm/sgemm.bin", "sgemm/../sgemm/sgemm.bin", "link"} {
		xeisa(t, line+" -o "+output).refuses("is an input")
		xeisa(t, "diff -q sgemm sgemm -o "+output).refuses("is an input")
	}
	xeisa(t, "dis -q --source-path sgemm sgemm/sgemm_debug.bin -o sgemm/sgemm.cl").refuses("is an input")
	if !slices.Equal(read(t, "sgemm/sgemm.bin"), before) || strings.Contains(string(read(t, "sgemm/sgemm.cl")), "L0:") {
		t.Error("an input was written over")
	}
	xeisa(t, line+" -o absent/listing").refuses("absent/listing: cannot be written")
	xeisa(t, line+" -o out").refuses("out: cannot be written")
	xeisa(t, line+" -o "+os.DevNull).exits(command.OK)
}
