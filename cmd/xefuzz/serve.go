package main

import (
	"runtime"

	"github.com/spf13/pflag"

	"github.com/xeisa/xeisa/internal/campaign"
	"github.com/xeisa/xeisa/internal/cli"
	"github.com/xeisa/xeisa/oracle"
)

func serveCommand() cli.Command {
	return cli.Command{
		Name:    "serve",
		Summary: "answer the line protocol of --against-cmd",
		About: `Reads lines of the form "PLATFORM HEX" and answers each with "ok TEXT" or
"error REASON", as a decoder for --against-cmd must. The answers are xeisa's,
or with --iga the library's.`,
		Examples: []cli.Example{{Line: "serve < words.txt", Purpose: "see the answers that your decoder should give"}},
		Exits:    [2]string{"answered"},
		Define:   defineServe,
	}
}

func defineServe(flags *pflag.FlagSet) cli.Action {
	path := flags.String("iga", "", "answer with IGA's library `LIB`")
	detail := flags.Bool("detail", false, "add the decoded fields, in a form that only this build reads")
	flags.Lookup("detail").Hidden = true
	return func(env *cli.Env, args []string) (cli.Status, error) {
		if len(args) > 0 {
			return cli.Trouble, cli.Usagef("serve takes no arguments; it reads standard input")
		}
		side := campaign.Xeisa()
		if *path != "" {
			lib, err := oracle.Open(*path)
			if err != nil {
				return cli.Trouble, err
			}
			side = campaign.LiveIGA(lib)
		}
		// There is a worker for each core already. But with only one processor, the
		// runtime would keep taking it back from calls into the library.
		runtime.GOMAXPROCS(2)
		return cli.OK, campaign.Serve(env.Stdin, env.Stdout, side, *detail)
	}
}
