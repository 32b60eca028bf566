package store

import (
	"database/sql"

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
		if err := addBenchScores(tx, id, b); err != nil {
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

func addBenchScores(tx *sql.Tx, id int64, b record.Bench) error {
	err := insertEach(tx, `INSERT INTO bench_optimal_trips (bench_id, position, optimal_trip) VALUES (?, ?, ?)`,
		b.Cases, func(i int, m record.Maze) []any {
			if m.OptimalTrip == 0 {
				return nil
			}
			return []any{id, i, m.OptimalTrip}
		})
	if err != nil {
		return err
	}
	return insertEach(tx, `INSERT INTO sample_scores (bench_id, sample, total, best_trip, turns, distance) VALUES (?, ?, ?, ?, ?, ?)`,
		b.Samples, func(i int, x record.Sample) []any {
			if x.Score == nil {
				return nil
			}
			return []any{id, i, x.Score.Total, x.Score.BestTrip, x.Score.Turns, x.Score.Distance}
		})
}

// LatestBench returns the newest benchmark taken for a purpose. Its ID is 0 if
// there is none.
func (s *Store) LatestBench(purpose record.Purpose) (record.Bench, error) {
	bench, err := first(queryFormat1(s, func(rows *sql.Rows, b *record.Bench) error {
		return rows.Scan(&b.ID, &b.RoundID, &b.Purpose, &b.Kind, &b.Machine, &b.Isolation, moment{&b.Started})
	}, `SELECT id, coalesce(round_id, 0), purpose, kind, machine, isolation, started
		FROM benches WHERE purpose = ? ORDER BY id DESC LIMIT 1`, purpose))
	if err != nil {
		return bench, err
	}
	bench.Cases, err = query(s, func(rows *sql.Rows, m *record.Maze) error {
		return rows.Scan(&m.Name, &m.Algorithm, &m.Digest, &m.Rows, &m.Cols, &m.Best, &m.Proven, &m.OptimalTrip)
	}, `SELECT name, algorithm, digest, rows, cols, best, proven, coalesce(optimal_trip, 0)
		FROM bench_cases LEFT JOIN bench_optimal_trips USING (bench_id, position)
		WHERE bench_id = ? ORDER BY position`, bench.ID)
	if err != nil {
		return bench, err
	}
	bench.Samples, err = query(s, func(rows *sql.Rows, x *record.Sample) error {
		var score nullScore
		err := rows.Scan(&x.VersionID, &x.Baseline, &x.Case, &x.Pass, &x.Verdict, &x.Message, &x.Length,
			&x.CPU, &x.Wall, &x.Memory, &x.Forked, &score.total, &score.bestTrip, &score.turns, &score.distance)
		x.Score = score.score()
		return err
	}, `SELECT version_id, baseline, position, pass, verdict, message, length, cpu, wall, memory, forked, total, best_trip, turns, distance
		FROM (SELECT *, row_number() OVER (ORDER BY rowid) - 1 AS sample FROM samples WHERE bench_id = ?)
		LEFT JOIN sample_scores USING (bench_id, sample) ORDER BY sample`, bench.ID)
	return bench, err
}
