package live

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/internal/shell"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store/record"
)

// Info describes the contest to one Actor.
type Info struct {
	Name       string // never ""
	Kind       score.Rules
	Rule       string // how entries are ranked, in words
	Graded     bool   // the kind gives points
	Limits     record.Limits
	Languages  []Language             // those that some machine can judge
	Mazes      map[record.MazeSet]int // how many each set has
	MostPoints float64                // no Result has more

	Now                time.Time      // by the server's clock
	Start, Freeze, End time.Time      // as they are planned; the last two may be zero, for never
	Zone               *time.Location // whose clocks an extension follows
	State
	// An entrant's own deadline, and the last moment at which their late work counts. For
	// staff the second is that of the entry that has longest. Either is zero for none.
	Deadline, LastMoment time.Time
	Practice             bool // what this entrant uploads now is practice

	SeesScoreboard     bool // and with it the other teams and their submissions
	Viewers            contest.Viewers
	ShowsSources       bool // see Shown
	SubmissionsPerHour int
	Late               contest.LatePolicy

	Hash string // of the salt and the final mazes; see FinalMazes
	Salt string // "" until publishing

	// Problems say what is wrong with the settings, with the file and line. They are for staff, and block publishing.
	Problems []string
	// Troubles are the machine's. They are for staff.
	Troubles []trouble.Trouble
}

// GraceEnds returns the last moment at which the entrant's work is on time, or zero if there is no deadline.
func (i Info) GraceEnds() time.Time {
	if i.Deadline.IsZero() {
		return i.Deadline
	}
	return i.Deadline.Add(i.Late.Grace)
}

// EntrantsSeeScoreboard reports whether they see each other's work at all. If not, a freeze hides nothing.
func (i Info) EntrantsSeeScoreboard() bool { return i.Viewers != contest.StaffViewers }

// Info describes the contest. It is for anyone.
func (c *Contest) Info(who Actor) (Info, error) {
	if err := c.authorise(who, anyone); err != nil {
		return Info{}, err
	}
	// Every request asks for this, so it must not wait for a view. What staff change is in the newest at once.
	return c.info(who, c.views.newest()), nil
}

func (c *Contest) info(who Actor, v *view) Info {
	now := c.now()
	s, settings := v.state, v.state.Folder.Settings
	facts := s.Facts()
	info := Info{Name: v.config.name, Kind: s.Kind.Rules, Rule: s.Kind.Text, Graded: s.Kind.HasPoints,
		Limits: facts.Round.Limits, Languages: c.offered(v.config.languages), Mazes: map[record.MazeSet]int{},
		MostPoints: max(facts.MostPoints(), s.Scorer(Provisional).MostPoints()),
		Now:        now, Start: v.config.Start, Freeze: v.config.Freeze, End: settings.Deadline, Zone: facts.Zone(), State: v.config.stages(s, now),
		Deadline: settings.Deadline, LastMoment: facts.LastMoment(who.entry), Late: settings.Late, Hash: s.Site.Hash,
		Viewers: v.config.Scoreboard, ShowsSources: v.showsSources(who), SeesScoreboard: v.config.viewers().granted(who), SubmissionsPerHour: v.config.SubmissionsPerHour}
	for _, set := range []record.MazeSet{Samples, Provisional, Final} {
		info.Mazes[set] = len(s.Round(set).Mazes)
	}
	if s.Published() {
		info.Salt = s.Site.Salt
	}
	if who.IsStaff() {
		info.LastMoment, info.Problems, info.Troubles = s.Closes(), c.problems(s), c.engine.Troubles.Present()
	} else if who.role == Entrant {
		info.Deadline, info.Practice = facts.DeadlineOf(who.entry), s.Published() || facts.IsClosed(who.entry, now)
	}
	return info
}

// nameOf returns what the contest is called. In a site that must tell it from the others.
func nameOf(f engine.Folder) string {
	if contest.SiteOf(f.Dir) != "" {
		return cmp.Or(f.Settings.Name, filepath.Base(f.Dir))
	}
	return cmp.Or(f.Settings.Name, "Maze contest")
}

// problems returns what staff must mend in the settings.
func (c *Contest) problems(s *engine.State) []string {
	problems := c.engine.Faults()
	if err := s.Mistake(); err != nil {
		problems = append(slices.Clip(problems), err.Error())
	}
	return problems
}

// A config is the settings in force, as serving reads them.
type config struct {
	contest.Live
	name      string
	deadline  time.Time
	languages []Language
	uploads   engine.Reader
}

func newConfig(s *engine.State) *config {
	settings := s.Folder.Settings
	c := &config{Live: settings.Live.WithDefaults(s.Kind.HasPoints), name: nameOf(s.Folder), deadline: settings.Deadline, languages: languagesOf(settings, s.Kind),
		uploads: engine.NewReader(s.Folder.Quiet(), s.Kind)} // An entrant could fill the log with warnings.
	c.Start, c.Storage = cmp.Or(c.Start, s.Site.Opened), cmp.Or(c.Storage, defaultStorage(s))
	for _, later := range []time.Time{c.deadline, c.Freeze} {
		if score.Passed(later, c.Start) {
			c.Start = later // it was first served after that
		}
	}
	return c
}

// A State says when each stage of the contest began. A zero time means "not yet".
type State struct {
	Started, Frozen, Ended, Thawed, Published time.Time
}

// IsFrozen reports whether a freeze is in force.
func (s State) IsFrozen() bool { return !s.Frozen.IsZero() && s.Thawed.IsZero() }

func (c *config) stages(state *engine.State, now time.Time) State {
	site := state.Site
	ifReached := func(stage time.Time) time.Time {
		if now.Before(stage) || score.Passed(site.Published, stage) {
			return time.Time{}
		}
		return stage
	}
	s := State{Started: ifReached(c.Start), Frozen: ifReached(c.Freeze), Published: site.Published}
	s.Ended = cmp.Or(ifReached(c.deadline), site.Published)
	if !s.Frozen.IsZero() && state.FrozenSince(now).IsZero() {
		s.Thawed = site.Published
		if site.Thawed.After(s.Frozen) {
			s.Thawed = site.Thawed
		}
	}
	return s
}

// A Language is one that entries may be written in.
type Language struct {
	Name       string
	Extensions []string // with the dot
	File       string   // the name that pasted source gets; "" if the judge would take it for another language
	Expected   bool     // File is the one that the kind's rules ask for
	Build, Run string   // shell commands with placeholders; the first is "" if it is interpreted

	tools []string // the programs that those name
}

func languagesOf(settings contest.Settings, k *kind.Kind) (languages []Language) {
	all := settings.Languages(k.Languages...)
	for _, l := range all {
		if len(l.Extensions) == 0 {
			continue
		}
		names := []string{k.Expected}
		for _, extension := range l.Extensions {
			names = append(names, "solver"+extension)
		}
		language := Language{Name: l.Name, Extensions: l.Extensions, Build: l.Build, Run: l.Run, tools: shell.Tools(l.Run + "\n" + l.Build)}
		for i, name := range names {
			if judged, _ := all.ForFile(name); judged.Name == l.Name {
				language.File, language.Expected = name, i == 0
				break
			}
		}
		languages = append(languages, language)
	}
	return languages
}

// languageOf says what language a file is in, until its build has said so.
func (c *config) languageOf(file string) string {
	for _, l := range c.languages {
		if slices.Contains(l.Extensions, strings.ToLower(path.Ext(file))) {
			return l.Name
		}
	}
	return ""
}

// viewers is who may see the scoreboard, and anything else of other entries.
func (c *config) viewers() permission {
	switch c.Scoreboard {
	case contest.PublicViewers:
		return anyone
	case contest.EntrantViewers:
		return members
	}
	return staff
}

// followers is who may see the contest's own material, such as its rules and announcements.
func (c *config) followers() permission {
	if c.Scoreboard == contest.PublicViewers {
		return anyone
	}
	return members
}
