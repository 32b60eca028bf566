package judge

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/validator"
)

func digitsKind() kind {
	// A larger grid, with its digits spaced, would not fit the output that is searched.
	return kind{play: playDigits, expected: "Homework2.java", maxSide: 700}
}

const (
	digitsFile   = "in.txt"
	digitsWindow = 1 << 20 // the end of the output, in which the answer is looked for
)

var (
	fileNotFound = regexp.MustCompile(`(?i)FileNotFound|NoSuchFile|no such file|file.{0,40}(not found|not exist)|(find|open|read) (the )?file`)
	endOfInput   = regexp.MustCompile(`NoSuchElementException|EOFError`)
)

func playDigits(ctx context.Context, box *sandbox.Box, m match) (p played, err error) {
	job := m.job(program.Input{File: digitsFile, Text: m.text})
	job.StdoutIsAnswer, job.KeepStdout = true, digitsWindow
	if p.Result, err = box.Run(ctx, job); err != nil {
		return p, err
	}
	if p.answer = validator.Check(m.maze, p.Stdout, validator.Options{}); p.answer.Valid {
		return p, nil
	}

	// Students often catch the exception and print it, or words of their own.
	switch log := slices.Concat(p.StderrLog, p.StdoutLog); {
	case fileNotFound.Match(log) && !bytes.Contains(log, []byte("Read-only")) && (p.answer.Fault == validator.NoAnswer || p.ExitCode != 0):
		p.hint = "the maze is the file " + digitsFile + " in the working folder"
		if p.ExitCode == 0 {
			p.hint = fmt.Sprintf("it said %q; %s", program.TellingLine(bytes.TrimSpace(log), fileNotFound), p.hint)
		}
	case endOfInput.Match(log):
		p.hint = "it read past the end of its input; nothing is typed at the keyboard, and the maze is the file " + digitsFile
	}
	return p, nil
}
