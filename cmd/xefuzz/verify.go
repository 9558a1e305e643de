package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/campaign"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/plain"
)

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [flags] PATH...",
		Short: "compare xeisa with IGA on kernels or on saved findings",
		Long: `Gives every instruction to xeisa and to IGA, and shows each on which their
verdicts, text, decoded fields or assembled bytes differ; then compares the whole
listings, labels included. A PATH is anything that xeisa reads, or findings saved
by "run --out".

Exit status: 0 agrees; 1 disagrees; 2 trouble.`,
		Example: `  # check every kernel in a folder
  xefuzz verify dumps/
  # check a raw dump against your driver's IGA
  xefuzz verify -p xe2 --iga /usr/lib/libiga64.so.2 kernel.bin
  # see whether saved findings are mended
  xefuzz verify findings.jsonl`,
	}
	defineVerify(cmd)
	return cmd
}

func defineVerify(cmd *cobra.Command) {
	flags := cmd.Flags()
	var match matchFlags
	platform := flags.StringP("platform", "p", "", "the `PLATFORM` of raw code, by name or product (default: worked out)")
	offerPlatforms(cmd)
	patterns := flags.StringArrayP("kernel", "k", nil, "take only the kernels whose names match `PATTERN`")
	match.define(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 {
			return command.Usagef("verify needs a file or folder")
		}
		p, err := parsePlatform(*platform)
		if err != nil {
			return err
		}
		v := &verifier{cmd: cmd, flags: &match}
		defer v.close()
		if err := v.turnTo(p); err != nil {
			return err
		}
		ctx, stop := interruptible()
		defer stop()
		return v.verify(ctx, paths, catalog.Options{Platform: p, Patterns: *patterns, AnyBytes: true})
	}
}

type verifier struct {
	cmd      *cobra.Command
	flags    *matchFlags
	rounds   []*round
	*round   // the one for the platform at hand
	troubles int
}

// A round is the part of the work that one IGA release is the reference for.
type round struct {
	contest *contest
	bench   *campaign.Bench
	out     *printer

	kernels, words, disagreements, allowed int
}

// turnTo makes the first round that knows the platform the current one, and begins one if need be.
func (v *verifier) turnTo(p decode.Platform) error {
	if i := slices.IndexFunc(v.rounds, func(r *round) bool { return r.contest.supports(p) }); i >= 0 {
		v.round = v.rounds[i]
		return nil
	}
	c, err := v.flags.contest(v.cmd, p)
	if err != nil {
		return err
	}
	c.announce(v.cmd)
	v.round = &round{contest: c, bench: campaign.NewBench(c.Match, c.jobs), out: newPrinter(v.cmd.OutOrStdout(), c.Match)}
	v.rounds = append(v.rounds, v.round)
	return nil
}

func (v *verifier) close() {
	for _, r := range v.rounds {
		r.bench.Close()
	}
}

func (v *verifier) verify(ctx context.Context, paths []string, options catalog.Options) error {
	findings, others := sortOut(paths)
	for _, path := range findings {
		v.trouble(v.replay(ctx, path))
	}
	if len(others) > 0 {
		set, err := openKernels(v.cmd, others, options)
		if err != nil {
			return err
		}
		for _, input := range set.Inputs {
			v.trouble(input.Err)
			for i := 0; i < len(input.Kernels) && ctx.Err() == nil && v.out.err == nil; i++ {
				v.trouble(v.kernel(ctx, input.Kernels[i]))
			}
		}
	}
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return v.conclude()
}

// trouble reports an input that cannot be checked, which does not stop the others.
func (v *verifier) trouble(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		command.Notef(v.cmd, "%v", err)
		v.troubles++
	}
}

func (v *verifier) conclude() error {
	var failed error
	disagrees := false
	for _, r := range v.rounds {
		if r.words > 0 || v.troubles == 0 && len(v.rounds) == 1 {
			r.out.line("%v: %s", r.contest, r.summary())
		}
		disagrees, failed = disagrees || r.disagreements > 0, cmp.Or(failed, r.out.err)
	}
	if v.troubles > 0 && failed == nil {
		return command.Trouble
	}
	return command.Outcome(disagrees, failed)
}

func (r *round) summary() string {
	summary := plain.Count(r.words, "word")
	if r.kernels > 0 {
		summary = plain.Count(r.kernels, "kernel") + ", " + summary
	}
	summary += ", " + plain.Count(r.disagreements, "disagreement")
	if r.allowed > 0 {
		summary += ", " + plain.Count(r.allowed, "allowed difference")
	}
	return summary
}

// sortOut parts findings files, those in folders too, from the paths that are
// for the loader. A folder with nothing but findings is not.
func sortOut(paths []string) (findings, others []string) {
	for _, path := range paths {
		before, more := len(findings), false
		filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
			if campaign.IsFindingsFile(file) {
				findings = append(findings, file)
			} else if err != nil || !entry.IsDir() {
				more = true
			}
			return nil // the loader reports what cannot be read
		})
		if more || len(findings) == before {
			others = append(others, path)
		}
	}
	return findings, others
}

func (v *verifier) replay(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	saved, damage := campaign.ReadFindings(file)
	for _, c := range saved.Cases {
		place := func(int) string { return fmt.Sprintf("%s:%d", path, c.Line) }
		if _, err := v.compare(ctx, c.Platform, []fuzz.Word{c.Word}, place); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	for _, run := range saved.Runs {
		if !slices.ContainsFunc(v.rounds, func(r *round) bool {
			return run.Subject == r.contest.Subject.Name && run.Reference == r.contest.Reference.Name
		}) {
			command.Notef(v.cmd, "%s comes from %s against %s; to replay that, give that run's --iga and --against flags", path, run.Subject, run.Reference)
			break
		}
	}
	if damage != nil {
		return fmt.Errorf("%s: %w", path, damage)
	}
	return nil
}

// compare shows each disagreement, and reports whether the sides were wholly of one mind.
func (v *verifier) compare(ctx context.Context, p decode.Platform, words []fuzz.Word, place func(int) string) (bool, error) {
	if err := v.turnTo(p); err != nil {
		return false, err
	}
	disputes, err := v.bench.Disputes(ctx, p, words)
	if err != nil {
		return false, err
	}
	v.words += len(words)
	for _, i := range slices.Sorted(maps.Keys(disputes)) {
		if t := disputes[i]; t.Failed() {
			v.disagreements++
			v.out.trial(fmt.Sprintf("%s: %v: %s", place(i), p, t.Dispute), &t)
		} else {
			v.allowed++
		}
	}
	return len(disputes) == 0, nil
}

func (v *verifier) kernel(ctx context.Context, found *catalog.Kernel) error {
	k, truncated := found.Decode()
	if k == nil {
		return truncated
	}
	name := found.Where()
	if found.Format != catalog.Raw {
		name += ": " + k.Name
	}
	place := func(i int) string { return fmt.Sprintf("%s at %#x", name, k.Instructions[i].PC) }
	unanimous, err := v.compare(ctx, k.Platform, wordsOf(k), place)
	// The library is called in this process only for words that its workers have survived.
	if unanimous && v.contest.Subject.Kind == campaign.Own {
		err = v.listings(name, k)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	v.kernels++
	return truncated
}

func (v *verifier) listings(name string, k *decode.Kernel) error {
	m, err := campaign.CompareListings(v.contest.libraries[0], k)
	if m != nil {
		v.disagreements++
		v.out.line("%s: %v: line %d of the listing", name, k.Platform, m.Line)
		v.out.labelled(v.contest.Subject.Name, m.Ours)
		v.out.labelled(v.contest.Reference.Name, m.IGA)
		v.out.line("")
	}
	return err
}
