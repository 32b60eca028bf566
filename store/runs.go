package store

import (
	"database/sql"

	"github.com/mazejudge/mazejudge/store/record"
)

// A Result is a run together with its output, on its way into the store.
type Result struct {
	record.Run
	record.Output
}

// AddRuns stores results as runs of a round, all or none.
func (s *Store) AddRuns(roundID int64, results []Result) error {
	return s.write(func(tx *sql.Tx) error {
		var lastID int64
		if err := tx.QueryRow(`SELECT coalesce(max(id), 0) FROM runs`).Scan(&lastID); err != nil {
			return err
		}
		id := func(i int) int64 { return lastID + 1 + int64(i) }
		err := insertEach(tx, `INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			results, func(i int, r Result) []any {
				return []any{id(i), roundID, r.VersionID, r.MazeID, r.Recipe, r.Isolation, r.Verdict, r.Message,
					r.Length, r.Fault, r.Line, r.Column, r.ExitCode, r.CPU, r.Wall, r.Memory, r.Forked}
			})
		if err != nil {
			return err
		}
		return insertEach(tx, `INSERT INTO outputs VALUES (?, ?, ?, ?)`, results, func(i int, r Result) []any {
			return []any{id(i), r.Answer, r.Stdout, r.Stderr}
		})
	})
}

// Runs returns a round's runs, oldest first. Where several share a version and
// a maze, the last supersedes the others.
func (s *Store) Runs(roundID int64) ([]record.Run, error) {
	return query(s.db, func(rows *sql.Rows, r *record.Run) error {
		return rows.Scan(&r.ID, &r.VersionID, &r.MazeID, &r.Recipe, &r.Isolation, &r.Verdict, &r.Message,
			&r.Length, &r.Fault, &r.Line, &r.Column, &r.ExitCode, &r.CPU, &r.Wall, &r.Memory, &r.Forked)
	}, `SELECT id, version_id, maze_id, recipe, isolation, verdict, message,
			length, fault, line, col, exit_code, cpu, wall, memory, forked
		FROM runs WHERE round_id = ? ORDER BY id`, roundID)
}

// Output returns a run's answer and diagnostics. Where nothing could be built
// to run, the compiler's output stands for the error output.
func (s *Store) Output(runID int64) (record.Output, error) {
	return first(query(s.db, func(rows *sql.Rows, o *record.Output) error {
		return rows.Scan(&o.Answer, &o.Stdout, &o.Stderr)
	}, `SELECT answer, stdout, iif(verdict = ?, log, stderr)
		FROM outputs JOIN runs ON id = run_id LEFT JOIN builds USING (version_id) WHERE run_id = ?`, record.CompileError, runID))
}
