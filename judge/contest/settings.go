// Package contest reads contest.toml, and holds the table of languages.
package contest

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// The names of the settings file and of the database in a contest's folder.
const (
	FileName     = "contest.toml"
	DatabaseName = "mazejudge.db"
)

// DatabasePath returns where the contest in dir keeps its database. It fails if dir is not a folder.
func DatabasePath(dir string) (string, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; correct the name, or make a contest there with `mazejudge init %[1]s`", dir)
	}
	return filepath.Join(dir, DatabaseName), nil
}

// Settings are an organiser's choices. A zero value was not set.
type Settings struct {
	Choices
	Name        string
	Deadline    time.Time
	Timezone    *time.Location // nil if it is not set
	Late        LatePolicy
	Grid        GridSettings
	Unsolvable  float64 // the share of generated mazes that have no solution
	ExtraMazes  string  // a path to mazes that follow the generated ones
	MarksFile   string  // a path, from the key adjustments
	Trusted     bool    // entries may run without isolation where none is available
	Encoding    string  // of files that are not UTF-8
	Entries     map[string]Entry
	Adjustments []Adjustment
	Live        Live

	ShareValidator bool // a package's is in the handout

	written document
	problem func() (*problem.Problem, error)
}

// Choices are the settings that a flag can give as well as contest.toml.
type Choices struct {
	Kind   maze.Kind
	Plan   record.Plan
	Limits record.Limits
	Marks  validator.Marks
	Roster string // a path

	SkipUnsolvable bool // leave out those of the organiser's mazes that have no solution
}

// Or fills what c does not set from fallback.
func (c Choices) Or(fallback Choices) Choices {
	p, q := c.Plan, fallback.Plan
	l, m := c.Limits, fallback.Limits
	return Choices{
		Kind:   cmp.Or(c.Kind, fallback.Kind),
		Marks:  cmp.Or(c.Marks, fallback.Marks),
		Roster: cmp.Or(c.Roster, fallback.Roster),

		SkipUnsolvable: c.SkipUnsolvable || fallback.SkipUnsolvable,
		Plan: record.Plan{
			Path:      cmp.Or(p.Path, q.Path),
			Seed:      cmp.Or(p.Seed, q.Seed),
			Count:     cmp.Or(p.Count, q.Count),
			Rows:      cmp.Or(p.Rows, q.Rows),
			Cols:      cmp.Or(p.Cols, q.Cols),
			Algorithm: cmp.Or(p.Algorithm, q.Algorithm),
			Loops:     cmp.Or(p.Loops, q.Loops),
			Keys:      cmp.Or(p.Keys, q.Keys),
		},
		Limits: record.Limits{
			Time:      cmp.Or(l.Time, m.Time),
			Memory:    cmp.Or(l.Memory, m.Memory),
			Output:    cmp.Or(l.Output, m.Output),
			Processes: cmp.Or(l.Processes, m.Processes),
		},
	}
}

// A KindSpec is the settings that a kind is built from. It survives JSON, and so travels in a task.
type KindSpec struct {
	Name           maze.Kind
	AnswerOnStdout bool            `json:",omitempty"` // entries print their answer and leave the file alone
	Marks          validator.Marks `json:",omitempty"`
	Partial        bool            `json:",omitempty"` // some failed runs earn a share of their maze's points
	IO             IO              `json:",omitzero"`
	Ranking        string          `json:",omitempty"`

	Grid            GridSettings `json:",omitempty"`
	Unsolvable      float64      `json:",omitempty"`
	RequireShortest bool         `json:",omitempty"`
}

// KindSpec returns the spec of the contest as one of the named kind.
func (s Settings) KindSpec(name maze.Kind) KindSpec {
	if name == Package {
		return KindSpec{Name: name, IO: s.written.Package.IO, Ranking: s.written.Scoring.Ranking}
	} else if name == maze.Grid {
		return KindSpec{Name: name, IO: s.written.Grid.IO, Ranking: s.written.Scoring.Ranking,
			Grid: s.Grid, Unsolvable: s.Unsolvable, RequireShortest: orZero(s.written.Scoring.RequireShortest)}
	}
	return KindSpec{Name: name, AnswerOnStdout: s.written.Scoring.Answer == "stdout", Marks: s.Marks, Partial: orZero(s.written.Scoring.Partial)}
}

// DefaultLimits returns the limits of a run that nobody has set.
func DefaultLimits() record.Limits {
	return record.Limits{Time: 10 * time.Second, Memory: 512 * mebibyte, Output: 64 * mebibyte, Processes: 64}
}

// BuildLimits returns the limits of a build.
func BuildLimits() record.Limits {
	return record.Limits{Time: time.Minute, Memory: 2 * gibibyte, Output: gibibyte, Processes: 256}
}

// An Entry holds the settings of one entry, from [entry.NAME] or [entry.NUMBER].
type Entry struct {
	Main      string // which of several programs is the entry
	Build     string
	Run       string
	Source    string    // the file or folder that a prebuilt entry was made from
	ReadPaths []string  // what it may read besides its toolchain
	Excused   bool      // the deadline does not apply to it
	Deadline  time.Time // in place of the contest's, if it is later; zero for none
}

// HasCommands reports whether the entry is built or run in a way of its own.
func (e Entry) HasCommands() bool { return e.Build != "" || e.Run != "" }

// For returns the settings of an entry: those under its name, and for the rest
// those under its Canvas or Moodle number.
func (s Settings) For(entry record.Entry) Entry {
	var own Entry
	for _, key := range s.keysFor(entry) {
		e := s.Entries[key]
		own = Entry{Main: cmp.Or(own.Main, e.Main), Build: cmp.Or(own.Build, e.Build), Run: cmp.Or(own.Run, e.Run), Source: cmp.Or(own.Source, e.Source),
			ReadPaths: append(own.ReadPaths, e.ReadPaths...), Excused: own.Excused || e.Excused, Deadline: cmp.Or(own.Deadline, e.Deadline)}
	}
	return own
}

// keysFor returns the keys of s.Entries that name an entry. Letter case counts,
// since the settings grant commands, and the entrant may have chosen the name.
func (s Settings) keysFor(entry record.Entry) []string {
	var keys []string
	for _, key := range []string{entry.Name, norm.NFD.String(entry.Name), identity.NumberOf(entry)} {
		_, found := s.Entries[key]
		if found && key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// EntryWarnings returns a warning for each [entry.NAME] that applies to none of
// the entries, or to several.
func (s Settings) EntryWarnings(entries []record.Entry) []string {
	users := map[string][]string{}
	for _, entry := range entries {
		for _, key := range s.keysFor(entry) {
			users[key] = append(users[key], entry.Name)
		}
	}
	var warnings []string
	for _, key := range slices.Sorted(maps.Keys(s.Entries)) {
		switch names := users[key]; {
		case len(names) == 0:
			warnings = append(warnings, fmt.Sprintf("%s has settings for %q, but no entry has that name or number%s", FileName, key, text.AdviceFor(key)))
		case len(names) > 1:
			warnings = append(warnings, fmt.Sprintf("%s has settings for %q, which apply to each of %s", FileName, key, strings.Join(names, ", ")))
		}
	}
	return warnings
}
