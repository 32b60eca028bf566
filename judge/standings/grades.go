package standings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/course"
	"github.com/mazejudge/mazejudge/store/record"
)

// A student is one person to be graded.
type student struct {
	course.Member
	standing *Standing // nil if they have no entry in the contest
	unlisted bool      // stands in for an entry that the roster leaves out
	unknown  bool      // the roster gives them an entry that does not exist
	byName   bool      // the roster gives the entry's name, not its number
	barred   string    // why they get no speed bonus, or ""
}

// enrol pairs students with entries. An entry that no roster claims is its own student.
func (b *Board) enrol(roster []course.Member, names Directory) []*student {
	byName := map[string]*Standing{}
	for i := range b.Standings {
		byName[b.Standings[i].Entry] = &b.Standings[i]
	}
	var class []*student
	claimed := map[string]bool{}
	for _, member := range roster {
		s := &student{Member: member}
		class = append(class, s)
		if member.Entry == "" {
			continue
		}
		entry, err := names.Find(member.Entry)
		if err != nil {
			s.unknown = true
			b.warn("roster line %d (%s): %v", member.Line, member.Student, err)
			continue
		}
		s.byName = fold(member.Entry) == fold(entry.Name)
		s.Entry, s.standing, claimed[entry.Name] = entry.Name, byName[entry.Name], true
	}

	var unlisted []string
	for i, s := range b.Standings {
		if !claimed[s.Entry] {
			class = append(class, &student{Member: course.Member{Student: s.Entry, Entry: s.Entry}, standing: &b.Standings[i], unlisted: roster != nil})
			unlisted = append(unlisted, s.Entry)
		}
	}
	if roster != nil && len(unlisted) > 0 {
		b.warn("not on the roster: %s", strings.Join(unlisted, ", "))
	}
	return class
}

func (b *Board) grade(class []*student, scoring contest.Scoring, bonusSettled bool) {
	groupSize := map[*Standing]int{}
	var unclaimed []*Standing
	for _, s := range class {
		if groupSize[s.standing]++; s.unlisted {
			unclaimed = append(unclaimed, s.standing)
		}
	}
	b.Grades = []Grade{}
	for _, s := range class {
		grade := s.grade(len(b.Mazes))
		// A doubt must not reach a gradebook as a low mark, or as someone else's.
		if doubt := s.doubt(unclaimed, bonusSettled); doubt != "" {
			grade.Points, grade.Note = nil, strings.TrimSuffix(doubt+"; "+grade.Note, "; ")
		}
		if s.standing != nil && groupSize[s.standing] == 1 {
			grade.Place = s.standing.place
		}
		b.Grades = append(b.Grades, grade)
	}
	if !b.Complete && scoring.SpeedBonus > 0 {
		b.warn("speed bonuses may still change")
	}
}

func (s *student) grade(mazes int) Grade {
	grade := Grade{Student: s.Student, Person: s.Student, Entry: s.Entry, Points: new(float64)}
	entry := s.standing
	if entry == nil {
		if grade.Note = "no entry in the contest"; s.Entry != "" && !s.unknown {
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
	note(entry.excluded != "" || entry.Solved < mazes, cmp.Or(entry.excluded, entry.failures()))
	note(entry.cheatedByEye(), "cheated")
	note(entry.LateVersion > 0, "a newer version came after the deadline, and does not count")
	note(s.unlisted, "not on the roster")
	if s.barred != "" && entry.SpeedBonus > 0 {
		*grade.Points, grade.SpeedBonus = roundPoints(*entry.Points-entry.SpeedBonus), 0
		notes = append(notes, "no share in the speed bonus: "+s.barred)
	}
	grade.Note = strings.Join(notes, "; ")
	return grade
}

// doubt says why a student's grade cannot be relied on yet, or returns "".
func (s *student) doubt(unclaimed []*Standing, bonusSettled bool) string {
	switch entry := s.standing; {
	case s.unknown && len(unclaimed) > 0:
		return "the roster's name for the entry may be a slip for one that nobody claims"
	case entry == nil:
		return ""
	case entry.Incomplete || !bonusSettled && entry.Solved > 0:
		return "a result is missing"
	case s.byName && slices.ContainsFunc(unclaimed, func(other *Standing) bool { return other.person() == entry.Entry }):
		return "two students have this name, so the roster must give the entry's number"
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

// cheatedByEye reports whether only an adjustment says that the entry cheated.
func (s *Standing) cheatedByEye() bool {
	return s.cheated && !slices.ContainsFunc(s.Runs, func(r Run) bool { return r.Verdict == record.Cheated })
}

// letter returns the place of a percentage among the cut-offs: 0 for an A.
func letter(percent float64, cutoffs []float64) int {
	if i := slices.IndexFunc(cutoffs, func(cutoff float64) bool { return roundPoints(percent) >= cutoff }); i >= 0 {
		return i
	}
	return len(cutoffs)
}
