package web

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
)

// markFields are the fields of a mark's form, in the order of course.Mark.Values after the names.
var markFields = []string{"points", "reason", "days_late", "grade"}

type marksPage struct {
	live.Marks
	List listPage[course.MarkRow]
	// For is whom the address asks for. It goes into the form's address too, so that a draft for someone else is not filled in.
	For string
}

func (s *Site) marks(r *request) (screen, error) {
	marks, err := r.contest.Marks(r.who)
	list := paginate(r, newestFirst(marks.Rows), func(m course.MarkRow) string { return m.Student + "\n" + m.Entry + "\n" + m.Reason })
	return screen{Page: "marks", Title: "Marks", Tab: "/staff/marks", Data: marksPage{marks, list, r.URL.Query().Get("for")}}, err
}

type markPage struct {
	course.MarkRow
	Fields url.Values
}

// mark is the form that corrects a mark. If that was refused, it holds what was typed.
func (s *Site) mark(r *request) (screen, error) {
	row, err := r.contest.Mark(r.who, r.PathValue("key"))
	p := markPage{row, r.PostForm}
	if !r.PostForm.Has("reason") {
		p.Fields = url.Values{}
		for i, value := range row.Values()[2:] {
			p.Fields.Set(markFields[i], value)
		}
	}
	return screen{Page: "mark", Title: "Correct a mark", Tab: "/staff/marks", Data: p}, err
}

func typedMark(r *request, student, entry string) (course.Mark, error) {
	m, err := course.ParseMark(student, entry, r.PostFormValue("points"), r.PostFormValue("reason"), r.PostFormValue("days_late"), r.PostFormValue("grade"))
	if err != nil {
		err = refusal.New(live.ErrInvalid, "%v", err)
	}
	return m, err
}

func (s *Site) giveMark(r *request) error {
	column, name, _ := strings.Cut(r.PostFormValue("for"), ":")
	names := map[string]string{column: name}
	m, err := typedMark(r, names["student"], names["entry"])
	if err == nil {
		err = r.contest.GiveMark(r.Context(), r.who, m)
	}
	return s.marked(r, err, m, "The mark is given.")
}

func (s *Site) correctMark(r *request) error {
	old, err := r.contest.Mark(r.who, r.PathValue("key"))
	if err != nil {
		return err
	}
	m, err := typedMark(r, old.Student, old.Entry)
	if err == nil {
		err = r.contest.CorrectMark(r.Context(), r.who, old.Key, m)
	}
	return s.marked(r, err, m, "The mark is corrected.")
}

func (s *Site) takeBackMark(r *request) error {
	old, err := r.contest.Mark(r.who, r.PathValue("key"))
	if err != nil {
		return err
	}
	return s.marked(r, r.contest.TakeBackMark(r.Context(), r.who, old.Key), old.Mark, "The mark is taken back.")
}

// marked ends an act on a mark. Its notice tells the points that follow, since a final grade or a disqualification may outweigh it.
func (s *Site) marked(r *request, err error, m course.Mark, notice string) error {
	if err != nil {
		return err
	}
	if board, err := r.contest.FinalScoreboard(r.who); err == nil {
		grades := slices.DeleteFunc(slices.Clone(board.Grades), func(g score.Grade) bool {
			return g.Points == nil || g.Student != m.For() && (m.Student != "" || g.Entry != m.Entry)
		})
		for _, g := range grades[:min(len(grades), 5)] { // A cookie holds the notice.
			notice += fmt.Sprintf(" The grade of %s is %s.", g.Student, score.FormatPoints(*g.Points))
		}
	}
	return s.done(r, nil, r.base+"/staff/marks", notice)
}
