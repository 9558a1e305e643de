package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

func (p *Program) completion() Command {
	return Command{
		Name:    "completion",
		Args:    "bash|zsh|fish",
		Summary: "print a shell's completion script",
		About:   "Print the script that makes a shell complete commands, flags and their values.",
		Examples: []Example{
			{"completion bash > ~/.local/share/bash-completion/completions/" + p.Name, "bash"},
			{`completion zsh > "${fpath[1]}/_` + p.Name + `"`, "zsh"},
			{"completion fish > ~/.config/fish/completions/" + p.Name + ".fish", "fish"},
		},
		Define: func(*pflag.FlagSet) Action { return p.printCompletion },
	}
}

func (p *Program) printCompletion(env *Env, args []string) (Status, error) {
	if len(args) != 1 {
		return Trouble, Usagef("name one shell: bash, zsh or fish")
	}
	switch args[0] {
	case "bash":
		return say(env, p.bashScript())
	case "zsh":
		return say(env, p.zshScript())
	case "fish":
		return say(env, p.fishScript())
	}
	return Trouble, Unknown("shell", args[0], []string{"bash", "zsh", "fish"})
}

// option is a flag as completion sees it.
type option struct {
	long, short, usage string
	takesValue         bool
	words              string // the values to propose, apart by spaces
}

func (c Command) options() []option {
	var options []option
	flags, _ := c.flags()
	flags.VisitAll(func(f *pflag.Flag) {
		if _, usage := pflag.UnquoteUsage(f); !f.Hidden {
			options = append(options, option{f.Name, f.Shorthand, usage, f.NoOptDefVal == "", strings.Join(f.Annotations[offered], " ")})
		}
	})
	return options
}

func (o option) spellings() []string {
	if o.short == "" {
		return []string{"--" + o.long}
	}
	return []string{"--" + o.long, "-" + o.short}
}

func (p *Program) bashScript() string {
	var cases strings.Builder
	var names []string
	for _, c := range p.commands() {
		names = append(names, c.Name)
		var all []string
		for _, o := range c.options() {
			all = append(all, "--"+o.long)
			if o.takesValue {
				fmt.Fprintf(&cases, "    %s:%s:*) words='%s' ;;\n", c.Name, strings.Join(o.spellings(), ":*|"+c.Name+":"), o.words)
			}
		}
		fmt.Fprintf(&cases, "    %s:*:-*) words='%s' ;;\n", c.Name, strings.Join(all, " "))
	}
	return fmt.Sprintf(`_%[1]s() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words=
  # Bash splits --flag=value into three words.
  if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD-2]}; fi
  if ((COMP_CWORD == 1)); then
    words='%[2]s help --help --version'
  else
    case ${COMP_WORDS[1]}:$before:$word in
    help:*) words='%[2]s' ;;
    completion:*) words='bash zsh fish' ;;
%[3]s    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _%[1]s %[1]s
`, p.Name, strings.Join(names, " "), cases.String())
}

func (p *Program) zshScript() string {
	escape := strings.NewReplacer(`'`, `'\''`, "[", `\[`, "]", `\]`, ":", `\:`).Replace
	var commands, cases strings.Builder
	for _, c := range p.commands() {
		fmt.Fprintf(&commands, " '%s:%s'", c.Name, escape(c.Summary))
		fmt.Fprintf(&cases, "  %s) _arguments -S \\\n", c.Name)
		for _, o := range c.options() {
			for _, name := range o.spellings() {
				fmt.Fprintf(&cases, "    '%s' \\\n", o.zshSpec(name, escape(o.usage)))
			}
		}
		cases.WriteString("    '*:path:_files' ;;\n")
	}
	return fmt.Sprintf(`#compdef %[1]s
_%[1]s() {
  local -a verbs=(%[2]s )
  if ((CURRENT == 2)) || [[ $words[2] == help ]]; then _describe command verbs; return; fi
  if [[ $words[2] == completion ]]; then compadd bash zsh fish; return; fi
  shift words
  ((CURRENT--))
  case $words[1] in
%[3]s  esac
}
if [[ $funcstack[1] == _%[1]s ]]; then _%[1]s "$@"; else compdef _%[1]s %[1]s; fi
`, p.Name, commands.String(), cases.String())
}

func (o option) zshSpec(name, usage string) string {
	if !o.takesValue {
		return name + "[" + usage + "]"
	}
	if strings.HasPrefix(name, "--") {
		name += "="
	}
	if o.words == "" {
		return name + "[" + usage + "]:value:_files"
	}
	return name + "[" + usage + "]:value:(" + o.words + ")"
}

func (p *Program) fishScript() string {
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	var b strings.Builder
	for _, c := range p.commands() {
		fmt.Fprintf(&b, "complete -c %s -n __fish_use_subcommand -f -a %s -d '%s'\n", p.Name, c.Name, escape(c.Summary))
		for _, o := range c.options() {
			fmt.Fprintf(&b, "complete -c %s -n '__fish_seen_subcommand_from %s' -l %s", p.Name, c.Name, o.long)
			if o.short != "" {
				b.WriteString(" -s " + o.short)
			}
			if o.words != "" {
				b.WriteString(" -x -a '" + o.words + "'")
			} else if o.takesValue {
				b.WriteString(" -r")
			}
			fmt.Fprintf(&b, " -d '%s'\n", escape(o.usage))
		}
	}
	fmt.Fprintf(&b, "complete -c %s -n '__fish_seen_subcommand_from completion' -x -a 'bash zsh fish'\n", p.Name)
	return b.String()
}
