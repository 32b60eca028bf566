package store

import "database/sql"

// AddCollection records that entries were read from a folder or archive.
func (s *Store) AddCollection(path string) error {
	return s.write(2, func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT OR IGNORE INTO collections (path) VALUES (?)`, path)
		return err
	})
}

// Collections returns the paths that AddCollection has recorded.
func (s *Store) Collections() ([]string, error) {
	return query(s, scanColumn[string], `SELECT path FROM collections ORDER BY path`)
}
