package live

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/entry"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Receipt is what is known of a submission from the moment that it is stored.
type Receipt struct {
	ID          string // the TeamID, a hyphen and the Number
	TeamID      string
	Entry       string
	Number      int       // the N of ENTRY@N
	Received    time.Time // the contest's start if that was not recorded
	Language    string    // "" if it has none
	SourceBytes int64     // 0 if unknown
}

// SubmissionID returns the ID of an entry's Nth submission.
func SubmissionID(entry string, number int) string { return fmt.Sprint(TeamID(entry), "-", number) }

// numberOf returns the Number of the submission with some ID, or 0.
func numberOf(submissionID string) int {
	_, digits, _ := strings.Cut(submissionID, "-")
	number, _ := strconv.Atoi(digits)
	return number
}

func receiptOf(e record.Entry, v record.Version, language string) Receipt {
	return Receipt{SubmissionID(e.Name, v.Number), TeamID(e.Name), e.Name, v.Number, v.Received, language, v.SourceBytes}
}

// A Submission is one version of an entry.
type Submission struct {
	Receipt
	Late      bool // it came after its entry's deadline
	Counts    bool // it is the one on which its entry is ranked
	Published bool // the final results are, so that they rank it and the provisional ones do not

	// These are for its own entry and for staff.
	Chosen     bool // it counts because its entrant said so
	Ineligible bool // it did not build, so it Counts only if none did
	Practice   bool // it came too late ever to count; others do not see it
	Frozen     bool // others do not see it until the thaw
	Removed    bool // `mazejudge remove` has set it aside
	Rejudging  bool // some of its results are old ones, which stand until the new ones are in

	// Samples is for its own entry and for staff. Final is for staff until publishing,
	// and only a submission that counts, or once did, has one.
	Samples, Provisional, Final Result
	// Stopped has those as they would be had the program ended wherever it cheated.
	// It is for the API, since even what staff read there is shown to an audience.
	Stopped struct{ Provisional, Final Result }
}

// A lister describes submissions, as of one State.
type lister struct {
	state  *engine.State
	config *config
	freeze time.Time
}

// list returns what an audience sees of the versions of an entry, oldest first.
func (l lister) list(e *engine.Entry, choice score.Choice, a engine.Audience) (list []Submission) {
	s, facts := l.state, l.state.Facts()
	for i := range e.Versions {
		v := &e.Versions[i]
		practice, frozen := facts.IsPractice(e.Name, *v), score.Passed(l.freeze, v.Received)
		if a == engine.ForPublic && (practice || frozen) {
			continue
		}
		sub := Submission{Receipt: receiptOf(e.Entry, *v, cmp.Or(v.Language, l.config.languageOf(v.Main))), Published: s.Published(),
			Late: facts.LatenessByClock(e.Entry, *v).IsLate() && !practice, Counts: choice.Counts && v.Number == choice.Version && e.Status == record.Competing}
		sub.Received = cmp.Or(v.Received, l.config.Start)
		if a != engine.ForPublic {
			sub.Chosen, sub.Practice, sub.Removed, sub.Ineligible = sub.Counts && facts.ChosenVersion(e.Name) == v.Number, practice, v.Removed, score.IsIneligible(*v)
			sub.Frozen = frozen && !practice && l.config.Scoreboard != contest.StaffViewers
			sub.Rejudging = e.IsRejudged(v.Number, Samples) || e.IsRejudged(v.Number, Provisional) ||
				sub.Counts && s.Detail(a, Final) != engine.Nothing && e.IsRejudged(v.Number, Final)
		}
		result := func(set record.MazeSet, asIfStopped bool) Result {
			d := s.Detail(a, set)
			if d == engine.Nothing {
				return Result{}
			}
			r := summarise(s.Alone(e, v, set, d, asIfStopped))
			if e.Status == record.Removed && !r.Done() {
				return Result{} // It waits for nothing.
			}
			return r
		}
		sub.Samples, sub.Provisional, sub.Stopped.Provisional = result(Samples, false), result(Provisional, false), result(Provisional, true)
		if final := result(Final, false); sub.Counts || final.Done() { // Otherwise it is not going to be finished.
			sub.Final, sub.Stopped.Final = final, result(Final, true)
		}
		list = append(list, sub)
	}
	return list
}

// ownSubmissions returns an entry's submissions for its own accounts or for staff.
// After publishing, the reader's own statement says what counts and what is late.
func (c *Contest) ownSubmissions(who Actor, s *engine.State, e *engine.Entry) []Submission {
	if e.ID == 0 {
		return nil
	} else if e.Status == record.Trial {
		return c.listTrials(s, e)
	}
	l, a := lister{s, c.config(), s.FrozenSince(c.now())}, audienceOf(who, e.Name)
	var statement *score.Statement
	if s.Published() {
		statement = c.view().statementFor(who, e.Name)
	}
	if statement == nil {
		return l.list(e, s.Scorer(s.Deciding()).Choose(s.Entry(e.Name).Entry), a)
	}
	list := l.list(e, score.Choice{Version: statement.Version, Counts: statement.Counts}, a)
	for i, v := range e.Versions {
		list[i].Late = statement.Lateness(v).IsLate() && !list[i].Practice
	}
	return list
}

// shared returns pointers to copies of submissions, but reuses those of another list that are the same.
func shared(list []Submission, other []*Submission) []*Submission {
	pointers := make([]*Submission, len(list))
	for i, s := range list {
		if i < len(other) && *other[i] == s {
			pointers[i] = other[i]
		} else {
			pointers[i] = new(s)
		}
	}
	return pointers
}

func byReceipt(a, b *Submission) int { return a.Received.Compare(b.Received) }

func (s Submission) isJudged() bool { return s.Provisional.Done() || s.Final.Done() }

// A Result sums up a submission on one set of mazes. It depends on that submission alone.
type Result struct {
	// Verdict is accepted, or else the first other one. It is score.Pending while
	// any run is missing, and "" if there is no result, or none that the caller may see.
	Verdict               record.Verdict
	Mazes, Judged, Solved int
	Length                int     // summed over the solved mazes
	Score                 float64 // likewise, in a kind that ranks by score
	Points                float64 // what it earns by itself, in a graded kind; the grade is in the Outcome
}

// Done reports whether the result is complete.
func (r Result) Done() bool { return r.Verdict != "" && r.Verdict != score.Pending }

func summarise(s score.Standing, missing int) Result {
	if !s.Incomplete {
		missing = 0 // What is being made again stands meanwhile.
	}
	r := Result{Verdict: record.Accepted, Mazes: len(s.Results), Judged: max(0, len(s.Results)-missing), Solved: s.Solved, Length: s.Length, Score: s.Score}
	if s.Points != nil {
		r.Points = *s.Points
	}
	for _, run := range s.Results {
		// The judge's own failure comes first, as the others may not be the whole truth.
		if r.Verdict == record.Accepted || run.Verdict() == record.JudgeError {
			r.Verdict = run.Verdict()
		}
	}
	if missing > 0 {
		r.Verdict = score.Pending
	}
	return r
}

// Details are a submission with what only its own entry and staff may see.
type Details struct {
	Submission
	// Place is that of its system test in the queue, from 1. It is 0 once the test has begun.
	Place    int
	Built    bool     // the build has ended, well or not
	Main     string   // the file that decides the language
	Problem  string   // why the upload holds nothing that can be judged, or ""
	BuildLog string   // the compiler's output
	Notes    []string // what was renamed, left out or adapted
	Previous string   // the ID of the entry's submission before this one, or ""
	// ChosenInstead is the Number of an earlier submission that its entrant has chosen, and that counts instead; or 0.
	ChosenInstead int
	// Retrying are the sets of mazes, but the final one, on which only runs are left that the judge failed to make.
	Retrying []record.MazeSet
}

// An opened is a submission that its Actor may look into.
type opened struct {
	state   *engine.State
	entry   *engine.Entry
	version record.Version
}

func (c *Contest) openSubmission(who Actor, id string) (opened, error) {
	s, e, err := c.openEntryOrTrials(who, teamOf(id))
	if err != nil {
		return opened{}, err
	}
	number := numberOf(id)
	if e, err = s.Recall(e, number); err != nil {
		return opened{}, err
	} else if e.Version(number) == nil || SubmissionID(e.Name, number) != id {
		return opened{}, refuse(ErrNotFound, "there is no such submission")
	}
	return opened{s, e, *e.Version(number)}, nil
}

// openEntry returns an entry, up to date, for its own accounts or for staff. Its ID is 0 if it has handed in nothing.
func (c *Contest) openEntry(who Actor, teamID string) (*engine.State, *engine.Entry, error) {
	if err := c.authorise(who, members); err != nil {
		return nil, nil, err
	}
	name := who.entry
	if who.IsStaff() {
		team, found := c.views.newest().teams.byID[teamID]
		if !found { // It may have been made a moment ago.
			v, err := c.views.fresh()
			if err != nil {
				return nil, nil, err
			} else if team, found = v.teams.byID[teamID]; !found {
				return nil, nil, refuse(ErrNotFound, "there is no such entry")
			}
		}
		name = team.Name
	} else if teamID != TeamID(name) {
		return nil, nil, refuse(ErrNotFound, "there is no such submission or entry of yours")
	}
	s, err := c.engine.State()
	if err != nil {
		return nil, nil, err
	}
	return s, cmp.Or(s.Entry(name), &engine.Entry{Entry: record.Entry{Name: name, Status: record.Competing}}), nil
}

// Submission returns one submission, up to date. It is for its own entry and for
// staff; what others may see of it is in Submissions.
func (c *Contest) Submission(who Actor, id string) (Details, error) {
	o, err := c.openSubmission(who, id)
	if err != nil {
		return Details{}, err
	}
	list := c.ownSubmissions(who, o.state, o.entry)
	v := o.version
	at := slices.IndexFunc(list, func(s Submission) bool { return s.ID == id })
	d := Details{Submission: list[at], Built: v.Built || v.Problem != "", Main: v.Main, Problem: entry.ForEntrant(v.Problem), Notes: slices.Concat(v.Notes, v.BuildNotes)}
	if v.Number > 1 {
		d.Previous = SubmissionID(o.entry.Name, v.Number-1)
	}
	if i := slices.IndexFunc(list[:at], func(s Submission) bool { return s.Chosen }); i >= 0 && !d.Practice {
		d.ChosenInstead = list[i].Number
	}
	for _, set := range []record.MazeSet{Samples, Provisional} {
		alone, _ := o.state.Alone(o.entry, &v, set, engine.Everything, false)
		has := func(verdict record.Verdict) bool {
			return slices.ContainsFunc(alone.Results, func(r score.Result) bool { return r.Verdict() == verdict })
		}
		if has(record.JudgeError) && !has(score.Pending) {
			d.Retrying = append(d.Retrying, set)
		}
	}
	if !d.Built {
		d.Place = c.places()[d.ID]
	}
	log, err := c.db.BuildLog(v.ID)
	d.BuildLog = string(log)
	return d, err
}

// Source returns a submission's files in order of name. It is for its own entry and for staff, unless it is Shown.
func (c *Contest) Source(who Actor, id string) ([]record.File, error) {
	if c.Shown(who, id) != nil {
		who = Operator()
	}
	o, err := c.openSubmission(who, id)
	if err != nil {
		return nil, err
	}
	if o.version.Form == record.Answers && !who.IsStaff() && !o.state.Published() {
		return nil, errUnpublished // they are answers to the final mazes
	}
	return c.db.Files(o.version.ID)
}

// Trial returns a submission's runs on one set of mazes, as `mazejudge try` would
// show them; those not made yet are pending. It is for its own entry and for staff.
//
// An entrant gets everything of the samples, and of the final mazes once they are
// published. Of the provisional mazes they get a Board that is Hidden, and no output.
func (c *Contest) Trial(who Actor, id string, set record.MazeSet) (t engine.Trial, err error) {
	o, err := c.openSubmission(who, id)
	if err != nil {
		return t, err
	}
	d := o.state.Detail(audienceOf(who, o.entry.Name), set)
	if o.state.Round(set) == nil {
		return t, refuse(ErrNotFound, "there is no such set of mazes")
	} else if d == engine.Nothing {
		return t, errUnpublished
	} else if !who.IsStaff() && c.now().Before(c.config().Start) {
		return t, errNotStarted
	}
	if t, err = o.state.Trial(o.entry, o.version, set, d); err != nil {
		return t, err
	}
	if t.ForStaff = who.IsStaff(); t.Problems != nil {
		t.Problems = []error{errJudge}
	}
	for i, runs := 0, t.Board.Standings[0].Runs; i < len(runs) && !who.IsStaff(); i++ {
		if runs[i].Worker = ""; runs[i].Verdict == record.JudgeError {
			runs[i].Message = errJudge.Error() // the cause may name the server's files
		} else if runs[i].Verdict == record.CompileError {
			runs[i].Message = entry.ForEntrant(runs[i].Message)
		}
	}
	return t, nil
}

var errJudge = errors.New("the judge failed, through no fault of the entry; it is stored, and will be tried again until that works")

// History returns one team's submissions, oldest first. It is for that team and for staff.
func (c *Contest) History(who Actor, teamID string) ([]Submission, error) {
	s, e, err := c.openEntryOrTrials(who, teamID)
	if err == nil {
		e, err = s.Recall(e)
	}
	if err != nil {
		return nil, err
	}
	return c.ownSubmissions(who, s, e), nil
}
