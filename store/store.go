// Package store keeps a contest's facts in one SQLite file.
//
// Every write is one transaction, so a judge that is killed leaves the file
// whole, and the write-ahead log lets a leaderboard be read during a run.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	_ "github.com/mattn/go-sqlite3" // registers the driver
	"golang.org/x/sys/unix"
)

// A Store is an open database. It is safe for concurrent use.
type Store struct{ db *sql.DB }

// Open opens the database at path, which it creates or migrates as needed.
// It refuses, and leaves untouched, a file that is no mazejudge database or
// that a newer version wrote.
func Open(path string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := checkHeader(absolute); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	uri := (&url.URL{Scheme: "file", Path: absolute}).String() + "?"
	if isFrozen(absolute) {
		uri += "mode=ro&immutable=1&"
	}
	s, err := open(uri)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// isFrozen reports whether a whole database lies in a folder that this user
// cannot write to, where SQLite could not make the files that go with its log.
func isFrozen(path string) bool {
	_, missing := os.Stat(path)
	_, noLog := os.Stat(path + "-wal")
	return missing == nil && noLog != nil && unix.Access(filepath.Dir(path), unix.W_OK) != nil
}

// OpenMemory returns an empty database that is forgotten when it is closed.
func OpenMemory() (*Store, error) { return open("file::memory:?") }

func open(uri string) (*Store, error) {
	if !haveCgo {
		return nil, errors.New("this mazejudge was built without cgo, which its database needs; " +
			"install a C compiler and build it again with CGO_ENABLED=1")
	}
	db, err := sql.Open("sqlite3", uri+"_busy_timeout=30000&_txlock=immediate&_foreign_keys=on")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{db}
	if err := s.migrate(); err != nil {
		db.Close()
		return nil, err
	}
	return s, nil
}

// Close releases the database.
func (s *Store) Close() error { return s.db.Close() }

// write runs change in a transaction.
func (s *Store) write(change func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err == nil {
		defer tx.Rollback()
		if err = change(tx); err == nil {
			err = tx.Commit()
		}
	}
	if err != nil {
		return fmt.Errorf("write to the database: %w", err)
	}
	return nil
}

// query returns what scan makes of each row.
func query[T any](db *sql.DB, scan func(*sql.Rows, *T) error, text string, args ...any) ([]T, error) {
	rows, err := db.Query(text, args...)
	if err != nil {
		return nil, fmt.Errorf("read the database: %w", err)
	}
	defer rows.Close()
	var all []T
	for rows.Next() && err == nil {
		all = append(all, *new(T))
		err = scan(rows, &all[len(all)-1])
	}
	if err := errors.Join(err, rows.Err()); err != nil {
		return nil, fmt.Errorf("read the database: %w", err)
	}
	return all, nil
}

// first returns a query's first row, or the zero value if it has none.
func first[T any](rows []T, err error) (T, error) {
	if len(rows) == 0 {
		return *new(T), err
	}
	return rows[0], err
}

// insert runs an INSERT and returns the new row's id.
func insert(tx *sql.Tx, text string, args ...any) (int64, error) {
	result, err := tx.Exec(text, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// insertEach prepares an INSERT once and runs it for every item.
func insertEach[T any](tx *sql.Tx, text string, items []T, values func(int, T) []any) error {
	statement, err := tx.Prepare(text)
	if err != nil {
		return err
	}
	defer statement.Close()
	for i, item := range items {
		if _, err := statement.Exec(values(i, item)...); err != nil {
			return err
		}
	}
	return nil
}
