package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A series is the samples of one figure.
type series []usage

func cpu(u usage) float64  { return u.CPU.Seconds() }
func wall(u usage) float64 { return u.Wall.Seconds() }
func peak(u usage) float64 { return float64(u.Peak) / (1 << 20) }

// quantile interpolates between the two nearest samples.
func (s series) quantile(q float64, of func(usage) float64) float64 {
	var values []float64
	for _, u := range s {
		values = append(values, of(u))
	}
	slices.Sort(values)
	place := q * float64(len(values)-1)
	below := int(place)
	above := min(below+1, len(values)-1)
	return values[below] + (place-float64(below))*(values[above]-values[below])
}

func (s series) median(of func(usage) float64) float64 { return s.quantile(0.5, of) }

// over is the ratio of two medians.
func (s series) over(other series, of func(usage) float64) float64 {
	return s.median(of) / other.median(of)
}

// milliseconds is a time's median, p10 and p90.
func (s series) milliseconds(of func(usage) float64) string {
	format := "%.0f (%.0f–%.0f)"
	if s.median(of) < 0.1 {
		format = "%.1f (%.1f–%.1f)"
	}
	return text(format, 1e3*s.median(of), 1e3*s.quantile(0.1, of), 1e3*s.quantile(0.9, of))
}

// text is Sprintf with commas in long numbers.
func text(format string, args ...any) string {
	return message.NewPrinter(language.English).Sprintf(format, args...)
}

func (b *bench) paragraph(format string, args ...any) {
	fmt.Fprintf(b.out, "\n%s\n", text(format, args...))
}

func (b *bench) row(cells ...string) { fmt.Fprintf(b.out, "| %s |\n", strings.Join(cells, " | ")) }

// table starts a table whose first column is words, and the rest figures.
func (b *bench) table(headings ...string) {
	fmt.Fprintln(b.out)
	b.row(headings...)
	fmt.Fprintf(b.out, "|---|%s\n", strings.Repeat("--:|", len(headings)-1))
}

// costs prints a table of whole processes.
func (b *bench) costs(results []series, names ...string) {
	b.table("", "Samples", "CPU, ms", "Wall, ms", "Peak, MiB")
	for n, s := range results {
		b.row(names[n], text("%d", len(s)), s.milliseconds(cpu), s.milliseconds(wall), text("%.1f", s.median(peak)))
	}
}

// describe prints what is measured, where, and how.
func (b *bench) describe() error {
	version, err := exec.Command(b.xeisa, "--version").Output()
	if err != nil {
		return err
	}
	idle, err := b.measure(job{Commands: [][]string{{b.xeisa, "--version"}}, Cores: 1})
	if err != nil {
		return err
	}
	contestants := strings.TrimSpace(string(version))
	if b.iga != nil {
		contestants += " and libiga64 " + b.iga.Version()
	}
	b.paragraph("%s, on %d cores of %s.", contestants, runtime.NumCPU(), processor())
	if instructions, bytes := totals(b.dumps); b.folder != "" {
		b.paragraph("Input: %d dumps, %d instructions, %.1f MB.", len(b.dumps), instructions, float64(bytes)/1e6)
	}
	b.paragraph("Times are the median (p10–p90) of the samples after one warm-up. CPU is user and system time, and peak is the median\n"+
		"of the largest process's resident memory. Output is discarded. `xeisa --version` takes %.1f ms. No peak reads\n"+
		"below about %.0f MiB, which a process inherits from the one that measures it.",
		1e3*idle[0].median(cpu), idle[0].median(peak))
	return nil
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	for line := range strings.Lines(string(info)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(name)
		}
	}
	if name, err := exec.Command("sysctl", "-n", "machdep.cpu.brand_string").Output(); err == nil {
		return strings.TrimSpace(string(name))
	}
	return "an unknown processor"
}
