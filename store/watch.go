package store

import (
	"context"
	"database/sql"
)

// A Watcher notices writes to the database, by this process or another. It is not for concurrent use.
type Watcher struct {
	conn    *sql.Conn
	version int64
}

// Watch returns a Watcher, which keeps a connection until it is closed.
func (s *Store) Watch() (*Watcher, error) {
	conn, err := s.db.Conn(context.Background())
	return &Watcher{conn: conn}, err
}

// Changed reports whether anything was written since the last call.
func (w *Watcher) Changed() (bool, error) {
	last := w.version
	if err := w.conn.QueryRowContext(context.Background(), "PRAGMA data_version").Scan(&w.version); err != nil {
		return false, readError(err)
	}
	return w.version != last, nil
}

// Close releases the connection.
func (w *Watcher) Close() error { return w.conn.Close() }
