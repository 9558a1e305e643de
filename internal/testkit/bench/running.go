package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
)

const oclgrind = "oclgrind-kernel"

// running measures one launch of testdata's sgemm beside Oclgrind, which interprets its source.
func (b *bench) running() error {
	folder, err := filepath.Abs(filepath.Join(b.testdata, "launches", "sgemm"))
	if err != nil {
		return err
	}
	n := b.matrix
	ours, err := b.write("sgemm.yaml", fmt.Appendf(nil, `{format: 1, global: [%[1]d, %[1]d], local: [8, 8], arguments: [
		{type: float, count: %[2]d, fill: 1.5}, {type: float, count: %[2]d, fill: 2.5}, {type: float, count: %[2]d}, {type: int, value: %[1]d}]}`, n, n*n))
	if err != nil {
		return err
	}
	theirs, err := b.write("sgemm.sim", fmt.Appendf(nil, "%[3]s\nsgemm\n%[1]d %[1]d 1\n8 8 1\n"+
		"<size=%[2]d float fill=1.5>\n<size=%[2]d float fill=2.5>\n<size=%[2]d float fill=0 dump>\n<size=4 int>\n%[1]d\n", n, 4*n*n, filepath.Join(folder, "kernel.cl")))
	if err != nil {
		return err
	}
	// Its exit status does not tell a failure from a finding.
	peer := []string{oclgrind, "--num-threads", "1", theirs}
	if said, _ := exec.Command(peer[0], peer[1:]...).CombinedOutput(); !bytes.Contains(said, fmt.Appendf(nil, "c[%d] = %g", n*n-1, 1.5*2.5*float64(n))) {
		return fmt.Errorf("%s does not give the product:\n%.500s", oclgrind, said)
	}
	run := func(build, checks string, cores int) job {
		return job{Commands: [][]string{{b.xeisa, "run", "--checks", checks, ours, filepath.Join(folder, "builds", build+".bin")}}, Cores: cores}
	}
	results, err := b.measure(
		job{Commands: [][]string{peer}, Cores: 1},
		run("xe2-26.27", "all", 1), run("xe2-26.27", "none", 1), run("xehpg-22.43", "all", 1), run("xehpg-22.43", "none", 1),
	)
	if err != nil {
		return err
	}
	b.paragraph("## Running\n\n`testdata/launches/sgemm` at %d x %d, on one core. Oclgrind makes only its default check, of bounds.", n, n)
	b.costs(results, "Oclgrind", "`xeisa run`, xe2", "with `--checks none`", "`xeisa run`, xehpg by ocloc 22.43", "with `--checks none`")
	ratio := func(i int) float64 { return results[0].over(results[i], cpu) }
	b.paragraph("By CPU time xeisa is **%.0f times** as fast with all checks and **%.0f times** with none; on the xehpg build, %.0f and %.0f times.",
		ratio(1), ratio(2), ratio(3), ratio(4))
	return nil
}
