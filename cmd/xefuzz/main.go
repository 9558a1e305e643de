// Xefuzz checks decoders of Intel GPU machine code against Intel's own, IGA.
// Run "xefuzz --help" for its commands.
package main

import (
	"runtime/debug"

	"github.com/xeisa/xeisa/internal/cli"
)

func main() {
	debug.SetGCPercent(400) // little is live, and readings are garbage at once
	program().Main()
}

func program() *cli.Program {
	return &cli.Program{
		Name:     "xefuzz",
		Summary:  "xefuzz checks decoders of Intel GPU machine code against IGA.",
		Commands: []cli.Command{verifyCommand(), runCommand(), serveCommand()},
		Examples: []cli.Example{
			{Line: "verify dumps/", Purpose: "check that xeisa reads these kernels as IGA does"},
			{Line: "run -p xe2 --time 1m", Purpose: "look for words that they read differently"},
		},
	}
}
