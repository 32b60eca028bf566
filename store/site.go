package store

import (
	"database/sql"

	"github.com/mazejudge/mazejudge/store/record"
)

// Site returns the state of the served contest. Its Opened is zero if the folder was never served.
func (s *Store) Site() (record.Site, error) {
	return first(queryFormat2(s, func(rows *sql.Rows, x *record.Site) error {
		return rows.Scan(moment{&x.Opened}, &x.Secret, &x.Salt, &x.Hash, moment{&x.Thawed}, moment{&x.Published})
	}, `SELECT opened, secret, salt, hash, thawed, published FROM site`))
}

// SaveSite replaces the state of the served contest.
func (s *Store) SaveSite(x record.Site) error {
	return s.execFormat2(`REPLACE INTO site (id, opened, secret, salt, hash, thawed, published) VALUES (1, ?, ?, ?, ?, ?, ?)`,
		moment{&x.Opened}, x.Secret, x.Salt, x.Hash, moment{&x.Thawed}, moment{&x.Published})
}

// Choices returns every choice of a version, oldest first.
func (s *Store) Choices() ([]record.Choice, error) {
	return queryFormat2(s, func(rows *sql.Rows, c *record.Choice) error {
		return rows.Scan(&c.Entry, &c.Version, moment{&c.Time})
	}, `SELECT entry, version, time FROM choices WHERE ?1 IN ('', entry) ORDER BY id`, s.entry)
}

// AddChoice stores a choice.
func (s *Store) AddChoice(c record.Choice) error {
	return s.execFormat2(`INSERT INTO choices (entry, version, time) VALUES (?, ?, ?)`, c.Entry, c.Version, moment{&c.Time})
}

// Extensions returns the entries' own deadlines.
func (s *Store) Extensions() ([]record.Extension, error) {
	return queryFormat2(s, func(rows *sql.Rows, e *record.Extension) error {
		return rows.Scan(&e.Entry, moment{&e.Deadline})
	}, `SELECT entry, deadline FROM extensions WHERE ?1 IN ('', entry)`, s.entry)
}

// SaveExtension replaces an entry's own deadline. A zero one removes it.
func (s *Store) SaveExtension(e record.Extension) error {
	if e.Deadline.IsZero() {
		return s.execFormat2(`DELETE FROM extensions WHERE entry = ?`, e.Entry)
	}
	return s.execFormat2(`REPLACE INTO extensions (entry, deadline) VALUES (?, ?)`, e.Entry, moment{&e.Deadline})
}

// Rejudges returns the last request to rejudge each version.
func (s *Store) Rejudges() ([]record.Rejudge, error) {
	return queryFormat2(s, func(rows *sql.Rows, r *record.Rejudge) error {
		return rows.Scan(&r.VersionID, &r.LastRun)
	}, `SELECT version_id, last_run FROM rejudges WHERE `+s.ownVersions(), s.entry)
}

// AddRejudge asks for all of a version's runs so far to be made again.
func (s *Store) AddRejudge(versionID int64) error {
	return s.execFormat2(`REPLACE INTO rejudges (version_id, last_run) SELECT ?, coalesce(max(id), 0) FROM runs`, versionID)
}

// LastRun returns the ID of the newest run, or 0.
func (s *Store) LastRun() (int64, error) {
	return first(queryFormat1(s, scanColumn[int64], `SELECT coalesce(max(id), 0) FROM runs`))
}

// Unbuilt returns the IDs of the versions whose newest run, in whichever round, is a compile_error.
func (s *Store) Unbuilt() ([]int64, error) {
	return queryFormat2(s, scanColumn[int64], `SELECT version_id FROM runs r WHERE verdict = 'compile_error' AND `+s.ownVersions()+`
		AND id = (SELECT max(id) FROM runs WHERE version_id = r.version_id)`, s.entry)
}

// Crashes returns the versions whose every run on a sample, apart from the judge's
// failures, ended in runtime_error. Each has the start of one such run's error output.
func (s *Store) Crashes() ([]record.Crash, error) {
	return queryFormat2(s, func(rows *sql.Rows, c *record.Crash) error { return rows.Scan(&c.VersionID, &c.Stderr) },
		`WITH samples AS (SELECT round_id FROM round_sets WHERE maze_set = 'samples')
		SELECT version_id, substr(stderr, 1, 2000) FROM outputs JOIN (
			SELECT version_id, min(id) AS first FROM runs r
			WHERE verdict = 'runtime_error' AND +round_id IN samples AND `+s.ownVersions()+`
			GROUP BY version_id
			HAVING NOT EXISTS (SELECT 1 FROM runs WHERE version_id = r.version_id AND +round_id IN samples
				AND verdict NOT IN ('runtime_error', 'judge_error'))
		) ON run_id = first`, s.entry)
}

// Messages returns every question, answer and announcement, oldest first.
func (s *Store) Messages() ([]record.Message, error) {
	return queryFormat2(s, func(rows *sql.Rows, m *record.Message) error {
		return rows.Scan(&m.ID, moment{&m.Time}, &m.Author, &m.From, &m.To, &m.ReplyTo, &m.Text)
	}, `SELECT id, time, author, asker, receiver, coalesce(reply_to, 0), text FROM messages ORDER BY id`)
}

// AddMessage stores m, and fills in its ID.
func (s *Store) AddMessage(m *record.Message) error {
	return s.write(2, func(tx *sql.Tx) (err error) {
		m.ID, err = insert(tx, `INSERT INTO messages (time, author, asker, receiver, reply_to, text) VALUES (?, ?, ?, ?, nullif(?, 0), ?)`,
			moment{&m.Time}, m.Author, m.From, m.To, m.ReplyTo, m.Text)
		return err
	})
}

// Acts returns the log of what staff did, oldest first.
func (s *Store) Acts() ([]record.Act, error) {
	return queryFormat2(s, func(rows *sql.Rows, a *record.Act) error {
		return rows.Scan(moment{&a.Time}, &a.Account, &a.Action, &a.Subject, &a.Detail)
	}, `SELECT time, account, action, subject, detail FROM acts ORDER BY id`)
}

// AddAct adds to that log.
func (s *Store) AddAct(a record.Act) error {
	return s.execFormat2(`INSERT INTO acts (time, account, action, subject, detail) VALUES (?, ?, ?, ?, ?)`,
		moment{&a.Time}, a.Account, a.Action, a.Subject, a.Detail)
}

// Events returns every event, oldest first.
func (s *Store) Events() ([]record.Event, error) {
	return queryFormat2(s, func(rows *sql.Rows, e *record.Event) error {
		return rows.Scan(&e.ID, &e.Public, &e.Type, &e.Subject, &e.Fingerprint)
	}, `SELECT id, public, type, subject, fingerprint FROM events ORDER BY id`)
}

// AddEvents stores events under the IDs that they have.
func (s *Store) AddEvents(events []record.Event) error {
	return s.write(2, func(tx *sql.Tx) error {
		return insertEach(tx, `INSERT INTO events (id, public, type, subject, fingerprint) VALUES (?, ?, ?, ?, ?)`, events,
			func(_ int, e record.Event) []any { return []any{e.ID, e.Public, e.Type, e.Subject, e.Fingerprint} })
	})
}
