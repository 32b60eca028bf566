package main

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/convert"
	"github.com/mazejudge/mazejudge/validator/lazy"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func (s *session) validateCommand() *cli.Command {
	var design bool
	grids := &gridReader{session: s}
	return &cli.Command{
		Name: "validate", ArgsUsage: "MAZE [ANSWER]", Usage: "check a maze, or an answer to it",
		Description: "With MAZE alone: is it a legal, solvable maze of its kind? With ANSWER: is that valid,\n" +
			"and how long is it against the optimum? The exit status is 1 if not. With --checker,\n" +
			"arguments and exit status are those of that judge's checkers. An answer to a grid, a\n" +
			"Moving AI map or a PNG takes the flags that solve took. In a grid contest's folder, or with its\n" +
			"--dir, both files are checked against its settings.\n\n" + examples(
			"mazejudge validate maze.txt",
			"mazejudge validate maze.txt answer.txt --marks path",
			"mazejudge validate --design my-maze.txt",
			"mazejudge validate --checker testlib input output jury"),
		Flags: slices.Concat([]cli.Flag{s.kindFlag(), s.marksFlag(), s.dirFlag(), s.formatFlag(report.Text, report.JSON),
			switchFlag("design", "also apply the test for a designed keys or mouse maze", &design)}, grids.flags(), s.checkerFlags()),
		Action: func(c *cli.Context) error {
			if err := s.refuseForPackage("validate"); err != nil {
				return err
			}
			settings, err := contest.Load(s.contestDir())
			if err == nil && !grids.hasFlags() {
				err = s.useGrid(settings)
			}
			if err != nil {
				return err
			}
			options := validator.Options{Marks: cmp.Or(s.options.Marks, settings.Marks), Shortest: settings.KindSpec(maze.Grid).RequireShortest}
			switch s.checker {
			case "kattis":
				return s.checkForKattis(c, options)
			case "testlib":
				return s.checkForTestlib(c, options)
			}

			var validation report.Validation
			switch {
			case c.NArg() == 1:
				validation, err = grids.validateMaze(c.Args().First(), design, options)
			case design:
				return usageError(c, "--design checks a maze, and takes no ANSWER")
			case c.Args().First() == "-" && c.Args().Get(1) == "-":
				return usageError(c, "only one of MAZE and ANSWER can come from standard input")
			default:
				validation, err = grids.validateAnswer(c.Args().First(), c.Args().Get(1), options)
			}
			if err == nil && validation.Fault == validator.Undecided {
				return errors.New(validation.Message)
			} else if err == nil {
				err = s.print(func(p *report.Printer) { p.Validation(validation) })
			}
			if err == nil && !validation.Valid {
				return status(statusWrong)
			}
			return err
		},
	}
}

func (r *gridReader) validateAnswer(mazePath, answerPath string, options validator.Options) (v report.Validation, err error) {
	name, saved, err := r.read(mazePath)
	if err != nil {
		return v, err
	}
	_, answer, err := r.read(answerPath)
	if err != nil {
		return v, err
	}
	m, grid, err := r.parse(name, saved)
	if err != nil {
		return v, err
	}
	v = report.Validation{Maze: m, Answered: true}
	if grid != nil {
		v.Form, v.Result = grid.Form, grid.Check(answer, options)
	} else {
		v.Result = validator.CheckSaved(m, saved, answer, options)
	}
	if v.Solution, err = solver.Solve(m); err != nil {
		return v, fmt.Errorf("%s: %w", name, err)
	}
	return v, nil
}

func (r *gridReader) validateMaze(path string, design bool, options validator.Options) (v report.Validation, err error) {
	name, data, err := r.read(path)
	if err != nil {
		return v, err
	}
	kind, unseenWalls := r.options.Kind, "changed walls cannot be seen without the original: mazejudge validate ORIGINAL "+shellWord(path)
	if design && kind != "" && !kindNamed(kind).HasDesign() {
		return v, fmt.Errorf("--design has no test for %s mazes, only for keys and mouse; leave it out", kind)
	}
	var answer []byte
	if !design && kindNamed(kind).AnswerInMaze {
		v.Maze, answer, v.Answered, err = validator.ParseSolved(name, data)
	}
	if !v.Answered {
		v.Maze, err = r.parseMaze(name, data)
	}
	switch {
	case err == nil && r.hasFlags():
		return v, r.refuseFlags(name, v.Maze)
	case err != nil && kind == "" && !design:
		grid, err := r.readGrid(convert.ReadSolved, name, data)
		if err == nil {
			v = report.Validation{Maze: grid.Maze, Form: grid.Form, Answered: true, Result: grid.Check(data, options), Remark: unseenWalls}
			// A broken path may be all that there is of a way through, and is still only a wrong answer.
			v.Solution, _ = solver.Solve(grid.Maze)
			return v, nil
		} else if !errors.Is(err, convert.ErrNoPath) {
			return v, err
		}
	}
	if err == nil && design && !kindNamed(v.Maze.Kind).HasDesign() {
		v.Maze, err = maze.Parse(name, data, maze.Keys) // Some files are both digits and keys.
	}
	if err == nil {
		err = v.Maze.CheckSize()
	}
	if err == nil {
		v.Solution, err = solver.Solve(v.Maze)
	}
	if err == nil && design {
		problems := validator.CheckDesign(v.Maze)
		if len(problems) > 0 {
			err = errors.New("it earns no credit as a design: " + strings.Join(problems, "; "))
		}
	}

	var syntax *maze.SyntaxError
	switch {
	case errors.As(err, &syntax):
		return report.Validation{Result: validator.Result{Line: syntax.Line, Column: syntax.Column, Message: r.withConvertHint(err, data).Error()}}, nil
	case err != nil:
		return report.Validation{Result: validator.Result{Message: name + ": " + err.Error()}}, nil
	case v.Answered:
		v.Result = validator.Check(v.Maze, answer, options)
		v.Remark = unseenWalls
	case design:
		v.Valid, v.Remark = true, "it qualifies as a design"
	default:
		v.Valid, v.Remark = true, validator.Warning(v.Maze)
	}
	return v, nil
}

// An outcome is a checker's verdict, as other judges name it.
type outcome struct {
	label           string // precedes the reason
	xml             string // in testlib's report
	kattis, testlib status
}

var (
	rightAnswer   = outcome{"ok", "accepted", 42, 0}
	wrongAnswer   = outcome{"wrong answer", "wrong-answer", 43, 1}
	noOutput      = outcome{"wrong output format", "presentation-error", statusFailed, 2}
	checkerFailed = outcome{"FAIL", "fail", statusFailed, 3}
)

// callsTestlib matches a command line on which even a mistake must end with
// checkerFailed, since testlib takes the status 2 for the entrant's fault.
var callsTestlib = lazy.Regexp(`(?i)(^| )--?checker[ =]testlib( |$)`)

// checkerFlags are --checker, and those that testlib's checkers are called with.
func (s *session) checkerFlags() []cli.Flag {
	anything := func(text string) (string, error) { return text, nil }
	return []cli.Flag{
		choiceFlag(s, "checker", "act as a checker for another `JUDGE`", &s.checker, "kattis", "testlib"),
		&cli.BoolFlag{Name: "appes", Aliases: []string{"APPES"}, Usage: "write testlib's report in XML", DisableDefaultText: true},
		valueFlag(s, "testset", "the `NAME` of testlib's test set, which is ignored", new(string), anything),
		valueFlag(s, "group", "the `NAME` of testlib's group, which is ignored", new(string), anything),
	}
}

// checkForKattis takes INPUT JURY_ANSWER FEEDBACK_DIR, and the output on standard input.
func (s *session) checkForKattis(c *cli.Context, options validator.Options) error {
	if c.NArg() < 3 {
		return usageError(c, "--checker kattis takes INPUT JURY_ANSWER FEEDBACK_DIR")
	}
	result, reason := s.checkOutput(c.Args().First(), "-", options)
	if result.kattis == statusFailed {
		s.notify(reason)
	}
	err := os.WriteFile(filepath.Join(c.Args().Get(2), "judgemessage.txt"), []byte(result.label+": "+reason+"\n"), 0o666)
	return cmp.Or[error](err, result.kattis)
}

// checkForTestlib takes INPUT OUTPUT JURY_ANSWER [REPORT [-appes]].
func (s *session) checkForTestlib(c *cli.Context, options validator.Options) error {
	if c.NArg() < 3 || c.NArg() > 4 {
		return usageError(c, "--checker testlib takes INPUT OUTPUT JURY_ANSWER [REPORT [-appes]]")
	}
	result, reason := s.checkOutput(c.Args().First(), c.Args().Get(1), options)
	fmt.Fprintf(s.stderr, "%s: %s\n", result.label, reason)
	if c.NArg() == 3 {
		return result.testlib
	}
	if c.Bool("appes") {
		reason = fmt.Sprintf(`<?xml version="1.0" encoding="utf-8"?><result outcome = "%s">%s</result>`+"\n", result.xml, html.EscapeString(reason))
	}
	return cmp.Or[error](os.WriteFile(c.Args().Get(3), []byte(reason), 0o666), result.testlib)
}

// checkOutput needs no jury's answer, since any valid path is right.
func (s *session) checkOutput(input, output string, options validator.Options) (_ outcome, reason string) {
	m, saved, err := s.readMaze(input)
	if err != nil {
		return checkerFailed, report.PlainLines(err.Error())
	}
	_, answer, unreadable := s.read(output)
	result := validator.CheckSaved(m, saved, answer, options)
	if result.Valid && unreadable == nil {
		if result.Score != nil {
			return rightAnswer, fmt.Sprint("valid, with score ", result.Score.Total)
		}
		return rightAnswer, fmt.Sprint("valid, with length ", result.Length)
	}
	// A maze that nobody could solve is the jury's failure, not the entrant's.
	_, err = solver.Solve(m)
	switch {
	case err != nil:
		return checkerFailed, report.PlainLines(input + ": " + err.Error())
	case unreadable != nil:
		return noOutput, report.PlainLines(unreadable.Error())
	case result.Fault == validator.Undecided:
		return checkerFailed, result.Message
	}
	return wrongAnswer, fmt.Sprintf("%s: %s", result.Fault, result.Message)
}
