package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/bounded"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/deliver"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/validator/convert"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A session is one run of the program: its streams, and the flags that commands share.
type session struct {
	grid *maze.GridFormat // of the mazes that a command reads or writes; see useGrid

	stdin *os.File
	destination
	messages

	dir     string
	checker string
	options judge.Options

	badValue error // why a flag's value was refused
	judging  atomic.Bool
	serving  atomic.Bool
}

// withContest returns an action that has the contest open while do runs.
func (s *session) withContest(do func(*cli.Context, *judge.Contest) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		contest, err := judge.Open(s.contestDir(), s.judgeOptions())
		if err != nil {
			return err
		}
		defer contest.Close()
		if err := s.checkOut(contest, s.contestDir()); err != nil {
			return err
		}
		s.judging.Store(true)
		return do(c, contest)
	}
}

// withResults is withContest for a command that only reads the results.
func (s *session) withResults(do func(*cli.Context, *judge.Contest) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		collectEarly()
		return s.withContest(do)(c)
	}
}

// collectEarly suits a command whose results stay in memory throughout.
func collectEarly() { limitGarbage(40) }

// checkOut refuses an --out that is a part of the contest in dir.
func (s *session) checkOut(contest *judge.Contest, dir string) error {
	if contest.Holds(s.out) || sameFile(s.out, filepath.Join(dir, deliver.PseudonymsFile)) {
		return fmt.Errorf("--out %s would overwrite a part of the contest; choose another name", s.out)
	}
	return nil
}

func (s *session) contestDir() string { return cmp.Or(s.dir, ".") }

// dirOption returns what a command that is suggested needs, after a space, to find the contest.
func (s *session) dirOption() string {
	if s.contestDir() == "." {
		return ""
	}
	return " --dir " + shellWord(s.dir)
}

func (s *session) judgeOptions() judge.Options {
	options := s.options
	options.Log = s.logger()
	if term.IsTerminal(int(s.stderr.Fd())) {
		barWidth := 30
		if options.Executor != nil {
			barWidth = 10 // leaves room for the workers
		}
		options.Progress = func(stage string, done, total int) { s.progress(stage, done, total, barWidth) }
	}
	return options
}

// print writes what do renders to standard output, or to the file of --out.
func (s *session) print(do func(*report.Printer)) error {
	s.clearProgress()
	return s.render(do)
}

// tell writes notes to standard error.
func (s *session) tell(notes deliver.Notes) {
	for _, note := range notes {
		if note.Warning {
			s.warn(note.Text)
		} else {
			s.notify(note.Text)
		}
	}
}

// say prints one line.
func (s *session) say(format string, args ...any) error {
	return s.print(func(p *report.Printer) { p.Line(format, args...) })
}

// maxInput leaves room for the largest maze in UTF-16.
const maxInput = 256 << 20

// read returns the content of a file, or of standard input for "-", and its name for messages.
func (s *session) read(path string) (name string, data []byte, err error) {
	if path == "-" {
		name = "standard input"
		data, err = bounded.Read(s.stdin, name, maxInput)
		return name, data, err
	}
	if data, err = bounded.ReadFile(path, maxInput); errors.Is(err, syscall.EISDIR) {
		err = fmt.Errorf("%s is a folder; name one file in it", path)
	}
	return path, data, err
}

// readMaze returns a maze and its file as it was saved.
func (s *session) readMaze(path string) (*maze.Maze, []byte, error) {
	name, data, err := s.read(path)
	if err != nil {
		return nil, nil, err
	}
	m, err := s.parseMaze(name, data)
	return m, data, s.withConvertHint(err, data)
}

// useGrid makes the commands that read a maze read it as the contest's [grid] says, unless --kind names another kind.
func (s *session) useGrid(settings contest.Settings) (err error) {
	if cmp.Or(s.options.Kind, settings.Kind) == maze.Grid {
		s.options.Kind = maze.Grid
		s.grid, err = settings.Grid.Format()
	}
	return err
}

// parseMaze reads a maze of the kind that was asked for, or else of any.
func (s *session) parseMaze(name string, data []byte) (*maze.Maze, error) {
	if s.grid != nil {
		return s.grid.Parse(name, data)
	}
	return maze.Parse(name, data, s.options.Kind)
}

// withConvertHint adds to the error for a file that is not a maze of a kind, if it is one of another form.
func (s *session) withConvertHint(err error, data []byte) error {
	if err != nil && s.grid != nil {
		return fmt.Errorf("%w; the format is that of [grid] in %s", err, filepath.Join(s.contestDir(), contest.FileName))
	} else if err == nil || convert.Recognise(data) == "" {
		return err
	}
	return fmt.Errorf("%w; the file is a maze in another form, which `mazejudge convert` reads, as does `solve` without --kind", err)
}

// kindNamed returns, with its default settings, the kind that a flag or a maze that was read names.
func kindNamed(name maze.Kind) *kind.Kind {
	k, _ := kind.New(contest.KindSpec{Name: name}) // Neither can name an unknown one.
	return k
}

// refuseForPackage fails for a command that works on mazes, if the kind that is asked for, or else the contest's, is a package.
func (s *session) refuseForPackage(command string) error {
	settings, _ := contest.Load(s.contestDir()) // A command that needs them reports their mistakes.
	if cmp.Or(s.options.Kind, settings.Kind) == contest.Package {
		return kind.NotForPackages(command)
	}
	return nil
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// shellWord quotes a path so that it can be pasted into a shell.
func shellWord(path string) string {
	if strings.ContainsAny(path, " \t\n'\"\\$`!&|;<>()[]{}*?#~") {
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return path
}
