package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A target is a compiler and a device.
type target struct {
	name, compiler, device string
	narrowest              int    // sub-group, which is also that of the systolic array
	features               string // "recent" is the extensions that only the newer compiler has
}

var targets = []target{
	{"dg2", "ocloc-new", "dg2", 8, "CL2.0 recent systolic"},
	{"mtl", "ocloc-new", "mtl", 8, "CL2.0 recent double"},
	{"pvc", "ocloc-new", "pvc", 16, "CL2.0 recent double systolic"},
	{"bmg", "ocloc-new", "bmg", 16, "CL2.0 recent double systolic"},
	{"ptl", "ocloc-new", "ptl", 16, "CL2.0 recent double systolic"},
	{"old-dg2", "ocloc-old", "0x56a0 --format zebin", 8, "CL2.0"},
	{"old-pvc", "ocloc-old", "0x0bd5 -revision_id 47 --format zebin", 16, "CL2.0 double"},
}

func (t target) suits(p *program) bool {
	lacks := func(feature string) bool { return !slices.Contains(strings.Fields(t.features), feature) }
	return !slices.ContainsFunc(p.needs, lacks) && (p.simd == t.narrowest || !slices.Contains(p.needs, "systolic"))
}

// A variant is a way to compile that gives other code with the same results.
type variant struct {
	name, options string
	simd          int
}

var variants = []variant{
	{name: "default"},
	{name: "simd8", simd: 8},
	{name: "simd16", simd: 16},
	{name: "simd32", simd: 32},
	{name: "unoptimised", options: "-cl-opt-disable"},
	{name: "stateless", options: "-cl-intel-greater-than-4GB-buffer-required -cl-fp32-correctly-rounded-divide-sqrt"},
	{name: "stack-calls", options: "-igc_opts 'FunctionControl=3'"},
	{name: "structured", options: "-igc_opts 'VISAOptions=-enableStructurizer'"},
}

type build struct {
	target
	variant
}

func (b build) String() string { return b.target.name + "-" + b.variant.name }

// builds returns every build that suits a program, in an order that its name
// seeds. Each target comes once before any comes again.
func (p *program) builds() (all []build) {
	r := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(p.name))), 0))
	order, first := r.Perm(len(targets)), r.IntN(len(variants))
	for round := range variants {
		for i, n := range order {
			b := build{targets[n], variants[(first+round+i)%len(variants)]}
			if p.simd != 0 && b.simd != 0 {
				continue
			}
			if b.simd += p.simd; (b.simd == 0 || b.simd >= b.narrowest) && b.suits(p) {
				all = append(all, b)
			}
		}
	}
	return all
}

// arguments returns those of ocloc, but for the files.
func (b build) arguments(p *program) []string {
	options := b.options
	if b.simd != 0 {
		options += fmt.Sprintf(" -DSIMD=%d", b.simd)
	}
	if slices.Contains(p.needs, "CL2.0") {
		options += " -cl-std=CL2.0"
	}
	return slices.Concat([]string{"-device"}, strings.Fields(b.device), []string{"-options", options + " -w"})
}

// errRefused is a compiler that fails, or crashes.
var errRefused = errors.New("the compiler refuses")

// compile returns a zebin from the compilers in a folder.
func (b build) compile(p *program, compilers string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "conformance")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "program.cl"), []byte(p.source), 0o644); err != nil {
		return nil, err
	}
	ocloc := exec.Command(filepath.Join(compilers, b.compiler), append([]string{"compile", "-file", "program.cl", "-output", "built", "-output_no_suffix", "-exclude_ir"}, b.arguments(p)...)...)
	ocloc.Dir = dir
	if log, err := ocloc.CombinedOutput(); ocloc.ProcessState == nil {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w (%w): %.400s", errRefused, err, log)
	}
	if b.compiler == "ocloc-old" {
		return os.ReadFile(filepath.Join(dir, "built"))
	}
	return os.ReadFile(filepath.Join(dir, "built.bin"))
}
