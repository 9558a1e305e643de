// Xefuzz checks decoders of Intel GPU machine code against Intel's own, IGA.
// Run "xefuzz --help" for its commands.
package main

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/internal/command"
)

func main() {
	debug.SetGCPercent(400) // little is live, and readings are garbage at once
	os.Exit(int(command.Execute(program(), os.Args[1:])))
}

func program() *cobra.Command {
	root := &cobra.Command{
		Use:   "xefuzz",
		Short: "xefuzz checks decoders of Intel GPU machine code against IGA.",
		Example: `  # check that xeisa reads these kernels as IGA does
  xefuzz verify dumps/
  # look for words that they read differently
  xefuzz run -p xe2 --time 1m`,
	}
	root.AddCommand(verifyCommand(), runCommand(), serveCommand())
	return root
}
