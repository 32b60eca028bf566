// Package standings derives ranks, grades and timing statistics from stored
// facts and today's settings. It runs nothing and reads nothing.
package standings

import (
	"fmt"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/course"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Facts are everything that a Board is derived from.
type Facts struct {
	Name        string
	Scoring     contest.Scoring
	Deadline    time.Time            // zero for none
	Excused     []string             // the entries that it does not apply to
	Deadlines   map[string]time.Time // entries' own, by name
	Late        contest.LatePolicy
	Adjustments []contest.Adjustment
	Marks       []course.Mark
	Roster      []course.Member // nil for none

	Round   record.Round
	Entries []record.Entry
	Builds  []record.Build
	Runs    []record.Run // of Round, oldest first
	Timing  record.Bench // decides the speed bonus if Scoring.FastestByTime

	Uploads  map[int64]Upload  // by the ID of the version; only in a served contest
	Choices  map[string]Choice // by entry, if they were made beforehand from facts that are left out here
	Warnings []string          // about the files that the facts were read from
	Hidden   bool              // the board may tell nothing of the mazes
	Frozen   time.Time         // what came after this has been left out; zero if nothing has
}

// A Board is the standings of a contest.
type Board struct {
	Kind      maze.Kind  `json:"kind"`
	Name      string     `json:"name,omitempty"`
	Isolation string     `json:"isolation"` // the weakest level of any run
	Complete  bool       `json:"complete"`  // no result is missing
	Rule      string     `json:"rule"`      // how entries are ranked, in words
	Mazes     []Maze     `json:"mazes"`
	Standings []Standing `json:"standings"` // best first
	Warnings  []string   `json:"warnings,omitempty"`

	Void         []string           `json:"void,omitempty"` // the names of mazes that are left out of Mazes
	Disqualified []Disqualification `json:"disqualified,omitempty"`

	Hidden bool `json:"hidden_mazes,omitempty"` // the mazes have only names, and the runs only verdicts, lengths and scores

	HasPoints bool     `json:"-"`
	Grades    []Grade  `json:"-"` // one for each student, if the kind has points
	Withdrawn []string `json:"-"` // entries that were removed without a reason, and for which nobody has a grade
}

// A Disqualification is an entry that was removed for a reason.
type Disqualification struct {
	Entry  string `json:"entry"`
	Reason string `json:"reason"`
}

// A Maze is one maze of a contest, and the best that can be done on it.
type Maze struct {
	Name        string  `json:"name"`
	Rows        int     `json:"rows"`
	Cols        int     `json:"cols"`
	Algorithm   string  `json:"algorithm,omitempty"`
	Optimal     *int    `json:"optimal"` // nil unless proven
	Proven      bool    `json:"proven"`
	BestKnown   int     `json:"best_known"`
	LowerBound  int     `json:"lower_bound"`
	OptimalTrip float64 `json:"optimal_trip,omitempty"` // in a kind that ranks by score

	Text  []byte `json:"-"` // the clean form
	Route string `json:"-"` // the reference solution, in the letters N, E, S and W
}

// A Standing is where one entry stands, and why.
type Standing struct {
	Rank        *int     `json:"rank"` // nil if it does not qualify
	Entry       string   `json:"entry"`
	Version     int      `json:"version"`
	Language    string   `json:"language,omitempty"`
	Solved      int      `json:"solved"`
	Length      int      `json:"length"`          // summed over the solved mazes
	Score       float64  `json:"score,omitempty"` // likewise, in a kind that ranks by score; lower is better
	SourceBytes *int64   `json:"source_bytes"`    // nil if the source is unknown
	Prebuilt    bool     `json:"prebuilt,omitempty"`
	Points      *float64 `json:"points"` // nil for a kind without points
	SpeedBonus  float64  `json:"speed_bonus,omitempty"`
	Late        bool     `json:"late,omitempty"`         // this version or a newer one came late
	LateVersion int      `json:"late_version,omitempty"` // the newer one, which does not count
	DaysLate    int      `json:"days_late,omitempty"`    // of this version, unless the deadline does not apply to it
	Incomplete  bool     `json:"incomplete,omitempty"`   // a result is missing, through no fault of the entry
	Reason      string   `json:"reason"`                 // why it stands here, in a few words
	Items       []Item   `json:"items,omitempty"`        // they add up to Points
	Notes       []string `json:"notes,omitempty"`
	Runs        []Run    `json:"runs"` // one for each maze

	entry     record.Entry
	versionID int64
	place     string
	main      string
	form      record.Form
	excluded  string // why the version does not count, or ""
	cheated   bool
	students  []*student // who are graded for it

	lateness   Lateness
	undecided  bool       // its points depend on days late that nobody has given
	contenders []Standing // the versions among which this one was chosen
}

// A student is one person to be graded.
type student struct {
	course.Member
	standing   *Standing // nil if they have no entry in the contest
	listed     bool      // is on the roster
	unlisted   bool      // stands in for an entry that the roster leaves out
	unknown    bool      // the roster gives them an entry that does not exist
	byName     bool      // the roster gives the entry's name, not its number
	ineligible string    // why they get no speed bonus, or ""
}

// An Item is one line of the breakdown of an entry's points.
type Item struct {
	Points float64 `json:"points"`
	Reason string  `json:"reason"`
}

// Pending stands for the verdict of a run that has not been made yet.
const Pending record.Verdict = "pending"

// Failed stands for the verdict Cheated in public results.
const Failed record.Verdict = "failed"

// A Run is an entry's result on one maze.
type Run struct {
	Maze      string         `json:"maze"`
	Verdict   record.Verdict `json:"verdict"`
	Length    *int           `json:"length"`          // nil unless accepted
	Score     *float64       `json:"score,omitempty"` // nil unless accepted, in a kind that ranks by score; so are the next three
	BestTrip  *float64       `json:"best_trip,omitempty"`
	Turns     *int           `json:"turns,omitempty"`
	Distance  *float64       `json:"distance,omitempty"` // in cells
	Credit    float64        `json:"credit,omitempty"`   // the share of the maze's points that a failed run earns
	CPU       float64        `json:"cpu_ms"`
	Wall      float64        `json:"wall_ms"`
	Memory    int64          `json:"memory_kib"`
	Message   string         `json:"message"`
	Fault     string         `json:"fault,omitempty"`
	Line      int            `json:"line,omitempty"`
	Column    int            `json:"column,omitempty"`
	Isolation string         `json:"isolation,omitempty"`
	Worker    string         `json:"worker,omitempty"` // if one made it; for the organiser alone

	ID int64 `json:"-"` // finds its output; 0 if pending
}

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

	Person string `json:"-"` // Student, without the number that tells namesakes apart
	Place  string `json:"-"` // of the entry, if this student alone handed it in
	// Unassigned holds the points, in place of Points, while it is not known whose
	// the entry is. A gradebook may tell.
	Unassigned *float64 `json:"-"`

	account *account // a pointer, so that grades can be compared
}

// An account is how a grade came about.
type account struct {
	items    []Item // they add up to its Points
	decision decision
}

// Best returns the sum of the best known lengths, and whether all are proven optimal.
func (b Board) Best() (length int, proven bool) {
	proven = true
	for _, m := range b.Mazes {
		length += m.BestKnown
		proven = proven && m.Proven
	}
	return length, proven
}

func (b *Board) warn(format string, args ...any) {
	b.Warnings = append(b.Warnings, fmt.Sprintf(format, args...))
}

func optimal(m record.Maze) *int {
	if !m.Proven {
		return nil
	}
	return &m.Best
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
