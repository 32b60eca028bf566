package score

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Grade is one student's result.
type Grade struct {
	Student    string   `json:"student"`
	Entry      string   `json:"entry"`
	Points     *float64 `json:"points"` // nil while a result that it depends on is missing
	SpeedBonus float64  `json:"speed_bonus"`
	Late       bool     `json:"late,omitempty"`
	Note       string   `json:"note,omitempty"` // for staff

	DaysLate     *int    `json:"days_late"`              // nil if the work is late by an unknown time
	Adjustment   float64 `json:"adjustment"`             // the sum of the adjustments, or what a final grade changed
	LatePenalty  float64 `json:"late_penalty,omitempty"` // how much higher Points would be had all work been on time
	Disqualified string  `json:"disqualified,omitempty"` // the reason, for staff

	Comment string `json:"-"` // Note, as the student may see it

	Person string        `json:"-"` // Student, without the number that tells namesakes apart
	Origin record.Origin `json:"-"` // of the entry, if this student alone handed it in
	// Unassigned holds the points, in place of Points, while it is not known whose
	// the entry is. A gradebook may tell.
	Unassigned *float64 `json:"-"`

	breakdown *breakdown // a pointer, so that grades can be compared
}

// A breakdown is how a grade came about.
type breakdown struct {
	items    []Item // they add up to its Points
	decision decision
	noBonus  string // why there is no speed bonus, or ""
}

// pairStudents pairs students with entries. An entry that no roster claims is its own student.
func (b *Board) pairStudents(roster []course.Member, names Directory, resolved map[record.Origin]identity.Reading) []*student {
	byName := map[string]*Standing{}
	for i := range b.Standings {
		byName[b.Standings[i].Entry] = &b.Standings[i]
	}
	var class []*student
	elsewhere := map[string]bool{} // the students who are given an entry, folded
	for _, member := range roster {
		s := &student{Member: member, listed: true}
		class = append(class, s)
		if member.Entry == "" {
			continue
		}
		elsewhere[identity.Fold(member.Student)] = true
		entry, err := names.Find(member.Entry)
		if err != nil {
			s.unknown = true
			b.warn("roster line %d (%s): %v", member.Line, member.Student, err)
			continue
		}
		s.byName = identity.Fold(member.Entry) != identity.NumberOf(entry)
		s.Entry, s.standing = entry.Name, byName[entry.Name]
		if s.standing != nil {
			s.standing.students = append(s.standing.students, s)
		}
	}

	if i := slices.IndexFunc(roster, func(m course.Member) bool { return !utf8.ValidString(m.Student + m.Entry) }); i >= 0 {
		b.warn("roster line %d is not UTF-8, so its names are garbled; %s", roster[i].Line, text.Advice)
	}

	var unlisted []string
	for i := range b.Standings {
		s := &b.Standings[i]
		reading, isResolved := resolved[s.origin]
		switch {
		case s.students == nil:
			s.students = []*student{{Member: course.Member{Student: s.Entry, Entry: s.Entry}, standing: s, unlisted: roster != nil}}
			// What a student uploaded before they joined a group must not pass for a second grade of theirs.
			if e, _ := names.Lookup(s.Entry); elsewhere[identity.Fold(s.Entry)] && e.Versions[len(e.Versions)-1].IsUpload() {
				s.students[0].Student += " (former entry)"
			}
			class, unlisted = append(class, s.students...), append(unlisted, s.Entry)
		case isResolved:
			s.origin = reading.Origin()
		}
	}
	if roster != nil && len(unlisted) > 0 {
		b.warn("not on the roster: %s", strings.Join(unlisted, ", "))
	}
	return class
}

func (b *Board) grade(sc *Scorer, class []*student, bonusKnown bool) {
	var unclaimed []*Standing
	for _, s := range class {
		if s.unlisted {
			unclaimed = append(unclaimed, s.standing)
		}
	}
	b.Grades = []Grade{}
	for _, s := range class {
		grade, own := sc.grade(s)
		// An uncertain grade must not reach a gradebook as a low mark, or as someone else's.
		doubt := s.whyUncertain(unclaimed)
		isFinal := sc.decisionOn(s).final != nil || own.excluded == disqualified
		if doubt == "" && !isFinal && (own.Incomplete || !bonusKnown && own.Solved > 0) {
			doubt = "a result is missing"
		}
		if doubt != "" || own.undecided && !isFinal {
			grade.Points, grade.LatePenalty, grade.Note = nil, 0, strings.Trim(doubt+"; "+grade.Note, "; ")
		} else if s.standing != nil && !s.listed && identity.Readings(s.standing.origin) != nil {
			grade.Points, grade.Unassigned = nil, grade.Points
		}
		if s.standing != nil && len(s.standing.students) == 1 {
			grade.Origin = s.standing.gradebookOrigin()
		}
		b.Grades = append(b.Grades, grade)
	}
	for _, e := range sc.Entries {
		if e.Status == record.Removed && !slices.ContainsFunc(b.Grades, func(g Grade) bool { return g.Entry == e.Name }) {
			b.Withdrawn = append(b.Withdrawn, e.Name)
		}
	}
}

// grade returns a student's grade, and the standing that it is the points of.
func (sc *Scorer) grade(s *student) (Grade, Standing) {
	d := sc.decisionOn(s)
	own := sc.earnings(s, d.daysLate)
	grade := Grade{Student: s.Student, Person: s.Student, Entry: s.Entry, Late: own.Late, SpeedBonus: own.SpeedBonus, Disqualified: own.entry.Disqualified}
	grade.Adjustment = sc.finishPoints(&own, d)
	grade.Points, grade.breakdown = own.Points, &breakdown{items: own.Items, decision: d}
	if sc.Scoring.SpeedBonus > 0 && own.SpeedBonus == 0 {
		grade.breakdown.noBonus = s.whyNoBonus(own)
	}
	if !own.lateness.Unknown {
		grade.DaysLate = new(own.DaysLate)
	}
	if s.standing != nil && s.Student == s.Entry {
		grade.Person = s.standing.personName()
	}
	if own.Late || len(own.entry.Versions) > 1 {
		punctual := sc.earnings(s, new(0))
		sc.finishPoints(&punctual, d)
		grade.LatePenalty = max(0, roundPoints(*punctual.Points-*own.Points))
	}

	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(own.excluded != "" || own.Solved < len(own.Results), cmp.Or(own.excluded, own.failures()))
	failures := len(notes)
	note(own.cheatedByAdjustment(), "cheated")
	note(own.excluded == "" && own.DaysLate > 0, fmt.Sprintf("%s: %s%% off", own.lateness, FormatPoints(sc.Late.Percent(own.DaysLate))))
	note(own.LateVersion > 0, "a newer version came after the deadline, and does not count")
	note(s.unlisted, "not on the roster")
	unshared := s.ineligible != "" && s.standing != nil && s.standing.SpeedBonus > 0
	note(unshared, "no share in the speed bonus: "+s.ineligible)
	note(d.final != nil, "the grade was set by hand")
	notes = append(notes, d.reasons...)
	grade.Note = strings.Join(notes, "; ")

	// A comment may be all that the student reads.
	if len(sc.Scoring.Weights) > 0 && own.excluded == "" {
		notes = slices.Replace(notes, 0, failures, inline(own.Items[:own.mazeItems]))
	}
	note(grade.breakdown.noBonus != "" && own.excluded == "" && !unshared, fmt.Sprintf(noSpeedBonus, grade.breakdown.noBonus))
	grade.Comment = strings.Join(notes, "; ")
	if grade.Disqualified != "" {
		grade.Note, grade.Comment = disqualified+": "+grade.Disqualified, disqualified
	}
	return grade, own
}

// earnings returns what a student has earned before lateness and adjustments.
// Days, if not nil, overrules the lateness of their entry, so another version may count.
func (sc *Scorer) earnings(s *student, days *int) Standing {
	shared := s.standing
	if shared == nil {
		own := Standing{Points: new(0.0), excluded: "no entry in the contest"}
		if s.Entry != "" && !s.unknown {
			own.excluded = "the entry was removed"
		}
		return own
	}
	own := *shared
	own.Items = slices.Clip(own.Items)
	if days != nil {
		own = sc.standing(shared.entry, days)
		if own.excluded != "" || shared.excluded != "" || own.versionID != shared.versionID {
			return own
		}
		own.Points, own.SpeedBonus, own.Items = shared.Points, shared.SpeedBonus, slices.Clip(shared.Items)
	}
	if s.ineligible != "" && own.SpeedBonus > 0 {
		own.addItem(-own.SpeedBonus, "no share in the speed bonus: %s", s.ineligible)
		own.SpeedBonus = 0
	}
	return own
}

func (sc *Scorer) decisionOn(s *student) decision {
	if !s.listed { // An entry may have the name of a student who is.
		return sc.decided.byEntry[s.entryName()]
	}
	return sc.decided.byEntry[s.entryName()].and(sc.decided.byStudent[s.Student])
}

// whyUncertain says why it is not sure which entry is a student's, or returns "".
func (s *student) whyUncertain(unclaimed []*Standing) string {
	switch entry := s.standing; {
	case s.unknown && len(unclaimed) > 0:
		return "the roster's name for the entry may be a misspelling of one that nobody claims"
	case entry == nil:
		return ""
	case s.byName && slices.ContainsFunc(unclaimed, func(other *Standing) bool { return other.personName() == entry.Entry }):
		return "two students have this name, so the roster must give the entry's number"
	case s.listed && slices.ContainsFunc(unclaimed, entry.mayOwn):
		return "an entry with an ambiguous name may be theirs too; remove the one that should not count, or give it to its students"
	}
	return ""
}

func (s *Standing) personName() string { return personOf(s.Entry, s.origin) }

// mayOwn reports whether other is ambiguous, and can be read as having the name and origin of s.
func (s *Standing) mayOwn(other *Standing) bool {
	return slices.ContainsFunc(identity.Readings(other.origin), func(r identity.Reading) bool { return r.Name == s.personName() && r.Origin() == s.origin })
}

// gradebookOrigin returns the origin by which a gradebook's row is found. If the
// owner is in doubt it is an ambiguous one, so that the row's name must agree too.
func (s *Standing) gradebookOrigin() record.Origin {
	number, isCanvas := s.origin.ID(record.Canvas)
	if isCanvas && s.ownerInDoubt && identity.Readings(s.origin) == nil {
		return record.Canvas.Origin(s.personName() + "_" + number + "_unknown")
	}
	return s.origin
}
