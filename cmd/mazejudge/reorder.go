package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

// reorder rewrites a command line as COMMAND FLAGS -- ARGUMENTS. The cli
// package would take a flag that follows an argument for another argument.
func reorder(app *cli.App, args []string) ([]string, error) {
	var commands []string
	takesValue := map[string]bool{}
	for _, command := range app.Commands {
		commands = append(commands, command.Name)
		for _, flag := range command.Flags {
			_, takesValue[flag.Names()[0]] = flag.(*cli.GenericFlag)
		}
	}

	var flags, names, words []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case arg == "--":
			words, i = append(words, args[i+1:]...), len(args)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			words = append(words, arg)
		case takesValue[name] && !hasValue && i+1 == len(args):
			return nil, fmt.Errorf("--%s needs a value", name)
		case takesValue[name] && !hasValue:
			flags, names = append(flags, arg, args[i+1]), append(names, name)
			i++
		default:
			flags, names = append(flags, arg), append(names, name)
		}
	}

	switch {
	case slices.Contains(names, "version") || slices.Equal(names, []string{"v"}) || slices.Equal(words, []string{"version"}):
		return []string{"--version"}, nil
	case len(words) > 1 && words[0] == "help":
		words, flags, names = words[1:2], []string{"--help"}, nil
	case len(words) == 0 && len(args) > 0 && !slices.Contains(names, "help") && !slices.Contains(names, "h"):
		return nil, errors.New("a command is missing; `mazejudge help` lists them")
	case len(words) == 0 || words[0] == "help":
		return []string{"--help"}, nil
	}
	command := app.Command(words[0])
	if command == nil {
		return nil, fmt.Errorf("unknown command %q; %s", words[0], suggest(words[0], commands, "", "`mazejudge help` lists them"))
	}
	known := []string{"help", "h"}
	for _, flag := range command.Flags {
		known = append(known, flag.Names()...)
	}
	for _, name := range names {
		if name == "help" || name == "h" {
			return []string{command.Name, "--help"}, nil
		} else if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s has no flag --%s; %s", command.Name, name, suggest(name, known, "--", "see `mazejudge help "+command.Name+"`"))
		}
	}
	return slices.Concat(words[:1], flags, []string{"--"}, words[1:]), nil
}

// suggest offers the candidate that word is a likely slip for, or else the fallback.
func suggest(word string, candidates []string, prefix, fallback string) string {
	nearest := 3 // two edits, such as a pair of swapped letters, and no more
	for _, candidate := range candidates {
		edits := smetrics.WagnerFischer(strings.ToLower(word), candidate, 1, 1, 2)
		if len(word) >= 3 && strings.HasPrefix(candidate, word) {
			edits = 1
		}
		if edits < nearest && len(candidate) > 1 {
			nearest, fallback = edits, "did you mean "+prefix+candidate+"?"
		}
	}
	return fallback
}
