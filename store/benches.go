package store

import (
	"database/sql"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

// AddBench stores a finished benchmark.
func (s *Store) AddBench(b record.Bench) error {
	return s.write(1, func(tx *sql.Tx) error {
		id, err := insert(tx, `INSERT INTO benches (round_id, purpose, kind, machine, isolation, started)
			VALUES (nullif(?, 0), ?, ?, ?, ?, ?)`,
			b.RoundID, b.Purpose, b.Kind, b.Machine, b.Isolation, b.Started.UnixNano())
		if err != nil {
			return err
		}
		err = insertEach(tx, `INSERT INTO bench_cases (bench_id, position, name, algorithm, digest, rows, cols, best, proven)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			b.Cases, func(i int, m record.Maze) []any {
				return []any{id, i, m.Name, m.Algorithm, m.Digest, m.Rows, m.Cols, m.Best, m.Proven}
			})
		if err != nil {
			return err
		}
		return insertEach(tx, `INSERT INTO samples (bench_id, version_id, baseline, position, pass, verdict, message, length,
				cpu, wall, memory, forked)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			b.Samples, func(_ int, x record.Sample) []any {
				return []any{id, x.VersionID, x.Baseline, x.Case, x.Pass, x.Verdict, x.Message, x.Length,
					x.CPU, x.Wall, x.Memory, x.Forked}
			})
	})
}

// LatestBench returns the newest benchmark taken for a purpose. Its ID is 0 if
// there is none.
func (s *Store) LatestBench(purpose record.Purpose) (record.Bench, error) {
	bench, err := first(queryFormat1(s, func(rows *sql.Rows, b *record.Bench) error {
		var started int64
		err := rows.Scan(&b.ID, &b.RoundID, &b.Purpose, &b.Kind, &b.Machine, &b.Isolation, &started)
		b.Started = time.Unix(0, started).UTC()
		return err
	}, `SELECT id, coalesce(round_id, 0), purpose, kind, machine, isolation, started
		FROM benches WHERE purpose = ? ORDER BY id DESC LIMIT 1`, purpose))
	if err != nil {
		return bench, err
	}
	bench.Cases, err = queryFormat1(s, func(rows *sql.Rows, m *record.Maze) error {
		return rows.Scan(&m.Name, &m.Algorithm, &m.Digest, &m.Rows, &m.Cols, &m.Best, &m.Proven)
	}, `SELECT name, algorithm, digest, rows, cols, best, proven FROM bench_cases
		WHERE bench_id = ? ORDER BY position`, bench.ID)
	if err != nil {
		return bench, err
	}
	bench.Samples, err = queryFormat1(s, func(rows *sql.Rows, x *record.Sample) error {
		return rows.Scan(&x.VersionID, &x.Baseline, &x.Case, &x.Pass, &x.Verdict, &x.Message, &x.Length,
			&x.CPU, &x.Wall, &x.Memory, &x.Forked)
	}, `SELECT version_id, baseline, position, pass, verdict, message, length, cpu, wall, memory, forked
		FROM samples WHERE bench_id = ? ORDER BY rowid`, bench.ID)
	return bench, err
}
