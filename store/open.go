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

	"golang.org/x/sys/unix"
)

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
// Its first write makes its tables, since that takes a tenth of a short command.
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
	s := &Store{db: db, group: new(commitGroup), inMemory: uri == memoryURI}
	if s.inMemory {
		db.SetMaxOpenConns(1) // each connection would have a database of its own
		return s, nil
	}
	if err := s.createSchema(); err != nil {
		db.Close()
		return nil, err
	}
	s.journal = journal
	return s, nil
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

// createSchema fills an empty database. It runs before the write-ahead log is
// turned on, so that the header that createOrCheck reads is in the file itself.
func (s *Store) createSchema() error {
	format, err := formatOf(s.db)
	if err != nil || format > 0 {
		return err
	}
	return s.write(formatVersion, func(*sql.Tx) error { return nil })
}
