package score

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// seasonRule counts places, because lengths and points do not compare across mazes and kinds.
const seasonRule = "Of the N entries that a contest ranks, the first earns N points, the second N-1, and so on; " +
	"entries that share a rank earn the same, and one that is unranked, is absent or solves no maze earns none. Ranked by points, then contests won."

// A Season is the standings over several contests.
type Season struct {
	Complete  bool             `json:"complete"` // every contest is
	Rule      string           `json:"rule"`
	Contests  []SeasonContest  `json:"contests"`
	Standings []SeasonStanding `json:"standings"` // best first
	Warnings  []string         `json:"warnings,omitempty"`
}

// A SeasonContest is one contest of a season.
type SeasonContest struct {
	Name     string    `json:"name"`
	Kind     maze.Kind `json:"kind"`
	Complete bool      `json:"complete"`
	Open     bool      `json:"open,omitempty"` // it has no result yet, and so gives no ranks or points
	Ranked   int       `json:"ranked"`         // the number of entries that have a rank
}

// A SeasonStanding is where one entry stands in a season.
type SeasonStanding struct {
	Rank    *int           `json:"rank"` // nil if it has no points
	Entry   string         `json:"entry"`
	Points  int            `json:"points"`
	Wins    int            `json:"wins"`    // first places, shared ones included
	Results []SeasonResult `json:"results"` // one for each contest
}

// A SeasonResult is what an entry earned in one contest.
type SeasonResult struct {
	Entered bool `json:"entered"`
	Rank    *int `json:"rank"`
	Points  int  `json:"points"`
}

// SumSeason adds up the boards of several contests, which it calls by their
// Name. Entries with exactly the same name are the same entry.
func SumSeason(boards []Board) Season {
	season := Season{Complete: true, Rule: seasonRule, Standings: []SeasonStanding{}}
	results := map[string][]SeasonResult{}
	for i, b := range boards {
		ranked := 0
		for _, s := range b.Standings {
			if s.Rank != nil && !b.Open {
				ranked++
			}
		}
		for _, s := range b.Standings {
			if results[s.Entry] == nil {
				results[s.Entry] = make([]SeasonResult, len(boards))
			}
			if b.Open {
				s.Rank = nil
			}
			results[s.Entry][i] = SeasonResult{Entered: true, Rank: s.Rank}
			if s.Rank != nil && s.Solved > 0 {
				results[s.Entry][i].Points = ranked + 1 - *s.Rank
			}
		}
		season.Contests = append(season.Contests, SeasonContest{b.Name, b.Kind.Spec.Name, b.Complete && !b.Open, b.Open, ranked})
		for _, warning := range b.Warnings {
			season.warn("%s: %s", b.Name, warning)
		}
		if b.Open {
			season.Complete = false
			season.warn("%s is still open, so it gives no points yet", b.Name)
		} else if !b.Complete {
			season.Complete = false
			season.warn("%s lacks some results, so its points may change", b.Name)
		}
	}

	spellings := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(results)) {
		season.Standings = append(season.Standings, sumResults(name, results[name]))
		if other, ok := spellings[strings.ToLower(name)]; ok {
			season.warn("%s and %s count as two entries, since their names differ in case", other, name)
		}
		spellings[strings.ToLower(name)] = name
	}
	season.rank()
	return season
}

func sumResults(entry string, results []SeasonResult) SeasonStanding {
	s := SeasonStanding{Entry: entry, Results: results}
	for _, r := range results {
		s.Points += r.Points
		if r.Points > 0 && *r.Rank == 1 {
			s.Wins++
		}
	}
	return s
}

func (s *Season) rank() {
	order := func(a, b SeasonStanding) int { return cmp.Or(b.Points-a.Points, b.Wins-a.Wins) }
	slices.SortStableFunc(s.Standings, order)
	for i, standing := range s.Standings {
		switch {
		case standing.Points == 0:
		case i > 0 && order(s.Standings[i-1], standing) == 0:
			s.Standings[i].Rank = s.Standings[i-1].Rank
		default:
			s.Standings[i].Rank = new(i + 1)
		}
	}
}

func (s *Season) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// Renamings give the present names of entries, by their former ones.
type Renamings map[string]string

// Apply returns a board whose standings bear the present names, unless it has those already.
func (r Renamings) Apply(b Board) Board {
	b.Standings = slices.Clone(b.Standings)
	for i, s := range b.Standings {
		if name := r[s.Entry]; name != "" && !slices.ContainsFunc(b.Standings, func(other Standing) bool { return other.Entry == name }) {
			b.Standings[i].Entry = name
		}
	}
	return b
}
