package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/deliver"
	"github.com/mazejudge/mazejudge/store/record"
)

func (s *session) feedbackCommand() *cli.Command {
	var out, worksheet string
	var request deliver.FeedbackRequest
	var hide, show bool
	return &cli.Command{
		Name: "feedback", Usage: "write each entrant's own page and text; runs nothing",
		Description: "ENTRY.html and ENTRY.txt hold the points item by item, each maze with its fault, and the compiler's\n" +
			"output, and nothing of anyone else. The mazes are hidden while anyone's work can still count.\n\n" +
			examples("mazejudge feedback --out feedback", "mazejudge feedback --for moodle --gradebook worksheet.csv --out feedback.zip"),
		Flags: s.resultFlags(
			textFlag(s, "out", "the `DIR` to write; with --for, it may be the name of a zip", &out),
			choiceFlag(s, "for", "write the zip that this `SYSTEM` takes back", &request.For, record.Canvas, record.Moodle),
			textFlag(s, "gradebook", "with --for moodle, the assignment's grading worksheet `FILE`", &worksheet),
			switchFlag("hide-mazes", "leave out the mazes, and whatever would reveal them", &hide),
			switchFlag("show-mazes", "show the mazes even if work can still count", &show)),
		Action: s.withResults(func(c *cli.Context, contest *judge.Contest) (err error) {
			switch {
			case out == "":
				return usageError(c, "--out DIR is missing; add a folder such as --out feedback")
			case hide && show:
				return usageError(c, "--hide-mazes and --show-mazes contradict each other; keep one")
			case request.For == "" && isZip(out):
				return usageError(c, "a zip needs --for canvas or --for moodle")
			case (request.For == record.Moodle) != (worksheet != ""):
				return usageError(c, "--for moodle and --gradebook WORKSHEET go together: only the worksheet shows whom Moodle would give each file")
			case hide || show:
				request.HideMazes = &hide
			}
			if worksheet != "" {
				if request.Worksheet.Name, request.Worksheet.Data, err = s.read(worksheet); err != nil {
					return err
				}
			}
			feedback, err := deliver.NewFeedback(contest, request)
			s.tell(feedback.Notes)
			if err != nil {
				return err
			} else if request.For != "" {
				return s.packFeedback(c.Context, feedback, request.For, out)
			}
			stale, err := feedback.Save(c.Context, out)
			if err != nil {
				return err
			}
			if stale != nil {
				s.warn(fmt.Sprintf("%s also holds earlier feedback that is out of date; delete these pages and their texts: %s", out, strings.Join(stale, ", ")))
			}
			return s.say("Pages written to %s, each with its text: %d", out, feedback.Pages())
		}),
	}
}

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// packFeedback writes the zip that a course system takes back.
func (s *session) packFeedback(ctx context.Context, feedback deliver.Feedback, system record.System, out string) error {
	path := out
	if !isZip(out) {
		path = filepath.Join(out, string(system)+".zip")
		if err := os.MkdirAll(out, 0o700); err != nil {
			return err
		}
	}
	if !deliver.IsFeedbackZip(path) {
		return fmt.Errorf("%s is not earlier feedback, so it is not replaced; choose another name with --out", path)
	}
	if err := (destination{out: path}).write(func(file io.Writer) error { return feedback.Pack(ctx, file) }); err != nil {
		return err
	}
	return s.say("Pages written to %s, each with its text: %d", path, feedback.Pages())
}
