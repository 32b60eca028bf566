package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
)

// Migration N turns format N-1 into format N. A released one never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

const (
	formatVersion = 2
	applicationID = 0x4d415a45 // "MAZE"
)

// withoutFormat2 precedes a query of a file of format 1, and supplies, empty, the newer tables that queries join with its own.
const withoutFormat2 = `WITH
	run_workers (run_id, worker) AS (SELECT 0, '' WHERE false),
	receipts (version_id, received, modified_file, packed) AS (SELECT 0, 0, '', 0 WHERE false),
	corrections (version_id, original) AS (SELECT 0, 0 WHERE false),
	worksheet_rows (version_id, submitted, late_by) AS (SELECT 0, '', 0 WHERE false),
	disqualifications (entry_id, reason) AS (SELECT 0, '' WHERE false),
	round_sets (round_id, maze_set) AS (SELECT 0, '' WHERE false),
	scores (run_id, total, best_trip, turns, distance) AS (SELECT 0, 0, 0, 0, 0 WHERE false),
	sample_scores (bench_id, sample, total, best_trip, turns, distance) AS (SELECT 0, 0, 0, 0, 0, 0 WHERE false),
	bench_optimal_trips (bench_id, position, optimal_trip) AS (SELECT 0, 0, 0 WHERE false),
	optimal_trips (maze_id, optimal_trip) AS (SELECT 0, 0 WHERE false)
`

func checkFormat(format int) error {
	if format > formatVersion {
		return fmt.Errorf("written by a newer mazejudge (format %d; this one reads up to %d); upgrade to open it",
			format, formatVersion)
	}
	return nil
}

func formatOf(q querier) (format int, err error) {
	if err := q.QueryRowContext(context.Background(), "PRAGMA user_version").Scan(&format); err != nil {
		return 0, err
	}
	return format, checkFormat(format)
}

// migrate brings the schema up to the wanted format, if it is older.
func migrate(tx *sql.Tx, wanted int) error {
	format, err := formatOf(tx)
	if err != nil || format >= wanted {
		return err
	}
	for next := format + 1; next <= wanted; next++ {
		script, err := migrations.ReadFile(fmt.Sprintf("migrations/%03d.sql", next))
		if err != nil {
			return err
		}
		if _, err := tx.Exec(string(script)); err != nil {
			return fmt.Errorf("migrate to format %d: %w", next, err)
		}
	}
	_, err = tx.Exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, wanted))
	return err
}
