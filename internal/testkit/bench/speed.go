package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/oracle"
)

// listWithIGA is the child process that xeisa is measured against.
func listWithIGA(library, platform string, paths []string, out io.Writer) error {
	iga, err := oracle.Open(library)
	if err != nil {
		return err
	}
	p, err := arch.ParsePlatform(platform)
	if err != nil {
		return err
	}
	for _, path := range paths {
		code, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		listing, err := iga.Disassemble(p, code, oracle.ListOptions{})
		if _, listedAnyway := errors.AsType[*oracle.RejectedError](err); err != nil && !listedAnyway {
			return fmt.Errorf("%s: %w", path, err)
		}
		if _, err := io.WriteString(out, listing.Text); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) igaListing(dumps []dump) job {
	return job{perPlatform(dumps, b.self, b.iga.Path()), 1, b.igaSamples}
}

func (b *bench) listing() error {
	b.paragraph("## Listing\n\nEvery dump, in one process for each platform, on one core.")
	results, err := b.measure(job{Commands: perPlatform(b.dumps, b.xeisa, "dis", "-p"), Cores: 1}, b.igaListing(b.dumps))
	if err != nil {
		return err
	}
	b.costs(results, "`xeisa dis`", "libiga64")
	instructions, _ := totals(b.dumps)
	b.paragraph("xeisa is **%.1f times** as fast by CPU time, at %.0f ns an instruction.",
		results[1].over(results[0], cpu), 1e9*results[0].median(cpu)/float64(instructions))
	return nil
}

func (b *bench) decoding() error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	b.paragraph("## Decoding alone\n\nEvery dump, from memory, on one core.")
	b.table("", "Samples", "CPU, ms", "Million instructions/s", "MB/s")
	return errors.Join(
		b.decodeAll("`Decode`, into a new kernel", func(d dump) {
			arch.Decoder(d.platform).Decode(d.code)
		}),
		b.decodeAll("`Instructions`, one at a time", func(d dump) {
			for range arch.Decoder(d.platform).Instructions(d.code) {
			}
		}))
}

func (b *bench) decodeAll(name string, decode func(dump)) error {
	var s series
	for range 1 + b.samples {
		start, _ := ownCPU()
		for _, d := range b.dumps {
			decode(d)
		}
		end, err := ownCPU()
		if err != nil {
			return err
		}
		s = append(s, usage{CPU: end - start})
	}
	s = s[1:]
	instructions, bytes := totals(b.dumps)
	rate := func(n int) string { return text("%.1f", float64(n)/1e6/s.median(cpu)) }
	b.row(name, text("%d", len(s)), s.milliseconds(cpu), rate(instructions), rate(bytes))
	return nil
}

func (b *bench) pairs() error {
	b.paragraph("## Diffing pairs")
	sides, err := b.readPairs()
	if errors.Is(err, fs.ErrNotExist) {
		b.paragraph("Not measured: the folder has no pairs.tsv.")
		return nil
	} else if err != nil {
		return err
	}
	ours := job{Cores: 1}
	for pair := range slices.Chunk(sides, 2) {
		ours.Commands = append(ours.Commands, []string{b.xeisa, "diff", "-p", pair[0].platform.String(), pair[0].path, pair[1].path})
	}
	instructions, _ := totals(sides)
	b.paragraph("The %d pairs of pairs.tsv, %d instructions, on one core. xeisa starts once for each pair, libiga64 once for each platform.",
		len(ours.Commands), instructions)
	results, err := b.measure(ours, b.igaListing(sides))
	if err != nil {
		return err
	}
	b.costs(results, "`xeisa diff`", "libiga64, only listing both sides")
	b.paragraph("The diff takes **%.3f** of libiga64's CPU time, at %.2f µs an instruction.",
		results[0].over(results[1], cpu), 1e6*results[0].median(cpu)/float64(instructions))
	return nil
}

// readPairs returns both sides of each pair in turn. After its heading, each
// line of pairs.tsv starts with two paths below the folder.
func (b *bench) readPairs() (sides []dump, err error) {
	table, err := os.ReadFile(filepath.Join(b.folder, "pairs.tsv"))
	if err != nil {
		return nil, err
	}
	for n, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := append(strings.Split(strings.TrimSpace(line), "\t"), "")
		for _, name := range cells[:2] {
			path := filepath.Join(b.folder, name)
			at := slices.IndexFunc(b.dumps, func(d dump) bool { return d.path == path })
			if at < 0 {
				return nil, fmt.Errorf("pairs.tsv:%d: %q is not a raw dump", n+2, name)
			}
			sides = append(sides, b.dumps[at])
		}
	}
	if sides == nil {
		return nil, errors.New("pairs.tsv has no pair")
	}
	return sides, nil
}
