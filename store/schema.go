package store

import (
	"bytes"
	"database/sql"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Migration N turns format N-1 into format N. A released one never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

const (
	formatVersion = 1
	applicationID = 0x4d415a45 // "MAZE"
)

var errForeign = errors.New("not a mazejudge database; move it away, or choose another folder with --dir")

// checkHeader refuses a file by its first bytes, before SQLite can touch it.
func checkHeader(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()

	var header [100]byte
	switch _, err := io.ReadFull(file, header[:]); {
	case err == io.EOF:
		return nil // to SQLite, an empty file is an empty database
	case err != nil,
		!bytes.HasPrefix(header[:], []byte("SQLite format 3\x00")),
		binary.BigEndian.Uint32(header[68:]) != applicationID:
		return errForeign
	}
	return checkVersion(int(binary.BigEndian.Uint32(header[60:])))
}

func checkVersion(version int) error {
	if version > formatVersion {
		return fmt.Errorf("written by a newer mazejudge (format %d; this one reads up to %d); upgrade to open it",
			version, formatVersion)
	}
	return nil
}

// migrate brings the schema up to date. It turns on the write-ahead log only
// afterwards, so that the marks that checkHeader looks for are in the file
// itself from its first commit.
func (s *Store) migrate() error {
	var version int
	if err := s.db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version != formatVersion {
		if err := s.write(applyMigrations); err != nil {
			return err
		}
	}
	_, err := s.db.Exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
	return err
}

func applyMigrations(tx *sql.Tx) error {
	// Another process may have migrated while this one waited for the lock.
	var version int
	if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if err := checkVersion(version); err != nil {
		return err
	}
	for version < formatVersion {
		version++
		script, err := migrations.ReadFile(fmt.Sprintf("migrations/%03d.sql", version))
		if err != nil {
			return err
		}
		if _, err := tx.Exec(string(script)); err != nil {
			return fmt.Errorf("migrate to format %d: %w", version, err)
		}
	}
	_, err := tx.Exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, version))
	return err
}
