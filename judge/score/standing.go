package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Standing is where one entry stands, and why.
type Standing struct {
	Rank        *int     `json:"rank"` // nil if it does not qualify
	Entry       string   `json:"entry"`
	Version     int      `json:"version"`
	Language    string   `json:"language,omitempty"`
	Solved      int      `json:"solved"`
	Length      int      `json:"length"`          // summed over the solved mazes
	Score       float64  `json:"score,omitempty"` // likewise, in a kind that ranks by score; lower is better
	Cost        *float64 `json:"cost,omitempty"`  // likewise, in a grid contest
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
	Runs        []Run    `json:"runs"` // one for each maze, once they have been read; see ReadRuns
	Results     []Result `json:"-"`    // one for each maze

	mazes        *mazeList
	reader       RunReader // nil if it has no runs
	entry        record.Entry
	versionID    int64
	origin       record.Origin
	ownerInDoubt bool // as the version that gave the origin says
	form         record.Form
	excluded     string // why the version does not count, or ""
	cheated      bool
	unscored     bool       // the package gives it no score
	students     []*student // who are graded for it
	mazeItems    int        // so many of the first Items make up the points for mazes
	unawarded    string     // why an eligible member has no speed bonus

	lateness   Lateness
	undecided  bool       // its points depend on days late that nobody has given
	contenders []Standing // the versions among which this one was chosen
}

// ReadRuns reads the runs that the Results sum up.
func (s *Standing) ReadRuns() ([]Run, error) {
	if s.Runs != nil || s.mazes == nil {
		return s.Runs, nil
	}
	var stored []record.Run
	if s.reader != nil {
		var err error
		if stored, err = s.reader.ReadRuns(); err != nil {
			return nil, err
		}
	}
	stored = counted(s.mazes, stored)
	runs := make([]Run, len(stored))
	for i := range runs {
		runs[i] = newRun(s.mazes.counted[i].Name, &stored[i], s.mazes.hidden)
		if s.mazes.costs {
			runs[i].Cost = runs[i].Metric()
		}
	}
	return runs, nil
}

// cost returns the total length, or in a grid contest the total cost.
func (s *Standing) cost() float64 { return *cmp.Or(s.Cost, new(float64(s.Length))) }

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

// addItem adds to the entry's points, and records why.
func (s *Standing) addItem(points float64, format string, args ...any) {
	s.add(Item{roundPoints(points), fmt.Sprintf(format, args...)})
}

func (s *Standing) add(item Item) {
	s.Items, s.Points = append(s.Items, item), new(roundPoints(*s.Points+item.Points))
}

const disqualified = "disqualified"

// exclude takes away the points of a version that does not count.
func (s *Standing) exclude(reason string) {
	s.excluded, s.Incomplete = reason, s.Incomplete && s.undecided
	if s.Points != nil {
		s.Points, s.Items, s.mazeItems = new(0.0), nil, 0
		s.addItem(0, "%s, so its runs do not count", reason)
	}
}

// cheatedByAdjustment reports whether only an adjustment, or a void maze, says that the entry cheated.
func (s *Standing) cheatedByAdjustment() bool {
	return s.cheated && !slices.ContainsFunc(s.Results, isCheat)
}

// ReasonInWords is Reason for a page: it says "wrong answer" for wrong_answer. Only its first part has verdicts, and the rest has names.
func (s Standing) ReasonInWords() string {
	end := strings.Index(s.Reason+";", ";")
	words := s.Reason[:end]
	for _, verdict := range verdicts {
		words = strings.ReplaceAll(words, string(verdict), strings.ReplaceAll(string(verdict), "_", " "))
	}
	return words + s.Reason[end:]
}

// failures says which mazes an entry did not solve, by verdict.
func (s *Standing) failures() string {
	var order []uint8
	var counts [len(verdicts)]int
	var firstMazes [len(verdicts)][]string
	for i, r := range s.Results {
		if r.accepted() {
			continue
		}
		if counts[r.verdict]++; counts[r.verdict] == 1 {
			order = append(order, r.verdict)
		}
		if counts[r.verdict] <= 2 {
			firstMazes[r.verdict] = append(firstMazes[r.verdict], s.mazes.counted[i].Name)
		}
	}
	var parts []string
	for _, v := range order {
		switch verdict := string(verdicts[v]); {
		case counts[v] == len(s.Results):
			parts = append(parts, verdict)
		case counts[v] > 2:
			parts = append(parts, fmt.Sprintf("%s on %d mazes", verdict, counts[v]))
		default:
			parts = append(parts, fmt.Sprintf("%s on %s", verdict, strings.Join(firstMazes[v], " and ")))
		}
	}
	return strings.Join(parts, ", ")
}

// entryName returns "" for a student who has no entry in the contest.
func (s *student) entryName() string {
	if s.standing == nil {
		return ""
	}
	return s.standing.Entry
}

// eligible reports whether any of the entry's students can get a speed bonus.
func (s *Standing) eligible() bool {
	return slices.ContainsFunc(s.students, func(member *student) bool { return member.ineligible == "" })
}

func (s *Standing) ineligibleReasons() (reasons []string) {
	for _, member := range s.students {
		if member.ineligible != "" {
			reasons = append(reasons, member.ineligible)
		}
	}
	return slices.Compact(reasons)
}

// afterPenalty returns what the lateness of s leaves of some points.
func (f *Facts) afterPenalty(s *Standing, points float64) float64 {
	return min(points, roundPoints(points*(100-f.Late.Percent(s.DaysLate))/100))
}

// merit returns what some points of s count in an order. To have no score is worse than to have one below 0.
func (s *Standing) merit(points float64) float64 {
	if s.unscored && points == 0 {
		return -math.MaxFloat64
	}
	return points
}
