package store

import (
	"bytes"
	"context"
	"database/sql"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
)

// Migration N turns format N-1 into format N. A released one never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

const (
	formatVersion = 2
	applicationID = 0x4d415a45 // "MAZE"
)

// withoutFormat2 precedes a query of a file of format 1, and supplies the tables that it lacks, empty.
const withoutFormat2 = `WITH
	run_workers (run_id, worker) AS (SELECT 0, '' WHERE false),
	workers (name, secret_hash, removed, platform, isolation, slots, speed, runs, doing, seen) AS (SELECT '', x'', 0, '', '', 0, 0, 0, '', 0 WHERE false),
	receipts (version_id, received, modified_file, packed) AS (SELECT 0, 0, '', 0 WHERE false),
	corrections (version_id, original) AS (SELECT 0, 0 WHERE false),
	worksheet_rows (version_id, submitted, late_by) AS (SELECT 0, '', 0 WHERE false),
	disqualifications (entry_id, reason) AS (SELECT 0, '' WHERE false),
	attachments (id, entry_id, name, data) AS (SELECT 0, 0, '', x'' WHERE false),
	downloads (place, canvas_prefix, only_attachments) AS (SELECT '', '', 0 WHERE false),
	collections (path) AS (SELECT '' WHERE false),
	round_sets (round_id, maze_set) AS (SELECT 0, '' WHERE false),
	scores (run_id, total, best_trip, turns, distance) AS (SELECT 0, 0, 0, 0, 0 WHERE false),
	sample_scores (bench_id, sample, total, best_trip, turns, distance) AS (SELECT 0, 0, 0, 0, 0, 0 WHERE false),
	bench_optimal_trips (bench_id, position, optimal_trip) AS (SELECT 0, 0, 0 WHERE false),
	optimal_trips (maze_id, optimal_trip) AS (SELECT 0, 0 WHERE false)
`

var errForeign = errors.New("not a mazejudge database; move it away, or choose another folder with --dir")

// createOrCheck creates an empty file, or refuses one by its first bytes before SQLite can touch it.
func createOrCheck(path string) error {
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()

	var header [100]byte
	_, err = io.ReadFull(file, header[:])
	switch {
	case err == io.EOF:
		return nil // to SQLite, an empty file is an empty database
	case err != nil,
		!bytes.HasPrefix(header[:], []byte("SQLite format 3\x00")),
		binary.BigEndian.Uint32(header[68:]) != applicationID:
		return errForeign
	}
	return checkFormat(int(binary.BigEndian.Uint32(header[60:])))
}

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

// createSchema fills an empty database. It runs before the write-ahead log is
// turned on, so that the header that createOrCheck reads is in the file itself.
func (s *Store) createSchema() error {
	format, err := formatOf(s.db)
	if err != nil || format > 0 {
		return err
	}
	return s.write(formatVersion, func(*sql.Tx) error { return nil })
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
