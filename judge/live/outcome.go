package live

import (
	"slices"

	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// An Outcome is what publishing tells one entrant of their own result.
type Outcome struct {
	// Sheet is the one that `mazejudge feedback` writes for them, or nil if they have no entry.
	Sheet *score.Sheet
	// Points are their grade, or their group's if the roster does not name them. They are nil if there is none.
	Points    *float64
	Comment   string // explains the grade of a student who has no entry
	Undecided bool   // staff have yet to supply or correct something that the grade depends on
}

// Outcome returns an entrant's own final result, once that is published.
func (c *Contest) Outcome(who Actor) (Outcome, error) {
	if err := c.authorise(who, entrants); err != nil {
		return Outcome{}, err
	}
	v := c.view()
	if !v.state.Published() {
		return Outcome{}, errUnpublished
	}
	o, statement := v.outcome(who)
	if statement == nil {
		return o, nil
	}
	sheet, err := v.state.Sheet(v.boards.final.Board, *statement, false)
	o.Sheet = &sheet
	return o, err
}

// outcome returns a published Outcome without its Sheet, and the statement that this is made from, if there is one.
func (v *view) outcome(who Actor) (Outcome, *score.Statement) {
	if v.failure != nil || v.state.Mistake() != nil {
		return Outcome{Undecided: true}, nil // `grades` would fail
	}
	entry, grade := who.entry, v.gradeOf(who)
	if grade != nil {
		entry = grade.Entry
	}
	switch statement := v.statementFor(who, entry); {
	case statement != nil:
		return Outcome{Points: statement.Points, Undecided: v.boards.final.HasPoints && statement.Points == nil}, statement
	case grade != nil:
		return Outcome{Points: grade.Points, Comment: grade.Comment, Undecided: grade.Points == nil}, nil
	}
	return Outcome{}, nil
}

// Feedback returns the Sheet of an entrant's Outcome, and what reads the output of its runs.
func (c *Contest) Feedback(who Actor) (score.Sheet, func(runID int64) (record.Output, error), error) {
	o, err := c.Outcome(who)
	if err != nil {
		return score.Sheet{}, nil, err
	} else if o.Sheet == nil {
		return score.Sheet{}, nil, refuse(ErrNotFound, "there is no feedback for you")
	}
	return *o.Sheet, c.db.Output, nil
}

// gradeOf returns the grade of the student of the roster whose account this is, or nil.
func (v *view) gradeOf(who Actor) *score.Grade {
	if who.student == "" {
		return nil
	}
	// The grades begin with those of the roster, in its order.
	grades := v.boards.final.Grades
	for i, g := range grades[:min(len(grades), len(v.state.Scorer(Final).Roster))] {
		if g.Student == who.student {
			return &grades[i]
		}
	}
	return nil
}

// statementFor returns the published statement of an entry, or nil. A member of a group may have their own.
func (v *view) statementFor(who Actor, entry string) *score.Statement {
	if !v.state.Published() {
		return nil
	}
	all := v.statements()[entry]
	if len(all) == 0 {
		return nil
	}
	grade := v.gradeOf(who)
	own := slices.IndexFunc(all, func(s score.Statement) bool { return grade != nil && s.Member == grade.Student })
	return &all[max(own, 0)]
}
