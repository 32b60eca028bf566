package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/judge/entry"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// EntryReport returns what staff see of ENTRY@N, or of the version of ENTRY that counts.
func (s *State) EntryReport(ref Ref) (score.EntryReport, error) {
	if err := s.Mistake(); err != nil {
		return score.EntryReport{}, err
	}
	sc, e := s.Scorer(Final), ref.Entry
	board, choice := sc.Board(), sc.Choose(e)
	d := score.EntryReport{Kind: board.Kind, Mazes: board.Mazes, Void: board.Void, Warnings: board.Warnings}
	version := *cmp.Or(ref.Version, e.Version(choice.Version))
	at := slices.IndexFunc(board.Standings, func(s score.Standing) bool { return s.Entry == e.Name })
	switch {
	case at < 0:
		d.Standing, choice.Counts = sc.Unranked(e, version), false
		d.Reason = "not on the leaderboard; naming it to `mazejudge run` puts it there"
		if e.Disqualified != "" {
			d.Reason = "disqualified: " + e.Disqualified
		}
	case version.Number != choice.Version:
		d.Standing = sc.Unranked(e, version)
		d.Reason = fmt.Sprintf("this version does not count; version %d does", choice.Version)
	default:
		d.Standing = board.Standings[at]
		if sc.Roster != nil {
			d.Students = slices.DeleteFunc(board.Grades, func(g score.Grade) bool { return g.Entry != d.Entry })
		}
	}
	for _, v := range e.Versions {
		d.Versions = append(d.Versions, describeVersion(v, sc.Lateness(e, v), choice.Counts && v.Number == choice.Version))
	}
	var err error
	if d.Runs, err = d.ReadRuns(); err != nil {
		return d, err
	}
	return d, s.addFiles(&d, e)
}

func describeVersion(v record.Version, late score.Lateness, counts bool) score.VersionInfo {
	info := score.VersionInfo{Number: v.Number, Origin: v.Origin, Counts: counts, Removed: v.Removed, Received: v.Received,
		Late: late.IsLate(), DaysLate: late.Days, TimeFrom: late.Source, Corrects: v.Corrects}
	if info.Late && late.Source == score.FromFiles && v.Corrects == 0 {
		info.Modified, info.ModifiedFile = v.Modified, v.ModifiedFile
	}
	return info
}

// addFiles adds the compiler's output, and a description of the newest state of each attachment.
func (s *State) addFiles(d *score.EntryReport, e record.Entry) error {
	log, err := s.db.BuildLog(e.Version(d.Version).ID)
	if err != nil {
		return err
	}
	d.BuildLog = string(log)
	files, err := s.db.Attachments(e.ID)
	for _, file := range slices.CompactFunc(files, func(a, b record.File) bool { return a.Name == b.Name }) {
		d.Attachments = append(d.Attachments, score.Attachment{Name: file.Name, Bytes: len(file.Data), Design: s.Kind.Design(file)})
	}
	return err
}

// Feedback returns a sheet for each graded entry. With hide nil, it hides the mazes for as long as they are secret.
func (s *State) Feedback(now time.Time, hide *bool) (none score.Feedback, err error) {
	board, err := s.Board()
	if err != nil {
		return none, err
	}
	feedback := score.Feedback{Contest: board.Name, Warnings: board.Warnings}
	switch why := s.whySecret(now); {
	case hide == nil:
		feedback.WhyHidden = why
	case *hide:
		feedback.WhyHidden = "that was asked for"
	case why != "":
		feedback.Warnings = append(feedback.Warnings, "the mazes are shown, although "+why)
	}
	statements := s.Scorer(Final).Statements(board)
	for _, e := range s.Entries {
		for _, statement := range statements[e.Name] {
			to := score.Recipient{Entry: e.Name, Member: statement.Member,
				Sheet: func() (score.Sheet, error) { return s.Sheet(board, statement, feedback.WhyHidden != "") }}
			if err := s.address(&to, e.Entry); err != nil {
				return none, err
			}
			feedback.Recipients = append(feedback.Recipients, to)
		}
	}
	return feedback, nil
}

// Sheet returns the feedback for one of the statements of a board.
func (s *State) Sheet(board score.Board, statement score.Statement, hideMazes bool) (sheet score.Sheet, err error) {
	sheet.Member = statement.Member
	sheet.EntryReport, err = s.private(board, statement, hideMazes)
	return sheet, err
}

// address says where the course system that an entry last came from takes its sheet back.
func (s *State) address(to *score.Recipient, e record.Entry) error {
	for _, v := range slices.Backward(e.Versions) {
		number, isStudent := v.Origin.StudentNumber()
		if !isStudent {
			continue
		}
		if v.Origin.IsFrom(record.Moodle) && number != "0" {
			to.MoodleNumber = number
		}
		last, err := s.db.Download(v.Origin)
		to.CanvasPrefix = last.CanvasPrefix
		return err
	}
	return nil
}

// PrivateEntryReport returns what EntryReport does, as the entry's own students may see it at some time.
func (s *State) PrivateEntryReport(ref Ref, now time.Time) (score.EntryReport, error) {
	board, err := s.Board()
	if err != nil {
		return score.EntryReport{}, err
	}
	sc := s.Scorer(Final)
	statements := sc.Statements(board)[ref.Entry.Name]
	if statements == nil {
		return score.EntryReport{}, fmt.Errorf("%s was removed, so there is nothing to tell its entrant", ref.Entry.Name)
	}
	statement := statements[0]
	if ref.Version != nil && ref.Version.Number != statement.Version {
		statement.Standing, statement.Counts = sc.Unranked(ref.Entry, *ref.Version), false
		statement.Reason = "this version does not count"
	}
	return s.private(board, statement, s.whySecret(now) != "")
}

// private is the allow-list of what an entrant is told. A field is for staff
// until it is named here; so are the rank, where the files lay, the workers, the
// roster, the warnings, and the reason for a disqualification.
func (s *State) private(board score.Board, own score.Statement, hide bool) (score.EntryReport, error) {
	runs, err := own.ReadRuns()
	if err != nil {
		return score.EntryReport{}, err
	}
	e, err := s.Recall(s.Entry(own.Entry))
	if err != nil {
		return score.EntryReport{}, err
	}
	d := score.EntryReport{Private: true, Hidden: hide, Kind: board.Kind, Void: board.Void, Mazes: board.Mazes,
		Standing: score.Standing{Entry: own.Entry, Version: own.Version, Language: own.Language, SourceBytes: own.SourceBytes, Prebuilt: own.Prebuilt,
			Solved: own.Solved, Length: own.Length, Score: own.Score, Cost: own.Cost, Points: own.Points, SpeedBonus: own.SpeedBonus, Items: own.Items,
			Late: own.Late, LateVersion: own.LateVersion, DaysLate: own.DaysLate, Incomplete: own.Incomplete,
			Reason: own.Reason, Notes: slices.Clip(own.Notes), Runs: convert(runs, privateRun)}}
	if hide {
		d.Mazes = convert(d.Mazes, func(m score.Maze) score.Maze { return score.Maze{Name: m.Name} })
		d.Runs = convert(d.Runs, privateHiddenRun)
		d.Notes = append(d.Notes, "the mazes are hidden, and so is what the program printed on them")
	}
	for _, v := range e.Versions {
		all := describeVersion(v, own.Lateness(v), own.Counts && v.Number == own.Version)
		d.Versions = append(d.Versions, score.VersionInfo{Number: all.Number, Counts: all.Counts, Removed: all.Removed, Corrects: all.Corrects,
			Late: all.Late, DaysLate: all.DaysLate, TimeFrom: all.TimeFrom, Modified: all.Modified, ModifiedFile: all.ModifiedFile})
	}
	return d, s.addFiles(&d, e.Entry)
}

func privateRun(r score.Run) score.Run {
	if r.Verdict == record.JudgeError { // Its message is about the judge's machine.
		return score.Run{Maze: r.Maze, Verdict: r.Verdict, Message: "the judge failed, through no fault of yours"}
	}
	if r.Verdict == record.CompileError {
		r.Message = entry.ForEntrant(r.Message)
	}
	return score.Run{ID: r.ID, Maze: r.Maze, Verdict: r.Verdict, Message: r.Message, Fault: r.Fault, Line: r.Line, Column: r.Column,
		Length: r.Length, Score: r.Score, Cost: r.Cost, Details: r.Details, Credit: r.Credit,
		CPU: r.CPU, Wall: r.Wall, Memory: r.Memory}
}

// privateHiddenRun has no ID, so its output cannot be found.
func privateHiddenRun(r score.Run) score.Run {
	run := score.Run{Maze: r.Maze, Verdict: r.Verdict, Length: r.Length, Score: r.Score, Cost: r.Cost}
	if r.Verdict == record.JudgeError || r.Verdict == record.CompileError && r.Wall == 0 { // The program never saw the maze.
		run.Message = r.Message
	}
	return run
}

// A Trial is what one version did by itself on some mazes.
type Trial struct {
	Board    score.Board // with the one entry, and its Runs
	BuildLog string
	Outputs  []record.Output // one for each maze; nil in a served contest, whose pages read those that they show
	PerMaze  float64         // what a solved maze is worth
	Problems []error         // what the judge failed to judge
	Shrunk   *Trial          // on a small maze where it fails, if that was asked for and there is one

	ForStaff bool // its outputs have the validator's messages for them

	db *store.Store
}

// ReadOutput reads the output of the run on the maze at some position. That of a hidden or pending run is empty.
func (t Trial) ReadOutput(position int) (out record.Output, err error) {
	err = t.EachOutput([]int64{t.Board.Standings[0].Runs[position].ID}, func(_ int, o record.Output) { out = o })
	return out, err
}

// EachOutput is that of the store, for the IDs of the trial's runs.
func (t Trial) EachOutput(runIDs []int64, use func(int, record.Output)) error {
	return t.db.EachOutput(runIDs, func(i int, out record.Output) {
		if !t.ForStaff {
			out.JudgeMessage = nil
		}
		use(i, out)
	})
}

// WithOutputs returns the trial with all its Outputs.
func (t Trial) WithOutputs() (_ Trial, err error) {
	t.Outputs = make([]record.Output, len(t.Board.Mazes))
	for i := 0; i < len(t.Outputs) && err == nil; i++ {
		t.Outputs[i], err = t.ReadOutput(i)
	}
	return t, err
}

// alone returns the facts on which versions earn points by themselves: without deadlines, rivals, or what staff have decided.
func alone(all score.Facts, hidden bool) score.Facts {
	f := score.Facts{Name: all.Name, Rules: all.Rules, Scoring: all.Scoring, Round: all.Round, Results: all.Results, Hidden: hidden}
	f.Scoring.SpeedBonus = 0
	return f
}

// Alone returns what a version earns by itself on a set of mazes, in some detail, and the number of runs that it still lacks.
// Where that is not Everything, or if it is asked for, the program is taken to have ended wherever it cheated.
func (s *State) Alone(e *Entry, v *record.Version, set record.MazeSet, d Detail, asIfStopped bool) (standing score.Standing, missing int) {
	sc, _ := s.blank.scorers[scorerKey{set, d != Everything}]() // Either one is usable.
	results := e.resultsOf(v.ID, set, asIfStopped || d != Everything)
	return sc.Alone(e.Name, *v, results), len(s.missing(set, e, v))
}

// Trial returns a version's runs on a set of mazes, in some detail. Those not made yet are pending.
func (s *State) Trial(e *Entry, v record.Version, set record.MazeSet, d Detail) (Trial, error) {
	f := alone(s.Scorer(set).Facts, d != Everything)
	v.Removed, v.Late, v.Corrects = false, false, 0
	f.Entries = []record.Entry{{ID: e.ID, Name: e.Name, Status: record.Competing, Versions: []record.Version{v}}}
	results := e.resultsOf(v.ID, set, d != Everything)
	f.Results = func(_, _ int64) score.Results { return results }
	if d != Everything {
		f.Entries[0], results = publicEntry(f.Entries[0], nil), publicResults(results)
	}
	sc, err := score.New(f)
	if err != nil {
		return Trial{}, err
	}
	return s.trial(sc.Board(), e.Name, v.ID)
}

// Trials returns a Trial of the newest version of each named entry on the final mazes. Their ranks are among each other.
func (s *State) Trials(names []string, weighted bool) (trials []Trial, err error) {
	f := alone(s.facts(), false)
	if !weighted {
		f.Scoring.Weights = nil
	}
	f.Entries = s.facts().Entries
	sc, err := score.New(f)
	if err != nil {
		return nil, err
	}
	board := sc.Board()
	for _, name := range names {
		t, err := s.trial(board, name, score.Newest(s.Entry(name).Entry).ID)
		if err == nil {
			t, err = t.WithOutputs()
		}
		if err != nil {
			return nil, err
		}
		trials = append(trials, t)
	}
	return trials, nil
}

func (s *State) trial(board score.Board, entry string, versionID int64) (t Trial, err error) {
	at := slices.IndexFunc(board.Standings, func(s score.Standing) bool { return s.Entry == entry })
	board.Standings, board.Warnings = board.Standings[at:at+1], nil
	if board.Hidden {
		board.Standings[0].Items = nil // They tell each maze's partial credit.
		board.Grades = nil
	}
	if t.Board, err = board.WithRuns(); err != nil {
		return t, err
	}
	if t.Problems, err = judgeErrors(t.Board); err != nil {
		return t, err
	}
	t.PerMaze, t.db = s.Kind.Scoring.PerMaze, s.db
	log, err := s.db.BuildLog(versionID)
	t.BuildLog = string(log)
	return t, err
}
