package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/xeisa/xeisa/asm"
	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/oracle"
)

const assembleVerb, ownAssembler = "assemble", "asm"

func listingOf(p decode.Platform, code []byte) string {
	var text strings.Builder
	decode.Listing{}.WriteCode(&text, arch.Decoder(p), code) // a dump is not truncated
	return text.String()
}

// assembleAll is the child process of both sides: library is libiga64's path, or ownAssembler.
func assembleAll(library, platform string, paths []string, out io.Writer) error {
	p, err := arch.ParsePlatform(platform)
	if err != nil {
		return err
	}
	assemble := asm.Assemble
	if library != ownAssembler {
		iga, err := oracle.Open(library)
		if err != nil {
			return err
		}
		assemble = func(p decode.Platform, text string) ([]byte, error) {
			return iga.Assemble(p, text, oracle.AssembleOptions{})
		}
	}
	var text bytes.Buffer // used again, or fresh memory would be much of what is measured
	for _, path := range paths {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		text.Reset()
		_, err = text.ReadFrom(f)
		if err = errors.Join(err, f.Close()); err != nil {
			return err
		}
		code, err := assemble(p, text.String())
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if _, err := out.Write(code); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) assembling() (err error) {
	var listings []dump
	for n, d := range b.dumps {
		listing := listingOf(d.platform, d.code)
		if _, err := b.iga.Assemble(d.platform, listing, oracle.AssembleOptions{}); err != nil {
			continue
		}
		if d.path, err = b.write(fmt.Sprintf("listings/%d.asm", n), []byte(listing)); err != nil {
			return err
		}
		listings = append(listings, d)
	}
	if listings == nil {
		b.paragraph("## Assembling\n\nNot measured: libiga64 takes none of the listings.")
		return nil
	}
	instructions, _ := totals(listings)
	b.paragraph("## Assembling\n\nThe %d listings that libiga64 takes, %d instructions, in one process for each platform, on one core.", len(listings), instructions)
	if err := b.race(listings, perPlatform(listings, b.self, assembleVerb, ownAssembler), "`asm.Assemble`"); err != nil {
		return err
	}
	largest := listings[:1]
	b.paragraph("The largest of them alone, %d instructions.", largest[0].instructions)
	return b.race(largest, perPlatform(largest, b.xeisa, "asm", "-p"), "`xeisa asm`")
}

// race measures our commands beside libiga64 on the same listings.
func (b *bench) race(listings []dump, ours [][]string, name string) error {
	results, err := b.measure(job{Commands: ours, Cores: 1}, job{perPlatform(listings, b.self, assembleVerb, b.iga.Path()), 1, b.igaSamples})
	if err != nil {
		return err
	}
	b.costs(results, name, "libiga64")
	instructions, _ := totals(listings)
	b.paragraph("xeisa is **%.1f times** as fast by CPU time, at %.0f ns an instruction.",
		results[1].over(results[0], cpu), 1e9*results[0].median(cpu)/float64(instructions))
	return nil
}
