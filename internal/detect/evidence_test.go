package detect_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/testkit/kerneltest"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

const (
	multiZebin = "zebin_multi_xehpg_22.43.bin"
	callsZebin = "zebin_calls_indirect_xehpc_22.43.bin"
	igcDump    = "OCL_asmf815cdccf8019d17_simd32_entry_0001"
)

// samples is raw code whose bytes say more or less about its platform.
type samples struct {
	xehpg     []byte
	either    []byte // reads the same on xehpc and xe2
	offset    []byte // valid on both, but only xe2 sees the offset of its send
	ambiguous []byte // valid on both, and reads differently
}

func rawSamples(t *testing.T) samples {
	s := samples{
		xehpg:     loadtest.Code(t, multiZebin, "gather"),
		either:    loadtest.Code(t, "O0_saxpy_xehpc_22.43.bin", "saxpy"),
		ambiguous: loadtest.Code(t, "O0_saxpy_xehpc_26.27.bin", "saxpy"),
	}
	s.offset = slices.Clone(s.either)
	var last uint32
	for in := range arch.Decoder(decode.XeHPC).Instructions(s.either) {
		if in.Op == decode.Send && strings.Contains(in.String(), "load.ugm") && strings.Contains(in.String(), "a64") {
			last = in.PC
		}
	}
	s.offset[last+5] |= 1 << 1 // a bit of the extended descriptor
	return s
}

func deviceLog(names ...string) (log []byte) {
	for _, name := range names {
		log = append(log, "onednn_verbose,v1,info,gpu,engine,0,name:"+name+",driver_version:1.2.3\n"...)
	}
	return log
}

func TestPlatformEvidence(t *testing.T) {
	s := rawSamples(t)
	const pvc, b580, a770, iris = "Intel(R) Data Center GPU Max 1550", "Intel(R) Arc(TM) B580 Graphics", "Intel(R) Arc(TM) A770 Graphics", "Intel(R) Iris(R) Xe Graphics"
	const b390, crescent = "Intel(R) Arc(TM) B390 GPU", "Intel(R) Graphics [0x674c]"
	// These come after the start, and are neither sends nor compacted.
	late := func(line string) []byte { return slices.Concat(s.offset, kerneltest.Code(t, decode.Xe3, line)) }
	sendg := kerneltest.Code(t, decode.Xe3, strings.Repeat("nop\nnop\nnop\n", 4))
	sendg[16], sendg[len(sendg)-16] = 0x33, 0x33
	type files = loadtest.Files
	for name, c := range map[string]struct {
		files      files
		flag       decode.Platform
		want, note string // of k.bin
	}{
		"bytes of xehpg":     {files{"k.bin": s.xehpg}, 0, "xehpg", "explains every bit"},
		"send offset":        {files{"k.bin": s.offset}, 0, "xe2", "explains every bit"},
		"readings agree":     {files{"k.bin": s.either}, 0, "xehpc or xe2", "reads the same"},
		"readings disagree":  {files{"k.bin": s.ambiguous}, 0, "may be xehpc or xe2, which read it differently; give the platform with -p", ""},
		"flag":               {files{"k.bin": s.ambiguous}, decode.XeHPC, "xehpc", ""},
		"flag against bytes": {files{"k.bin": s.offset}, decode.XeHPC, "xehpc", "likely platform is xe2"},
		"flag against file":  {files{"k.bin": loadtest.Sample(t, multiZebin)}, decode.Xe2, "xe2", "likely platform is xehpg"},
		"flag against log":   {files{"k.bin": s.either, "v.log": deviceLog(b580)}, decode.XeHPC, "xehpc", "likely platform is xe2"},
		"log":                {files{"k.bin": s.ambiguous, "v.log": deviceLog(pvc)}, 0, "xehpc", "v.log (" + pvc},
		"log with PCI id":    {files{"k.bin": s.either, "v.log": deviceLog("Intel(R) Graphics [0xe20b]")}, 0, "xe2", "0xe20b"},
		"log with two GPUs":  {files{"k.bin": s.either, "v.log": deviceLog(iris, a770, b580)}, 0, "xe2", "v.log"},
		"log of a vague GPU": {files{"k.bin": s.either, "v.log": deviceLog("Intel(R) Arc(TM) Graphics")}, 0, "xehpc or xe2", ""},
		"stale log":          {files{"k.bin": s.offset, "v.log": deviceLog(pvc)}, 0, "xe2", "warning"},
		"s0":                 {files{"k.bin": late("(W) mov (1|M0) s0.0<1>:uq 0x1:uq")}, 0, "xe3", "explains every bit"},
		"S@n":                {files{"k.bin": late("nop {S@1}")}, 0, "xe3", ""},
		"hf8":                {files{"k.bin": late("mov (16|M0) r2.0<1>:hf r3.0<1;1,0>:hf8")}, 0, "xe3", ""},
		"saturating srnd":    {files{"k.bin": late("srnd (16|M0) (sat)r2.0<1>:hf r3.0<1;1,0>:f r4.0<1;1,0>:f")}, 0, "xe3", ""},
		"brd":                {files{"k.bin": slices.Concat(s.offset, kerneltest.Code(t, decode.Xe2, "brd (1|M0) 16"))}, 0, "xe2", ""},
		"flag for xe3":       {files{"k.bin": s.offset}, decode.Xe3, "xe3", ""},
		"log of xe3":         {files{"k.bin": s.either, "v.log": deviceLog(b390)}, 0, "xe3", "B390"},
		"log of Xe3P":        {files{"k.bin": s.either, "v.log": deviceLog(crescent)}, 0, "built for Xe3P", ""},
		"sends of Xe3P":      {files{"k.bin": sendg}, 0, "built for Xe3P", ""},
		"log of other GPU":   {files{"k.bin": s.xehpg, "v.log": deviceLog(iris)}, 0, "built for Xe-LP", ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := loadtest.Folder(t, c.files)
			for _, path := range []string{dir, filepath.Join(dir, "k.bin")} {
				set, err := catalog.Open([]string{path}, catalog.Options{Platform: c.flag})
				if err != nil {
					t.Fatal(err)
				}
				if err := set.Err(); err != nil {
					if !strings.Contains(err.Error(), c.want) || !strings.Contains(c.want, "for ") && !strings.Contains(c.want, "-p") {
						t.Errorf("got %v, want %s", err, c.want)
					}
				} else if got := set.Kernels()[0].PlatformName(); got != c.want {
					t.Errorf("got %s, want %s", got, c.want)
				}
				if c.note != "" {
					loadtest.WantNote(t, set, c.note)
				}
			}
		})
	}
}

func TestEvidenceIsShared(t *testing.T) {
	s := rawSamples(t)
	dir := loadtest.Folder(t, loadtest.Files{
		"one/a.bin": s.either, "one/b.bin": s.offset, "two/a.bin": s.either,
		"mixed/pvc/a.bin": s.ambiguous, "mixed/pvc/program": loadtest.Sample(t, callsZebin), "mixed/bmg/a.bin": s.offset,
		"ptl/a.bin": s.either, "ptl/b.bin": s.offset, "ptl/program": loadtest.Sample(t, "zebin_saxpy_xe3_26.27.bin"),
		"above/dumps/a.bin": s.ambiguous, "above/output": deviceLog("Intel(R) Data Center GPU Max 1100"),
	})
	for _, c := range []struct {
		paths   []string
		related bool
		want    string
	}{
		{[]string{"one"}, false, "xe2; xe2"},
		{[]string{"two", "one"}, true, "xe2; xe2; xe2"},
		{[]string{"two", "one"}, false, "xehpc or xe2; xe2; xe2"},
		{[]string{"mixed"}, false, "xe2; xehpc; xehpc; xehpc"},
		{[]string{"ptl"}, false, "xe3; xe3; xe3"},
		{[]string{"one", "ptl"}, true, "xe3; xe3; xe3; xe3; xe3"},
		{[]string{"one", "ptl"}, false, "xe2; xe2; xe3; xe3; xe3"},
		{[]string{"above"}, false, "xehpc"},
	} {
		var paths []string
		for _, path := range c.paths {
			paths = append(paths, filepath.Join(dir, path))
		}
		if got := loadtest.Describe(loadtest.Open(t, catalog.Options{Related: c.related}, paths...).Kernels(), (*catalog.Kernel).PlatformName); got != c.want {
			t.Errorf("%v, related %v: got %s, want %s", c.paths, c.related, got, c.want)
		}
	}
}

func TestOtherHardwareDoesNotSinkItsFolder(t *testing.T) {
	dir := loadtest.Folder(t, loadtest.Files{"a.bin": loadtest.Sample(t, "other_saxpy_cri_26.27.bin"), "b.bin": rawSamples(t).offset})
	set, err := catalog.Open([]string{dir}, catalog.Options{})
	if err != nil || set.Err() != nil || len(set.Kernels()) != 2 {
		t.Fatal(err, set.Err())
	}
	if a, b := set.Kernels()[0], set.Kernels()[1]; a.Err == nil || !strings.Contains(a.Err.Error(), "Xe3P") || b.Err != nil || b.Platform != decode.Xe2 {
		t.Errorf("got %v, and %v with %v", a.Err, b.Platform, b.Err)
	}
}

func TestListingBesideADat(t *testing.T) {
	set := loadtest.Open(t, catalog.Options{}, loadtest.Path(t, igcDump+".dat"))
	if k := set.Kernels()[0]; k.Name != "saxpy" || k.Platform != decode.Xe2 {
		t.Errorf("got %s for %v", k.Name, k.Platform)
	}
	loadtest.WantNote(t, set, "platform xe2", igcDump+".asm")
}

func TestADamagedStartDoesNotMislead(t *testing.T) {
	code := append(loadtest.Noise(400), rawSamples(t).offset...)
	for i := 3; i < 400; i += 16 {
		code[i] &^= 1 << 5 // no compacted words, which would put the rest out of step
	}
	if k := loadtest.Open(t, catalog.Options{Stdin: bytes.NewReader(code)}, "-").Kernels()[0]; k.Platform == decode.XeHPG {
		t.Errorf("got %s", k.PlatformName())
	}
}
