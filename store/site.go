package store

import (
	"database/sql"

	"github.com/mazejudge/mazejudge/store/record"
)

// Site returns the state of the served contest. Its Opened is zero if the folder was never served.
func (s *Store) Site() (record.Site, error) {
	return first(query(s, func(rows *sql.Rows, x *record.Site) error {
		return rows.Scan(moment{&x.Opened}, &x.Secret, &x.Salt, &x.Hash, moment{&x.Thawed}, moment{&x.Published})
	}, `SELECT opened, secret, salt, hash, thawed, published FROM site`))
}

// SaveSite replaces the state of the served contest.
func (s *Store) SaveSite(x record.Site) error {
	return s.exec(SiteTopic, `REPLACE INTO site (id, opened, secret, salt, hash, thawed, published) VALUES (1, ?, ?, ?, ?, ?, ?)`,
		moment{&x.Opened}, x.Secret, x.Salt, x.Hash, moment{&x.Thawed}, moment{&x.Published})
}

func scanChoice(rows *sql.Rows, c *record.Choice) error {
	return rows.Scan(&c.Entry, &c.Version, moment{&c.Time})
}

// Choices returns every choice of a version, oldest first.
func (s *Store) Choices() ([]record.Choice, error) {
	return query(s, scanChoice, `SELECT entry, version, time FROM choices ORDER BY id`)
}

// ChoicesOf is Choices for one entry.
func (s *Store) ChoicesOf(entry string) ([]record.Choice, error) {
	return query(s, scanChoice, `SELECT entry, version, time FROM choices WHERE entry = ? ORDER BY id`, entry)
}

// AddChoice stores a choice.
func (s *Store) AddChoice(c record.Choice) error {
	return s.exec(entryNamed(c.Entry), `INSERT INTO choices (entry, version, time) VALUES (?, ?, ?)`, c.Entry, c.Version, moment{&c.Time})
}

// Extensions returns the entries' own deadlines.
func (s *Store) Extensions() ([]record.Extension, error) {
	return query(s, func(rows *sql.Rows, e *record.Extension) error {
		return rows.Scan(&e.Entry, moment{&e.Deadline})
	}, `SELECT entry, deadline FROM extensions`)
}

// SaveExtension replaces an entry's own deadline. A zero one removes it.
func (s *Store) SaveExtension(e record.Extension) error {
	if e.Deadline.IsZero() {
		return s.exec(entryNamed(e.Entry), `DELETE FROM extensions WHERE entry = ?`, e.Entry)
	}
	return s.exec(entryNamed(e.Entry), `REPLACE INTO extensions (entry, deadline) VALUES (?, ?)`, e.Entry, moment{&e.Deadline})
}

// Messages returns every question, answer and announcement, oldest first.
func (s *Store) Messages() ([]record.Message, error) {
	return query(s, func(rows *sql.Rows, m *record.Message) error {
		return rows.Scan(&m.ID, moment{&m.Time}, &m.Author, &m.From, &m.To, &m.ReplyTo, &m.Text, &m.Question, moment{&m.Corrected})
	}, `SELECT id, time, author, asker, receiver, coalesce(reply_to, 0), text, question, corrected FROM messages ORDER BY id`)
}

// AddMessage stores m, and fills in its ID.
func (s *Store) AddMessage(m *record.Message) error {
	return s.write(func(tx *sql.Tx) (err error) {
		m.ID, err = insert(tx, `INSERT INTO messages (time, author, asker, receiver, reply_to, text, question) VALUES (?, ?, ?, ?, nullif(?, 0), ?, ?)`,
			moment{&m.Time}, m.Author, m.From, m.To, m.ReplyTo, m.Text, m.Question)
		if err != nil {
			return err
		}
		return MessagesTopic.touch(tx)
	})
}

// CorrectMessage replaces the text, the question and the time of correction of a message.
func (s *Store) CorrectMessage(m record.Message) error {
	return s.exec(MessagesTopic, `UPDATE messages SET text = ?, question = ?, corrected = ? WHERE id = ?`, m.Text, m.Question, moment{&m.Corrected}, m.ID)
}

// AuditLog returns the log of what staff did, oldest first.
func (s *Store) AuditLog() ([]record.AuditEntry, error) {
	return query(s, func(rows *sql.Rows, a *record.AuditEntry) error {
		return rows.Scan(moment{&a.Time}, &a.Account, &a.Action, &a.Subject, &a.Detail)
	}, `SELECT time, account, action, subject, detail FROM audit_log ORDER BY id`)
}

// AddAuditEntry adds to that log.
func (s *Store) AddAuditEntry(a record.AuditEntry) error {
	return s.exec(unwatched{}, `INSERT INTO audit_log (time, account, action, subject, detail) VALUES (?, ?, ?, ?, ?)`,
		moment{&a.Time}, a.Account, a.Action, a.Subject, a.Detail)
}

func (s *Store) events(where string, args ...any) ([]record.Event, error) {
	return query(s, func(rows *sql.Rows, e *record.Event) error {
		return rows.Scan(&e.ID, &e.Public, &e.Type, &e.Subject, &e.Fingerprint)
	}, `SELECT id, public, type, subject, fingerprint FROM events WHERE `+where, args...)
}

// Events returns the events after one ID and up to another, oldest first.
func (s *Store) Events(after, upTo int64) ([]record.Event, error) {
	return s.events(`id > ? AND id <= ? ORDER BY id`, after, upTo)
}

// EventsAbout returns the events up to an ID that have one of some subjects, oldest first.
func (s *Store) EventsAbout(subjects []string, upTo int64) ([]record.Event, error) {
	return s.events(`subject IN (SELECT value FROM json_each(?)) AND +id <= ? ORDER BY +id`, list[string](subjects), upTo)
}

// LastEvent returns the ID of the newest event, or 0.
func (s *Store) LastEvent() (int64, error) {
	return first(query(s, scanColumn[int64], `SELECT coalesce(max(id), 0) FROM events`))
}

// AddEvents stores events under the IDs that they have.
func (s *Store) AddEvents(events []record.Event) error {
	return s.write(func(tx *sql.Tx) error {
		return insertEach(tx, `INSERT INTO events (id, public, type, subject, fingerprint) VALUES (?, ?, ?, ?, ?)`, events,
			func(_ int, e record.Event) []any { return []any{e.ID, e.Public, e.Type, e.Subject, e.Fingerprint} })
	})
}
