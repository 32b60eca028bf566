package store

import (
	"database/sql"

	"github.com/mazejudge/mazejudge/store/record"
)

// AddWorker stores a worker, unless one of that name has a secret that is still good.
func (s *Store) AddWorker(name string, secretHash []byte) (added bool, err error) {
	return s.changesRow(`INSERT INTO workers (name, secret_hash) VALUES (?1, ?2)
		ON CONFLICT DO UPDATE SET secret_hash = ?2, removed = 0 WHERE secret_hash IS NULL`, name, secretHash)
}

// RemoveWorker forgets a worker's secret, and reports whether there was such a worker.
func (s *Store) RemoveWorker(name string) (found bool, err error) {
	return s.changesRow(`UPDATE workers SET secret_hash = NULL, removed = 1 WHERE name = ? AND NOT removed`, name)
}

func (s *Store) changesRow(text string, args ...any) (changed bool, err error) {
	err = s.write(func(tx *sql.Tx) error {
		result, err := tx.Exec(text, args...)
		if err != nil {
			return err
		}
		rows, _ := result.RowsAffected() // SQLite always knows.
		changed = rows > 0
		return nil
	})
	return changed, err
}

// SaveWorkerStatus stores what the coordinator knows of some workers. It changes no secret, and undoes no removal.
func (s *Store) SaveWorkerStatus(workers []record.Worker) error {
	return s.write(func(tx *sql.Tx) error {
		return insertEach(tx, `INSERT INTO workers (name, platform, isolation, slots, speed, runs, doing, seen)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
			ON CONFLICT DO UPDATE SET platform = ?2, isolation = ?3, slots = ?4, speed = ?5, runs = ?6, doing = ?7, seen = ?8`,
			workers, func(_ int, w record.Worker) []any {
				return []any{w.Name, w.Platform, w.Isolation, w.Slots, w.Speed, w.Runs, lines{&w.Doing}, moment{&w.Seen}}
			})
	})
}

// Workers returns every worker by name, those that were removed too.
func (s *Store) Workers() ([]record.Worker, error) {
	return query(s, func(rows *sql.Rows, w *record.Worker) error {
		w.Doing = []string{}
		return rows.Scan(&w.Name, &w.SecretHash, &w.Removed, &w.Platform, &w.Isolation, &w.Slots, &w.Speed, &w.Runs, lines{&w.Doing}, moment{&w.Seen})
	}, `SELECT name, secret_hash, removed, platform, isolation, slots, speed, runs, doing, seen FROM workers ORDER BY name`)
}

// KeepCertificate returns the contest's certificate, which is the one offered if it had none.
func (s *Store) KeepCertificate(offered record.KeyPair) (record.KeyPair, error) {
	read := func() (record.KeyPair, error) {
		return first(query(s, func(rows *sql.Rows, k *record.KeyPair) error { return rows.Scan(&k.Certificate, &k.Key) },
			`SELECT certificate, private_key FROM certificate`))
	}
	if kept, err := read(); err != nil || kept.Key != nil { // A server must start even if nothing can be written.
		return kept, err
	}
	err := s.exec(unwatched{}, `INSERT OR IGNORE INTO certificate (id, certificate, private_key) VALUES (1, ?, ?)`, offered.Certificate, offered.Key)
	if err != nil {
		return record.KeyPair{}, err
	}
	return read()
}
