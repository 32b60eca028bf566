package main

import (
	"context"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/deliver"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score/course"
)

func (s *session) gradesCommand() *cli.Command {
	var gradebook, column string
	return &cli.Command{
		Name: "grades", Usage: "print each student's points, or fill in a gradebook",
		Description: "Without a roster, each entry is a student. --gradebook fills in a copy of the CSV\n" +
			"file exported from Canvas or Moodle, and lists what it replaced and could not match.\n" +
			"What a Moodle worksheet says of late work is stored, and counts from then on.\n\n" +
			examples("mazejudge grades --roster roster.csv", "mazejudge grades --gradebook export.csv --column Maze --out upload.csv"),
		Flags: s.resultFlags(s.tableFormatFlag(), s.outFlag(),
			textFlag(s, "gradebook", "the exported CSV `FILE`, which is never changed", &gradebook),
			textFlag(s, "column", "the `NAME` of the gradebook's column, if several fit", &column)),
		Action: s.withResults(func(c *cli.Context, opened *judge.Contest) error {
			switch {
			case column != "" && gradebook == "":
				return usageError(c, "--column needs --gradebook FILE, the export whose column it names")
			case sameFile(gradebook, s.out):
				return fmt.Errorf("--out %s would overwrite the file that is being read; choose another name", s.out)
			case gradebook != "":
				return s.fillGradebook(c.Context, opened, gradebook, column)
			}
			board, notes, err := deliver.Grades(opened)
			if err != nil {
				return err
			}
			defer s.tell(notes)
			return s.print(func(p *report.Printer) { p.Grades(board) })
		}),
	}
}

func (s *session) fillGradebook(ctx context.Context, opened *judge.Contest, path, column string) error {
	name, data, err := s.read(path)
	if err != nil {
		return err
	}
	filled, err := deliver.Gradebook(opened, course.Export{Name: name, Data: data, Column: column})
	switch {
	case err != nil:
	case filled.Write == nil:
		err = s.say("The worksheet's times are stored; see `mazejudge leaderboard`.")
	default:
		err = s.write(func(w io.Writer) error { return filled.Write(ctx, w) })
	}
	if err == nil {
		s.tell(filled.Notes)
	}
	return err
}
