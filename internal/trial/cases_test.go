package trial_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/diff"
	"github.com/xeisa/xeisa/internal/launch"
	"github.com/xeisa/xeisa/internal/testkit/emutest"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
	"github.com/xeisa/xeisa/internal/trial"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// compare runs two kernels on the launch at a path, or on guesses.
func compare(tb testing.TB, a, b *decode.Kernel, path string) *trial.Result {
	var o trial.Options
	if path != "" {
		o.Launches = []launch.Entry{{Path: path, Forced: true}}
	}
	return trial.Compare(trial.Side{Kernel: a}, trial.Side{Kernel: b}, diff.Kernels(a, b), o)
}

// The input is zeros, on which nearly any two kernels agree. So only the terms and the search can tell them apart.
const caseLaunch = `{format: 1, global: [32], local: [32], arguments: [{file: zeros}, {file: zeros}]}`

// Each work-item has its offset in r3, and two inputs in r10 and r11. It stores r20.
const casePrologue, caseEpilogue = `
	shl (16|M0) r3.0<1>:d r1.0<1;1,0>:w 2:w
	add (16|M0) r4.0<1>:d r3.0<1;1,0>:d 128:w
	in r10 r3
	in r11 r4
	`, "out r3 r20\n"

var shorthands = [][2]string{
	{`\bin (r\d+) (r\d+)`, "send.ugm (16|M0) $1 $2 null:0 0x0 0x62100500"},
	{`\bout (r\d+) (r\d+)`, "send.ugm (16|M0) null $1 $2:1 0x1000000 0x62000504"},
	{`\bfence\b`, "(W) send.slm (1|M0) r6 r0 null:0 0x0 0x0210001F"},
	{`\bbarrier\b`, "(W) mov (1|M0) r5.2<1>:ud 0x02020000:ud\n(W) send.gtwy (1|M0) null r5 null:0 0x0 0x02000004\n(W) sync.bar null"},
	{`\b(r\d+|acc0)=(\w+)`, "$1.0<1>:$2"},
	{`\b(r\d+|acc0):([a-z]+)`, "$1.0<1;1,0>:$2"},
}

func caseKernel(t *testing.T, body string) *decode.Kernel {
	text := casePrologue + body + caseEpilogue
	for _, s := range shorthands {
		text = regexp.MustCompile(s[0]).ReplaceAllString(text, s[1])
	}
	const wait = "(W) sync.allwr null {A@1}\n"
	return emutest.Kernel(t, kerneltest.Kernel(t, decode.Xe2, kerneltest.WithWaits(decode.Xe2, text)+"\n"+wait), emutest.Info)
}

// TestCases reads testdata/pairs.txt. A case is a title after "=== ", then the
// answer with a part of its reason, then lines of the old kernel (-), the new one (+) or both.
func TestCases(t *testing.T) {
	data, err := os.ReadFile("testdata/pairs.txt")
	must(t, err)
	path := filepath.Join(t.TempDir(), "launch.yaml")
	must(t, os.WriteFile(path, []byte(caseLaunch), 0o666))
	must(t, os.WriteFile(filepath.Join(filepath.Dir(path), "zeros"), make([]byte, 512), 0o666))
	for _, text := range strings.Split("\n"+strings.ReplaceAll(string(data), "\r", ""), "\n=== ")[1:] {
		lines := strings.Split(strings.TrimSpace(text), "\n")
		t.Run(lines[0], func(t *testing.T) {
			var old, new string
			for _, line := range lines[2:] {
				if line[0] != '+' {
					old += line[2:] + "\n"
				}
				if line[0] != '-' {
					new += line[2:] + "\n"
				}
			}
			answer, says, _ := strings.Cut(lines[1], ": ")
			a, b := caseKernel(t, old), caseKernel(t, new)
			r, back := compare(t, a, b, path), compare(t, b, a, path)
			if got := r.Reason() + "; " + r.Why; answerOf(r) != answer || back.Answer != r.Answer || !strings.Contains(got, says) {
				t.Errorf("got %v, and %v the other way: %s", answerOf(r), back.Answer, got)
			}
		})
	}
}

func TestWhatGuessesMustNotPardon(t *testing.T) {
	wants := map[string]string{"fourth_lane": "fourth lane", "endless": "only the new kernel stops"}
	old, new := kernelsOf(t, "testdata/old.bin"), kernelsOf(t, "testdata/new.bin")
	if len(old) != len(wants) {
		t.Fatalf("there are %d kernels", len(old))
	}
	for n, k := range old {
		if r := compare(t, k, new[n], ""); r.Answer == trial.Proved || !strings.Contains(r.Why, wants[k.Name]) {
			t.Errorf("%s: %v: %s", k.Name, r.Answer, r.Why)
		}
	}
}
