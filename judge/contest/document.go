package contest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/mazejudge/mazejudge/judge/bounded"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/lazy"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A document is contest.toml as it is written.
type document struct {
	Kind        string `toml:"kind,omitempty"`
	Name        string `toml:"name,omitempty"`
	Deadline    any    `toml:"deadline,omitempty"` // TOML has three types of moment
	Timezone    string `toml:"timezone,omitempty"`
	Roster      string `toml:"roster,omitempty"`
	Adjustments string `toml:"adjustments,omitempty"`
	Trusted     bool   `toml:"trusted,omitempty"`
	Encoding    string `toml:"encoding,omitempty"`
	Mazes       struct {
		Seed           *scalar  `toml:"seed,omitempty"`
		Count          *int     `toml:"count,omitempty"`
		Rows           *int     `toml:"rows,omitempty"`
		Cols           *int     `toml:"cols,omitempty"`
		Algorithm      string   `toml:"algorithm,omitempty"`
		Loops          *float64 `toml:"loops,omitempty"`
		Keys           *int     `toml:"keys,omitempty"`
		Unsolvable     *float64 `toml:"unsolvable,omitempty"`
		Path           string   `toml:"path,omitempty"`
		Extra          string   `toml:"extra,omitempty"`
		SkipUnsolvable bool     `toml:"skip_unsolvable,omitempty"`
	} `toml:"mazes,omitempty"`
	Limits struct {
		Time      *scalar `toml:"time,omitempty"`
		Memory    *scalar `toml:"memory,omitempty"`
		Processes *int    `toml:"processes,omitempty"`
		Output    *scalar `toml:"output,omitempty"`
	} `toml:"limits,omitempty"`
	Package    packageTable             `toml:"package,omitempty"`
	Grid       gridTable                `toml:"grid,omitempty"`
	Live       liveTable                `toml:"live,omitempty"`
	Late       lateTable                `toml:"late,omitempty"`
	Scoring    ScoringTable             `toml:"scoring,omitempty"`
	Language   map[string]languageTable `toml:"language,omitempty"`
	Entry      map[string]entryTable    `toml:"entry,omitempty"`
	Adjustment []Adjustment             `toml:"adjustment,omitempty"`
}

// An entryTable is [entry.NAME] as it is written.
type entryTable struct {
	Build     string   `toml:"build"`
	Run       string   `toml:"run"`
	Source    string   `toml:"source"`
	ReadPaths []string `toml:"read_paths"`
	Main      string   `toml:"main"`
	Excused   bool     `toml:"excused"`
	Deadline  any      `toml:"deadline"`
}

// maxFileSize leaves room for a table for each student of the largest course.
const maxFileSize = 4 * bounded.MiB

// Load reads the settings of the contest in dir. A folder without the file has none.
func Load(dir string) (Settings, error) {
	data, err := Read(dir)
	if err != nil {
		return Settings{}, err
	}
	return Parse(dir, data)
}

// Read returns the file of settings in dir, or nil if there is none. It refuses a site's own folder.
func Read(dir string) ([]byte, error) {
	if err := refuseSite(dir); err != nil {
		return nil, err
	}
	data, err := bounded.ReadFile(filepath.Join(dir, FileName), maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return append([]byte{}, data...), err
}

// Parse returns the settings in what Read gave.
func Parse(dir string, data []byte) (s Settings, err error) {
	if data != nil {
		s, err = parseSettings(filepath.Join(dir, FileName), data)
	}
	s.problem = sync.OnceValues(func() (*problem.Problem, error) { return problem.Open(filepath.Join(dir, problem.Folder)) })
	return s, err
}

// statedEncoding finds the setting before the file is parsed, since TOML rejects
// what is not UTF-8, even in a comment.
var statedEncoding = lazy.Regexp(`(?im)^\s*["']?encoding["']?\s*=\s*["']+([^"']+)`)

func parseSettings(path string, data []byte) (Settings, error) {
	m := statedEncoding().FindSubmatch(maze.TidyText(data))
	if m != nil {
		data = text.Decode(data, string(m[1]))
	}
	doc := document{Grid: defaultGridTable()}
	if err := decode(path, data, &doc); err != nil {
		return Settings{}, err
	}
	settings, err := doc.settings()
	if err != nil {
		return Settings{}, fmt.Errorf("%s: %w", path, err)
	}
	return settings, nil
}

// decode reads a file of settings, and refuses a key that the document lacks.
func decode[T any](path string, data []byte, doc *T) error {
	tidied := maze.TidyText(text.ToUTF8(data))
	if err := toml.NewDecoder(bytes.NewReader(tidied)).DisallowUnknownFields().Decode(doc); err != nil {
		return explainDecoding(path, reflect.TypeFor[T](), err)
	}
	return nil
}

func (d document) settings() (Settings, error) {
	s := Settings{Name: d.Name, Trusted: d.Trusted, Entries: map[string]Entry{}, MarksFile: d.Adjustments, Adjustments: d.Adjustment, written: d}
	s.Roster, s.SkipUnsolvable, s.ExtraMazes = d.Roster, d.Mazes.SkipUnsolvable, d.Mazes.Extra
	s.Plan.Path, s.Plan.Algorithm, s.Plan.Loops, s.Plan.Keys = d.Mazes.Path, d.Mazes.Algorithm, d.Mazes.Loops, d.Mazes.Keys

	var c checker
	s.Kind = parse(&c, "kind", optional(d.Kind), ParseKind)
	s.Encoding = parse(&c, "encoding", optional(d.Encoding), text.ParseEncoding)
	s.Marks = parse(&c, "scoring.marks", optional(d.Scoring.Marks), validator.ParseMarks)
	if d.Mazes.Seed != nil {
		s.Plan.Seed = new(parse(&c, "mazes.seed", d.Mazes.Seed, ParseSeed))
	}
	s.Timezone = parse(&c, "timezone", optional(d.Timezone), parseTimezone)
	c.zone = cmp.Or(s.Timezone, time.Local)
	s.Deadline = c.deadline("deadline", d.Deadline)
	s.Late = d.Late.policy(&c)
	s.Plan.Count = inRange(&c, "mazes.count", d.Mazes.Count, 1, MaxMazes)
	s.Plan.Rows = inRange(&c, "mazes.rows", d.Mazes.Rows, 1, maze.MaxSide)
	s.Plan.Cols = inRange(&c, "mazes.cols", d.Mazes.Cols, 1, maze.MaxSide)
	inRange(&c, "mazes.loops", d.Mazes.Loops, 0, 1)
	inRange(&c, "mazes.keys", d.Mazes.Keys, 0, maze.MaxSide*maze.MaxSide)
	s.Limits.Time = parse(&c, "limits.time", d.Limits.Time, ParseTime)
	s.Limits.Memory = parse(&c, "limits.memory", d.Limits.Memory, ParseSize)
	s.Limits.Output = parse(&c, "limits.output", d.Limits.Output, ParseSize)
	s.Limits.Processes = inRange(&c, "limits.processes", d.Limits.Processes, 1, 4096)
	s.Live = d.Live.settings(&c, s.Deadline)
	d.Scoring.check(&c)
	s.readGrid(&c)
	d.Package.check(&c, "package")
	c.require(d.Package == packageTable{} || s.Kind == "" || s.Kind == Package, "package", `this table needs kind = "package"`)
	s.ShareValidator = d.Package.ShareValidator
	checkLanguages(&c, d.Language)
	for _, name := range slices.Sorted(maps.Keys(d.Entry)) {
		e := d.Entry[name]
		c.commands("entry."+name, e.Build, e.Run)
		c.require(!e.Excused || e.Deadline == nil, "entry."+name, "it is excused from any deadline, and has one of its own; keep one of the two")
		s.Entries[name] = Entry{Main: e.Main, Build: e.Build, Run: e.Run, Source: e.Source, ReadPaths: e.ReadPaths, Excused: e.Excused,
			Deadline: c.deadline("entry."+name+".deadline", e.Deadline)}
	}
	for i, a := range d.Adjustment {
		key := fmt.Sprintf("adjustment %d", i+1)
		c.require(a.Entry != "", key, `it needs an entry, such as entry = "bfs"`)
		c.require(math.Abs(a.Points) <= maxPoints, key, "points must be a number from -1000000 to 1000000")
	}
	return s, c.err
}

// inForce returns contest.toml with the Choices written in, wherever they came from. The Limits must all be set, or none.
func (s Settings) inForce() document {
	d, p := s.written, s.Plan
	count := func(n int) *int {
		if n == 0 {
			return nil
		}
		return &n
	}
	d.Kind, d.Roster, d.Adjustments, d.Scoring.Marks = string(s.Kind), s.Roster, s.MarksFile, string(s.Marks)
	d.Mazes.Count, d.Mazes.Rows, d.Mazes.Cols = count(p.Count), count(p.Rows), count(p.Cols)
	d.Mazes.Algorithm, d.Mazes.Loops, d.Mazes.Keys = p.Algorithm, p.Loops, p.Keys
	d.Mazes.Path, d.Mazes.Extra, d.Mazes.Seed = p.Path, s.ExtraMazes, nil
	if p.Seed != nil {
		d.Mazes.Seed = &scalar{fmt.Sprint(*p.Seed)}
	}
	if s.Limits != (record.Limits{}) {
		d.Limits.Time, d.Limits.Processes = &scalar{s.Limits.Time.String()}, &s.Limits.Processes
		d.Limits.Memory, d.Limits.Output = &scalar{FormatSize(s.Limits.Memory)}, &scalar{FormatSize(s.Limits.Output)}
	}
	return d
}

// withoutPeople removes what concerns the people of one edition.
func (d document) withoutPeople() document {
	d.Roster, d.Adjustments, d.Entry, d.Adjustment = "", "", nil, nil
	return d
}

// ForEntrants returns a contest.toml with the same rules, but nothing that
// reveals the mazes or concerns other people. The Limits must all be set.
func (s Settings) ForEntrants() ([]byte, error) {
	d := s.inForce().withoutPeople()
	d.Scoring.Weights, d.Live = nil, liveTable{}
	d.Mazes.Seed, d.Mazes.Path, d.Mazes.Extra = nil, "", ""
	d.Trusted = true // entrants run only their own code
	return toml.Marshal(d)
}

// ForNextEdition returns a contest.toml with the same rules, but none of the
// name, dates, people or secrets other than the seed in s.
func (s Settings) ForNextEdition() ([]byte, error) {
	d := s.inForce().withoutPeople()
	d.Name, d.Deadline, d.Live.Start, d.Live.Freeze = "", nil, nil, nil
	d.Timezone = cmp.Or(d.Timezone, MachineTimezone())
	if d.Live.SignupCode != "" {
		d.Live.SignupCode = rand.Text()[:8]
	}
	return toml.Marshal(d)
}

// WithoutTask returns the settings that hold for a contest of any kind: none of its mazes, limits or scoring,
// nor who may see results, which may be grades there.
func (s Settings) WithoutTask() Settings {
	d := s.written
	d.Live.Scoreboard, d.Live.ShowSources = "", false
	return Settings{written: document{Timezone: d.Timezone, Trusted: d.Trusted, Encoding: d.Encoding, Live: d.Live, Late: d.Late, Language: d.Language}}
}

// ForArchive returns a contest.toml with everything in s. The Limits must all be set.
func (s Settings) ForArchive() ([]byte, error) {
	d := s.inForce()
	// On another machine, the times must mean the same moments and follow the same clocks.
	if s.Timezone == nil && (s.Deadline.IsZero() || s.Deadline.Location() == time.Local) {
		d.Timezone = MachineTimezone()
	}
	d.Deadline, d.Entry = withOffset(s.Deadline), maps.Clone(d.Entry)
	for name, e := range d.Entry {
		e.ReadPaths, e.Deadline = s.Entries[name].ReadPaths, withOffset(s.Entries[name].Deadline)
		d.Entry[name] = e
	}
	return toml.Marshal(d)
}

func withOffset(deadline time.Time) any {
	if deadline.IsZero() {
		return nil
	}
	return deadline
}
