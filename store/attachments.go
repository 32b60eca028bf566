package store

import (
	"database/sql"

	"github.com/mazejudge/mazejudge/store/record"
)

// Attach stores those of files that an entry has not had before, and returns them.
func (s *Store) Attach(entryID int64, files []record.File) (added []record.File, err error) {
	for _, f := range files {
		same, err := queryFormat2(s, scanColumn[int64], `SELECT id FROM attachments WHERE entry_id = ? AND name = ? AND data IS ?`, entryID, f.Name, f.Data)
		if err != nil {
			return nil, err
		} else if len(same) == 0 {
			added = append(added, f)
		}
	}
	if added == nil {
		return nil, nil
	}
	return added, s.write(2, func(tx *sql.Tx) error {
		return insertEach(tx, `INSERT INTO attachments (entry_id, name, data) VALUES (?, ?, ?)`, added,
			func(_ int, f record.File) []any { return []any{entryID, f.Name, f.Data} })
	})
}

// Attachments returns an entry's attachments in order of name. Of those with one name, the newest comes first.
func (s *Store) Attachments(entryID int64) ([]record.File, error) {
	return queryFormat2(s, func(rows *sql.Rows, f *record.File) error { return rows.Scan(&f.Name, &f.Data) },
		`SELECT name, data FROM attachments WHERE entry_id = ? ORDER BY name, id DESC`, entryID)
}

// SetDownload records what the last download held for the student at a place.
func (s *Store) SetDownload(place string, d record.Download) error {
	return s.execFormat2(`REPLACE INTO downloads (place, canvas_prefix, only_attachments) VALUES (?, ?, ?)`, place, d.CanvasPrefix, d.OnlyAttachments)
}

// Download returns what SetDownload has recorded, or else the zero value.
func (s *Store) Download(place string) (record.Download, error) {
	return first(queryFormat2(s, func(rows *sql.Rows, d *record.Download) error { return rows.Scan(&d.CanvasPrefix, &d.OnlyAttachments) },
		`SELECT canvas_prefix, only_attachments FROM downloads WHERE place = ?`, place))
}
