// Package store keeps a contest's facts in one SQLite file.
//
// Every write is one transaction, so a judge that is killed leaves the file
// whole. Reading never changes a file: one of an older format is migrated by
// the first write that needs a newer table.
package store

import (
	"database/sql"
	"sync"

	_ "github.com/mattn/go-sqlite3" // registers the driver
)

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	db       *sql.DB
	inMemory bool      // so it may have no tables yet
	snapshot *snapshot // nil unless this Store was made by Snapshot or Commit
	tx       *sql.Tx   // nil unless it was made by Commit
	entry    string    // "" unless it was made by OfEntry

	writing sync.Mutex // SQLite's own lock makes a waiting writer poll
	journal string     // the journal mode that the next write must set, or ""
	group   *commitGroup
}

// Close releases the database.
func (s *Store) Close() error { return s.db.Close() }

// A snapshot is a connection with an open transaction.
type snapshot struct {
	querier
	format int
}

// A commitGroup is the changes that wait for one transaction, and so share one sync.
type commitGroup struct {
	mutex   sync.Mutex
	waiting []*pendingChange
}

type pendingChange struct {
	apply func(*Store) error
	err   error
}
