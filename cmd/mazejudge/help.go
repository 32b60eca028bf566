package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// overview is what help prints. The cli package's own would put the groups in alphabetical order.
const overview = `mazejudge - {{.Usage}}

Usage: {{.UsageText}}
{{with .Description}}
{{.}}
{{end}}{{$group := ""}}{{range .VisibleCommands}}{{if .Category}}{{if ne .Category $group}}{{$group = .Category}}
{{$group}}:
{{end}}  {{printf "%-16s" .Name}} {{.Usage}}
{{end}}{{end}}
"mazejudge help COMMAND" lists a command's options, and "mazejudge --version" prints the version.
`

// forUsers puts commands under one heading of the overview.
func forUsers(heading string, commands ...*cli.Command) []*cli.Command {
	for _, command := range commands {
		command.Category = heading
	}
	return commands
}

// showOnlyGroup narrows the overview to the commands whose first word is group.
func showOnlyGroup(app *cli.App, group string) {
	app.UsageText, app.Description = "mazejudge "+group+" COMMAND [options] [arguments]", ""
	app.Commands = slices.DeleteFunc(app.Commands, func(c *cli.Command) bool { return firstWord(c.Name) != group })
}

func examples(lines ...string) string { return "Examples:\n  " + strings.Join(lines, "\n  ") }

// conventions is part of the help of the commands that run a solver.
const conventions = `What a solver reads and writes depends on --kind:
  potm     The default. Its one argument is the path of a maze file, in which X is wall and
           a space is floor. It writes the maze back to that file, with * on each cell of its
           path from the gap at the top to the gap at the bottom.
  grid     It reads standard input: a line "ROWS COLS", then rows of # (wall), . (floor),
           S (start) and E (end). It prints those rows with * on its path. The table [grid] in
           contest.toml gives other symbols, files and answers.
  digits   It reads the file in.txt: a number N, then N rows of 0 (start), 1 (floor), 2 (end)
           and 3 (wall). It prints those rows with 0 on its path.
  keys     The maze is hidden. A MazeSolver.h defines solveMaze(), which calls look() and move().
           Any other program reads a line "ROW COL HELD TOTAL NORTH EAST SOUTH WEST" and prints
           a line of the moves N, E, S and W, in turn, until it reads "done".
  mouse    The maze is hidden. It prints commands such as wallFront and moveForward, one a line,
           and reads each reply from standard input, as in the simulator mms.
  package  It reads a case from standard input and prints its answer, which the validator of
           your ICPC problem package checks.
"mazejudge init DIR --kind KIND" writes the full rules and a starter program into DIR/handout.`

// explainConvention says how the kind gives its mazes, if some entries have run and never shown a path.
func (s *session) explainConvention(spec contest.KindSpec, standings ...score.Standing) {
	noPath := []validator.Fault{"", validator.NoAnswer, validator.GoalNotReached}
	if spec.Name == maze.Potm { // Its answer is there from the start.
		noPath = append(noPath, validator.SizeChanged, validator.StartUnmarked)
	}
	showsPath := func(run score.Run) bool {
		ran := run.Verdict == record.WrongAnswer || run.Verdict == record.RuntimeError || run.Verdict == record.TimeLimit || run.Verdict == record.OutputLimit
		return !ran || !slices.Contains(noPath, validator.Fault(run.Fault))
	}
	var names []string
	for _, standing := range standings {
		if standing.Solved > 0 {
			continue
		} else if runs, _ := standing.ReadRuns(); len(runs) > 0 && !slices.ContainsFunc(runs, showsPath) { // Without the runs there is only no hint.
			names = append(names, standing.Entry)
		}
	}
	if names == nil {
		return
	}
	const few = 3
	who := strings.Join(names[:min(len(names), few)], ", ")
	if len(names) > few {
		who += fmt.Sprintf(" and %d more", len(names)-few)
	}
	other := "For programs that read the maze from standard input or print their answer, --kind grid fits"
	if spec.Name == maze.Grid || spec.Name == contest.Package {
		other = fmt.Sprintf("The settings input, arguments and output under [%s] in contest.toml change that", spec.Name)
	}
	s.notify(fmt.Sprintf("%s solved no maze. In a %s contest %s.\n%s; see `mazejudge help run`.", who, spec.Name, kind.Convention(spec), other))
}

// otherCommands holds the words that people try for each command.
var otherCommands = map[string]string{
	"run":                   "judge evaluate eval execute exec rejudge add enter",
	"try":                   "test debug watch play simulate",
	"try NEW --against OLD": "compare diff versus vs against",
	"leaderboard":           "rank ranks ranking rankings standings score scores scoreboard board results result table top list ls status entries",
	"generate":              "make create maze mazes random",
	"init":                  "new setup contest configure config",
	"show":                  "explain view inspect info why log logs draw render display print visualize visualise",
	"validate":              "check verify lint",
	"bench":                 "benchmark time timing perf profile speed",
	"report":                "html page publish replay",
	"grades":                "mark marks points gradebook",
	"similar":               "plagiarism moss copying copies cheating duplicates",
	"remove":                "rm delete disqualify withdraw drop",
	"serve":                 "start web host listen",
	"submit":                "upload send push",
	"account list":          "user users login password",
	"convert":               "import",
	"export":                "archive dump",
	"doctor":                "languages diagnose sandbox",
	"help run":              "kind kinds format formats protocol rules potm digits keys mouse grid package",
}

// otherFlags holds the same for flags.
var otherFlags = map[string]string{
	"out": "o output file", "count": "n number num", "rows": "height size", "cols": "width columns", "mazes": "i input maze tests cases",
	"time-limit": "t timeout", "memory-limit": "m", "jobs": "j threads parallel", "kind": "k type", "dir": "d c folder contest",
	"entries": "solvers programs submissions", "against": "baseline vs compare", "rejudge": "force again", "format": "f json csv markdown",
}

// suggestCommand says what to type in place of an unknown command.
func suggestCommand(app *cli.App, word string) string {
	for command, others := range otherCommands {
		if slices.Contains(strings.Fields(others), strings.ToLower(word)) {
			return "did you mean `mazejudge " + command + "`?"
		}
	}
	if _, err := os.Stat(word); err == nil {
		return "`mazejudge try " + shellWord(word) + "` judges a solver, and `mazejudge help` lists the other commands"
	}
	var names []string
	for _, command := range app.Commands {
		names = append(names, firstWord(command.Name))
	}
	if name := nearest(word, names); name != "" {
		return "did you mean " + name + "?"
	}
	return "`mazejudge help` lists the commands"
}

// suggestFlag says which of a command's flags to type in place of an unknown one.
func suggestFlag(command string, known []string, word string) string {
	i := slices.IndexFunc(known, func(flag string) bool { return slices.Contains(strings.Fields(otherFlags[flag]), word) })
	if i >= 0 {
		return "did you mean --" + known[i] + "?"
	} else if flag := nearest(word, known); flag != "" {
		return "did you mean --" + flag + "?"
	}
	return "`mazejudge help " + command + "` lists its flags"
}

// nearest returns the candidate of which word is a likely misspelling, abbreviation or longer form, or "".
func nearest(word string, candidates []string) (found string) {
	word = strings.ToLower(word)
	least := 3 // two edits, such as a pair of swapped letters, and no more
	for _, candidate := range candidates {
		edits := smetrics.WagnerFischer(word, candidate, 1, 1, 2)
		if min(len(word), len(candidate)) >= 3 && (strings.HasPrefix(candidate, word) || len(candidate) > 3 && strings.HasPrefix(word, candidate)) {
			edits = min(edits, 1)
		}
		if edits < least {
			least, found = edits, candidate
		}
	}
	return found
}
