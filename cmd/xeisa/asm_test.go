package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/testkit/corpus"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
	"github.com/xeisa/xeisa/load"
)

func saved(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAsmUndoesDis(t *testing.T) {
	dump := corpus.Testdata(t, "attention", "before.bin")
	kernels, err := load.Kernels(dump)
	if err != nil {
		t.Fatal(err)
	}
	want := kerneltest.Bytes(kernels[0])
	for _, flags := range []string{"", "--pc --bits", "-n", "--ldst", "--source"} {
		listing := saved(t, "k.asm", xeisa(t, "dis "+flags, dump).exits(command.OK).stdout)
		out := filepath.Join(t.TempDir(), "k.bin")
		xeisa(t, "asm -p xe2 -o", out, listing).exits(command.OK)
		if got, err := os.ReadFile(out); err != nil || !bytes.Equal(got, want) {
			t.Errorf("dis %s: %d bytes of %d (error %v)", flags, len(got), len(want), err)
		}
		xeisa(t, "diff", dump, listing).exits(command.OK).prints("identical")
		xeisa(t, "asm -p xe2 -o", listing, listing).exits(command.Trouble)
	}
}

func TestAsmReportsEveryFault(t *testing.T) {
	listing, out := saved(t, "k.asm", "nop\nmov (3) r1:d 0:d\n\tjmpi GONE\n"), filepath.Join(t.TempDir(), "k.bin")
	o := xeisa(t, "asm -p xe2 -o", out, listing).exits(command.Trouble)
	lines := strings.Split(strings.TrimSpace(o.stderr), "\n")
	if len(lines) != 2 || !strings.HasPrefix(lines[0], listing+":2:5: execution size 3") || lines[1] != listing+":3:7: the label GONE is not defined" {
		t.Errorf("got\n%s", o.stderr)
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("there is output")
	}
}

func TestAsmRefusals(t *testing.T) {
	two := saved(t, "two.asm", "// a (xe2, a.bin)\nnop\n// b (xe2, b.bin)\nnop\nnop\n")
	for want, args := range map[string][]string{
		"name one listing":          nil,
		"a folder":                  {t.TempDir()},
		"not text":                  {corpus.Testdata(t, "attention", "before.bin")},
		"choose one with -k":        {two},
		"give the platform with -p": {saved(t, "k.asm", "mov (8) r1:d 0:d\n")},
		"which has the fewest":      {saved(t, "k.asm", "mov (8) r1:d\n")},
		"Virtual ISA":               {saved(t, "k.visaasm", ".version 4.2\n")},
	} {
		o := xeisa(t, "asm", args...).exits(command.Trouble)
		o.holds(o.stderr, true, []string{want})
	}
	if o := xeisa(t, "asm -k b", two).exits(command.OK); len(o.stdout) != 32 {
		t.Errorf("%d bytes", len(o.stdout))
	}
}

func TestListingsAreCompared(t *testing.T) {
	const (
		header = "//.kernel k\n//.platform XE2\n//.thread_config numGRF=128\n"
		add    = "(W) add (16|M0) r20.0<1>:d r5.0<1;1,0>:d 1:w\n"
		end    = "(W) send.gtwy (1|M0) null r0 null:0 0x0 0x02000010 {EOT,A@1,$1}\n"
	)
	for _, c := range []struct {
		text, from, to string
		status         command.Status
		want           string
	}{
		{header + add + end, "r20", "r21", command.OK, "equivalent"},
		{header + add + end, header, "", command.OK, "identical"},
		{header + add + end, "=128", "=256", command.Found, "registers 128 -> 256"},
		{header + add, "r20", "r21", command.Found, "only a part of a kernel"},
		{header + "(W&f0.0) jmpi A\n" + add + end, "r20", "r21", command.Found, "not proved"},
		{header + "(W&f0.0) jmpi A\n" + add, "\n", "\r\n", command.OK, "identical"},
		{header + "(W&f0.0) jmpi A\n" + add, "jmpi A", "jmpi B", command.Found, "-> B"},
	} {
		xeisa(t, "diff", saved(t, "a.asm", c.text), saved(t, "b.asm", strings.ReplaceAll(c.text, c.from, c.to))).exits(c.status).prints(c.want)
	}
	listing := saved(t, "k.asm", header+add+end)
	xeisa(t, "stats -f json", listing).exits(command.OK).prints(`"listing"`)
	xeisa(t, "check", listing).exits(command.OK)
	xeisa(t, "explain -p xe2", add).exits(command.OK).prints("r20")
	xeisa(t, "explain", add).exits(command.Trouble)
}

func TestABinaryIsIdenticalToItsListing(t *testing.T) {
	paths, _ := filepath.Glob("../../internal/catalog/testdata/zebin_*.bin")
	stubs := 0
	for _, path := range paths {
		listing := xeisa(t, "dis", path).exits(command.OK).stdout
		stubs += strings.Count(listing, container.LibraryName)
		xeisa(t, "diff", path, saved(t, "k.asm", listing)).exits(command.OK).prints("identical")
	}
	if stubs == 0 {
		t.Errorf("none of %d binaries has IGC's placeholder", len(paths))
	}
}
