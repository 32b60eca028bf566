package main

import (
	"strings"

	"github.com/urfave/cli/v2"
)

// A value is a flag's parser. The cli package's own would read 010 as eight, and split paths at commas.
type value struct {
	set     func(string) error
	choices []string // for completion
}

func (v *value) Set(text string) error { return v.set(text) }

func (v *value) String() string { return "" }

// An option is a flag as the templates see it.
type option struct {
	Name, Usage string
	Value       string // what its value is called; "" for a switch
	Choices     []string
}

func optionsOf(command *cli.Command) (options []option) {
	for _, flag := range command.Flags {
		usage := flag.(cli.DocGenerationFlag).GetUsage()
		o := option{Name: flag.Names()[0], Usage: strings.ReplaceAll(usage, "`", "")}
		if generic, ok := flag.(*cli.GenericFlag); ok {
			o.Value, o.Choices = strings.Split(usage, "`")[1], generic.Value.(*value).choices
		}
		if o.Name != "help" {
			options = append(options, o)
		}
	}
	return options
}

// groupsOf returns the second words of the commands that have two, by their first.
func groupsOf(commands []*cli.Command) map[string][]string {
	groups := map[string][]string{}
	for _, command := range commands {
		if first, second, ok := strings.Cut(command.Name, " "); ok {
			groups[first] = append(groups[first], second)
		}
	}
	return groups
}

func firstWord(name string) string { return strings.Fields(name)[0] }
