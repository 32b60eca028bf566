package deliver

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/score/course"
)

// Grades returns the board whose Grades are to be printed.
func Grades(c *judge.Contest) (board score.Board, notes Notes, err error) {
	if board, err = c.Leaderboard(); err != nil {
		return board, nil, err
	} else if !board.HasPoints {
		return board, nil, errNoPoints(board)
	}
	for _, g := range board.Grades {
		if g.Unassigned != nil {
			notes.warn(g.Student + " gets no grade: the name of its Canvas file fits two users; --gradebook or a roster can tell which")
		}
	}
	notes.warn(board.Warnings...)
	return board, notes, nil
}

func errNoPoints(board score.Board) error {
	return fmt.Errorf("a %s contest has ranks but no points; see `mazejudge leaderboard`", board.Kind)
}

// storeTimes gives an export the contest's encoding, and has the contest store the times in it.
func storeTimes(c *judge.Contest, export *course.Export) error {
	export.Encoding = c.Encoding()
	return c.StoreWorksheet(*export)
}

// Gradebook fills in a copy of an export. Of a worksheet in a contest without
// points only the times are wanted, and the File then has no Write.
func Gradebook(c *judge.Contest, export course.Export) (f File, err error) {
	if err := storeTimes(c, &export); err != nil {
		return f, err
	}
	board, err := c.Leaderboard()
	if err != nil {
		return f, err
	}
	if board.HasPoints {
		f, err = fill(export, board)
	} else if times, _ := export.Times(nil); times == nil {
		err = errNoPoints(board)
	}
	f.Notes.warn(board.Warnings...)
	return f, err
}

func fill(export course.Export, board score.Board) (f File, err error) {
	var final []course.Grade
	for _, g := range board.Grades {
		points := cmp.Or(g.Points, g.Unassigned)
		if points == nil {
			f.Notes.warn(g.Student + " is left out: " + g.Note)
			continue
		}
		final = append(final, course.Grade{Student: g.Person, Entry: g.Entry, Origin: g.Origin, Points: *points, Note: g.Comment})
	}
	filled, err := export.Fill(final)
	if err != nil {
		return f, err
	}
	f.Write = func(_ context.Context, w io.Writer) error { _, err := w.Write(filled.Data); return err }

	f.Notes.tell("grades written into the column %q: %d", filled.Column, filled.Written)
	for _, r := range filled.Replaced {
		f.Notes.tell("replaced the grade of %s: %s is now %s", r.Student, r.Old, r.New)
	}
	for _, g := range board.Grades {
		points := cmp.Or(g.Points, g.Unassigned)
		if g.Disqualified != "" {
			f.Notes.tell("%s is disqualified: %s", g.Student, g.Disqualified)
		} else if g.LatePenalty > 0 {
			f.Notes.tell("lateness lowered the grade of %s from %s to %s: %s",
				g.Student, score.FormatPoints(*points+g.LatePenalty), score.FormatPoints(*points), g.Note)
		}
	}
	list := func(what string, students []string) {
		if len(students) > 0 {
			f.Notes.tell("%s: %s", what, strings.Join(students, "; "))
		}
	}
	list("excused in the gradebook, and left so", filled.Excused)
	list("in the gradebook, but not matched to a grade", filled.Ungraded)
	list("graded, but not matched to a row", filled.Unmatched)
	if len(filled.Ungraded) > 0 && len(board.Withdrawn) > 0 {
		f.Notes.warn("removed without a reason, so any old grade stays in the gradebook: " + strings.Join(board.Withdrawn, "; ") +
			". `mazejudge remove ENTRY --reason TEXT` makes it 0")
	}
	f.Notes.warn(filled.Warnings...)
	return f, nil
}
