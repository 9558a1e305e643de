package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// How many constants set a generated dump apart from its siblings.
const fewestConstants, ownConstants = 3, 6

func (b *bench) folders() error {
	b.paragraph("## Two folders")
	root := filepath.Join(b.work, "folders")
	instructions, err := b.writeFolders(root)
	if err != nil {
		return err
	}
	args := []string{b.xeisa, "diff", "-p", b.dumps[0].platform.String(), filepath.Join(root, "before"), filepath.Join(root, "after")}
	found, err := findings(args)
	if err != nil {
		return err
	}
	b.paragraph("%d distinct dumps a side, %d instructions in all, nine in ten named gemm_kernel. Each is a real kernel with\n"+
		"up to %d constants of its own. The second side is in another order, and two in three of its dumps have one more edit.\nVerdicts: %s.",
		b.folderDumps, instructions, ownConstants, tally(found))
	results, err := b.measure(job{[][]string{args}, 1, b.folderSamples}, job{[][]string{args}, 2, b.folderSamples})
	if err != nil {
		return err
	}
	b.costs(results, "`xeisa diff`, one core", "`xeisa diff`, two cores")
	b.paragraph("Two cores are **%.2f times** as fast as one.", results[0].over(results[1], wall))
	return nil
}

func tally(found []finding) string {
	counts := map[string]int{}
	for _, f := range found {
		counts[f.Verdict]++
	}
	var parts []string
	for _, verdict := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, text("%d %s", counts[verdict], verdict))
	}
	return strings.Join(parts, ", ")
}

// A model is a real kernel that dumps are made from.
type model struct {
	dump
	constants []constant
}

func (b *bench) models() (models []model) {
	for _, d := range on(b.dumps[0].platform, b.dumps) {
		if found := constants(d); d.instructions <= b.dumpSize && len(found) >= fewestConstants {
			models = append(models, model{d, found})
		}
	}
	return models
}

// edit returns a copy of code with other values for n of the model's constants.
func (m model) edit(rng *rand.Rand, code []byte, n int) []byte {
	code = slices.Clone(code)
	for _, at := range rng.Perm(len(m.constants))[:n] {
		m.constants[at].flip(code, uint16(1+rng.IntN(255)))
	}
	return code
}

func (b *bench) writeFolders(root string) (instructions int, err error) {
	models := b.models()
	if models == nil {
		return 0, fmt.Errorf("no dump of at most %d instructions has %d constants to vary; try --dump-size", b.dumpSize, fewestConstants)
	}
	if err := removeDumps(root); err != nil {
		return 0, err
	}
	rng := seeded()
	seen := map[[sha256.Size]byte]bool{}
	for n, numberAfter := range rng.Perm(b.folderDumps) {
		m := models[n%len(models)]
		var before []byte
		for before == nil || seen[sha256.Sum256(before)] {
			before = m.edit(rng, m.code, min(ownConstants, len(m.constants)))
		}
		seen[sha256.Sum256(before)] = true
		name := "gemm_kernel"
		if n%10 == 9 {
			name = "gen_reorder"
		}
		_, first := b.write(dumpName("before", name, n), before)
		_, second := b.write(dumpName("after", name, numberAfter), m.edit(rng, before, min(n%3, 1)))
		if err := cmp.Or(first, second); err != nil {
			return 0, err
		}
		instructions += 2 * m.instructions
	}
	return instructions, nil
}

func dumpName(side, kernel string, number int) string {
	return fmt.Sprintf("folders/%s/dnnl_dump_gpu_%s.%d.bin", side, kernel, number)
}

// removeDumps clears away what an earlier run kept.
func removeDumps(root string) error {
	paths, err := fs.Glob(os.DirFS(root), "*/dnnl_dump_gpu_*.bin")
	for _, path := range paths {
		err = errors.Join(err, os.Remove(filepath.Join(root, path)))
	}
	return err
}
