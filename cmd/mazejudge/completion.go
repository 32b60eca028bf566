package main

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"
)

// The scripts are made from the commands once, so completing never runs the judge.
func (s *session) completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", ArgsUsage: "bash|zsh|fish", Usage: "print a script that completes commands and flags",
		Description: examples(
			"source <(mazejudge completion bash)",
			"mazejudge completion zsh > ~/.zfunc/_mazejudge",
			"mazejudge completion fish > ~/.config/fish/completions/mazejudge.fish"),
		Action: func(c *cli.Context) error {
			if err := wantArguments(c, 1, 1); err != nil {
				return err
			}
			var script strings.Builder
			switch commands := ownCommands(c.App); c.Args().First() {
			case "bash":
				completeBash(&script, commands)
			case "zsh":
				completeZsh(&script, commands)
			case "fish":
				completeFish(&script, commands)
			default:
				return usageError(c, "unknown shell %q", c.Args().First())
			}
			_, err := io.WriteString(s.stdout, script.String())
			return err
		},
	}
}

// ownCommands leaves out the help command that the cli package adds.
func ownCommands(app *cli.App) (commands []*cli.Command) {
	for _, command := range app.Commands {
		if command.Name != "help" {
			commands = append(commands, command)
		}
	}
	return commands
}

// An option is a flag as completion and the man page see it.
type option struct {
	name, usage string
	value       string // what its value is called; "" for a switch
	choices     string // separated by spaces
}

var valueName = regexp.MustCompile("`(\\w+)`")

func optionsOf(command *cli.Command) (options []option) {
	for _, flag := range command.Flags {
		usage := flag.(cli.DocGenerationFlag).GetUsage()
		o := option{name: flag.Names()[0], usage: valueName.ReplaceAllString(usage, "$1")}
		if generic, ok := flag.(*cli.GenericFlag); ok {
			o.value, o.choices = valueName.FindStringSubmatch(usage)[1], strings.Join(generic.Value.(*value).choices, " ")
		}
		if o.name != "help" {
			options = append(options, o)
		}
	}
	return options
}

func completeBash(w io.Writer, commands []*cli.Command) {
	var names []string
	fmt.Fprint(w, "_mazejudge() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n  case \"${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD-1]} $word\" in\n")
	for _, command := range commands {
		names = append(names, command.Name)
		flags := "--help"
		for _, o := range optionsOf(command) {
			if flags += " --" + o.name; o.choices != "" {
				fmt.Fprintf(w, "    '%s --%s '*) words='%s' ;;\n", command.Name, o.name, o.choices)
			}
		}
		fmt.Fprintf(w, "    '%s '*' -'*) words='%s' ;;\n", command.Name, flags)
	}
	fmt.Fprintf(w, "  esac\n  [[ $COMP_CWORD == 1 || ${COMP_WORDS[1]} == help ]] && words='%s help'\n", strings.Join(names, " "))
	fmt.Fprint(w, "  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o default -F _mazejudge mazejudge\n")
}

func completeZsh(w io.Writer, commands []*cli.Command) {
	fmt.Fprint(w, "#compdef mazejudge\n_mazejudge() {\n  if (( CURRENT == 2 )); then\n    local -a names=(\n")
	for _, command := range commands {
		fmt.Fprintf(w, "      %s\n", shellWord(command.Name+":"+command.Usage))
	}
	fmt.Fprint(w, "    )\n    _describe command names\n    return\n  fi\n  shift words\n  (( CURRENT-- ))\n  case $words[1] in\n")
	for _, command := range commands {
		fmt.Fprintf(w, "    %s) _arguments", command.Name)
		for _, o := range optionsOf(command) {
			spec := fmt.Sprintf("--%s[%s]", o.name, strings.ReplaceAll(o.usage, ":", `\:`))
			if o.choices != "" {
				spec += ":" + o.value + ":(" + o.choices + ")"
			} else if o.value != "" {
				spec += ":" + o.value + ":_files"
			}
			fmt.Fprintf(w, " \\\n      %s", shellWord(spec))
		}
		fmt.Fprint(w, " '*:file:_files' ;;\n")
	}
	fmt.Fprint(w, "  esac\n}\nif [[ $funcstack[1] == _mazejudge ]]; then _mazejudge \"$@\"; else compdef _mazejudge mazejudge; fi\n")
}

func completeFish(w io.Writer, commands []*cli.Command) {
	for _, command := range commands {
		fmt.Fprintf(w, "complete -c mazejudge -f -n __fish_use_subcommand -a %s -d %s\n", command.Name, shellWord(command.Usage))
		for _, o := range optionsOf(command) {
			takes := ""
			if o.choices != "" {
				takes = " -x -a " + shellWord(o.choices)
			} else if o.value != "" {
				takes = " -r"
			}
			fmt.Fprintf(w, "complete -c mazejudge -n '__fish_seen_subcommand_from %s' -l %s%s -d %s\n", command.Name, o.name, takes, shellWord(o.usage))
		}
	}
}
