package store

import "database/sql"

// A Topic is a part of the contest whose changes are noted.
type Topic string

// The topics.
const (
	EntryTopic    Topic = "entry"   // one entry: its versions, runs, choices and extension
	ContestTopic  Topic = "contest" // the rounds and the collections
	SiteTopic     Topic = "site"
	BenchesTopic  Topic = "benches"
	AccountsTopic Topic = "accounts"
	MessagesTopic Topic = "messages"
)

// A Change says that a part of the contest was written, by this process or another.
type Change struct {
	Topic    Topic
	Entry    string // its name, for EntryTopic
	Version  int    // the number of the one version that it concerns, or 0
	Revision int64  // higher than that of any earlier Change
}

// ChangesAfter returns the last Change of each part that was written after a revision, oldest first.
func (s *Store) ChangesAfter(revision int64) ([]Change, error) {
	return query(s, func(rows *sql.Rows, c *Change) error { return rows.Scan(&c.Topic, &c.Entry, &c.Version, &c.Revision) },
		`SELECT topic, entry, version, revision FROM changes WHERE revision > ? ORDER BY revision`, revision)
}

// A subject is what a write changes.
type subject interface{ touch(*sql.Tx) error }

type (
	entryNamed string
	entryID    int64
	versionID  int64
	unwatched  struct{} // what nobody keeps in memory
)

func (t Topic) touch(tx *sql.Tx) error      { return touch(tx, t, `'', 0`) }
func (e entryNamed) touch(tx *sql.Tx) error { return touch(tx, EntryTopic, `?, 0`, e) }
func (unwatched) touch(*sql.Tx) error       { return nil }

func (e entryID) touch(tx *sql.Tx) error {
	return touch(tx, EntryTopic, `name, 0 FROM entries WHERE id = ?`, e)
}

func (v versionID) touch(tx *sql.Tx) error {
	return touch(tx, EntryTopic, `name, number FROM versions v JOIN entries e ON e.id = entry_id WHERE v.id = ?`, v)
}

// touch notes a change of the entry and version that the rest of a SELECT gives.
func touch(tx *sql.Tx, topic Topic, rest string, args ...any) error {
	_, err := tx.Exec(`REPLACE INTO changes (topic, revision, entry, version) SELECT ?, (SELECT coalesce(max(revision), 0) + 1 FROM changes), `+rest,
		append([]any{topic}, args...)...)
	return err
}
