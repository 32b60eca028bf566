package kind

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/referee"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// newKeys returns the kind in which an entry explores a maze that it cannot see, one step at a time.
func newKeys(spec contest.KindSpec) *Kind {
	_, maxSide := maze.Keys.Sides()
	source := &mazeSource{kind: maze.Keys, maxSide: maxSide, play: playKeys, hasDesign: true}
	if spec.Partial {
		source.credit = keysCredit
	}
	header := contest.Language{
		Name:       contest.HeaderLanguage,
		Extensions: []string{".h"},
		Build:      "cc " + strings.Join(referee.CFlags(), " ") + " -o {program} Main.c Maze.c -lm",
		Run:        "{program}",
		Sample:     "void solveMaze() {}\n",
		DeepStack:  true,
	}
	k := &Kind{Rules: score.PointRules(), Source: source, Expected: "MazeSolver.h", Sole: true, Languages: []contest.Language{header},
		defaults: contest.ScoringTable{PerMaze: new(15.0), Maximum: new(110.0), CheatPenalty: new(50.0),
			SpeedBonus: new(3.0), Fastest: "steps", Cutoffs: []float64{90, 80, 70, 60}, PercentPerPoint: new(0.1), Partial: new(false)},
		Handout: newHandout(maze.Keys, ""),
		Style: Style{Length: "Steps", Optimum: "for a player who knows the map", Picture: "replay", Replayed: true, Scene: "blocks",
			Faults: map[string]string{string(validator.EndUnmarked): "did not end at the exit", string(validator.NoAnswer): "never left the start"}}}
	k.Text = "Ranked by points, then by mazes solved, then by total steps. The optimum is that of a player who knows the whole map."
	k.Handout.Solution = referee.Course()
	k.Handout.Starter = append(slices.DeleteFunc(referee.Course(), func(f record.File) bool { return f.Name == k.Expected }), k.Handout.Starter...)
	return k
}

// playKeys connects the entry to a referee: a MazeSolver.h over a channel of
// its own, and any other program over its standard input and output.
func playKeys(ctx context.Context, box *sandbox.Box, a Attempt, c *mazeCase) (o Outcome, err error) {
	job, serve := a.job(program.Input{Interactive: true}), referee.ServeC
	overLines := a.Program.Language.Name != contest.HeaderLanguage
	var processor referee.Processor // None for a program whose runtime may have threads.
	if overLines {
		serve = referee.ServeLines
	} else {
		processor = referee.TakeProcessor()
		defer processor.Release()
	}
	var game referee.Outcome
	o.Result, err = match{job: job, processor: processor, ownChannel: !overLines}.play(ctx, box, func(requests io.Reader, replies io.Writer) (stop bool) {
		game = serve(c.maze, requests, replies)
		return game.Foul != referee.NoFoul || overLines && game.Result.Valid
	})
	if err != nil {
		return o, err
	}

	o.Answer = answerOf(game.Result)
	o.Answer.Text = c.maze.Answer(game.Route)
	o.RulingMessage = game.Message
	switch game.Foul {
	case referee.Cheated:
		o.Ruling = record.Cheated
	case referee.TooManySteps:
		o.Ruling = record.TimeLimit
	case referee.Garbled:
		o.Ruling = record.RuntimeError
	case referee.NoFoul:
		if overLines && o.Answer.Valid() && (o.Ending == sandbox.Signaled || o.Ending == sandbox.Stopped) {
			o.Ending = sandbox.Exited // the game was over at "done"
		}
		if overLines && o.Ending == sandbox.WallLimit {
			o.Hint = "flush the output after each line of moves"
		}
	}
	if overLines && len(game.Route) == 0 && o.Refused == 0 {
		o.Hint = strings.TrimPrefix(o.Hint+"; "+Convention(contest.KindSpec{Name: maze.Keys}), "; ")
	}
	return o, nil
}

// stopped returns a run that cheated after some moves as if the program had ended there instead.
func stopped(m *maze.Maze, run record.Run, moves []byte, limits record.Limits) record.Run {
	judgement := answerOf(replay(m, moves).Result()).Judgement
	if run.CPU > limits.Time {
		judgement = execute.Judgement{Verdict: record.TimeLimit}
	}
	judgement.ApplyTo(&run)
	return run
}

func replay(m *maze.Maze, moves []byte) *validator.Game {
	game := validator.NewGame(m)
	for _, p := range validator.Marked(m, moves) {
		game.Move(p)
	}
	return game
}

// keysCredit gives an equal share for each key that was collected, and keeps one for the exit.
func keysCredit(m *maze.Maze, _ record.Run, moves []byte) float64 {
	held, total := replay(m, moves).Keys()
	return float64(held) / float64(total+1)
}
