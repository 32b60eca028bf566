package store

import (
	"database/sql"
	"errors"
	"fmt"
)

// write runs change in a transaction, which first migrates a file that is older than format.
func (s *Store) write(format int, change func(*sql.Tx) error) error {
	if err := s.transact(format, change); err != nil {
		return fmt.Errorf("write to the database: %w", err)
	}
	return nil
}

func (s *Store) transact(format int, change func(*sql.Tx) error) error {
	if s.tx != nil {
		return change(s.tx)
	} else if s.snapshot != nil {
		return errors.New("a snapshot is read-only")
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.setJournal(); err != nil {
		return err
	}
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := migrate(tx, format); err != nil {
		return err
	}
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// setJournal sets the journal mode before the first write. The caller holds s.writing.
func (s *Store) setJournal() error {
	if s.journal != "" {
		if _, err := s.db.Exec("PRAGMA journal_mode = " + s.journal); err != nil {
			return err
		}
		s.journal = ""
	}
	return nil
}

// exec runs one statement on the tables of format 1.
func (s *Store) exec(text string, args ...any) error {
	return s.write(1, func(tx *sql.Tx) error {
		_, err := tx.Exec(text, args...)
		return err
	})
}

// execFormat2 is exec for any table.
func (s *Store) execFormat2(text string, args ...any) error {
	return s.write(2, func(tx *sql.Tx) error {
		_, err := tx.Exec(text, args...)
		return err
	})
}
