package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Backup copies the database, as it is at one moment and in the format that it has,
// to a new file that only its owner can read. Others may go on writing meanwhile.
func (s *Store) Backup(path string) error {
	return s.copyTo(context.Background(), path, func(string) error { return nil })
}

// Checkpoint moves what the write-ahead log holds into the database's own file, and empties the log.
func (s *Store) Checkpoint() error {
	_, err := s.file.db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}

// CopyInputs writes a new database at path that has the same entries and cases,
// and no results or passwords, so that judging it starts afresh.
func (s *Store) CopyInputs(ctx context.Context, path string) error {
	return s.copyTo(ctx, path, keepInputs)
}

// copyTo makes a copy, has edit change it, and only then gives it its name.
func (s *Store) copyTo(ctx context.Context, path string, edit func(path string) error) error {
	partial, err := os.CreateTemp(filepath.Dir(path), ".backup-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	absolute, err := filepath.Abs(partial.Name())
	if err == nil {
		_, err = s.file.db.ExecContext(ctx, "VACUUM INTO ?", absolute)
	}
	if err == nil {
		err = edit(absolute)
	}
	if err == nil {
		err = partial.Sync()
	}
	if err != nil {
		return fmt.Errorf("copy the database: %w", err)
	}
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and a backup overwrites nothing; choose another name", path)
	}
	return os.Rename(partial.Name(), path)
}

// keepInputs names the tables that stay, so that a new one is left out until it is known to hold no secret.
func keepInputs(path string) (err error) {
	db, err := connect(fileURI(path)+"?_journal=OFF", 1)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := migrate(db); err != nil {
		return err
	}
	emptying, err := first(scanRows(db, scanColumn[string], `SELECT group_concat(format('DELETE FROM "%w";', name), '') FROM sqlite_schema
		WHERE type = 'table' AND name NOT IN ('contents', 'entries', 'versions', 'files', 'attachments', 'downloads',
			'cases', 'case_parts', 'rounds', 'round_cases', 'site', 'choices', 'extensions', 'accounts')`))
	if err != nil {
		return err
	}
	// The accounts say whose each entry is. VACUUM leaves no trace of what was deleted.
	_, err = db.Exec(`PRAGMA foreign_keys = OFF;` + emptying + `
		UPDATE accounts SET password_hash = '', token_hash = '';
		UPDATE versions SET compile_error = false, rejudge_up_to = 0, rejudges = 0, wanted_in = 0, language = NULL, build_notes = '', build_log = NULL;
		VACUUM`)
	return err
}
