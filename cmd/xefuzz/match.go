package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/campaign"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/oracle"
)

const igaUsage = "IGA's library `LIB` (default: $IGA_LIB, then the usual places)"

// matchFlags are the flags that say who is compared with whom.
type matchFlags struct {
	iga, againstIGA, againstCmd string
	timeout                     time.Duration
	noAsm                       bool
	jobs                        int
}

func (f *matchFlags) define(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.iga, "iga", "", igaUsage)
	flags.StringVar(&f.againstIGA, "against-iga", "", "test the IGA release `LIB` in place of xeisa")
	flags.StringVar(&f.againstCmd, "against-cmd", "", "test the decoder that `COMMAND` runs in place of xeisa")
	flags.BoolVar(&f.noAsm, "no-asm", false, "leave out the assemblers, which take half of the time")
	flags.DurationVar(&f.timeout, "timeout", 10*time.Second, "how long a decoder may be silent before it counts as hung")
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "use `N` cores (default: all)")
}

// contest is a match, ready to be played.
type contest struct {
	campaign.Match
	jobs   int
	reason decode.Platform // the one that the libraries were chosen for, if any
	// libraries holds those in the match, the reference first.
	libraries []*oracle.Library
}

// contest returns the match for a platform, or with 0 that of the first library found.
func (f *matchFlags) contest(cmd *cobra.Command, p decode.Platform) (*contest, error) {
	switch {
	case f.againstIGA != "" && f.againstCmd != "":
		return nil, command.Usagef("--against-iga and --against-cmd exclude each other")
	case f.timeout <= 0:
		return nil, command.Usagef("--timeout must be positive")
	case f.jobs < 0:
		return nil, command.Usagef("--jobs must be positive")
	}
	c := &contest{jobs: f.jobs, reason: p}
	if c.jobs == 0 {
		c.jobs = runtime.GOMAXPROCS(0)
	}
	var err error
	c.Reference, err = f.igaSide(c, f.iga, p)
	if f.againstCmd != "" && errors.Is(err, oracle.ErrNotFound) && f.iga == "" && os.Getenv("IGA_LIB") == "" {
		command.Notef(cmd, "found no IGA library, so the reference is xeisa's decoder")
		c.Reference, err = campaign.Xeisa(), nil
	}
	switch {
	case err != nil:
	case f.againstIGA != "":
		c.Subject, err = f.igaSide(c, f.againstIGA, p)
	case f.againstCmd != "":
		c.Subject = campaign.InWorkers("command", campaign.Foreign, campaign.Shell(f.againstCmd), f.timeout)
	case f.noAsm:
		c.Subject = campaign.Xeisa().WithoutAssembler()
	default:
		c.Subject = campaign.Xeisa()
	}
	if c.Subject.Name == c.Reference.Name {
		c.Subject.Name += " (second)"
	}
	return c, err
}

// igaSide returns a side that runs a library in copies of this program.
func (f *matchFlags) igaSide(c *contest, path string, p decode.Platform) (campaign.Side, error) {
	lib, err := openLibrary(path, p)
	if err != nil {
		return campaign.Side{}, err
	}
	self, err := os.Executable()
	if err != nil {
		return campaign.Side{}, fmt.Errorf("cannot start workers: %w", err)
	}
	c.libraries = append(c.libraries, lib)
	argv := []string{self, "serve", "--iga", lib.Path()}
	if f.againstCmd == "" {
		argv = append(argv, "--detail")
	}
	if f.againstCmd == "" && f.againstIGA == "" && !f.noAsm {
		argv = append(argv, "--assemble")
	}
	return campaign.InWorkers(campaign.NameOf(lib), campaign.IGA, argv, f.timeout), nil
}

func openLibrary(path string, p decode.Platform) (*oracle.Library, error) {
	if path == "" && p != 0 {
		return oracle.OpenFor(p)
	}
	lib, err := oracle.Open(path)
	if err == nil && p != 0 {
		err = lib.Supports(p)
	}
	return lib, err
}

// supports reports whether all libraries in the match know the platform.
func (c *contest) supports(p decode.Platform) bool {
	return !slices.ContainsFunc(c.libraries, func(lib *oracle.Library) bool { return lib.Supports(p) != nil })
}

func (c *contest) String() string { return c.Subject.Name + " against " + c.Reference.Name }

// announce says which files the libraries are, since the search may surprise.
func (c *contest) announce(cmd *cobra.Command) {
	for _, lib := range c.libraries {
		command.Notef(cmd, "%s is %s", campaign.NameOf(lib), lib.Path())
	}
	if c.Subject.Kind == campaign.Own && c.Reference.Name != campaign.Pinned && c.reason < decode.Xe3 {
		command.Notef(cmd, "xeisa follows the release that scripts/get-iga installs; others print some rare words differently")
	}
}
