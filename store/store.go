// Package store keeps a contest's facts in one SQLite file.
//
// Every write is one transaction, so a judge that is killed leaves the file
// whole. Reading never changes a file. One of an older format is migrated before
// its first write, and until then it is read through a migrated copy, so no query
// knows any format but that of schema.sql.
package store

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A Store is an open database, or a transaction on one. It is safe for concurrent use.
type Store struct {
	file *file
	tx   querier // nil unless this Store was made by Snapshot or Commit
}

// A file is what the Stores of one database share.
type file struct {
	db        *sql.DB
	connector *connector // of db

	// These are guarded by migrating.
	migrating sync.Mutex
	current   bool    // db is known to have today's format
	copy      *sql.DB // the migrated copy of an older one, once that has been read

	writing sync.Mutex    // SQLite's own lock makes a waiting writer poll
	journal string        // the journal mode that the next write must set, or ""
	wait    time.Duration // for another process's lock
	failing bool          // the last write was ErrUnwritable

	queueing sync.Mutex
	queued   []*pendingChange // for the next Commit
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
	options, journal := "_sync=NORMAL", "WAL"
	if isImmutable(path) {
		options, journal = "mode=ro&immutable=1", ""
	} else if isOnNetwork(path) { // The write-ahead log needs memory that all users of the file share.
		options, journal = "_sync=FULL", "DELETE"
	}
	// Each connection has a cache, so a server's many readers take turns. The caches are
	// small, since a write empties those of all the others without freeing them.
	c, err := newConnector(fileURI(path)+"?_cache_size=-384&"+options, 16)
	if err != nil {
		return nil, err
	}
	db := c.pool
	format, err := formatOf(db)
	if err == nil && format == 0 {
		// The log is still off, so the header that createOrCheck reads gets into the file itself.
		err = migrate(db)
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return &Store{file: &file{db: db, connector: c, journal: journal, wait: lockWait}}, nil
}

// OpenMemory returns an empty database that is forgotten when it is closed. It has
// one connection, so a function that is given a transaction must use no other Store.
func OpenMemory() (*Store, error) {
	c, err := newConnector("file::memory:?_sync=OFF", 1)
	if err != nil {
		return nil, err
	}
	if err := migrate(c.pool); err != nil {
		c.pool.Close()
		return nil, err
	}
	return &Store{file: &file{db: c.pool, connector: c, current: true}}, nil
}

// Close releases the database.
func (s *Store) Close() error {
	if s.file.copy != nil {
		s.file.copy.Close()
	}
	return s.file.db.Close()
}

func fileURI(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

func connect(uri string, connections int) (*sql.DB, error) {
	c, err := newConnector(uri, connections)
	if err != nil {
		return nil, err
	}
	return c.pool, nil
}

// isImmutable reports whether a database without a write-ahead log lies in a
// read-only folder, where SQLite could not create the files that go with one.
func isImmutable(path string) bool {
	_, noLog := os.Stat(path + "-wal")
	return noLog != nil && unix.Access(filepath.Dir(path), unix.W_OK) != nil
}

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

// reader returns the database to read: the file, or its migrated copy while it has an older format.
func (f *file) reader() (*sql.DB, error) {
	f.migrating.Lock()
	defer f.migrating.Unlock()
	if !f.current {
		format, err := formatOf(f.db) // Another process may have migrated it.
		if err != nil {
			return nil, err
		}
		f.current = format == formatVersion
	}
	if f.current {
		return f.db, nil
	}
	var err error
	if f.copy == nil {
		f.copy, err = migratedCopy(f.db)
	}
	return f.copy, err
}

// prepareToWrite migrates the file and sets its journal mode, if that is still to do. The caller holds f.writing.
func (f *file) prepareToWrite() error {
	if err := f.connector.readOnly(); err != nil {
		return err
	}
	f.migrating.Lock()
	defer f.migrating.Unlock()
	if !f.current {
		if err := migrate(f.db); err != nil {
			return err
		}
		f.current = true
	}
	if f.journal != "" {
		if _, err := f.db.Exec("PRAGMA journal_mode = " + f.journal); err != nil {
			return err
		}
		f.journal = ""
	}
	return nil
}
