package store

import (
	"database/sql"
	"maps"
	"slices"

	"github.com/mazejudge/mazejudge/store/record"
)

// Disqualify removes an entry for a reason, which stands until its status is next set.
func (s *Store) Disqualify(entryID int64, reason string) error {
	return s.write(2, func(tx *sql.Tx) error {
		if err := setStatus(tx, entryID, record.Removed); err != nil {
			return err
		}
		_, err := tx.Exec(`INSERT INTO disqualifications (entry_id, reason) VALUES (?, ?)`, entryID, reason)
		return err
	})
}

// SetCorrects makes a version the correction of an earlier one, given by its number.
func (s *Store) SetCorrects(versionID int64, original int) error {
	return s.execFormat2(`REPLACE INTO corrections (version_id, original) VALUES (?, ?)`, versionID, original)
}

// SetWorksheetRows stores what a worksheet says of versions, by their IDs.
func (s *Store) SetWorksheetRows(rows map[int64]record.WorksheetRow) error {
	if len(rows) == 0 {
		return nil
	}
	return s.write(2, func(tx *sql.Tx) error {
		return insertEach(tx, `REPLACE INTO worksheet_rows (version_id, submitted, late_by) VALUES (?, ?, ?)`, slices.Collect(maps.Keys(rows)),
			func(_ int, id int64) []any { return []any{id, formatTime(rows[id].Submitted), rows[id].LateBy} })
	})
}
