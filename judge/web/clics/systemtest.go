package clics

import (
	"errors"
	"slices"

	"github.com/mazejudge/mazejudge/judge"
	settings "github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// Progress is how far a submission's system test has come.
type Progress struct {
	Place         int  `json:"place"` // in the queue, from 1; 0 once it has begun
	Built         bool `json:"built"`
	Judged        int  `json:"judged"`
	Mazes         int  `json:"mazes"`
	Late          bool `json:"late"`
	Practice      bool `json:"practice"`
	ChosenInstead int  `json:"chosen_instead,omitempty"` // the number of the submission that counts in its place
}

// A report is one line of the system-test endpoint, which is our own. The last has the trial.
type report struct {
	Progress
	Trial *trial `json:"trial,omitempty"`
}

// A trial is a judge.Trial with all that the JSON of its board leaves out.
type trial struct {
	Board    score.Board       `json:"board"`
	Kind     settings.KindSpec `json:"settings"`
	PerMaze  float64           `json:"points_per_maze"`
	BuildLog string            `json:"build_log"`
	Samples  []sample          `json:"samples"` // one for each maze
	Problems []string          `json:"judge_errors"`
}

type sample struct {
	Maze   string `json:"maze"`
	Route  string `json:"route"`
	Answer []byte `json:"answer"`
	Stdout []byte `json:"stdout"`
	Stderr []byte `json:"stderr"`
}

func (a *API) systemTest(r *request) error {
	var sent *Progress
	return stream(a, r, live.SubmissionChanges, func() ([]report, bool, error) {
		d, err := r.visit.Contest.Submission(r.who, r.PathValue("id"))
		if err != nil {
			return nil, false, err
		}
		now := Progress{d.Place, d.Built, d.Samples.Judged, d.Samples.Mazes, d.Late, d.Practice, d.ChosenInstead}
		if d.Samples.Done() || slices.Contains(d.Retrying, live.Samples) {
			t, err := r.visit.Contest.Trial(r.who, d.ID, live.Samples)
			if err == nil {
				t, err = t.WithOutputs()
			}
			return []report{{now, packTrial(t)}}, true, err
		} else if sent != nil && *sent == now {
			return nil, false, nil
		}
		sent = &now
		return []report{{Progress: now}}, false, nil
	})
}

func packTrial(t judge.Trial) *trial {
	packed := &trial{Board: t.Board, Kind: t.Board.Kind.Spec, PerMaze: t.PerMaze, BuildLog: t.BuildLog, Problems: convert(t.Problems, error.Error)}
	for i, o := range t.Outputs {
		m := t.Board.Mazes[i]
		packed.Samples = append(packed.Samples, sample{string(m.Text), m.Route, o.Answer, o.Stdout, o.Stderr})
	}
	return packed
}

// unpack checks what drawing a trial relies on, since the server may be anyone's.
func (p *trial) unpack() (judge.Trial, error) {
	t := judge.Trial{Board: p.Board, BuildLog: p.BuildLog, PerMaze: p.PerMaze, Problems: convert(p.Problems, errors.New)}
	mazes := t.Board.Mazes
	if len(p.Samples) != len(mazes) || len(t.Board.Standings) != 1 || len(t.Board.Standings[0].Runs) != len(mazes) {
		return t, errors.New("its mazes and runs do not match")
	}
	p.Kind.Name = p.Board.Kind.Spec.Name
	k, err := kind.New(p.Kind)
	if err != nil {
		return t, err
	}
	t.Board.Kind, t.Board.HasPoints = k.Rules, k.HasPoints
	for i, s := range p.Samples {
		mazes[i].Text, mazes[i].Route = []byte(s.Maze), s.Route
		t.Outputs = append(t.Outputs, record.Output{Answer: s.Answer, Stdout: s.Stdout, Stderr: s.Stderr})
	}
	return t, nil
}
