package store

import (
	"context"
	"database/sql"
)

// Snapshot calls read with a Store that shows the database at one moment,
// whatever is written meanwhile. That Store cannot write, and must not be closed.
func (s *Store) Snapshot(read func(*Store) error) error {
	if s.snapshot != nil {
		return read(s)
	}
	ctx := context.Background()
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return readError(err)
	}
	defer conn.Close()
	// The driver's own transactions all take the write lock.
	if _, err := conn.ExecContext(ctx, "BEGIN DEFERRED"); err != nil {
		return readError(err)
	}
	defer conn.ExecContext(ctx, "ROLLBACK")
	format, err := formatOf(conn)
	if err != nil {
		return readError(err)
	}
	return read(&Store{db: s.db, group: s.group, snapshot: &snapshot{conn, format}})
}

// OfEntry narrows a Store that Snapshot or Commit gave, so that it reads the
// versions, builds, runs, choices, extensions and rejudges of one entry only.
func (s *Store) OfEntry(name string) *Store {
	return &Store{db: s.db, group: s.group, snapshot: s.snapshot, tx: s.tx, entry: name}
}

// ownVersions is the condition on version_id that OfEntry asks for. Its argument is s.entry.
func (s *Store) ownVersions() string {
	if s.entry == "" {
		return `? = ''`
	}
	return `version_id IN (SELECT v.id FROM entries e JOIN versions v ON entry_id = e.id WHERE name = ?)`
}

// query returns what scan makes of each row, whichever format the file has.
func query[T any](s *Store, scan func(*sql.Rows, *T) error, text string, args ...any) (all []T, err error) {
	err = s.Snapshot(func(s *Store) (err error) {
		switch s.snapshot.format {
		case 0: // It has no tables yet.
			return nil
		case 1:
			text = withoutFormat2 + text
		}
		all, err = scanRows(s.snapshot, scan, text, args...)
		return err
	})
	return all, err
}

// queryFormat1 is query for the tables that every format has, at half the cost.
func queryFormat1[T any](s *Store, scan func(*sql.Rows, *T) error, text string, args ...any) ([]T, error) {
	if s.snapshot != nil || s.inMemory {
		return query(s, scan, text, args...)
	}
	return scanRows(s.db, scan, text, args...)
}

// queryFormat2 is query for tables that format 1 lacks, where it finds no rows.
func queryFormat2[T any](s *Store, scan func(*sql.Rows, *T) error, text string, args ...any) (all []T, err error) {
	err = s.Snapshot(func(s *Store) (err error) {
		if s.snapshot.format >= 2 {
			all, err = scanRows(s.snapshot, scan, text, args...)
		}
		return err
	})
	return all, err
}
