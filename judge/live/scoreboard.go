package live

import (
	"cmp"
	"reflect"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/results"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Scoreboard is the standings for one audience. While those do not change,
// every caller gets the same pointer, which can be the key of what is rendered from it.
//
// An entry appears once it has a submission that is not practice, and keeps its place
// until a newer one is judged. Its Standing's Version is the Number of that submission.
type Scoreboard struct {
	standings.Board
	Set    record.MazeSet // Provisional or Final
	Frozen time.Time      // submissions after this are left out; zero if none are
}

// Scoreboard returns the standings on the provisional mazes, and after publishing those on the
// final ones. Staff get everything, and see through a freeze. All others share one
// board, as `leaderboard --public` prints it; an entrant's own later results are in History.
func (c *Contest) Scoreboard(who Actor) (*Scoreboard, error) {
	if err := c.authorise(who, c.viewers()); err != nil {
		return nil, err
	}
	if who.IsStaff() {
		return c.view().staff, nil
	}
	return c.view().public, nil
}

// FinalScoreboard returns the standings on the final mazes. Until publishing it is for staff.
func (c *Contest) FinalScoreboard(who Actor) (*Scoreboard, error) {
	if err := c.authorise(who, c.viewers()); err != nil {
		return nil, err
	}
	v := c.view()
	if who.IsStaff() {
		return v.final, nil
	} else if !v.published() {
		return nil, errUnpublished
	}
	return v.public, nil
}

func (c *Contest) computeScoreboards(v, last *view) error {
	facts := v.publicFacts()
	public, errPublic := results.Public{}.Leaderboard(facts)
	public.Warnings = nil // they advise the organiser
	v.public = reuse(last.public, &Scoreboard{public, facts.Round.Set, v.freeze})

	final, errFinal := c.staffBoard(v.facts[Final])
	v.final = reuse(last.final, &Scoreboard{Board: final, Set: Final})
	v.needsTiming = errFinal == nil && standings.NeedsTiming(v.facts[Final], final)
	if v.published() {
		v.staff = v.final
		return cmp.Or(errPublic, errFinal)
	}
	provisional, err := standings.Compute(results.Settled(results.AsOf(v.facts[Provisional], v.choices, time.Time{})))
	v.staff = reuse(last.staff, &Scoreboard{Board: provisional, Set: Provisional})
	return cmp.Or(errPublic, errFinal, err)
}

// staffBoard does not let an adjustment stop the contest: its entry may not have uploaded yet.
func (c *Contest) staffBoard(f standings.Facts) (standings.Board, error) {
	board, mistake := c.reader.Board(f)
	if mistake == nil {
		return board, nil
	}
	f.Adjustments, f.Marks, f.Scoring.Weights = nil, nil, nil
	board, err := c.reader.Board(f)
	board.Warnings = append(board.Warnings, "no adjustment, mark or weight is applied here: "+mistake.Error())
	return board, err
}

func reuse(last, next *Scoreboard) *Scoreboard {
	if reflect.DeepEqual(last, next) {
		return last
	}
	return next
}
