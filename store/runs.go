package store

import (
	"database/sql"
	"slices"

	"github.com/mazejudge/mazejudge/store/record"
)

// A Result is a run together with its output, on its way into the store.
type Result struct {
	record.Run
	record.Output
}

// AddRuns stores results as runs of a round, all or none.
func (s *Store) AddRuns(roundID int64, results []Result) error {
	format := 1
	if slices.ContainsFunc(results, func(r Result) bool { return r.Score != nil || r.Worker != "" }) {
		format = 2
	}
	return s.write(format, func(tx *sql.Tx) error {
		var firstID int64
		if err := tx.QueryRow(`SELECT coalesce(max(id), 0) + 1 FROM runs`).Scan(&firstID); err != nil {
			return err
		}
		err := insertEach(tx, `INSERT INTO runs (id, round_id, version_id, maze_id, recipe, isolation, verdict, message,
				length, fault, line, col, exit_code, cpu, wall, memory, forked)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, results, func(i int, r Result) []any {
			return []any{firstID + int64(i), roundID, r.VersionID, r.MazeID, r.Recipe, r.Isolation, r.Verdict, r.Message,
				r.Length, r.Fault, r.Line, r.Column, r.ExitCode, r.CPU, r.Wall, r.Memory, r.Forked}
		})
		if err != nil {
			return err
		}
		err = insertEach(tx, `INSERT INTO outputs (run_id, answer, stdout, stderr) VALUES (?, ?, ?, ?)`, results,
			func(i int, r Result) []any { return []any{firstID + int64(i), r.Answer, r.Stdout, r.Stderr} })
		if err != nil {
			return err
		}
		if err := addRunWorkers(tx, firstID, results); err != nil {
			return err
		}
		return insertEach(tx, `INSERT INTO scores (run_id, total, best_trip, turns, distance) VALUES (?, ?, ?, ?, ?)`, results,
			func(i int, r Result) []any {
				if r.Score == nil {
					return nil
				}
				return []any{firstID + int64(i), r.Score.Total, r.Score.BestTrip, r.Score.Turns, r.Score.Distance}
			})
	})
}

// Runs returns a round's runs, oldest first. Where several share a version and
// a maze, the last supersedes the others.
func (s *Store) Runs(roundID int64) ([]record.Run, error) { return s.RunsAfter(roundID, 0) }

// RunsAfter returns those of a round's runs that were stored after the one with an ID.
func (s *Store) RunsAfter(roundID, runID int64) ([]record.Run, error) {
	inRound := `round_id = ?`
	if s.entry != "" {
		inRound = `+round_id = ?` // the plus makes SQLite use the index by version
	}
	return query(s, scanRun, `SELECT id, version_id, maze_id, recipe, isolation, verdict, message,
			length, fault, line, col, exit_code, cpu, wall, memory, forked, total, best_trip, turns, distance, coalesce(worker, '')
		FROM runs LEFT JOIN scores ON scores.run_id = id LEFT JOIN run_workers ON run_workers.run_id = id
		WHERE `+inRound+` AND id > ? AND `+s.ownVersions()+` ORDER BY id`, roundID, runID, s.entry)
}

// WasAccepted reports whether a version has an accepted run in any round.
func (s *Store) WasAccepted(versionID int64) (bool, error) {
	return first(queryFormat1(s, scanColumn[bool], `SELECT true FROM runs WHERE version_id = ? AND verdict = ? LIMIT 1`, versionID, record.Accepted))
}

// FirstRecipe returns the recipe of a round's oldest run, and whether it has any.
func (s *Store) FirstRecipe(roundID int64) (recipe string, found bool, err error) {
	recipes, err := queryFormat1(s, scanColumn[string], `SELECT recipe FROM runs WHERE round_id = ? ORDER BY id LIMIT 1`, roundID)
	recipe, err = first(recipes, err)
	return recipe, len(recipes) > 0, err
}

func scanRun(rows *sql.Rows, r *record.Run) error {
	var score nullScore
	err := rows.Scan(&r.ID, &r.VersionID, &r.MazeID, &r.Recipe, &r.Isolation, &r.Verdict, &r.Message,
		&r.Length, &r.Fault, &r.Line, &r.Column, &r.ExitCode, &r.CPU, &r.Wall, &r.Memory, &r.Forked,
		&score.total, &score.bestTrip, &score.turns, &score.distance, &r.Worker)
	r.Score = score.score()
	return err
}

// Output returns a run's answer and diagnostics. Where nothing could be built
// to run, the compiler's output stands for the error output.
func (s *Store) Output(runID int64) (out record.Output, err error) {
	err = s.EachOutput([]int64{runID}, func(_ int, o record.Output) {
		out = record.Output{Answer: slices.Clone(o.Answer), Stdout: slices.Clone(o.Stdout), Stderr: slices.Clone(o.Stderr)}
	})
	return out, err
}

func addRunWorkers(tx *sql.Tx, firstID int64, results []Result) error {
	return insertEach(tx, `INSERT INTO run_workers (run_id, worker) VALUES (?, ?)`, results, func(i int, r Result) []any {
		if r.Worker == "" {
			return nil
		}
		return []any{firstID + int64(i), r.Worker}
	})
}
