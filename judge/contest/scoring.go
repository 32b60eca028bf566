package contest

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

const maxPoints = 1_000_000

// Scoring is the points and rulings in force. A kind leaves zero what it has no use for.
type Scoring struct {
	Marks          validator.Marks
	AnswerOnStdout bool // potm entries print their answer and leave the file alone

	PerMaze       float64 // points for each solved maze
	Maximum       float64 // for solved mazes, before extra credit; may be infinite
	CheatPenalty  float64
	ShortestBonus float64 // extra credit when every answer is shortest
	SpeedBonus    float64 // extra credit for each maze on which an entry is fastest
	FastestByTime bool    // fastest means least CPU time, not fewest steps

	Cutoffs         []float64 // the least percentage of each letter grade, from A down
	PercentPerPoint float64   // what one point adds to the course percentage
}

// A scoringTable is [scoring] as it is written.
type scoringTable struct {
	Marks           string    `toml:"marks,omitempty"`
	Answer          string    `toml:"answer,omitempty"`
	PerMaze         *float64  `toml:"points_per_maze,omitempty"`
	Maximum         *float64  `toml:"maximum,omitempty"`
	CheatPenalty    *float64  `toml:"cheat_penalty,omitempty"`
	ShortestBonus   *float64  `toml:"shortest_bonus,omitempty"`
	SpeedBonus      *float64  `toml:"speed_bonus,omitempty"`
	Fastest         string    `toml:"fastest,omitempty"`
	Cutoffs         []float64 `toml:"cutoffs,omitempty"`
	PercentPerPoint *float64  `toml:"percent_per_point,omitempty"`
}

// A kindScoring is a kind's defaults, and the keys of [scoring] that can change them.
type kindScoring struct {
	defaults Scoring
	keys     []string
}

var scoringByKind = maze.Table[kindScoring]{
	maze.Potm: {Scoring{}, []string{"marks", "answer"}},
	maze.Digits: {Scoring{PerMaze: 10, Maximum: math.Inf(1), CheatPenalty: 50, ShortestBonus: 10},
		[]string{"points_per_maze", "maximum", "cheat_penalty", "shortest_bonus"}},
	maze.Keys: {Scoring{PerMaze: 15, Maximum: 110, CheatPenalty: 50, SpeedBonus: 3, Cutoffs: []float64{90, 80, 70, 60}, PercentPerPoint: 0.1},
		[]string{"points_per_maze", "maximum", "cheat_penalty", "speed_bonus", "fastest", "cutoffs", "percent_per_point"}},
}

// Scoring returns the scoring of the contest as one of the given kind. A
// setting that the kind would ignore is an error, since its author expects it to count.
func (s Settings) Scoring(kind maze.Kind) (Scoring, error) {
	row, err := scoringByKind.Of(kind)
	if err != nil {
		return Scoring{}, err
	}
	scoring, allowed := row.defaults, row.keys
	scoring.Cutoffs = slices.Clone(scoring.Cutoffs)
	table := reflect.ValueOf(s.written.Scoring)
	for i, key := range keysOf(table.Type()) {
		if !table.Field(i).IsZero() && !slices.Contains(allowed, key) {
			return Scoring{}, fmt.Errorf("%s: scoring.%s does not apply to a %s contest; allowed: %s",
				FileName, key, kind, strings.Join(allowed, ", "))
		}
	}
	if len(s.Adjustments) > 0 && scoring.PerMaze == 0 {
		return Scoring{}, fmt.Errorf("%s: adjustment: a %s contest has no points to adjust; `mazejudge remove ENTRY` disqualifies an entry",
			FileName, kind)
	}

	t := s.written.Scoring
	scoring.Marks, scoring.AnswerOnStdout, scoring.FastestByTime = s.Marks, t.Answer == "stdout", t.Fastest == "time"
	override(&scoring.PerMaze, t.PerMaze)
	override(&scoring.Maximum, t.Maximum)
	override(&scoring.CheatPenalty, t.CheatPenalty)
	override(&scoring.ShortestBonus, t.ShortestBonus)
	override(&scoring.SpeedBonus, t.SpeedBonus)
	override(&scoring.PercentPerPoint, t.PercentPerPoint)
	if t.Cutoffs != nil {
		scoring.Cutoffs = t.Cutoffs
	}
	return scoring, nil
}

func override(value, with *float64) {
	if with != nil {
		*value = *with
	}
}

func (t scoringTable) check(c *checker) {
	c.require(slices.Contains([]string{"", "file", "stdout"}, t.Answer), "scoring.answer", `allowed: "file", "stdout"`)
	c.require(slices.Contains([]string{"", "steps", "time"}, t.Fastest), "scoring.fastest", `allowed: "steps", "time"`)
	inRange(c, "scoring.points_per_maze", t.PerMaze, 0, maxPoints)
	inRange(c, "scoring.maximum", t.Maximum, 0, maxPoints)
	inRange(c, "scoring.cheat_penalty", t.CheatPenalty, 0, maxPoints)
	inRange(c, "scoring.shortest_bonus", t.ShortestBonus, 0, maxPoints)
	inRange(c, "scoring.speed_bonus", t.SpeedBonus, 0, maxPoints)
	inRange(c, "scoring.percent_per_point", t.PercentPerPoint, 0, 100)

	const rule = "list the least percentage of each letter from A down, such as [90, 80, 70, 60]"
	c.require(t.Cutoffs == nil || len(t.Cutoffs) > 0, "scoring.cutoffs", rule)
	for i, cutoff := range t.Cutoffs {
		c.require(cutoff > 0 && cutoff <= 100 && (i == 0 || cutoff < t.Cutoffs[i-1]), "scoring.cutoffs", rule)
	}
}
