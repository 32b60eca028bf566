package live

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// Marks is the marks file as it is saved, and whom a mark can be for.
type Marks struct {
	File    string // "" until there is one
	Rows    []course.MarkRow
	Problem string // why it cannot be read, or ""

	Entries, Students []string
}

var errNoPoints = refuse(ErrNotFound, "this contest has ranks but no points, so it takes no marks")

// mayMark refuses whoever is not staff, and anyone where marks would change nothing.
func (c *Contest) mayMark(who Actor) error {
	if err := c.authorise(who, staff); err != nil {
		return err
	} else if !c.views.newest().state.Kind.HasPoints {
		return errNoPoints
	}
	return nil
}

// Marks returns the marks. It is for staff.
func (c *Contest) Marks(who Actor) (m Marks, err error) {
	if err := c.mayMark(who); err != nil {
		return m, err
	}
	s := c.view().state
	for _, e := range s.Entries {
		if e.Status == record.Competing {
			m.Entries = append(m.Entries, e.Name)
		}
	}
	for _, member := range s.Scorer(Final).Roster {
		m.Students = append(m.Students, member.Student)
	}
	var saved []byte
	if m.File, saved, err = s.Folder.Saved(engine.MarksList); err == nil {
		m.Rows, err = c.marksFile(saved).Rows()
	}
	if err != nil {
		m.Problem = err.Error()
	}
	return m, nil
}

// Mark returns the row of a key. It is for staff.
func (c *Contest) Mark(who Actor, key string) (course.MarkRow, error) {
	marks, err := c.Marks(who)
	if err != nil {
		return course.MarkRow{}, err
	}
	return findMark(marks.Rows, key)
}

func findMark(rows []course.MarkRow, key string) (course.MarkRow, error) {
	i := slices.IndexFunc(rows, func(r course.MarkRow) bool { return r.Key == key })
	if i < 0 {
		return course.MarkRow{}, refuse(ErrNotFound, "that mark has been corrected or taken back meanwhile")
	}
	return rows[i], nil
}

func (c *Contest) marksFile(saved []byte) course.MarksFile {
	settings := c.engine.Folder().Settings
	return course.MarksFile{Name: settings.MarksFile, Data: saved, Encoding: settings.Encoding}
}

// GiveMark adds a row to the marks file. Its student is shown the reason with their grade. It is for staff.
func (c *Contest) GiveMark(ctx context.Context, who Actor, named course.Mark) error {
	return c.editMarks(ctx, who, "give mark", func(file course.MarksFile, rows []course.MarkRow) (data []byte, subject course.Mark, detail string, err error) {
		m := c.views.newest().state.Scorer(Final).Unambiguous(named)
		switch {
		case m.Student+m.Entry == "":
			err = refuse(ErrInvalid, "choose whom the mark is for")
		case m.Reason == "":
			err = errNoReason
		case slices.ContainsFunc(rows, func(r course.MarkRow) bool { return slices.Equal(r.Values(), m.Values()) }):
			err = refuse(ErrConflict, "%s has that very mark already; to give it twice, give another reason", named.For())
		default:
			data, err = file.Add(m)
		}
		return data, named, describeMark(m), err
	})
}

var errNoReason = refuse(ErrInvalid, "a mark needs its reason")

// CorrectMark puts another mark, for the same student or entry, in the row of a key. It is for staff.
func (c *Contest) CorrectMark(ctx context.Context, who Actor, key string, m course.Mark) error {
	return c.editMark(ctx, who, "correct mark", key, m, func(old course.Mark) (string, error) {
		switch {
		case m.Reason == "":
			return "", errNoReason
		case describeMark(m) == describeMark(old):
			return "", refuse(ErrConflict, "that is the mark as it stands")
		}
		return describeMark(m) + "; it was " + describeMark(old), nil
	})
}

// TakeBackMark empties the mark's cells in the row of a key. It is for staff.
func (c *Contest) TakeBackMark(ctx context.Context, who Actor, key string) error {
	return c.editMark(ctx, who, "take back mark", key, course.Mark{}, func(old course.Mark) (string, error) { return describeMark(old), nil })
}

// editMark replaces the mark of a key, unless describe, which gives the detail for the log, refuses that.
func (c *Contest) editMark(ctx context.Context, who Actor, action, key string, m course.Mark, describe func(old course.Mark) (string, error)) error {
	return c.editMarks(ctx, who, action, func(file course.MarksFile, rows []course.MarkRow) (data []byte, subject course.Mark, detail string, err error) {
		old, err := findMark(rows, key)
		if err == nil {
			detail, err = describe(old.Mark)
		}
		if err == nil {
			data, err = file.Replace(old, m)
		}
		return data, old.Mark, detail, err
	})
}

// A marksEdit returns the new marks file, and what the log says of the change.
type marksEdit func(course.MarksFile, []course.MarkRow) (data []byte, subject course.Mark, detail string, err error)

func (c *Contest) editMarks(ctx context.Context, who Actor, action string, edit marksEdit) error {
	if err := c.mayMark(who); err != nil {
		return err
	}
	var subject course.Mark
	var detail string
	return c.rewrite(ctx, engine.MarksList, func(saved []byte) (data []byte, err error) {
		file := c.marksFile(saved)
		rows, err := file.Rows()
		if err == nil {
			data, subject, detail, err = edit(file, rows)
		}
		return data, err
	}, func(tx *store.Store) error { return c.log(tx, who, action, subject.For(), detail) })
}

func describeMark(m course.Mark) string {
	var parts []string
	if m.Points != 0 {
		parts = append(parts, fmt.Sprintf("%+g points", m.Points))
	}
	if m.DaysLate != nil {
		parts = append(parts, fmt.Sprintf("days late %d", *m.DaysLate))
	}
	if m.Grade != nil {
		parts = append(parts, "grade "+score.FormatPoints(*m.Grade))
	}
	return strings.Join(append(parts, fmt.Sprintf("“%s”", m.Reason)), ", ")
}
