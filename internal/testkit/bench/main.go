// Bench measures xeisa beside libiga64 on a folder of raw dumps, and prints
// Markdown. Run it from the checkout, on a quiet machine:
//
//	go run ./internal/testkit/bench [flags] FOLDER
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/oracle"
)

func main() {
	os.Exit(int(command.Execute(program(), os.Args[1:])))
}

// bench is one run of the benchmark.
type bench struct {
	parts, shapes                            []string
	samples, igaSamples, folderSamples       int
	size, folderDumps, dumpSize, matrix      int
	platform, igaPath, xeisa, work, testdata string

	out    io.Writer
	folder string
	self   string // this program, which is also the meter and IGA's lister
	dumps  []dump // largest first
	iga    *oracle.Library
}

// A part is one section of the output.
type part struct {
	name     string
	needsIGA bool
	run      func(*bench) error
}

var parts = []part{
	{"listing", true, (*bench).listing},
	{"decoding", false, (*bench).decoding},
	{"assembling", true, (*bench).assembling},
	{"pairs", true, (*bench).pairs},
	{"growth", false, (*bench).growth},
	{"folders", false, (*bench).folders},
	{"running", false, (*bench).running},
}

func (b *bench) run(cmd *cobra.Command, args []string) error {
	b.out = cmd.OutOrStdout()
	if err := b.checkUsage(args); err != nil {
		return err
	}
	temporary, err := os.MkdirTemp("", "xeisa-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temporary)
	if err := b.prepare(temporary); err != nil {
		return err
	}
	if err := b.describe(); err != nil {
		return err
	}
	for _, p := range b.chosen() {
		if err := p.run(b); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

func partNames() (names []string) {
	for _, p := range parts {
		names = append(names, p.name)
	}
	return names
}

func program() *cobra.Command {
	if role := os.Getenv(roleVariable); role != "" {
		return &cobra.Command{Use: "bench", DisableFlagParsing: true, RunE: func(cmd *cobra.Command, args []string) error {
			return play(role, args, cmd.OutOrStdout())
		}}
	}
	b := new(bench)
	cmd := &cobra.Command{Use: "bench [flags] FOLDER", Short: "Measure xeisa beside libiga64 on a folder of raw dumps.", RunE: b.run}
	flags := cmd.Flags()
	flags.StringSliceVar(&b.parts, "parts", partNames(), "what to measure")
	flags.StringSliceVar(&b.shapes, "shapes", shapeNames(), "growth: the kernels to grow")
	flags.IntVarP(&b.samples, "samples", "n", 20, "samples of each figure, after one warm-up")
	flags.IntVar(&b.igaSamples, "iga-samples", 0, "samples of libiga64's figures (default as --samples)")
	flags.IntVar(&b.folderSamples, "folder-samples", 0, "samples of the folders' figures (default as --samples)")
	flags.IntVar(&b.size, "size", 23000, "growth: instructions in the smaller of each made-up kernel")
	flags.IntVar(&b.folderDumps, "dumps", 5000, "folders: dumps on each side")
	flags.IntVar(&b.dumpSize, "dump-size", 2000, "folders: the most instructions in a dump")
	flags.IntVar(&b.matrix, "matrix", 96, "running: the rows of each matrix, a multiple of 8")
	flags.StringVar(&b.testdata, "testdata", "testdata", "running: the project's `DIR` of test data")
	flags.StringVarP(&b.platform, "platform", "p", "", "of all dumps (default from a path element such as xe2, or as xeisa works it out)")
	flags.StringVar(&b.igaPath, "iga", "", "libiga64 (default as xefuzz finds it)")
	flags.StringVar(&b.xeisa, "xeisa", "", "the binary to measure (default a static build of the checkout)")
	flags.StringVar(&b.work, "keep", "", "write the generated kernels to `DIR`, and leave them there")
	return cmd
}

func (b *bench) checkUsage(args []string) error {
	if len(args) == 1 {
		b.folder = args[0]
	} else if len(args) > 1 || !slices.Equal(b.parts, []string{"running"}) {
		return command.Usagef("name one folder of dumps")
	}
	if b.matrix < 8 || b.matrix%8 != 0 {
		return command.Usagef("--matrix must be a multiple of 8")
	}
	if min(b.samples, b.size, b.folderDumps, b.dumpSize) < 1 || min(b.igaSamples, b.folderSamples) < 0 {
		return command.Usagef("counts must be positive")
	}
	return errors.Join(among("part", b.parts, partNames()), among("shape", b.shapes, shapeNames()))
}

func among(what string, given, known []string) error {
	for _, name := range given {
		if !slices.Contains(known, name) {
			return plain.Unknown(what, name, known)
		}
	}
	return nil
}

func (b *bench) chosen() []part {
	return slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return !slices.Contains(b.parts, p.name) })
}

// prepare finds the dumps and the two contestants.
func (b *bench) prepare(temporary string) (err error) {
	if b.work == "" {
		b.work = temporary
	}
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	if b.folder != "" {
		if b.dumps, err = findDumps(b.folder, b.platform); err != nil {
			return err
		}
	}
	if _, err := exec.LookPath(oclgrind); err != nil && slices.Contains(b.parts, "running") {
		return fmt.Errorf("%w\ninstall Oclgrind, or leave running out of --parts", err)
	}
	if slices.ContainsFunc(b.chosen(), func(p part) bool { return p.needsIGA }) {
		if b.iga, err = oracle.Open(b.igaPath); err != nil {
			return fmt.Errorf("%w\n--parts decoding,growth,folders needs no IGA", err)
		}
	}
	if b.xeisa != "" {
		return nil
	}
	b.xeisa = filepath.Join(temporary, "xeisa")
	build := exec.Command("go", "build", "-o", b.xeisa, "github.com/xeisa/xeisa/cmd/xeisa")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // static, as in a release
	if said, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building xeisa: %w\n%s", err, said)
	}
	return nil
}

// write saves generated code, and returns its path.
func (b *bench) write(name string, code []byte) (string, error) {
	path := filepath.Join(b.work, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, code, 0o644)
}
