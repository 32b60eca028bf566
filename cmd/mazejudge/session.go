package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render"
	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render/picture"
	"github.com/mazejudge/mazejudge/judge"
)

// A session is one run of the program: its streams, and the flags that commands share.
type session struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	dir     string
	out     string
	format  render.Format
	options judge.Options

	badValue error // why a flag's value was refused
	failure  int   // the exit status of an error
	judging  atomic.Bool
	bar      *progressbar.ProgressBar
}

// withContest opens the contest for the duration of do.
func (s *session) withContest(do func(*judge.Contest) error) error {
	c, err := judge.Open(s.contestDir(), s.judgeOptions())
	if err != nil {
		return err
	}
	defer c.Close()
	if c.Holds(s.out) {
		return fmt.Errorf("--out %s would overwrite a part of the contest; choose another name", s.out)
	}
	s.judging.Store(true)
	return do(c)
}

func (s *session) contestDir() string { return cmp.Or(s.dir, ".") }

func (s *session) judgeOptions() judge.Options {
	options := s.options
	options.Notify = s.notify
	if _, _, ok := terminalSize(s.stderr); ok {
		options.Progress = s.progress
	}
	return options
}

// notify writes a message to standard error.
func (s *session) notify(message string) {
	s.clearProgress()
	fmt.Fprintln(s.stderr, "mazejudge:", render.PlainLines(message))
}

func (s *session) warn(warnings []string) {
	for _, warning := range warnings {
		s.notify("warning: " + warning)
	}
}

// fail reports what the judge could not do, if there is anything.
func (s *session) fail(problems []error) error {
	for _, problem := range problems {
		s.notify(problem.Error())
	}
	if len(problems) > 0 {
		return status(statusFailed)
	}
	return nil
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
		window := picture.Window{Columns: 160}
		if columns, rows, ok := terminalSize(w); ok {
			window = picture.Window{Columns: columns, Rows: rows, Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
		}
		p := render.NewPrinter(w, s.format, window)
		do(p)
		return p.Flush()
	})
}

func terminalSize(w io.Writer) (columns, rows int, ok bool) {
	file, ok := w.(*os.File)
	if !ok {
		return 0, 0, false
	}
	columns, rows, err := term.GetSize(int(file.Fd()))
	return columns, rows, err == nil
}
