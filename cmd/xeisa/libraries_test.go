package main

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/testkit/loadtest"
)

const bundle = "__CLANG_OFFLOAD_BUNDLE__sycl-spir64_gen"

func TestKernelsInLibrariesAreCompared(t *testing.T) {
	workspace(t)
	other := read(t, "formats/zebin_printf_xe2_26.27.bin")
	put(t, "a/lib.so", loadtest.Host(bundle, read(t, "pairs/constant/a.bin"), other))
	put(t, "b/lib.so", loadtest.Host(bundle, other, read(t, "pairs/constant/b.bin")))
	xeisa(t, "diff a b").exits(command.Found).prints("1 changed", "1 identical", "1e-06")
	xeisa(t, "diff a/lib.so b/lib.so").exits(command.Found).prints("1 changed", "1 identical")
	xeisa(t, "diff a a").exits(command.OK)
}

func TestNoFalseAllClear(t *testing.T) {
	workspace(t)
	kernel, spirv := read(t, "pairs/constant/a.bin"), read(t, "formats/not_native_saxpy.spv")
	edited := func(data []byte, old, new string) [2][]byte {
		if !bytes.Contains(data, []byte(old)) {
			t.Fatalf("no %q", old)
		}
		return [2][]byte{data, bytes.Replace(data, []byte(old), []byte(new), 1)}
	}
	unsupported := read(t, "formats/other_saxpy_skl_24.35.bin")
	for cause, sides := range map[string][2][]byte{
		"SPIR-V, which is compiled only": edited(loadtest.Host(bundle, spirv, kernel), "OpenCL", "OpenCl"),
		"SPIR-V, which holds no":         edited(spirv, "OpenCL", "OpenCl"),
		"LLVM bitcode":                   edited(loadtest.Host(bundle, []byte("BC\xc0\xde one")), "one", "two"),
		"unknown format":                 edited(loadtest.Host(bundle, kernel, []byte("one")), "\x00one\x00", "\x00two\x00"),
		"makes its GPU code":             edited(loadtest.Host(".rodata", []byte("zeModuleCreate one")), "one", "two"),
		"only a part decodes":            edited(slices.Concat(codeOf(t, "sgemm/sgemm_spill.bin")[:1600], loadtest.Noise(1200), []byte("the end")), "the end", "one end"),
		"an archive":                     edited([]byte("PK\x03\x04one"), "one", "two"),
		"built for Gen9":                 edited(loadtest.Host(bundle, kernel, unsupported), ".text.saxpy", ".text.daxpy"),
		"a listing with faults":          edited([]byte("//.kernel k\nmov (8|M0) one\n"), "one", "two"),
	} {
		for i, side := range []string{"a", "b"} {
			put(t, side+"/k.bin", kernel)
			put(t, side+"/file", sides[i])
		}
		for _, gate := range []string{"", "--fail-on spills", "-k rmsnorm -k saxpy"} {
			xeisa(t, "diff -q a b "+gate).exits(command.Trouble).notes("differs between the sides, and was not read", cause).prints("unreadable")
		}
		if d := xeisa(t, "diff -f json a b").json(); d.Verdict != "changed" || len(d.Errors) == 0 {
			t.Errorf("%s: the verdict is %s, with the errors %q", cause, d.Verdict, d.Errors)
		}
		put(t, "b/file", sides[0])
		xeisa(t, "diff a b").exits(command.OK)
		must(t, os.Remove("b/file"))
		xeisa(t, "diff a b").exits(command.Trouble)
	}
}

func TestWhatMayDifferUnread(t *testing.T) {
	workspace(t)
	saxpy, spirv := read(t, "formats/variant_saxpy_lnl_26.27.bin"), read(t, "formats/not_native_saxpy.spv")
	unsupported := read(t, "formats/other_saxpy_skl_24.35.bin")
	for side, word := range map[string]string{"a": "OpenCL", "b": "OpenCl"} {
		source := bytes.Replace(spirv, []byte("OpenCL"), []byte(word), 1)
		put(t, side+"/saxpy.bin", saxpy)
		put(t, side+"/saxpy.spv", source)
		put(t, side+"/lib.so", loadtest.Host(bundle, saxpy, source, bytes.Replace(unsupported, []byte("OpenCL"), []byte(word), 1)))
		put(t, side+"/tool", loadtest.Host(".rodata", []byte(word)))
		put(t, side+"/weights", append(loadtest.Noise(8<<10), word...))
	}
	xeisa(t, "diff a b").exits(command.Trouble).notes("choose one platform with -p")
	put(t, "a/other.so", loadtest.Host(bundle, bytes.ReplaceAll(spirv, []byte("saxpy"), []byte("daxpy"))))
	xeisa(t, "diff -p xe2 a b").exits(command.Trouble).notes("other.so: differs")
	xeisa(t, "diff -p xe2 -k saxpy a b").exits(command.OK).notes("a: differs in 2 files with no sign of GPU code")
}

func TestNamesAreDemangled(t *testing.T) {
	const raw, name = "_ZTSN2at6native3xpu11ScaleKernelIfEE", "at::native::xpu::ScaleKernel<float>"
	workspace(t)
	const binary = "formats/mangled_xe2_26.27.bin"
	xeisa(t, "stats -k *xpu::ScaleKernel* "+binary).exits(command.OK).prints(name).omits(raw, "other")
	xeisa(t, "stats -k "+raw+" "+binary).exits(command.OK).prints(name)
	xeisa(t, "stats -k scale "+binary).refuses("out of " + name + ", other")
	if o := xeisa(t, "stats -f json -p 0xe20b -k "+name+" "+binary).prints(`"demangled"`); o.json().Kernels[0].Name != raw {
		t.Errorf("JSON has the name %s", o.json().Kernels[0].Name)
	}
	put(t, "a/k.bin", read(t, binary))
	put(t, "b/k.bin", read(t, "formats/zebin_printf_xe2_26.27.bin"))
	xeisa(t, "diff --fail-on any a b").exits(command.Found).prints("k.bin:" + name).omits(raw)
	xeisa(t, "diff -f json --fail-on any a b").prints(`"k.bin:` + raw + `"`)

	put(t, "b/k.bin", read(t, binary))
	xeisa(t, "diff a b -k "+name).exits(command.OK).prints(name).omits("other")
	put(t, "b/more.zip", []byte("PK\x03\x04"))
	xeisa(t, "diff a b -k "+name).exits(command.Trouble).notes("more.zip: differs")

	put(t, "k.asm", []byte(xeisa(t, "dis "+binary).prints("// "+raw+" (xe2", "//   "+name+"\n").stdout))
	xeisa(t, "diff k.asm "+binary).exits(command.OK).prints("2 identical").omits("renamed")
}
