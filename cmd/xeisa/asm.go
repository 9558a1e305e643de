package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/container/listing"
	"github.com/xeisa/xeisa/internal/plain"
)

func asmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "asm [flags] LISTING",
		Short: "assemble a listing into raw code",
		Long: `Assemble IGA's syntax: a listing of xeisa's or iga64's, IGC's .asm dump, or - for standard input.
What is written is encoded: only {Compacted} instructions are compacted, and no wait is added.
Every fault is reported, as file:line:column and the cause.

Exit status: 0 assembled; 2 trouble.`,
		Example: `  # try an edit
  xeisa dis kernel.bin > kernel.asm; $EDITOR kernel.asm; xeisa asm -p xe2 -o patched.bin kernel.asm
  # IGC's dump names its own platform
  xeisa asm -o kernel.bin OCL_asm_simd16_entry_0001.asm`,
	}
	a := new(assembler)
	a.definePlatformAndOutput(cmd)
	a.defineKernel(cmd)
	cmd.RunE = a.action(a.run)
	return cmd
}

// assembler is a run of asm.
type assembler struct{ session }

func (a *assembler) run(paths []string) (err error) {
	if len(paths) != 1 {
		return command.Usagef("name one listing, or - for standard input")
	}
	options := catalog.Options{Platform: a.platform.Platform, Patterns: a.patterns, Stdin: a.cmd.InOrStdin(), CodeOnly: true, Assembling: true}
	if a.set, err = catalog.Open(paths, options); err != nil {
		return err
	}
	in := a.set.Inputs[0]
	if err := a.report(in); err != nil {
		return err
	}
	switch {
	case len(in.Kernels) > 1:
		return command.Usagef("%s has %s; choose one with -k", in.Kernels[0].Where(), plain.Count(len(in.Kernels), "kernel"))
	case a.toTerminal():
		return command.Usagef("the code would garble the terminal; give -o FILE, or redirect it")
	}
	for _, note := range a.set.Notes {
		a.note(note)
	}
	code, err := in.Kernels[0].Code()
	return cmp.Or(err, a.write(func(w *bufio.Writer) error {
		_, err := w.Write(code)
		return err
	}))
}

// report prints every fault of the listing, in the form that editors follow.
func (a *assembler) report(in *catalog.Input) error {
	w := bufio.NewWriter(a.cmd.ErrOrStderr())
	defer w.Flush()
	for _, err := range in.Errs() {
		faulty, ok := errors.AsType[*catalog.ListingError](err)
		if !ok {
			return err
		}
		if faulty.Likeliest != 0 {
			a.note(fmt.Sprintf("no platform takes %s; these are its faults on %v, which has the fewest", faulty.File, faulty.Likeliest))
		}
		for _, e := range faulty.Errors {
			fmt.Fprintln(w, plain.Text(listing.Place(faulty.File, e)+": "+e.Cause))
		}
	}
	if len(in.Errs()) > 0 {
		return command.Trouble
	}
	return nil
}
