package standings

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
)

func (b *Board) grade(class []*student, bonusKnown bool) {
	var unclaimed []*Standing
	for _, s := range class {
		if s.unlisted {
			unclaimed = append(unclaimed, s.standing)
		}
	}
	b.Grades = []Grade{}
	for _, s := range class {
		grade := s.grade()
		// An uncertain grade must not reach a gradebook as a low mark, or as someone else's.
		doubt := s.doubt(unclaimed, bonusKnown)
		if doubt != "" {
			grade.Points, grade.Note = nil, strings.TrimSuffix(doubt+"; "+grade.Note, "; ")
		} else if s.standing != nil && !s.listed && identity.Readings(s.standing.place) != nil {
			grade.Points, grade.Unassigned = nil, grade.Points
		}
		if s.standing != nil && len(s.standing.students) == 1 {
			grade.Place = s.standing.gradebookPlace()
		}
		b.Grades = append(b.Grades, grade)
	}
}

func (s *student) grade() Grade {
	grade := Grade{Student: s.Student, Person: s.Student, Entry: s.Entry, Points: new(float64)}
	entry := s.standing
	if entry == nil {
		grade.Note = "no entry in the contest"
		if s.Entry != "" && !s.unknown {
			grade.Note = "the entry was removed"
		}
		return grade
	}
	if s.Student == entry.Entry {
		grade.Person = entry.person()
	}

	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	*grade.Points, grade.Late, grade.SpeedBonus = *entry.Points, entry.Late, entry.SpeedBonus
	note(entry.excluded != "" || entry.Solved < len(entry.Runs), cmp.Or(entry.excluded, entry.failures()))
	note(entry.cheatedByAdjustment(), "cheated")
	note(entry.LateVersion > 0, "a newer version came after the deadline, and does not count")
	note(s.unlisted, "not on the roster")
	if s.ineligible != "" && entry.SpeedBonus > 0 {
		*grade.Points, grade.SpeedBonus = roundPoints(*entry.Points-entry.SpeedBonus), 0
		notes = append(notes, "no share in the speed bonus: "+s.ineligible)
	}
	grade.Note = strings.Join(notes, "; ")
	return grade
}

// doubt says why a student's grade cannot be relied on yet, or returns "".
func (s *student) doubt(unclaimed []*Standing, bonusKnown bool) string {
	switch entry := s.standing; {
	case s.unknown && len(unclaimed) > 0:
		return "the roster's name for the entry may be a misspelling of one that nobody claims"
	case entry == nil:
		return ""
	case entry.Incomplete || !bonusKnown && entry.Solved > 0:
		return "a result is missing"
	case s.byName && slices.ContainsFunc(unclaimed, func(other *Standing) bool { return other.person() == entry.Entry }):
		return "two students have this name, so the roster must give the entry's number"
	case s.listed && slices.ContainsFunc(unclaimed, entry.mayOwn):
		return "an entry with an ambiguous name may be theirs too; remove the one that should not count, or give it to its students"
	}
	return ""
}

// person returns the entry's name without the number that a second student of one name is given.
func (s *Standing) person() string {
	if number, ok := StudentNumber(s.place); ok {
		return strings.TrimSuffix(s.Entry, "-"+number)
	}
	return s.Entry
}

// mayOwn reports whether other is ambiguous, and can be read as having the name and place of s.
func (s *Standing) mayOwn(other *Standing) bool {
	return slices.ContainsFunc(identity.Readings(other.place), func(r identity.Reading) bool { return r.Name == s.person() && r.Place() == s.place })
}

var numberedFile = regexp.MustCompile(`^[1-9]\d{2,}_`)

// gradebookPlace returns the entry's place, as an ambiguous one if the first
// release may have misread it. That stored team_101_45015_9000105_hw.py as the
// file 9000105_hw.py of user 101, and the number between them is lost.
func (s *Standing) gradebookPlace() string {
	number, isCanvas := strings.CutPrefix(s.place, "canvas:")
	if isCanvas && !s.Late && numberedFile.MatchString(s.main) && identity.Readings(s.place) == nil {
		return "canvas:" + s.person() + "_" + number + "_unknown"
	}
	return s.place
}
