package store

import (
	"database/sql"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

// Entries returns every entry, whatever its status, in order of name.
func (s *Store) Entries() ([]record.Entry, error) {
	type row struct {
		entry   record.Entry
		version record.Version
	}
	rows, err := query(s.db, func(rows *sql.Rows, r *row) error {
		var notes, modified string
		e, v := &r.entry, &r.version
		err := rows.Scan(&e.ID, &e.Name, &e.Status, &v.ID, &v.Number, &v.Place, &v.Digest, &v.Form, &v.Main,
			&v.SourceBytes, &v.Problem, &notes, &v.Late, &modified, &v.Removed)
		if err != nil {
			return err
		}
		v.Notes = splitNotes(notes)
		v.Modified, err = time.Parse(time.RFC3339Nano, modified)
		return err
	}, `SELECT e.id, name, status, v.id, number, place, digest, form, main,
			source_bytes, problem, notes, late, modified, removed
		FROM entries e JOIN versions v ON v.entry_id = e.id ORDER BY name, e.id, number`)

	var entries []record.Entry
	for _, r := range rows {
		if len(entries) == 0 || entries[len(entries)-1].ID != r.entry.ID {
			entries = append(entries, r.entry)
		}
		last := &entries[len(entries)-1]
		last.Versions = append(last.Versions, r.version)
	}
	return entries, err
}

// AddVersion stores v and its files as the newest version of e, and appends it
// to e.Versions with its ID and Number. An entry whose ID is 0 is created.
func (s *Store) AddVersion(e *record.Entry, v record.Version, files []record.File) error {
	entryID := e.ID
	v.Number = len(e.Versions) + 1
	err := s.write(func(tx *sql.Tx) (err error) {
		if entryID == 0 {
			if entryID, err = insert(tx, `INSERT INTO entries (name, status) VALUES (?, ?)`, e.Name, e.Status); err != nil {
				return err
			}
		}
		v.ID, err = insert(tx, `INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			entryID, v.Number, v.Place, v.Digest, v.Form, v.Main, v.SourceBytes, v.Problem,
			joinNotes(v.Notes), v.Late, formatMoment(v.Modified), v.Removed)
		if err != nil {
			return err
		}
		return insertEach(tx, `INSERT INTO files VALUES (?, ?, ?, ?)`, files, func(_ int, f record.File) []any {
			return []any{v.ID, f.Name, f.Executable, f.Data}
		})
	})
	if err == nil {
		e.ID, e.Versions = entryID, append(e.Versions, v)
	}
	return err
}

// SetStatus changes whether an entry takes part.
func (s *Store) SetStatus(entryID int64, status record.Status) error {
	return s.exec(`UPDATE entries SET status = ? WHERE id = ?`, status, entryID)
}

// SetRemoved sets one version aside, or brings it back.
func (s *Store) SetRemoved(versionID int64, removed bool) error {
	return s.exec(`UPDATE versions SET removed = ? WHERE id = ?`, removed, versionID)
}

// SetModified corrects when a version's files were last changed.
func (s *Store) SetModified(versionID int64, modified time.Time) error {
	return s.exec(`UPDATE versions SET modified = ? WHERE id = ?`, formatMoment(modified), versionID)
}

func formatMoment(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// Files returns a version's files in order of name.
func (s *Store) Files(versionID int64) ([]record.File, error) {
	return query(s.db, func(rows *sql.Rows, f *record.File) error {
		return rows.Scan(&f.Name, &f.Executable, &f.Data)
	}, `SELECT name, executable, data FROM files WHERE version_id = ? ORDER BY name`, versionID)
}

// SaveBuild replaces what is known of a version's build.
func (s *Store) SaveBuild(b record.Build) error {
	return s.exec(`REPLACE INTO builds VALUES (?, ?, ?, ?)`, b.VersionID, b.Language, joinNotes(b.Notes), b.Log)
}

// Builds returns every version's build, without its log.
func (s *Store) Builds() ([]record.Build, error) {
	return query(s.db, func(rows *sql.Rows, b *record.Build) error {
		var notes string
		err := rows.Scan(&b.VersionID, &b.Language, &notes)
		b.Notes = splitNotes(notes)
		return err
	}, `SELECT version_id, language, notes FROM builds`)
}

// BuildLog returns the compiler's output for a version, if there was any.
func (s *Store) BuildLog(versionID int64) ([]byte, error) {
	return first(query(s.db, func(rows *sql.Rows, log *[]byte) error { return rows.Scan(log) },
		`SELECT log FROM builds WHERE version_id = ?`, versionID))
}

func (s *Store) exec(text string, args ...any) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(text, args...)
		return err
	})
}

func joinNotes(notes []string) string { return strings.Join(notes, "\n") }

func splitNotes(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}
