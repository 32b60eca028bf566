package standings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/course"
)

// A student is one person to be graded.
type student struct {
	course.Member
	standing *Standing // nil if they have no entry in the contest
	unlisted bool      // stands in for an entry that the roster leaves out
	unknown  bool      // the roster gives them an entry that does not exist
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
	for _, s := range class {
		groupSize[s.standing]++
	}
	b.Grades = []Grade{}
	for _, s := range class {
		grade := Grade{Student: s.Student, Entry: s.Entry}
		entry := s.standing
		if entry == nil {
			grade.Points, grade.Note = new(float64), "no entry in the contest"
			if s.unknown && slices.ContainsFunc(class, func(other *student) bool { return other.unlisted }) {
				grade.Points, grade.Note = nil, "no entry has this name, which may be a slip for one that is not on the roster"
			}
			b.Grades = append(b.Grades, grade)
			continue
		}

		var notes []string
		points := *entry.Points
		grade.Late, grade.SpeedBonus = entry.Late, entry.SpeedBonus
		if entry.excluded != "" || entry.Solved < len(b.Mazes) {
			notes = append(notes, cmp.Or(entry.excluded, entry.failures()))
		}
		if s.unlisted {
			notes = append(notes, "not on the roster")
		}
		if s.barred != "" && entry.SpeedBonus > 0 {
			points, grade.SpeedBonus = roundPoints(points-entry.SpeedBonus), 0
			notes = append(notes, "no share in the speed bonus: "+s.barred)
		}
		// A missing result must not reach a gradebook as a low mark.
		if entry.Incomplete || !bonusSettled && entry.Solved > 0 {
			notes = append(notes, "a result is missing")
		} else {
			grade.Points = &points
		}
		if groupSize[entry] == 1 {
			grade.Place = entry.place
		}
		grade.Note = strings.Join(notes, "; ")
		b.Grades = append(b.Grades, grade)
	}
	if !b.Complete && scoring.SpeedBonus > 0 {
		b.warn("speed bonuses may still change")
	}
}

// letter returns the place of a percentage among the cut-offs: 0 for an A.
func letter(percent float64, cutoffs []float64) int {
	if i := slices.IndexFunc(cutoffs, func(cutoff float64) bool { return roundPoints(percent) >= cutoff }); i >= 0 {
		return i
	}
	return len(cutoffs)
}
