package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render"
	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/validator/picture"
)

// A session is one run of the program: its streams, and the flags that commands share.
type session struct {
	stdin, stdout, stderr *os.File

	dir     string
	out     string
	format  render.Format
	checker string
	options judge.Options

	badValue error // why a flag's value was refused
	judging  atomic.Bool
	serving  atomic.Bool

	terminal      sync.Mutex // guards stderr and the rest, since messages come from any goroutine
	bar           *progressbar.ProgressBar
	stage, detail string // what the bar says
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

// checkOut refuses an --out that is a part of the contest in dir.
func (s *session) checkOut(contest *judge.Contest, dir string) error {
	if contest.Holds(s.out) || sameFile(s.out, filepath.Join(dir, pseudonymsFile)) {
		return fmt.Errorf("--out %s would overwrite a part of the contest; choose another name", s.out)
	}
	return nil
}

func (s *session) contestDir() string { return cmp.Or(s.dir, ".") }

func (s *session) judgeOptions() judge.Options {
	options := s.options
	options.Notify = s.notify
	if term.IsTerminal(int(s.stderr.Fd())) {
		options.Progress = s.progress
	}
	return options
}

// notify writes a message to standard error.
func (s *session) notify(message string) {
	s.terminal.Lock()
	defer s.terminal.Unlock()
	s.clearBar()
	fmt.Fprintln(s.stderr, "mazejudge:", render.PlainLines(message))
}

func (s *session) warn(warnings ...string) {
	for _, warning := range warnings {
		s.notify("warning: " + warning)
	}
}

func (s *session) progress(stage string, done, total int) {
	s.terminal.Lock()
	defer s.terminal.Unlock()
	if done == 0 || s.bar == nil {
		s.clearBar()
		s.stage = stage
		barWidth := 30
		if s.options.Executor != nil {
			barWidth = 10 // leaves room for the workers
		}
		s.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(s.stderr), progressbar.OptionSetDescription(s.description()),
			progressbar.OptionShowCount(), progressbar.OptionSetWidth(barWidth), progressbar.OptionThrottle(50*time.Millisecond),
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	}
	s.bar.Set(done)
}

// describeProgress sets the words that follow the stage.
func (s *session) describeProgress(detail string) {
	s.terminal.Lock()
	defer s.terminal.Unlock()
	s.detail = detail
	if s.bar != nil {
		s.bar.Describe(s.description())
	}
}

func (s *session) description() string { return strings.TrimSuffix(s.stage+": "+s.detail, ": ") }

func (s *session) clearProgress() {
	s.terminal.Lock()
	defer s.terminal.Unlock()
	s.clearBar()
}

func (s *session) clearBar() {
	if s.bar != nil {
		s.bar.Clear()
		s.bar = nil
	}
}

// print writes what do renders to standard output, or to the file of --out.
func (s *session) print(do func(*render.Printer)) error {
	s.clearProgress()
	return s.write(func(w io.Writer) error {
		p := render.NewPrinter(w, s.format, windowOf(w))
		do(p)
		return p.Flush()
	})
}

// windowOf returns the size of a terminal, or else a wide window without a height.
func windowOf(w io.Writer) picture.Window {
	if file, ok := w.(*os.File); ok {
		columns, rows, err := term.GetSize(int(file.Fd()))
		if err == nil {
			return picture.Window{Columns: columns, Rows: rows, Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
		}
	}
	return picture.Window{Columns: 160}
}
