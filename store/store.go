// Package store keeps a contest's facts in one SQLite file.
//
// Every write is one transaction, so a judge that is killed leaves the file
// whole. Reading never changes a file: one of an older format is migrated by
// the first write that needs a newer table.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	_ "github.com/mattn/go-sqlite3" // registers the driver
	"golang.org/x/sys/unix"
)

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	db       *sql.DB
	snapshot *snapshot // nil unless this Store was made by Snapshot or Commit
	tx       *sql.Tx   // nil unless it was made by Commit
	entry    string    // "" unless it was made by OfEntry

	writing sync.Mutex // SQLite's own lock makes a waiting writer poll
	journal string     // the journal mode that the next write must set, or ""
	group   *commitGroup
}

// Open opens the database at path, or creates one that only its owner can read.
// It refuses, and leaves untouched, a file that is not a mazejudge database or
// that a newer version wrote.
func Open(path string) (*Store, error) {
	s, err := openFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func openFile(path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := createOrCheck(path); err != nil {
		return nil, err
	}
	uri := (&url.URL{Scheme: "file", Path: path}).String() + "?"
	switch {
	case isImmutable(path):
		return open(uri+"mode=ro&immutable=1", "")
	case isOnNetwork(path):
		// The write-ahead log needs memory that all users of the file share.
		return open(uri+"_sync=FULL", "DELETE")
	}
	return open(uri+"_sync=NORMAL", "WAL")
}

// isImmutable reports whether a database without a write-ahead log lies in a
// read-only folder, where SQLite could not create the files that go with one.
func isImmutable(path string) bool {
	_, noLog := os.Stat(path + "-wal")
	return noLog != nil && unix.Access(filepath.Dir(path), unix.W_OK) != nil
}

// OpenMemory returns an empty database that is forgotten when it is closed.
func OpenMemory() (*Store, error) { return open(memoryURI, "") }

const memoryURI = "file::memory:?_sync=OFF"

func open(uri, journal string) (*Store, error) {
	if !haveCgo {
		return nil, errors.New("this mazejudge was built without cgo, which its database needs; " +
			"install a C compiler and build it again with CGO_ENABLED=1")
	}
	db, err := sql.Open("sqlite3", uri+"&_busy_timeout=30000&_txlock=immediate&_foreign_keys=on&_stmt_cache_size=64")
	if err != nil {
		return nil, err
	}
	// Each connection has a cache, so a server's many readers take turns.
	const connections = 16
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	if uri == memoryURI {
		db.SetMaxOpenConns(1) // each connection would have a database of its own
	}
	s := &Store{db: db, group: new(commitGroup)}
	if err := s.createSchema(); err != nil {
		db.Close()
		return nil, err
	}
	s.journal = journal
	return s, nil
}

// Close releases the database.
func (s *Store) Close() error { return s.db.Close() }
