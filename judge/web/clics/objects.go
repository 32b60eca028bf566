package clics

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/shell"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// A contest has one problem.
const problemID = "maze"

// contestPath returns the address of a contest, relative to /api/.
func contestPath(id string) string { return "contests/" + url.PathEscape(id) }

// An id names an object. A collection can be filtered by each property of this type.
type id string

// An object is a member of a collection.
type object interface{ key() id }

type identified struct {
	ID id `json:"id"`
}

func (o identified) key() id { return o.ID }

// An instant is a time of day, or null if it is zero.
type instant time.Time

func (t instant) MarshalJSON() ([]byte, error) {
	if time.Time(t).IsZero() {
		return json.Marshal(nil)
	}
	return json.Marshal(time.Time(t).UTC().Format("2006-01-02T15:04:05.000-07:00"))
}

// A span is a duration that is not negative, as h:mm:ss.uuu.
type span string

// between rounds both times as an instant does, so that the three agree.
func between(from, to time.Time) span {
	ms := max(0, to.UnixMilli()-from.UnixMilli())
	return span(fmt.Sprintf("%d:%02d:%02d.%03d", ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000))
}

type contest struct {
	identified
	Name           string  `json:"name"`
	ShortName      string  `json:"shortname"` // not in the standard, but DOMjudge's client needs it
	Start          instant `json:"start_time"`
	Duration       span    `json:"duration"`
	FreezeDuration span    `json:"scoreboard_freeze_duration,omitempty"`
	ScoreboardType string  `json:"scoreboard_type"`
}

type judgementType struct {
	identified
	Name    string `json:"name"`
	Penalty bool   `json:"penalty"`
	Solved  bool   `json:"solved"`
}

type language struct {
	identified
	Name               string   `json:"name"`
	EntryPointRequired bool     `json:"entry_point_required"`
	Extensions         []string `json:"extensions"`
	Compiler           *command `json:"compiler"` // nil if it is interpreted
	Runner             *command `json:"runner"`   // nil if the program runs by itself
}

type command struct {
	Command string `json:"command"`
	Args    string `json:"args"`
}

type problem struct {
	identified
	Label       string  `json:"label"`
	Name        string  `json:"name"`
	Ordinal     int     `json:"ordinal"`
	TimeLimit   float64 `json:"time_limit"`   // in seconds
	MemoryLimit int64   `json:"memory_limit"` // in MiB
	OutputLimit int64   `json:"output_limit"` // in MiB
	CodeLimit   int     `json:"code_limit"`   // in KiB
	Mazes       int     `json:"test_data_count"`
	MaxScore    float64 `json:"max_score"`
}

type team struct {
	identified
	Name   string `json:"name"`
	Label  string `json:"label"`
	Hidden bool   `json:"hidden"`
}

type state struct {
	Started      instant `json:"started"`
	Frozen       instant `json:"frozen"`
	Ended        instant `json:"ended"`
	Thawed       instant `json:"thawed"`
	Finalized    instant `json:"finalized"`
	EndOfUpdates instant `json:"end_of_updates"`
}

type submission struct {
	identified
	LanguageID  id        `json:"language_id"`
	ProblemID   id        `json:"problem_id"`
	TeamID      id        `json:"team_id"`
	Time        instant   `json:"time"`
	ContestTime span      `json:"contest_time"`
	EntryPoint  *string   `json:"entry_point"` // always null, since the judge finds it
	Files       []fileRef `json:"files"`
}

type fileRef struct {
	Href     string `json:"href"`
	Filename string `json:"filename"`
	Mime     string `json:"mime"`
}

type judgement struct {
	identified
	SubmissionID     id      `json:"submission_id"`
	TypeID           id      `json:"judgement_type_id"`
	Score            float64 `json:"score"`
	Start            instant `json:"start_time"`
	StartContestTime span    `json:"start_contest_time"`
	End              instant `json:"end_time"`
	EndContestTime   span    `json:"end_contest_time"`
}

type clarification struct {
	identified
	FromTeamID  id      `json:"from_team_id,omitempty"`
	ToTeamIDs   []id    `json:"to_team_ids,omitempty"`
	ToTeamID    id      `json:"to_team_id,omitempty"` // Readers of earlier versions would take a private answer for a public one.
	ReplyToID   id      `json:"reply_to_id,omitempty"`
	Text        string  `json:"text"`
	Time        instant `json:"time"`
	ContestTime span    `json:"contest_time"`
}

// A translator turns what package live has shown to an account into the standard's objects.
type translator struct {
	contestID string
	info      live.Info
	reader    live.Actor
}

// at returns a time in both of its forms. What was handed in before the contest
// came at its start, since the ICPC tools would leave it out.
func (t translator) at(when time.Time) (instant, span) {
	if when.Before(t.info.Start) {
		when = t.info.Start
	}
	return instant(when), between(t.info.Start, when)
}

func (t translator) contest() contest {
	// The standard needs a duration, so a contest without an end lasts until its next anniversary.
	const year = 365 * 24 * time.Hour
	end := cmp.Or(t.info.End, t.info.Ended, t.info.Start.Add(max(0, t.info.Now.Sub(t.info.Start)).Truncate(year)+year))
	c := contest{identified: identified{id(t.contestID)}, Name: t.info.Name, ShortName: t.contestID,
		Start: instant(t.info.Start), Duration: between(t.info.Start, end), ScoreboardType: "score"}
	if !t.info.Freeze.IsZero() {
		c.FreezeDuration = between(t.info.Freeze, end)
	}
	return c
}

func (t translator) problem() problem {
	limits, set := t.info.Limits, live.Provisional
	if !t.info.Published.IsZero() {
		set = live.Final
	}
	const mebibyte = 1 << 20
	return problem{identified: identified{problemID}, Label: "A", Name: t.info.Name, TimeLimit: float64(limits.Time.Milliseconds()) / 1000,
		MemoryLimit: (limits.Memory + mebibyte - 1) / mebibyte, OutputLimit: (limits.Output + mebibyte - 1) / mebibyte,
		CodeLimit: live.MaxUploadBytes >> 10, Mazes: t.info.Mazes[set], MaxScore: maxScore(t.info)}
}

// otherLanguage is that of an archive until it is opened, and of what is in no language.
var otherLanguage = language{identified: identified{"other"}, Name: "other", Extensions: []string{"zip", "tar", "gz", "tgz"}}

var (
	standardLanguages = map[string]id{"c++": "cpp", "c#": "csharp", "python": "python3"}
	validID           = lazy.Regexp(`^\w[\w-]{0,35}$`)
)

func languageID(name string) id {
	if validID().MatchString(name) && id(name) != otherLanguage.ID {
		return cmp.Or(standardLanguages[name], id(name))
	}
	return cmp.Or(standardLanguages[name], id("language-"+live.TeamID(name)))
}

func (t translator) languages() (list []language) {
	for _, l := range t.info.Languages {
		extensions := convert(l.Extensions, func(e string) string { return strings.TrimPrefix(e, ".") })
		list = append(list, language{identified: identified{languageID(l.Name)}, Name: l.Name, Extensions: extensions,
			Compiler: commandOf(l.Build), Runner: commandOf(l.Run)})
	}
	return append(list, otherLanguage)
}

// commandOf returns the tool at the heart of a language's command, or nil if it has none.
func commandOf(script string) *command {
	const files = "{files}" // the standard's one placeholder
	script = strings.NewReplacer("{sources}", files, "{siblings}", files, "{main}", files).Replace(script)
	tool, args := shell.MainCall(script, files)
	if tool == "" {
		return nil
	}
	return &command{tool, args}
}

func teamOf(t live.Team) team { return team{identified{id(t.ID)}, t.Name, t.ID, t.Disqualified} }

// stateOf has no end of updates, since practice and questions go on after publishing.
func stateOf(s live.State) state {
	return state{Started: instant(s.Started), Frozen: instant(s.Frozen), Ended: instant(s.Ended), Thawed: instant(s.Thawed), Finalized: instant(s.Published)}
}

const zipType = "application/zip"

func (t translator) submission(s live.Receipt) submission {
	out := submission{identified: identified{id(s.ID)}, LanguageID: otherLanguage.ID, ProblemID: problemID, TeamID: id(s.TeamID), Files: []fileRef{}}
	out.Time, out.ContestTime = t.at(s.Received)
	if slices.ContainsFunc(t.info.Languages, func(l live.Language) bool { return l.Name == s.Language }) {
		out.LanguageID = languageID(s.Language)
	}
	if t.reader.MayOpen(s.Entry) {
		out.Files = t.filesOf(s.ID)
	}
	return out
}

func (t translator) filesOf(submissionID string) []fileRef {
	return []fileRef{{contestPath(t.contestID) + "/submissions/" + submissionID + "/files", "files.zip", zipType}}
}

// The ICPC tools take a score only from a judgement that has solved the problem, so
// one that earns something in spite of a failed maze needs a type of its own.
const partlySolved = "APE"

var judgementTypes = []judgementType{
	{identified{"AC"}, "accepted", false, true},
	{identified{partlySolved}, "partly solved", false, true},
	{identified{"WA"}, "wrong answer", true, false},
	{identified{"TLE"}, "time limit", true, false},
	{identified{"MLE"}, "memory limit", true, false},
	{identified{"OLE"}, "output limit", true, false},
	{identified{"RTE"}, "runtime error", true, false},
	{identified{"CE"}, "compile error", false, false},
	{identified{"JE"}, "judge error", false, false},
}

var typeIDs = map[record.Verdict]id{record.Accepted: "AC", record.WrongAnswer: "WA", record.TimeLimit: "TLE", record.MemoryLimit: "MLE",
	record.OutputLimit: "OLE", record.RuntimeError: "RTE", record.CompileError: "CE", record.JudgeError: "JE"}

// judgement returns a submission's judgement, which has the same ID, once that is complete.
func (t translator) judgement(s live.Submission) (j judgement, complete bool) {
	result := s.Stopped.Provisional
	if s.Published && s.Counts {
		result = s.Stopped.Final
	}
	j = judgement{identified: identified{id(s.ID)}, SubmissionID: id(s.ID), TypeID: typeIDs[result.Verdict]}
	// The tools rank a team by its best score, and a provisional one must not beat the final one.
	if s.Counts || !s.Published {
		j.Score = scoreOf(t.info, result, s.SourceBytes)
	}
	if j.Score > 0 && result.Verdict != record.Accepted {
		j.TypeID = partlySolved
	}
	// How long it took would tell of the hidden mazes.
	j.Start, j.StartContestTime = t.at(s.Received)
	j.End, j.EndContestTime = j.Start, j.StartContestTime
	return j, result.Done()
}

func (t translator) clarification(m live.Message) clarification {
	c := clarification{identified: identified{id(m.ID)}, ReplyToID: id(m.ReplyTo), Text: m.Text}
	if m.Question != "" { // The standard has no field for it.
		c.Text = "> " + strings.ReplaceAll(m.Question, "\n", "\n> ") + "\n\n" + m.Text
	}
	c.Time, c.ContestTime = t.at(m.Time)
	if m.From != "" {
		c.FromTeamID = id(live.TeamID(m.From))
	}
	if m.To != "" {
		c.ToTeamID = id(live.TeamID(m.To))
		c.ToTeamIDs = []id{c.ToTeamID}
	}
	return c
}

func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}
