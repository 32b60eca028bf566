package store

import "database/sql"

// keptForms is how many forms are remembered: those of the busiest day.
const keptForms = 100_000

// FormTarget returns the address to which a form of some hash led, or "" if none was acted on.
func (s *Store) FormTarget(hash []byte) (string, error) {
	return first(query(s, scanColumn[string], `SELECT target FROM forms WHERE hash = ?`, hash))
}

// AddForm notes that a form was acted on, and forgets the oldest.
func (s *Store) AddForm(hash []byte, target string) error {
	return s.write(func(tx *sql.Tx) error {
		id, err := insert(tx, `REPLACE INTO forms (hash, target) VALUES (?, ?)`, hash, target)
		if err == nil {
			_, err = tx.Exec(`DELETE FROM forms WHERE id <= ?`, id-keptForms)
		}
		return err
	})
}
