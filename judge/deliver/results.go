package deliver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/bounded"
	"github.com/mazejudge/mazejudge/judge/report/page"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// PseudonymsFile maps entries to their pseudonyms. Those are random, so only this file can reverse them.
const PseudonymsFile = "pseudonyms.json"

// An Audience is whom results are for. The zero value is staff.
type Audience struct {
	Public     bool
	Pseudonyms bool // the results are public, and hold no entry's name
}

func (a Audience) isPublic() bool { return a.Public || a.Pseudonyms }

// named calls read with the contest under the names that the audience gets, and saves the pseudonyms that are new.
func (a Audience) named(c *judge.Contest, read func(*judge.Contest) error) error {
	if !a.Pseudonyms {
		return read(c)
	}
	path, pseudonyms := filepath.Join(c.Dir(), PseudonymsFile), map[string]string{}
	data, err := bounded.ReadFile(path, bounded.Small)
	if err == nil {
		err = json.Unmarshal(maze.DecodeText(data), &pseudonyms)
	}
	if err == nil && pseudonyms == nil {
		err = errors.New("it holds null")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("read %s: %w", PseudonymsFile, err)
	}
	unsaved := false
	c, err = c.Pseudonymous(func(entry string) string {
		if pseudonyms[entry] == "" {
			pseudonyms[entry], unsaved = "entry-"+strings.ToLower(rand.Text()[:8]), true
		}
		return pseudonyms[entry]
	})
	if err != nil {
		return err
	}
	if err := read(c); err != nil || !unsaved {
		return err
	}
	data, _ = json.MarshalIndent(pseudonyms, "", "  ") // a map of strings cannot fail
	return renameio.WriteFile(path, append(data, '\n'), 0o600)
}

// Leaderboard returns the standings.
func (a Audience) Leaderboard(c *judge.Contest) (board score.Board, notes Notes, err error) {
	err = a.named(c, func(c *judge.Contest) (err error) {
		board, err = a.board(c)
		return err
	})
	return board, a.notesOn(board), err
}

func (a Audience) board(c *judge.Contest) (score.Board, error) {
	if a.isPublic() {
		return c.PublicLeaderboard()
	}
	board, err := c.Leaderboard()
	return board.WithCloseCalls(), err
}

func (a Audience) notesOn(board score.Board) (notes Notes) {
	if a.Public && !a.Pseudonyms && board.HasPoints {
		notes.warn("these names and results are students' records, which you may need their consent to publish; --pseudonyms hides the names")
	}
	notes.warn(board.Warnings...)
	return notes
}

// Report returns the contest as one page, and the number of runs that it shows.
func (a Audience) Report(c *judge.Contest) (f File, runs int, err error) {
	r := page.Report{Public: a.isPublic()}
	err = a.named(c, func(c *judge.Contest) (err error) {
		readBenches := c.Benches
		if r.Public {
			readBenches = c.PublicBenches
		}
		if r.Benches, err = readBenches(); err != nil {
			return err
		}
		r.Board, err = a.board(c)
		if errors.Is(err, judge.ErrNoResults) && len(r.Benches) > 0 {
			r.Board, err = score.Board{Kind: r.Benches[0].Kind, Complete: true}, nil
		}
		return err
	})
	f.Notes = a.notesOn(r.Board)
	f.Write = func(ctx context.Context, w io.Writer) error {
		r.EachOutput = func(runIDs []int64, use func(int, record.Output)) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return c.EachOutput(runIDs, use)
		}
		return page.Write(w, r)
	}
	return f, len(r.Board.Standings) * len(r.Board.Mazes), err
}
