package store

// AddCollection records that entries were read from a folder or archive.
func (s *Store) AddCollection(path string) error {
	return s.execFormat2(`INSERT OR IGNORE INTO collections (path) VALUES (?)`, path)
}

// Collections returns the paths that AddCollection has recorded.
func (s *Store) Collections() ([]string, error) {
	return queryFormat2(s, scanColumn[string], `SELECT path FROM collections ORDER BY path`)
}
