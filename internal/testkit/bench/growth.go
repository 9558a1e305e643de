package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"

	"github.com/xeisa/xeisa/internal/arch"
)

// growthFactor is how many times the larger kernel of each shape holds the smaller.
const growthFactor = 10

// A version is one kernel of a shape, at any multiple of its size. The first
// version of a shape is its original, and the others are compared with that.
type version struct {
	name string
	code func(times int) []byte
}

// A trial is a command's arguments at both sizes.
type trial struct {
	name string
	args [2][]string
}

func (b *bench) growth() error {
	b.paragraph("## Growth\n\nOne process on one core, %d samples. Each kernel is also made %d times as large; a real one by chaining\n"+
		"copies, with each end of thread turned into a jump to the next copy.", b.samples, growthFactor)
	for _, s := range shapes {
		if slices.Contains(b.shapes, s.name) {
			if err := b.grow(s); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}

func (b *bench) grow(s shape) error {
	versions, err := s.versions(b)
	if err != nil {
		return err
	}
	trials, err := b.trials(s.name, versions)
	if err != nil {
		return err
	}
	decoder := arch.Decoder(b.dumps[0].platform)
	small, _ := decoder.Count(versions[0].code(1))
	large, _ := decoder.Count(versions[0].code(growthFactor))
	b.paragraph("%s, at %d and %d instructions:", s.title, small, large)
	b.table("", "CPU, ms", "CPU, larger", "Ratio", "Peak, MiB", "Peak, larger", "Ratio", "Result")
	for _, t := range trials {
		if err := b.runTrial(t); err != nil {
			return err
		}
	}
	return nil
}

// trials writes a shape's files, and returns what to run on them.
func (b *bench) trials(shape string, versions []version) (trials []trial, err error) {
	paths := make([][2]string, len(versions))
	for n, v := range versions {
		for size, times := range [2]int{1, growthFactor} {
			if paths[n][size], err = b.write(fmt.Sprintf("growth/%s-%s-x%d.bin", shape, v.name, times), v.code(times)); err != nil {
				return nil, err
			}
		}
	}
	add := func(name, command string, inputs ...[2]string) {
		t := trial{name: name}
		for size := range t.args {
			t.args[size] = []string{b.xeisa, command, "-p", b.dumps[0].platform.String()}
			for _, input := range inputs {
				t.args[size] = append(t.args[size], input[size])
			}
		}
		trials = append(trials, t)
	}
	for _, command := range []string{"dis", "check", "stats"} {
		add("`"+command+"`", command, paths[0])
	}
	listings, err := b.listingsOf(shape, versions[0])
	if err != nil {
		return nil, err
	}
	add("`asm`", "asm", listings)
	for n := 1; n < len(versions); n++ {
		add("`diff`, "+versions[n].name, "diff", paths[0], paths[n])
	}
	return trials, nil
}

// listingsOf writes a version's listing at both sizes.
func (b *bench) listingsOf(shape string, v version) (paths [2]string, err error) {
	for size, times := range [2]int{1, growthFactor} {
		listing := listingOf(b.dumps[0].platform, v.code(times))
		if paths[size], err = b.write(fmt.Sprintf("growth/%s-x%d.asm", shape, times), []byte(listing)); err != nil {
			break
		}
	}
	return paths, err
}

func (b *bench) runTrial(t trial) (err error) {
	var jobs []job
	var outcomes [2]string
	for size, args := range t.args {
		jobs = append(jobs, job{Commands: [][]string{args}, Cores: 1})
		if args[1] == "diff" {
			if outcomes[size], err = verdict(args); err != nil {
				return err
			}
		}
	}
	results, err := b.measure(jobs...)
	if err != nil {
		return err
	}
	outcome := outcomes[0]
	if outcomes[1] != outcome {
		outcome += "; " + outcomes[1]
	}
	small, large := results[0], results[1]
	b.row(t.name, small.milliseconds(cpu), large.milliseconds(cpu), text("%.1f", large.over(small, cpu)),
		text("%.0f", small.median(peak)), text("%.0f", large.median(peak)), text("%.1f", large.over(small, peak)), outcome)
	return nil
}

// A finding is what a diff says of one kernel.
type finding struct {
	Verdict                  string
	Added, Removed, Modified int
}

// findings runs a diff for what it says, without which its time means little.
func findings(args []string) ([]finding, error) {
	c := exec.Command(args[0], slices.Concat(args[1:], []string{"--format", "json", "--brief"})...)
	out, err := c.Output()
	if !finished(c) {
		return nil, fmt.Errorf("%s: %w", c, err)
	}
	var report struct{ Kernels []finding }
	if err := json.Unmarshal(out, &report); err != nil || len(report.Kernels) == 0 {
		return nil, fmt.Errorf("%s reports no kernel (%v)", c, err)
	}
	return report.Kernels, nil
}

func verdict(args []string) (string, error) {
	found, err := findings(args)
	if err != nil {
		return "", err
	}
	f := found[0]
	if lines := f.Added + f.Removed + 2*f.Modified; lines > 0 {
		return text("%s, %d lines", f.Verdict, lines), nil
	}
	return f.Verdict, nil
}
