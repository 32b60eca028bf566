package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// valueFlag returns a flag whose text is parsed into a destination.
func valueFlag[T any](s *session, name, usage string, into *T, parse func(string) (T, error)) *cli.GenericFlag {
	return &cli.GenericFlag{Name: name, Usage: usage, Value: &value{set: func(text string) (err error) {
		*into, err = parse(text)
		if err != nil {
			s.badValue = fmt.Errorf("--%s: %w", name, err)
		}
		return err
	}}}
}

func textFlag(s *session, name, usage string, into *string) *cli.GenericFlag {
	return valueFlag(s, name, usage, into, nonEmpty)
}

func nonEmpty(text string) (string, error) {
	if text == "" {
		return "", errors.New("the value is empty")
	}
	return text, nil
}

// choiceFlag returns a flag that takes one of a few words.
func choiceFlag[T ~string](s *session, name, usage string, into *T, choices ...T) *cli.GenericFlag {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	flag := valueFlag(s, name, usage+": "+strings.Join(words, ", "), into, func(text string) (T, error) {
		word := strings.ToLower(text)
		if slices.Contains(words, word) {
			return T(word), nil
		}
		return "", fmt.Errorf("%q is not one of %s", text, strings.Join(words, ", "))
	})
	flag.Value.(*value).choices = words
	return flag
}

func switchFlag(name, usage string, into *bool) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, Destination: into, DisableDefaultText: true}
}

func between(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		return n, nil
	}
}

func share(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !(x >= 0 && x <= 1) {
		return 0, fmt.Errorf("%q is not a number from 0 to 1, such as 0.1", text)
	}
	return x, nil
}

// optional adapts a parser to a destination for which nil means "not given".
func optional[T any](parse func(string) (T, error)) func(string) (*T, error) {
	return func(text string) (*T, error) {
		parsed, err := parse(text)
		return &parsed, err
	}
}

func (s *session) dirFlag() cli.Flag {
	return textFlag(s, "dir", "the contest's folder `DIR` (default: the current one)", &s.dir)
}

func (s *session) formatFlag(formats ...report.Format) cli.Flag {
	return choiceFlag(s, "format", "the output's `FORMAT`", &s.format, formats...)
}

func (s *session) tableFormatFlag(more ...report.Format) cli.Flag {
	return s.formatFlag(append([]report.Format{report.Terminal, report.JSON, report.CSV, report.Markdown}, more...)...)
}

func (s *session) outFlag() cli.Flag {
	return textFlag(s, "out", "write to `FILE` instead of standard output", &s.out)
}

func (s *session) kindFlag() cli.Flag {
	return choiceFlag(s, "kind", "the `KIND` of contest, which is potm unless the folder says otherwise", &s.options.Kind, contest.Kinds()...)
}

func (s *session) marksFlag() cli.Flag {
	return choiceFlag(s, "marks", "the `TEST` of a potm answer: whether it may have stars off its path", &s.options.Marks, validator.AnyMarks, validator.PathMarks)
}

func (s *session) rosterFlag() cli.Flag {
	return textFlag(s, "roster", "a CSV `FILE` with the columns student, entry and percent", &s.options.Roster)
}

func (s *session) isolationFlag() cli.Flag {
	return choiceFlag(s, "isolation", "the sandbox's `LEVEL` (default: the strongest that works)", &s.options.Isolation, "namespaces", "landlock", "none")
}

// resultFlags are those of a command that reads the standings.
func (s *session) resultFlags(more ...cli.Flag) []cli.Flag {
	return append([]cli.Flag{s.dirFlag(), s.marksFlag(), s.rosterFlag()}, more...)
}

// shapeFlags describe generated mazes, apart from their family.
func (s *session) shapeFlags() []cli.Flag {
	plan := &s.options.Plan
	return []cli.Flag{
		s.kindFlag(),
		valueFlag(s, "seed", "the `NUMBER` that picks the random mazes; the same one gives the same mazes", &plan.Seed, optional(contest.ParseSeed)),
		valueFlag(s, "count", "the `NUMBER` of mazes", &plan.Count, between(1, contest.MaxMazes)),
		valueFlag(s, "rows", "the `NUMBER` of rows", &plan.Rows, between(1, maze.MaxSide)),
		valueFlag(s, "cols", "the `NUMBER` of columns", &plan.Cols, between(1, maze.MaxSide)),
		valueFlag(s, "loops", "the `SHARE` of inner walls that are opened, from 0 to 1", &plan.Loops, optional(share)),
		valueFlag(s, "keys", "the `NUMBER` of keys in a keys maze", &plan.Keys, optional(between(0, maze.MaxSide*maze.MaxSide))),
	}
}

func (s *session) algorithmFlag() cli.Flag {
	var names []string
	for _, algorithm := range generator.Algorithms(maze.Potm) {
		names = append(names, string(algorithm))
	}
	names = append(names, string(generator.All))
	return choiceFlag(s, "algorithm", "the `FAMILY` of mazes, or all for the kind's whole range of families, sizes and loops", &s.options.Plan.Algorithm, names...)
}

func (s *session) mainFlag() cli.Flag {
	return textFlag(s, "main", "the `FILE` that starts the program, where an entry holds several", &s.options.Main)
}

// judgingFlags are those of a command that runs entries.
func (s *session) judgingFlags(more ...cli.Flag) []cli.Flag {
	limits := &s.options.Limits
	return slices.Concat(more, []cli.Flag{s.dirFlag()}, s.shapeFlags(), []cli.Flag{
		textFlag(s, "mazes", "a `PATH` to one maze or a folder of them, in place of generated ones", &s.options.Plan.Path),
		switchFlag("skip-unsolvable", "leave out those of them that have no solution", &s.options.SkipUnsolvable),
		s.marksFlag(),
		valueFlag(s, "time-limit", "the CPU `TIME` of one run, such as 2s (default: 10s)", &limits.Time, contest.ParseTime),
		valueFlag(s, "memory-limit", "the `SIZE` of one run's memory, such as 256MiB (default: 512MiB)", &limits.Memory, contest.ParseSize),
		valueFlag(s, "jobs", "the `NUMBER` of runs at a time (default: what cores and memory allow)", &s.options.Jobs, between(1, 1024)),
		s.isolationFlag(),
	})
}

func (s *session) cacheSizeFlag() cli.Flag {
	return valueFlag(s, "cache-size", "the `SIZE` within which the cache of builds is kept (default: 2GiB)", &s.options.CacheSize, contest.ParseSize)
}

// formatsByExtension are the formats, other than text, that a file's name stands for.
var formatsByExtension = map[string]report.Format{
	".svg": report.SVG, ".png": report.PNG, ".html": report.HTML, ".htm": report.HTML,
	".pdf": "pdf", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".xlsx": "xlsx", // no command writes these
}

// chooseFormat lets the extension of --out choose the format, unless --format does.
func (s *session) chooseFormat(c *cli.Context) error {
	flag, hasFormats := c.Generic("format").(*value)
	implied := formatsByExtension[strings.ToLower(filepath.Ext(s.out))]
	switch {
	case !hasFormats || implied == "" || implied == s.format:
	case s.format == "" && slices.Contains(flag.choices, string(implied)):
		s.format = implied
	case s.format == "":
		return usageError(c, "--out %s: %s does not write %s, only %s", s.out, c.Command.Name, implied, strings.Join(flag.choices, ", "))
	default:
		s.warn(fmt.Sprintf("%s will hold %s, not %s, since --format says so", s.out, s.format, implied))
	}
	return nil
}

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
		var o option
		switch flag := flag.(type) { // Their method Names runs a regular expression.
		case *cli.BoolFlag:
			o = option{Name: flag.Name, Usage: flag.Usage}
		case *cli.GenericFlag:
			o = option{Name: flag.Name, Usage: strings.ReplaceAll(flag.Usage, "`", ""), Value: strings.Split(flag.Usage, "`")[1], Choices: flag.Value.(*value).choices}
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
