package score

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Statement is an entry's result, worked out from its own runs and marks. Of
// the rivals it knows only the sum of the speed bonus, so it can name none.
type Statement struct {
	Standing        // without a rank; without points while they are not decided
	Member   string // the one member of a group whom it is for, or ""
	Counts   bool   // its version does

	facts    *Facts
	daysLate *int // by the marks file
}

// Lateness returns how late a version of its entry is, for those whom it is for.
func (s *Statement) Lateness(v record.Version) Lateness {
	return s.facts.lateness(s.entry, v, s.daysLate)
}

// Statements returns those of each graded entry, by its name, given the board of
// the same facts. The first is for all its students. A group has one more for
// each member whose points are made up otherwise.
func (sc *Scorer) Statements(b Board) map[string][]Statement {
	standings := map[string]*Standing{}
	for i, s := range b.Standings {
		standings[s.Entry] = &b.Standings[i]
	}
	grades := map[string][]Grade{}
	for _, g := range b.Grades {
		grades[g.Entry] = append(grades[g.Entry], g)
	}
	statements := map[string][]Statement{}
	for _, e := range sc.Entries {
		switch members := grades[e.Name]; {
		case !isGraded(e):
		case len(members) == 0:
			statements[e.Name] = []Statement{sc.statement(e, decision{}, nil)}
		case len(members) == 1:
			statements[e.Name] = []Statement{sc.statementOf(e, members[0])}
		default:
			statements[e.Name] = sc.groupStatements(e, members, standings[e.Name])
		}
	}
	return statements
}

// groupStatements takes the group's place on the board, which is nil if it is disqualified.
func (sc *Scorer) groupStatements(e record.Entry, members []Grade, group *Standing) []Statement {
	// Whether a group has a bonus would tell each member of the others' course grades.
	byMember := sc.Scoring.SpeedBonus > 0 && slices.ContainsFunc(sc.Roster, func(m course.Member) bool { return m.Percent != nil })
	var bonus *speedBonus
	if group != nil && !byMember {
		bonus = &speedBonus{group.SpeedBonus, group.whyNoBonus()}
	}
	shared := sc.statement(e, sc.decided.byEntry[e.Name], bonus)
	if shared.Incomplete || shared.undecided {
		shared.withholdPoints()
	}
	shared.Notes = append(shared.Notes, "these are the points of the group; what concerns one member alone is left out")
	if byMember {
		shared.Notes = append(shared.Notes, "the speed bonus is decided for each member, and is left out too")
	}

	statements := []Statement{shared}
	for _, g := range members {
		own := sc.statementOf(e, g)
		own.Member = g.Student
		if !slices.Equal(own.Items, shared.Items) {
			statements = append(statements, own)
		}
	}
	return statements
}

func (sc *Scorer) statementOf(e record.Entry, g Grade) Statement {
	s := sc.statement(e, g.breakdown.decision, &speedBonus{g.SpeedBonus, g.breakdown.noBonus})
	if g.Points == nil && g.Unassigned == nil {
		s.withholdPoints()
	}
	return s
}

// A speedBonus is the sum that was awarded, or why it is 0.
type speedBonus struct {
	points float64
	whyNot string
}

// statement leaves out the speed bonus if that is nil.
func (sc *Scorer) statement(e record.Entry, d decision, bonus *speedBonus) Statement {
	s := Statement{Standing: sc.standing(e, d.daysLate), facts: &sc.Facts, daysLate: d.daysLate}
	s.Counts = s.excluded == ""
	s.Reason = cmp.Or(s.excluded, s.failures(), fmt.Sprintf("%d of %d mazes solved", s.Solved, len(s.Results)))
	if !sc.Rules.HasPoints {
		if len(sc.mazes.void) > 0 {
			s.Notes = append(s.Notes, DescribeVoid(sc.mazes.void))
		}
		return s
	}
	switch each := sc.Scoring.SpeedBonus; {
	case each == 0:
	case !s.Counts:
		s.addItem(0, noSpeedBonus, s.excluded)
	case bonus == nil:
	case bonus.points == 0:
		s.addItem(0, noSpeedBonus, bonus.whyNot)
	default:
		s.SpeedBonus = bonus.points
		s.addItem(bonus.points, "speed bonus on %.0f of %d mazes, at %s each", bonus.points/each, len(s.Results), FormatPoints(each))
	}
	sc.finishPoints(&s.Standing, d)
	return s
}

func (s *Statement) withholdPoints() {
	s.Points, s.Items, s.SpeedBonus = nil, nil, 0
	s.Notes = append(s.Notes, "the points are not decided yet")
}

// An EntryReport is what is known about one version of an entry.
type EntryReport struct {
	Standing
	Kind        Rules         `json:"kind"`
	Mazes       []Maze        `json:"mazes"`
	Void        []string      `json:"void,omitempty"` // the names of the mazes that are left out
	Versions    []VersionInfo `json:"versions"`
	BuildLog    string        `json:"build_log"`
	Attachments []Attachment  `json:"attachments,omitempty"`
	Students    []Grade       `json:"students,omitempty"` // if a roster names any
	Warnings    []string      `json:"warnings,omitempty"`

	Private bool `json:"private,omitempty"`      // it is for the entrant, so it has no rank, Students or Warnings
	Hidden  bool `json:"hidden_mazes,omitempty"` // as in a Board
}

// A VersionInfo describes one of an entry's versions.
type VersionInfo struct {
	Number  int           `json:"version"`
	Origin  record.Origin `json:"place"` // "" in a private EntryReport
	Counts  bool          `json:"counts"`
	Late    bool          `json:"late"`
	Removed bool          `json:"removed"`

	Received     time.Time `json:"received,omitzero"`       // zero if that was not recorded
	Modified     time.Time `json:"modified,omitzero"`       // when its newest file was changed, if that made it late
	ModifiedFile string    `json:"modified_file,omitempty"` // that file, if it was recorded

	DaysLate int        `json:"days_late,omitempty"` // 0 if that is not known
	TimeFrom TimeSource `json:"time_from,omitempty"`
	Corrects int        `json:"corrects,omitempty"` // the version whose time it keeps
}

// An Attachment describes a file that came with an entry and is not source.
type Attachment struct {
	Name   string  `json:"name"`
	Bytes  int     `json:"bytes"`
	Design *Design `json:"design,omitempty"` // nil unless it is a maze, in a kind that has designs
}

// A Design is the result of checking a maze that an entrant made.
type Design struct {
	Qualifies bool     `json:"qualifies"`
	Problems  []string `json:"problems,omitempty"`
}

func (d Design) String() string {
	if d.Qualifies {
		return "qualifies as a design"
	}
	return "does not qualify as a design: " + strings.Join(d.Problems, "; ")
}

// Feedback is what every entrant may be told.
type Feedback struct {
	Contest    string // its name, or ""
	Recipients []Recipient

	// These two are for staff.
	WhyHidden string // "" if the mazes are shown
	Warnings  []string
}

// A Sheet is the feedback for one entry, or for one member of a group.
type Sheet struct {
	EntryReport
	Member string // "" unless it is for that student alone
}

// A Recipient is whom a Sheet is for.
type Recipient struct {
	Entry, Member string
	Sheet         func() (Sheet, error) // reads it, since those of a large contest do not fit in memory together

	CanvasPrefix string // how the name of a file that Canvas takes back must begin; "" if that is not known
	MoodleNumber string // of the participant or group; "" if it has none
}
