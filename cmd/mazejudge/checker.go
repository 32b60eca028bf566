package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// The exit statuses of other judges' checkers.
const (
	kattisRight   = 42
	kattisWrong   = 43
	testlibFailed = 3
)

// actAsChecker validates an answer for another judge. The jury's answer is not
// needed, since any valid path is right.
//
//	kattis:  INPUT JURY_ANSWER FEEDBACK_DIR < OUTPUT
//	testlib: INPUT OUTPUT JURY_ANSWER
func (s *session) actAsChecker(c *cli.Context, judge string, options validator.Options) error {
	if c.NArg() < 3 {
		return usageError(c, "--checker kattis takes INPUT JURY_ANSWER FEEDBACK_DIR, and --checker testlib INPUT OUTPUT JURY_ANSWER")
	}
	m, saved, err := s.readMaze(c.Args().First())
	if err != nil {
		return err
	}
	outputPath := "-"
	if judge == "testlib" {
		outputPath = c.Args().Get(1)
	}
	_, output, err := s.read(outputPath)
	if err != nil {
		return err
	}

	result := validator.CheckSaved(m, saved, output, options)
	reason, forKattis, forTestlib := fmt.Sprintf("ok: valid, with length %d\n", result.Length), kattisRight, statusDone
	if !result.Valid {
		// A maze that nobody could solve is the jury's failure, not the entrant's.
		if _, err := solver.Solve(m); err != nil {
			return fmt.Errorf("%s: %w", c.Args().First(), err)
		}
		reason, forKattis, forTestlib = fmt.Sprintf("wrong answer: %s: %s\n", result.Fault, result.Message), kattisWrong, statusWrong
	}
	if judge == "testlib" {
		fmt.Fprint(s.stderr, reason)
		return status(forTestlib)
	}
	if err := os.WriteFile(filepath.Join(c.Args().Get(2), "judgemessage.txt"), []byte(reason), 0o666); err != nil {
		return err
	}
	return status(forKattis)
}
