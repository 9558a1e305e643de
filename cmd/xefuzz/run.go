package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/campaign"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/oracle"
)

const defaultTime = 30 * time.Second

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags]",
		Short: "look for words that two decoders read differently",
		Long: `Generates valid, damaged and random instructions, and gives each to xeisa and to
IGA. Disagreements are shrunk, grouped by opcode and the fields at fault, and
printed as they come; a summary with the coverage follows. A seed gives the same
words on any machine. An interrupt ends the run early and loses no finding.

Exit status: 0 agrees; 1 disagrees; 2 trouble.`,
		Example: `  # test xeisa, and save what is found
  xefuzz run -p xe2 --time 1m --out findings.jsonl
  # do one job of a CI matrix
  xefuzz run --count 1000000 --shard 2/4
  # see where two IGA releases differ
  xefuzz run --iga old/libiga64.so --against-iga new/libiga64.so
  # test your own decoder
  xefuzz run -p pvc --against-cmd './my-decoder --serve'`,
	}
	defineRun(cmd)
	return cmd
}

type runFlags struct {
	matchFlags
	platforms, corpus []string
	seed              int64
	time              time.Duration
	count             int
	shard, out        string
}

func defineRun(cmd *cobra.Command) {
	flags := cmd.Flags()
	f := new(runFlags)
	flags.StringSliceVarP(&f.platforms, "platform", "p", nil, "the `PLATFORMS` to test, by name or product (default: all)")
	offerPlatforms(cmd)
	flags.Int64Var(&f.seed, "seed", 1, "the seed `N` that all words come from")
	flags.DurationVar(&f.time, "time", 0, fmt.Sprintf("stop after `D`, such as 90s or 2h (default %v, without --count)", defaultTime))
	flags.IntVar(&f.count, "count", 0, "stop after `N` words a platform, over all shards")
	flags.StringVar(&f.shard, "shard", "1/1", "do part `I/N` of the campaign, counted from 1")
	flags.StringVarP(&f.out, "out", "o", "", "add findings to the file or folder `PATH` as they come")
	flags.StringArrayVar(&f.corpus, "corpus", nil, "flip bits in the kernels at `PATH`, not in the built-in words")
	f.matchFlags.define(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 0:
			return command.Usagef("run takes no arguments; to check %q, use verify", args[0])
		case flags.Changed("time") && f.time <= 0, flags.Changed("count") && f.count <= 0:
			return command.Usagef("--time and --count must be positive")
		case f.time == 0 && f.count == 0:
			f.time = defaultTime
		}
		campaigns, err := f.campaigns(cmd)
		if err != nil {
			return err
		}
		return f.playAll(cmd, campaigns)
	}
}

// campaigns returns one for each IGA release that the platforms need. They share the time.
func (f *runFlags) campaigns(cmd *cobra.Command) ([]*campaign.Campaign, error) {
	shard, err := parseShard(f.shard)
	if err != nil {
		return nil, err
	}
	platforms, err := parsePlatforms(f.platforms)
	if err != nil {
		return nil, err
	}
	var contests []*contest
	var campaigns []*campaign.Campaign
	tested := 0
	for _, p := range platforms {
		i := slices.IndexFunc(contests, func(c *contest) bool { return c.supports(p) })
		if i < 0 {
			c, err := f.contest(cmd, p)
			if errors.Is(err, oracle.ErrTooOld) && len(f.platforms) == 0 && p >= decode.Xe3 {
				command.Notef(cmd, "%v is left out: %v", p, err)
				continue
			} else if err != nil {
				return nil, err
			}
			i, contests = len(contests), append(contests, c)
			campaigns = append(campaigns, &campaign.Campaign{Match: c.Match, Seed: f.seed, Shard: shard, Count: f.count, Jobs: c.jobs})
		}
		campaigns[i].Platforms = append(campaigns[i].Platforms, p)
		tested++
	}
	real, err := realWords(cmd, f.corpus, platforms)
	if err != nil {
		return nil, err
	}
	for i, c := range campaigns {
		contests[i].announce(cmd)
		c.Real, c.Time = real, f.time/time.Duration(tested)*time.Duration(len(c.Platforms))
	}
	return campaigns, nil
}

// playAll goes on after a campaign with findings, but not after trouble or an interrupt.
func (f *runFlags) playAll(cmd *cobra.Command, campaigns []*campaign.Campaign) (outcome error) {
	ctx, stop := interruptible()
	defer stop()
	for i := 0; i < len(campaigns) && ctx.Err() == nil; i++ {
		if err := f.play(ctx, cmd, campaigns[i]); err == command.Found {
			outcome = err
		} else if err != nil {
			return err
		}
	}
	return outcome
}

func parseShard(text string) (campaign.Shard, error) {
	const most = 1 << 20
	left, right, _ := strings.Cut(text, "/")
	number, numberErr := strconv.Atoi(left)
	of, ofErr := strconv.Atoi(right)
	if numberErr != nil || ofErr != nil || number < 1 || number > of || of > most {
		return campaign.Shard{}, command.Usagef("--shard %q is not I/N with I from 1 to N, such as 2/4", text)
	}
	return campaign.Shard{Number: number, Of: of}, nil
}

func (f *runFlags) play(ctx context.Context, cmd *cobra.Command, c *campaign.Campaign) (err error) {
	meter := newMeter(cmd.ErrOrStderr())
	out := newPrinter(cmd.OutOrStdout(), c.Match)
	var journal *campaign.Journal
	if f.out != "" {
		heading := campaign.Heading{Subject: c.Subject.Name, Reference: c.Reference.Name, Seed: c.Seed, Shard: c.Shard.String()}
		if journal, err = campaign.OpenJournal(f.out, heading); err != nil {
			return err
		}
		defer func() {
			if failed := journal.Close(); failed != nil && (err == nil || err == command.Found) {
				err = failed
			}
		}()
	}
	c.Progress = meter.show
	c.Found = func(finding *campaign.Finding) (err error) {
		if journal != nil {
			err = journal.Save(finding)
		}
		meter.clear()
		out.trial(finding.Title(), &finding.Trial)
		return errors.Join(err, out.err)
	}

	result, err := c.Run(ctx)
	meter.clear()
	if err == nil && c.Time > 0 && result.Tallies[0].Words == 0 {
		err = errors.New("the run ended before any word was tried")
	}
	if err != nil && len(result.Findings) == 0 {
		return err
	}
	if ctx.Err() != nil {
		command.Notef(cmd, "interrupted")
	}
	out.summary(c, result)
	if len(result.Findings) == 0 {
		return out.err
	}
	if journal != nil {
		command.Notef(cmd, "'xefuzz verify' replays the findings in %s", journal.Path())
	}
	return command.Outcome(true, errors.Join(err, out.err))
}

// interruptible returns a context that the first interrupt cancels. A second
// one ends the process.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
