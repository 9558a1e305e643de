package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/internal/campaign"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/oracle"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [flags]",
		Short: "answer the line protocol of --against-cmd",
		Long: `Reads lines of the form "PLATFORM HEX" and answers each with "ok TEXT" or
"error REASON", as a decoder for --against-cmd must. The answers are xeisa's,
or with --iga the library's.

Exit status: 0 answered; 2 trouble.`,
		Example: `  # see the answers that your decoder should give
  xefuzz serve < words.txt`,
	}
	defineServe(cmd)
	return cmd
}

func defineServe(cmd *cobra.Command) {
	flags := cmd.Flags()
	path := flags.String("iga", "", "answer with IGA's library `LIB`")
	detail := flags.Bool("detail", false, "add the decoded fields, in a form that only this build reads")
	assemble := flags.Bool("assemble", false, "add what IGA assembles from its own line")
	flags.Lookup("detail").Hidden, flags.Lookup("assemble").Hidden = true, true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return command.Usagef("serve takes no arguments; it reads standard input")
		}
		side := campaign.Xeisa()
		if *path != "" {
			lib, err := oracle.Open(*path)
			if err != nil {
				return err
			}
			side = campaign.LiveIGA(lib, *assemble)
		}
		// There is a worker for each core already. But with only one processor, the
		// runtime would keep taking it back from calls into the library.
		runtime.GOMAXPROCS(2)
		return campaign.Serve(cmd.InOrStdin(), cmd.OutOrStdout(), side, *detail)
	}
}
