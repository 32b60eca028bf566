package store

import (
	"cmp"
	"database/sql"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

// readEntries returns the entries that have versions which meet a condition, with those versions.
func readEntries(q querier, where string, args ...any) (entries []record.Entry, err error) {
	err = eachRow(q, func(rows *sql.Rows) error {
		var e record.Entry
		var v record.Version
		var hasWorksheet bool
		var row record.WorksheetRow
		err := rows.Scan(&e.ID, &e.Name, &e.Status, &e.Disqualified, &v.ID, &v.Number, &v.Origin, &v.Digest, &v.Form, &v.Main,
			&v.SourceBytes, &v.Problem, lines{&v.Notes}, moment{&v.Received}, date{&v.Modified}, &v.ModifiedFile, &v.Late,
			&hasWorksheet, date{&row.Submitted}, &row.LateBy, &v.Corrects, &v.Removed, &v.Pinned, &v.OwnerInDoubt, &v.CompileError, &v.RejudgeUpTo, &v.Rejudges, &v.WantedIn,
			&v.Built, &v.Language, lines{&v.BuildNotes})
		if hasWorksheet {
			v.Worksheet = new(row)
		}
		if len(entries) == 0 || entries[len(entries)-1].ID != e.ID {
			entries = append(entries, e)
		}
		last := &entries[len(entries)-1]
		last.Versions = append(last.Versions, v)
		return err
	}, `SELECT e.id, name, status, disqualified, v.id, number, origin, digest, form, main,
			source_bytes, problem, notes, received, modified, modified_file, late,
			submitted NOTNULL, submitted, late_by, corrects, removed, pinned, owner_in_doubt, compile_error, rejudge_up_to, rejudges, wanted_in,
			language NOTNULL, coalesce(language, ''), build_notes
		FROM entries e JOIN versions v ON entry_id = e.id WHERE `+where+` ORDER BY name, e.id, number`, args...)
	return entries, err
}

func (s *Store) entries(where string, args ...any) ([]record.Entry, error) {
	q, err := s.querier()
	if err != nil {
		return nil, err
	}
	return readEntries(q, where, args...)
}

// Entries returns every entry but that of the trials, in order of name.
func (s *Store) Entries() ([]record.Entry, error) { return s.entries(`status != ?`, record.Trial) }

// EntryNames returns those of the entries that are no guests.
func (s *Store) EntryNames() ([]string, error) {
	return query(s, scanColumn[string], `SELECT name FROM entries WHERE status != ? ORDER BY name`, record.Guest)
}

// Entry returns the entry of a name that is no guest, with the versions of some numbers, or
// else with all. If there is none, it returns a new one, whose ID is 0.
func (s *Store) Entry(name string, numbers ...int) (record.Entry, error) {
	where, arg := numbered(numbers)
	return s.entry(name, where, arg)
}

// Newest is Entry with so many of the newest versions.
func (s *Store) Newest(name string, versions int) (record.Entry, error) {
	return s.entry(name, `number > (SELECT max(number) FROM versions WHERE entry_id = e.id) - ?`, versions)
}

func (s *Store) entry(name, where string, arg any) (record.Entry, error) {
	found, err := s.entries(where+` AND name = ? AND status != ?`, arg, name, record.Guest)
	return first(append(found, record.Entry{Name: name, Status: record.Competing}), err)
}

// numbered returns the condition that a version has one of some numbers, if any are given, and its argument.
func numbered(numbers []int) (string, any) {
	if len(numbers) == 0 {
		return `?`, true
	}
	return `number IN (SELECT value FROM json_each(?))`, list[int](numbers)
}

// AddVersion stores v and its files as the newest version of e, and appends it
// to e.Versions with its ID and Number, after any that others have added
// meanwhile. An entry whose ID is 0 is created. A zero v.Received means now.
// What is only learnt of a version later, such as its build, is not taken from v.
func (s *Store) AddVersion(e *record.Entry, v record.Version, files []record.File) error {
	id := e.ID
	var stored record.Entry
	err := s.write(func(tx *sql.Tx) (err error) {
		if id == 0 {
			id, err = insert(tx, `INSERT INTO entries (name, status) VALUES (?, ?)`, e.Name, e.Status)
			if err != nil {
				return err
			}
		}
		if err := insertVersion(tx, id, v, files); err != nil {
			return err
		}
		stored, err = first(readEntries(tx, `e.id = ? AND number > ?`, id, e.Count()))
		if err != nil {
			return err
		}
		return versionID(stored.Versions[len(stored.Versions)-1].ID).touch(tx)
	})
	if err == nil {
		e.ID, e.Versions = id, append(e.Versions, stored.Versions...)
	}
	return err
}

func insertVersion(tx *sql.Tx, entry int64, v record.Version, files []record.File) error {
	id, err := insert(tx, `INSERT INTO versions (entry_id, number, origin, digest, form, main, source_bytes, problem, notes, received, modified, modified_file, late, removed)
		SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13 FROM versions WHERE entry_id = ?1`,
		entry, v.Origin, v.Digest, v.Form, v.Main, v.SourceBytes, v.Problem, lines{&v.Notes},
		moment{new(cmp.Or(v.Received, time.Now()))}, date{&v.Modified}, v.ModifiedFile, v.Late, v.Removed)
	if err != nil {
		return err
	}
	for _, f := range files {
		content, err := addContent(tx, f.Data)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(`INSERT INTO files (version_id, name, executable, content_id) VALUES (?, ?, ?, ?)`, id, f.Name, f.Executable, content); err != nil {
			return err
		}
	}
	return nil
}

// Files returns a version's files in order of name.
func (s *Store) Files(version int64) ([]record.File, error) {
	return query(s, scanFile, `SELECT name, executable, data FROM files JOIN contents ON id = content_id WHERE version_id = ? ORDER BY name`, version)
}

func scanFile(rows *sql.Rows, f *record.File) error {
	return rows.Scan(&f.Name, &f.Executable, compressed{&f.Data})
}

// SetStatus changes whether an entry takes part, and ends a disqualification.
func (s *Store) SetStatus(entry int64, status record.Status) error {
	return s.exec(entryID(entry), `UPDATE entries SET status = ?, disqualified = '' WHERE id = ?`, status, entry)
}

// Disqualify removes an entry for a reason, which stands until its status is next set.
func (s *Store) Disqualify(entry int64, reason string) error {
	return s.exec(entryID(entry), `UPDATE entries SET status = ?, disqualified = ? WHERE id = ?`, record.Removed, reason, entry)
}

func (s *Store) updateVersion(version int64, assignments string, args ...any) error {
	return s.exec(versionID(version), `UPDATE versions SET `+assignments+` WHERE id = ?`, append(args, version)...)
}

// SetRemoved sets one version aside, or brings it back.
func (s *Store) SetRemoved(version int64, removed bool) error {
	return s.updateVersion(version, `removed = ?`, removed)
}

// SetModified corrects when a version's files were last changed, and which file that was.
func (s *Store) SetModified(version int64, modified time.Time, file string) error {
	return s.updateVersion(version, `modified = ?, modified_file = ?`, date{&modified}, file)
}

// SetCorrects makes a version the correction of an earlier one, given by its number.
func (s *Store) SetCorrects(version int64, original int) error {
	return s.updateVersion(version, `corrects = ?`, original)
}

// SetWorksheetRow stores what Moodle's worksheet says of a version.
func (s *Store) SetWorksheetRow(version int64, row record.WorksheetRow) error {
	return s.updateVersion(version, `submitted = ?, late_by = ?`, date{&row.Submitted}, row.LateBy)
}

// Rejudge asks for all runs so far to be made again, of an entry's versions of some numbers, or else of all.
func (s *Store) Rejudge(entry int64, numbers ...int) error {
	where, arg := numbered(numbers)
	return s.exec(entryID(entry), `UPDATE versions SET rejudges = rejudges + 1, rejudge_up_to = (SELECT coalesce(max(id), 0) FROM runs)
		WHERE entry_id = ? AND `+where, entry, arg)
}

// SetWantedIn asks for a version to be judged in a round although it cannot count.
func (s *Store) SetWantedIn(version, round int64) error {
	return s.updateVersion(version, `wanted_in = ?`, round)
}

// SaveBuild replaces what is known of a version's build.
func (s *Store) SaveBuild(b record.Build) error {
	log := compress(b.Log)
	return s.write(func(tx *sql.Tx) error {
		var before int
		err := tx.QueryRow(`SELECT ifnull(length(build_log), 0) FROM versions WHERE id = ?`, b.VersionID).Scan(&before)
		if err == nil {
			err = uploadsSize{kept: len(log) - before}.chargeTo(tx, b.VersionID)
		}
		if err != nil {
			return err
		}
		return (&Store{tx: tx}).updateVersion(b.VersionID, `language = ?, build_notes = ?, build_log = ?`, b.Language, lines{&b.Notes}, log)
	})
}

// BuildLog returns the compiler's output for a version, if there was any.
func (s *Store) BuildLog(version int64) ([]byte, error) {
	return first(query(s, func(rows *sql.Rows, log *[]byte) error { return rows.Scan(compressed{log}) },
		`SELECT build_log FROM versions WHERE id = ?`, version))
}

// Attach stores those of files that an entry has not had before, and returns them.
func (s *Store) Attach(entry int64, files []record.File) (added []record.File, err error) {
	for _, f := range files {
		known, err := first(query(s, scanColumn[bool], `SELECT true FROM attachments JOIN contents c ON c.id = content_id
			WHERE entry_id = ? AND name = ? AND sha256 = ?`, entry, f.Name, hashOf(f.Data)))
		if err != nil {
			return nil, err
		} else if !known {
			added = append(added, f)
		}
	}
	if added == nil {
		return nil, nil
	}
	return added, s.write(func(tx *sql.Tx) error {
		for _, f := range added {
			content, err := addContent(tx, f.Data)
			if err != nil {
				return err
			}
			if _, err := tx.Exec(`INSERT OR IGNORE INTO attachments (entry_id, name, content_id) VALUES (?, ?, ?)`, entry, f.Name, content); err != nil {
				return err
			}
		}
		return nil
	})
}

// Attachments returns an entry's attachments in order of name. Of those with one name, the newest comes first.
func (s *Store) Attachments(entry int64) ([]record.File, error) {
	return query(s, scanFile, `SELECT name, false, data FROM attachments a JOIN contents c ON c.id = content_id WHERE entry_id = ? ORDER BY name, a.id DESC`, entry)
}

// SetDownload records what the last download held for the student of an origin.
func (s *Store) SetDownload(origin record.Origin, d record.Download) error {
	return s.exec(unwatched{}, `REPLACE INTO downloads (origin, canvas_prefix, only_attachments) VALUES (?, ?, ?)`, origin, d.CanvasPrefix, d.OnlyAttachments)
}

// Download returns what SetDownload has recorded, or else the zero value.
func (s *Store) Download(origin record.Origin) (record.Download, error) {
	return first(query(s, func(rows *sql.Rows, d *record.Download) error { return rows.Scan(&d.CanvasPrefix, &d.OnlyAttachments) },
		`SELECT canvas_prefix, only_attachments FROM downloads WHERE origin = ?`, origin))
}

// AddCollection records that entries were read from a folder or archive.
func (s *Store) AddCollection(path string) error {
	known, err := s.Collections()
	if err != nil || slices.Contains(known, path) {
		return err
	}
	return s.exec(ContestTopic, `INSERT OR IGNORE INTO collections (path) VALUES (?)`, path)
}

// Collections returns the paths that AddCollection has recorded.
func (s *Store) Collections() ([]string, error) {
	return query(s, scanColumn[string], `SELECT path FROM collections ORDER BY path`)
}
