package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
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
	bar      *progressbar.ProgressBar
}

// withContest returns an action that has the contest open while do runs.
func (s *session) withContest(do func(*cli.Context, *judge.Contest) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		contest, err := judge.Open(s.contestDir(), s.judgeOptions())
		if err != nil {
			return err
		}
		defer contest.Close()
		if contest.Holds(s.out) || sameFile(s.out, filepath.Join(s.contestDir(), pseudonymsFile)) {
			return fmt.Errorf("--out %s would overwrite a part of the contest; choose another name", s.out)
		}
		s.judging.Store(true)
		return do(c, contest)
	}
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
	s.clearProgress()
	fmt.Fprintln(s.stderr, "mazejudge:", render.PlainLines(message))
}

func (s *session) warn(warnings ...string) {
	for _, warning := range warnings {
		s.notify("warning: " + warning)
	}
}

func (s *session) progress(stage string, done, total int) {
	if done == 0 || s.bar == nil {
		s.clearProgress()
		s.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(s.stderr), progressbar.OptionSetDescription(stage),
			progressbar.OptionShowCount(), progressbar.OptionSetWidth(30), progressbar.OptionThrottle(50*time.Millisecond),
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	}
	s.bar.Set(done)
}

func (s *session) clearProgress() {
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
