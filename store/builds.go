package store

import (
	"database/sql"

	"github.com/mazejudge/mazejudge/store/record"
)

// SaveBuild replaces what is known of a version's build.
func (s *Store) SaveBuild(b record.Build) error {
	return s.exec(`REPLACE INTO builds (version_id, language, notes, log) VALUES (?, ?, ?, ?)`,
		b.VersionID, b.Language, joinNotes(b.Notes), b.Log)
}

// Builds returns every version's build, without its log.
func (s *Store) Builds() ([]record.Build, error) {
	return queryFormat1(s, func(rows *sql.Rows, b *record.Build) error {
		var notes string
		err := rows.Scan(&b.VersionID, &b.Language, &notes)
		b.Notes = splitNotes(notes)
		return err
	}, `SELECT version_id, language, notes FROM builds WHERE `+s.ownVersions(), s.entry)
}

// BuildLog returns the compiler's output for a version, if there was any.
func (s *Store) BuildLog(versionID int64) ([]byte, error) {
	return first(queryFormat1(s, scanColumn[[]byte], `SELECT log FROM builds WHERE version_id = ?`, versionID))
}
