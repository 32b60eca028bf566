package web

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strconv"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/report/page"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/store/record"
)

// What a submission's page shows at most of one set of mazes. The viewer has the rest.
const (
	maxRunsShown = 50
	maxLogShown  = 2000
)

// A submissionPage is any of the pages of one submission.
type submissionPage struct {
	live.Details
	Sets     []setOfRuns
	Listings []listing
	Viewer   template.HTML
}

// BuildFailed reports that no maze has anything to show.
func (p submissionPage) BuildFailed() bool {
	return p.Problem != "" || p.Samples.Verdict == record.CompileError
}

type setOfRuns struct {
	Set     record.MazeSet
	Result  live.Result
	Hidden  bool // only verdicts and figures are known
	Runs    []shownRun
	Omitted int
	Items   []score.Item // of the points that these runs earn
}

type shownRun struct {
	score.Run
	Index          int
	On             score.Maze
	Stdout, Stderr string
	Open           bool

	// These are of a package's case.
	Input, Expected, ForStaff string
	HasImage                  bool
}

func (r shownRun) Failed() bool { return report.Tone(r.Verdict) == "bad" }

func (s *Site) submissionScreen(r *request, name string, fill func(*submissionPage) error) (screen, error) {
	details, err := r.contest.Submission(r.who, r.PathValue("id"))
	if err != nil {
		return screen{}, err
	}
	p := &submissionPage{Details: details}
	sc := screen{Page: name, Title: fmt.Sprint("Submission ", p.Number), Tab: "/submissions", Data: p}
	if p.IsTrial() {
		sc.Title, sc.Tab = fmt.Sprint("Trial ", p.Number), "/staff/trials"
	} else if r.who.IsStaff() {
		sc.Title, sc.Tab = sc.Title+" of "+p.Entry, "/staff/submissions"
	}
	return sc, fill(p)
}

func (s *Site) submission(r *request) (screen, error) {
	sc, err := s.submissionScreen(r, "submission", func(p *submissionPage) error {
		for _, set := range []setOfRuns{{Set: live.Samples, Result: p.Samples}, {Set: live.Provisional, Result: p.Provisional}, {Set: live.Final, Result: p.Final}} {
			if set.Result.Judged == 0 || p.BuildFailed() {
				continue
			}
			trial, err := r.contest.Trial(r.who, p.ID, set.Set)
			if err != nil {
				return err
			}
			if err := set.fill(trial); err != nil {
				return err
			}
			p.Sets = append(p.Sets, set)
		}
		return nil
	})
	sc.topics, sc.pace = submissionTopic, promptly
	return sc, err
}

func (set *setOfRuns) fill(t judge.Trial) error {
	set.Hidden, set.Items = t.Board.Hidden, t.Board.Standings[0].Items
	for i, run := range t.Board.Standings[0].Runs {
		set.Runs = append(set.Runs, shownRun{Run: run, Index: i, On: t.Board.Mazes[i]})
	}
	if len(set.Runs) > maxRunsShown {
		failed := slices.DeleteFunc(slices.Clone(set.Runs), func(r shownRun) bool { return !r.Failed() })
		all := append(failed, slices.DeleteFunc(set.Runs, shownRun.Failed)...)
		set.Runs, set.Omitted = all[:maxRunsShown], len(all)-maxRunsShown
	}
	cmp.Or(find(set.Runs, shownRun.Failed), &set.Runs[0]).Open = set.Set == live.Samples
	for i, run := range set.Runs {
		output, err := t.ReadOutput(run.Index)
		if err != nil {
			return err
		}
		set.Runs[i].Stdout, set.Runs[i].Stderr = excerpt(output.Stdout), excerpt(output.Stderr)
		if shown := &set.Runs[i]; t.Board.Kind.Opaque {
			input, expected := kind.Preview(run.On.Text)
			image, _ := problem.Image(output.Image)
			shown.Input, shown.Expected, shown.ForStaff, shown.HasImage = excerpt(input), excerpt(expected), excerpt(output.JudgeMessage), image != nil
		}
	}
	return nil
}

// excerpt returns the head and the tail of a long log.
func excerpt(log []byte) string {
	if len(log) <= maxLogShown {
		return string(log)
	}
	head, tail := text.WholeLines(log[:maxLogShown/2], log[len(log)-maxLogShown/2:])
	return fmt.Sprintf("%s\n[…]\n%s", head, tail)
}

func (s *Site) source(r *request) (screen, error) {
	fill := func(p *submissionPage) error {
		done, err := r.contest.AwaitTurn(r.Context(), r.who.Name())
		if err != nil {
			return err
		}
		defer done()
		files, err := r.contest.Source(r.who, p.ID)
		p.Listings = listSources(files)
		return err
	}
	if shown := r.contest.Shown(r.who, r.PathValue("id")); shown != nil && !r.who.MayOpen(shown.Entry) {
		p := &submissionPage{Details: live.Details{Submission: *shown}}
		return screen{Page: "shown", Title: "The program of " + shown.Entry, Tab: "/scoreboard", Data: p}, fill(p)
	}
	return s.submissionScreen(r, "source", fill)
}

func (s *Site) changes(r *request) (screen, error) {
	return s.submissionScreen(r, "changes", func(p *submissionPage) error {
		if p.Previous == "" {
			return nil
		}
		var err error
		p.Listings, err = changesBetween(r, p.Previous, p.ID)
		return err
	})
}

// changesBetween lists how the source of one submission differs from that of another.
func changesBetween(r *request, firstID, secondID string) ([]listing, error) {
	done, err := r.contest.AwaitTurn(r.Context(), r.who.Name())
	if err != nil {
		return nil, err
	}
	defer done()
	before, err := r.contest.Source(r.who, firstID)
	if err != nil {
		return nil, err
	}
	after, err := r.contest.Source(r.who, secondID)
	return listChanges(before, after), err
}

// openTrial returns the runs that an address names, unless their mazes are hidden from the viewer.
func (s *Site) openTrial(r *request) (judge.Trial, error) {
	set := find([]record.MazeSet{live.Samples, live.Provisional, live.Final}, func(set record.MazeSet) bool { return setName(set) == r.PathValue("set") })
	if set == nil {
		return judge.Trial{}, errNoPage
	}
	t, err := r.contest.Trial(r.who, r.PathValue("id"), *set)
	if err == nil && t.Board.Hidden {
		err = refusal.New(live.ErrForbidden, "these mazes are hidden")
	}
	return t, err
}

func (s *Site) viewer(r *request) (screen, error) {
	return s.submissionScreen(r, "viewer", func(p *submissionPage) error {
		t, err := s.openTrial(r)
		if err != nil {
			return err
		}
		p.Viewer, err = page.Viewer(page.Report{Board: t.Board, EachOutput: t.EachOutput})
		return err
	})
}

func (s *Site) picture(r *request) error {
	t, err := s.openTrial(r)
	if err != nil {
		return err
	}
	i, err := strconv.Atoi(r.PathValue("index"))
	if err != nil || i < 0 || i >= len(t.Board.Mazes) {
		return errNoPage
	}
	output, err := t.ReadOutput(i)
	if err != nil {
		return err
	}
	if t.Board.Kind.Opaque {
		return sendImage(r, output.Image)
	}
	scene, err := report.SceneOf(t.Board.Kind, t.Board.Mazes[i], t.Board.Standings[0].Runs[i], output)
	if err != nil {
		return err
	}
	image, format, err := report.Image(scene)
	if err == nil {
		r.w.Header().Set("Content-Type", format.MediaType())
		r.w.Write(image)
	}
	return err
}

// sendImage sends an image that came from a package, if it is one.
func sendImage(r *request, data []byte) error {
	image, mediaType := problem.Image(data)
	if image == nil {
		return errNoPage
	}
	r.w.Header().Set("Content-Type", mediaType)
	r.w.Write(image)
	return nil
}
