package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/flow"
	"github.com/xeisa/xeisa/internal/hugepages"
	"github.com/xeisa/xeisa/internal/parallel"
	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/report"
)

func disCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dis [flags] PATH...",
		Short: "list machine code as IGA does",
		Long: `List kernels in IGA's syntax, which 'xeisa asm' and 'iga64 -a' assemble. A path is a raw dump, a zebin or
patch-token binary, a fat binary, a listing, a folder, or - for standard input. With -p, any bytes are listed.

Exit status: 0 listed; 1 listed, with undecodable words; 2 trouble.`,
		Example: `  # a dump, with its platform worked out
  xeisa dis dnnl_dump_gpu_gemm_kernel.0.bin
  # with offsets, and sends as loads and stores
  xeisa dis -p bmg --pc --ldst kernel.bin
  # one kernel of a binary built with -g, with its source
  xeisa dis --source --source-path src -k sgemm program.bin
  # the main loop, with the reason for each wait
  xeisa dis --loop kernel.bin
  # a picture of the control flow
  xeisa dis --format dot kernel.bin | dot -Tsvg > flow.svg`,
	}
	new(lister).define(cmd)
	return cmd
}

// lister is a run of dis.
type lister struct {
	session
	syntax                          decode.Syntax
	source, canonical, unfold, loop bool
	several                         bool
	shared                          map[*catalog.Kernel]*sharedListing
}

func (l *lister) define(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVarP(&l.syntax.NumericLabels, "numeric-labels", "n", false, "give branch distances in bytes in place of labels")
	flags.BoolVar(&l.syntax.PC, "pc", false, "show each instruction's offset")
	flags.BoolVar(&l.syntax.Bits, "bits", false, "show each instruction's encoding")
	flags.BoolVar(&l.syntax.LoadStore, "ldst", false, "write sends in IGA's load and store syntax")
	flags.BoolVar(&l.source, "source", false, "interleave source lines, or heuristic regions for ngen's kernels")
	flags.BoolVar(&l.loop, "loop", false, "list only the main loop, with what each wait is for and the shape of each send")
	flags.BoolVar(&l.canonical, "canonical", false, "list without registers, waits, compaction and offsets, for git's textconv")
	flags.BoolVar(&l.unfold, "unfold", false, "in dot, show every instruction of long blocks")
	l.defineOutput(cmd, "text", "json", "dot", "html")
	l.defineInput(cmd)
	cmd.RunE = l.action(l.run)
}

func (l *lister) run(paths []string) error {
	if l.canonical && (l.format != "text" || l.source || l.loop || l.syntax != decode.Syntax{}) {
		return command.Usagef("--canonical is a form of its own, and takes no other format or listing flag")
	}
	if l.loop && l.format != "text" && l.format != "json" {
		return command.Usagef("--loop is for text and json")
	}
	if l.format == "html" && (l.syntax.NumericLabels || l.syntax.Bits || l.syntax.LoadStore) {
		return command.Usagef("--format html takes none of --numeric-labels, --bits and --ldst")
	}
	hugepages.More() // a folder's files and shared listings soon fill the usual amount
	l.source = l.source || len(l.dirs) > 0 && !l.canonical
	if err := l.open(paths, catalog.Options{AnyBytes: true, CodeOnly: l.isPlain() && len(l.logs) == 0}); err != nil {
		return err
	}
	kernels := l.set.Kernels()
	if len(kernels) == 0 {
		return command.Trouble
	}
	l.several = len(kernels) > 1 || len(paths) > 1 || l.set.Inputs[0].Folder
	undecodable := 0
	err := l.write(func(w *bufio.Writer) (err error) {
		if l.format == "html" {
			undecodable = l.listPage(w, paths, kernels)
		} else {
			undecodable, err = l.listAll(w, kernels)
		}
		return err
	})
	if l.source || l.format == "html" {
		l.noteSources(l.source)
	}
	if undecodable > 0 {
		l.note("warning: " + plain.Count(undecodable, "undecodable word"))
	}
	return command.Outcome(undecodable > 0, err)
}

// isPlain says that the listing needs nothing but the code, and can be streamed.
func (l *lister) isPlain() bool { return l.format == "text" && !l.source && !l.canonical && !l.loop }

// listed is what came of listing one kernel.
type listed struct {
	undecodable int
	err         error // of the kernel, not of the output
}

// listAll lists the kernels in order.
func (l *lister) listAll(w *bufio.Writer, kernels []*catalog.Kernel) (undecodable int, err error) {
	l.streaming()
	l.shared = shareListings(kernels)
	begin := func() {}
	var document *report.Document
	if l.format == "json" {
		document = report.NewDocument(w)
		begin = document.Next
	}
	done := 0
	for result := range l.listEach(w, kernels, begin) {
		if _, err := w.Write(nil); err != nil {
			return undecodable, err
		}
		if result.err != nil {
			w.Flush() // so that on a terminal the error follows what was listed
			l.fail(result.err)
		}
		undecodable, done = undecodable+result.undecodable, done+1
		l.progress.show("listing", done, len(kernels))
	}
	if document != nil {
		document.Close(l.errs)
	}
	return undecodable, nil
}

// listEach writes each kernel's listing after a call of begin. With several
// kernels and cores, they are listed into memory ahead of their turn.
func (l *lister) listEach(w *bufio.Writer, kernels []*catalog.Kernel, begin func()) iter.Seq[listed] {
	if len(kernels) == 1 || runtime.GOMAXPROCS(0) == 1 {
		return func(yield func(listed) bool) {
			for n := 0; n < len(kernels) && yield(l.list(w, kernels[n], begin)); n++ {
			}
		}
	}
	type draft struct {
		listed
		text *bytes.Buffer
	}
	return func(yield func(listed) bool) {
		for d := range parallel.Map(kernels, func(k *catalog.Kernel) draft {
			text := textBuffer(k)
			w := bufio.NewWriter(text)
			defer w.Flush()
			return draft{l.list(w, k, func() {}), text}
		}) {
			if d.text.Len() > 0 {
				begin()
				d.text.WriteTo(w)
			}
			if releaseText(d.text); !yield(d.listed) {
				return
			}
		}
	}
}

func (l *lister) list(w *bufio.Writer, k *catalog.Kernel, begin func()) listed {
	if l.isPlain() {
		return l.stream(w, k)
	}
	decoded, err := k.Decode()
	if decoded == nil {
		return listed{err: err}
	}
	begin()
	var side, origins *report.Side
	var loop *report.LoopListing
	var annotator func([]byte, *decode.Instruction) []byte
	if l.source || l.loop || l.format != "json" {
		side = report.NewSide(k, flow.Build(decoded), l.sources)
	}
	if l.source {
		origins, annotator = side, side.Annotator()
	}
	if l.loop {
		loop = side.MainLoop()
	}
	switch {
	case l.format == "json":
		report.WriteListingJSON(w, k, decoded, l.syntax, origins, loop)
	case l.loop:
		l.heading(w, k)
		loop.Write(w, l.syntax, annotator)
	case l.format == "dot":
		side.WriteDot(w, l.unfold)
	case l.canonical:
		l.canonicalHeading(w, k)
		side.WriteCanonical(w)
	default:
		l.heading(w, k)
		decode.Listing{Syntax: l.syntax, Before: annotator}.WriteKernel(w, decoded)
	}
	return listed{undecodable: countUndecodable(decoded), err: err}
}

func countUndecodable(k *decode.Kernel) (n int) {
	for i := range k.Instructions {
		if k.Instructions[i].Op == decode.Invalid {
			n++
		}
	}
	return n
}

func (l *lister) stream(w *bufio.Writer, k *catalog.Kernel) listed {
	code, err := k.Code()
	if err != nil {
		return listed{err: err}
	}
	l.heading(w, k)
	if len(code) >= outputBuffer/8 {
		w.Flush() // an empty buffer passes a long listing on without copying it
	}
	undecodable, err := l.shared[k].write(w, k, func(w io.Writer) (int, error) {
		return decode.Listing{Syntax: l.syntax}.WriteCode(w, arch.Decoder(k.Platform), code)
	})
	if _, truncated := errors.AsType[*decode.TruncatedError](err); truncated {
		_, err = k.Decode() // for its account of the file and the cure
		return listed{undecodable: undecodable, err: err}
	}
	return listed{undecodable: undecodable}
}

func (l *lister) heading(w *bufio.Writer, k *catalog.Kernel) {
	if l.several {
		w.WriteString(report.Heading(k))
	}
}

// canonicalHeading leaves the path out, since git gives each side a file of another name.
func (l *lister) canonicalHeading(w *bufio.Writer, k *catalog.Kernel) {
	if l.several || k.Format != catalog.Raw {
		w.WriteString("// " + plain.Text(k.Name) + " (" + k.PlatformName() + ")\n")
	}
}
