package judge

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A sitting is one benchmark that is about to be taken.
type sitting struct {
	purpose        record.Purpose
	round          record.Round
	players        []*player
	rivals         int // the players after these are baselines
	warmup, repeat int
	// skip reports whether a player sits out the maze at a position. It may be nil.
	skip func(p *player, position int) bool
}

// measure takes a benchmark and stores it. Runs are made one at a time. On each
// maze the players take turns, in an order that is shuffled for every pass, so
// that whatever drifts on the machine falls on all of them alike.
func (c *Contest) measure(ctx context.Context, s sitting) (record.Bench, error) {
	kind := maze.Kind(s.round.Kind)
	bench := record.Bench{RoundID: s.round.ID, Purpose: s.purpose, Kind: s.round.Kind, Machine: machine(), Started: time.Now().UTC(), Cases: s.round.Mazes}
	scoring, err := c.settings.Scoring(kind)
	if err != nil {
		return bench, err
	}
	w, err := c.hire(s.round, len(s.players))
	if err != nil {
		return bench, err
	}
	defer w.dismiss()
	bench.Isolation = string(w.level)
	if err := c.build(ctx, w, s.players); err != nil {
		return bench, err
	}

	type rung struct {
		player *player
		family string
	}
	outgrown := map[rung]bool{}
	step := w.counter("timing", (len(s.round.Mazes)+1)*(s.warmup+s.repeat)*len(s.players))
	for position := record.StartUp; position < len(s.round.Mazes); position++ {
		m, family, err := s.match(position)
		if err != nil {
			return bench, err
		}
		m.answerOnStdout = scoring.AnswerOnStdout
		failed := map[*player]bool{}
		for pass := -s.warmup; pass < s.repeat; pass++ {
			for _, i := range rand.Perm(len(s.players)) {
				p := s.players[i]
				if step(); failed[p] || outgrown[rung{p, family}] || s.skip != nil && s.skip(p, position) {
					continue
				}
				r := w.play(ctx, w.boxes[0], p, m)
				if ctx.Err() != nil {
					return bench, ctx.Err()
				}
				if r.Verdict == record.Accepted && scoring.Marks == validator.PathMarks {
					checkAsPath(&r, m.maze)
				}
				failed[p] = r.Verdict != record.Accepted
				if s.purpose == record.Ladder && position != record.StartUp && (r.Verdict == record.TimeLimit || r.Verdict == record.MemoryLimit) {
					outgrown[rung{p, family}] = true
				}
				if pass >= 0 || failed[p] {
					bench.Samples = append(bench.Samples, record.Sample{VersionID: p.version.ID, Baseline: i >= s.rivals,
						Case: position, Pass: pass, Verdict: r.Verdict, Message: r.Message, Length: r.Length, Usage: r.Usage})
				}
			}
		}
	}
	return bench, c.db.AddBench(bench)
}

// match returns the match on the maze at a position, less its program, and that maze's family.
func (s sitting) match(position int) (m match, family string, err error) {
	m.limits = s.round.Limits
	if position != record.StartUp {
		stored := s.round.Mazes[position]
		m.maze, err = parseStored(s.round.Kind, stored)
		m.text = stored.Text
		return m, stored.Algorithm, err
	}
	kind := maze.Kind(s.round.Kind)
	least, _ := kind.Sides()
	if m.maze, err = generator.Generate(generator.Spec{Kind: kind, Rows: max(least, 5)}); err == nil {
		m.text = m.maze.Bytes()
	}
	return m, "", err
}

// finish returns the standings after a run, first timing the entries if the speed bonus waits
// for that. After new runs it always does, since all must be timed side by side.
func (c *Contest) finish(ctx context.Context, newRuns bool) (standings.Board, error) {
	facts, err := c.facts()
	if err != nil {
		return standings.Board{}, err
	}
	if newRuns {
		facts.Timing = record.Bench{}
	}
	board, err := standings.Compute(facts)
	if err != nil || !standings.NeedsTiming(facts, board) {
		return board, err
	}

	runs := map[string]standings.Standing{}
	for _, s := range board.Standings {
		runs[s.Entry] = s
	}
	players := slices.DeleteFunc(c.players(facts, nil), func(p *player) bool {
		return runs[p.name].Version != p.version.Number || p.version.Form == record.Answers
	})
	_, err = c.measure(ctx, sitting{purpose: record.SpeedBonus, round: facts.Round, players: players, rivals: len(players),
		warmup: 1, repeat: defaultRepeat(len(players)),
		skip: func(p *player, position int) bool {
			return position == record.StartUp || runs[p.name].Runs[position].Verdict != record.Accepted
		}})
	if err != nil {
		return board, err
	}
	return c.Leaderboard()
}

var cpuModel = regexp.MustCompile(`(?m)^model name\s*: (.+)$`)

// machine describes this computer. The host's name tells two alike apart, and
// is hashed because reports get published.
func machine() string {
	processor := runtime.GOARCH
	if info, err := os.ReadFile("/proc/cpuinfo"); err == nil && cpuModel.Match(info) {
		processor = string(cpuModel.FindSubmatch(info)[1])
	}
	host, _ := os.Hostname()
	hash := sha256.Sum256([]byte(host))
	return fmt.Sprintf("%s, %d cores, %s/%s, host %x", processor, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, hash[:4])
}
