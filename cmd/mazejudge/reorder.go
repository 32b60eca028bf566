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
		commands = append(commands, firstWord(command.Name))
		for _, o := range optionsOf(command) {
			takesValue[o.Name] = o.Value != ""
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

	help := slices.Contains(names, "help") || slices.Contains(names, "h")
	switch {
	case slices.Contains(names, "version") || slices.Equal(names, []string{"v"}) || slices.Equal(words, []string{"version"}):
		return []string{"--version"}, nil
	case len(words) > 1 && words[0] == "help":
		words, help = words[1:], true
	case len(words) == 0 && len(args) > 0 && !help:
		return nil, errors.New("a command is missing; `mazejudge help` lists them")
	case len(words) == 0 || words[0] == "help":
		return []string{"--help"}, nil
	}
	// A command such as "worker add" has a name of two words.
	if len(words) > 1 && app.Command(words[0]+" "+words[1]) != nil {
		words = append([]string{words[0] + " " + words[1]}, words[2:]...)
	}
	command := app.Command(words[0])
	group := groupsOf(app.Commands)[words[0]]
	switch {
	case group != nil && help:
		return []string{"--help"}, nil
	case group != nil:
		return nil, fmt.Errorf("%s needs one of these after it: %s", words[0], strings.Join(group, ", "))
	case command == nil:
		return nil, fmt.Errorf("unknown command %q; %s", words[0], suggest(words[0], commands, "", "`mazejudge help` lists them"))
	}
	if help {
		return []string{command.Name, "--help"}, nil
	}
	known := []string{"help"}
	for _, flag := range command.Flags {
		known = append(known, flag.Names()...)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s has no flag --%s; %s", command.Name, name, suggest(name, known, "--", "see `mazejudge help "+command.Name+"`"))
		}
	}
	return slices.Concat(words[:1], flags, []string{"--"}, words[1:]), nil
}

// suggest offers the candidate of which word is a likely misspelling, or else the fallback.
func suggest(word string, candidates []string, prefix, fallback string) string {
	nearest := 3 // two edits, such as a pair of swapped letters, and no more
	for _, candidate := range candidates {
		edits := smetrics.WagnerFischer(strings.ToLower(word), candidate, 1, 1, 2)
		if len(word) >= 3 && strings.HasPrefix(candidate, word) {
			edits = 1
		}
		if edits < nearest {
			nearest, fallback = edits, "did you mean "+prefix+candidate+"?"
		}
	}
	return fallback
}
