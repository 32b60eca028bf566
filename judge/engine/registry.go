package engine

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Registry holds a contest's entries and the guests of its benchmarks. It sees
// no changes but its own, and is not for concurrent use.
type Registry struct {
	Members []record.Entry // the contest's entries, as they were when it was opened

	folder   Folder
	db       *store.Store
	byName   map[string]*record.Entry
	byOrigin map[record.Origin]*record.Entry
	guests   map[string]*record.Entry // by name
	signedUp map[string]bool          // names that people chose for themselves on the site
}

// Registry reads the stored entries.
func (e *Engine) Registry() (*Registry, error) {
	f, db := e.Folder(), e.db
	entries, err := db.Entries()
	if err != nil {
		return nil, err
	}
	r := &Registry{folder: f, db: db, byName: map[string]*record.Entry{}, byOrigin: map[record.Origin]*record.Entry{}, guests: map[string]*record.Entry{}}
	newest := map[record.Origin]int64{} // the newest version from each origin decides whose it is
	for _, entry := range entries {
		if entry.Status == record.Guest {
			r.guests[entry.Name] = &entry
			continue
		}
		r.Members, r.byName[entry.Name] = append(r.Members, entry), &entry
		for _, v := range entry.Versions {
			if v.ID > newest[v.Origin] {
				r.byOrigin[v.Origin], newest[v.Origin] = &entry, v.ID
			}
		}
	}
	accounts, err := e.Accounts()
	if err != nil {
		return nil, err
	}
	list, err := accounts.Read()
	if err != nil {
		return nil, err
	}
	r.signedUp = map[string]bool{}
	for _, a := range list.All {
		r.signedUp[a.Entry] = r.signedUp[a.Entry] || a.SignedUp
	}
	return r, nil
}

// A nameClash is a submission that was not stored because its name is another's.
type nameClash struct {
	name   string
	owner  string
	origin record.Origin
}

func (e *nameClash) Error() string {
	return fmt.Sprintf("%s was not judged: the name %q belongs to %s. Use NAME=PATH: `mazejudge run %q` replaces that entry, and another NAME keeps both",
		e.origin, e.name, e.owner, e.name+"="+string(e.origin))
}

// owner returns the entry that a submission belongs to, which may be new.
func (r *Registry) owner(s *Submission) (*record.Entry, error) {
	name, origin := s.Name, s.Version.Origin
	if !s.Named {
		known, err := r.fromOrigin(s)
		if known != nil || err != nil {
			return known, err
		}
	}
	if namesake := r.byName[name]; namesake != nil {
		number, isStudent := origin.StudentNumber()
		switch {
		case s.Named || r.replaces(string(origin), string(score.Newest(*namesake).Origin)):
			return namesake, nil
		case !isStudent || r.byName[name+"-"+number] != nil:
			return nil, &nameClash{name, string(score.Newest(*namesake).Origin), origin}
		}
		name += "-" + number
	}
	if r.signedUp[name] && !s.Named {
		return nil, &nameClash{name, "an account that signed up on the site", origin}
	}
	return &record.Entry{Name: name, Status: record.Competing}, nil
}

// replaces reports whether a file has taken the place of a namesake in the same folder, as a.awk may of a.c.
func (r *Registry) replaces(path, old string) bool {
	return filepath.Dir(path) == filepath.Dir(old) && disk.Exists(r.folder.Path(path)) && !disk.Exists(r.folder.Path(old)) &&
		disk.Stem(path) == disk.Stem(old)
}

// fromOrigin returns the stored entry that came from the origin of s, or nil.
func (r *Registry) fromOrigin(s *Submission) (*record.Entry, error) {
	if e := r.byOrigin[s.Version.Origin]; e != nil {
		// An entry that turned out to be ambiguous has no claim to a number alone.
		origin := score.Newest(*e).Origin
		if origin == s.Version.Origin || e.Name == s.Name || identity.Readings(origin) == nil {
			return e, nil
		}
	}
	// An ambiguous file stays with an entry that has the same bytes under one of its readings.
	for _, reading := range identity.Readings(s.Version.Origin) {
		e := r.byOrigin[reading.Origin()]
		if e == nil || strings.TrimSuffix(e.Name, "-"+reading.Number) != reading.Name {
			continue
		}
		files, err := r.db.Files(score.Newest(*e).ID)
		if err != nil || slices.EqualFunc(files, s.Files, func(a, b record.File) bool { return bytes.Equal(a.Data, b.Data) }) {
			return e, err
		}
	}
	return r.fromCanvasFile(s.download.CanvasPrefix), nil
}

// fromCanvasFile returns the entry that is named for a file with Canvas's prefix,
// which was once read as an ordinary file rather than as part of a download.
func (r *Registry) fromCanvasFile(prefix string) *record.Entry {
	for _, e := range r.Members {
		if prefix != "" && strings.HasPrefix(e.Name, prefix) {
			return r.byName[e.Name]
		}
	}
	return nil
}

// A Ref is a stored entry, or one version of it.
type Ref struct {
	Entry   record.Entry
	Version *record.Version // nil unless one was named
}

func find(entries []record.Entry, reference string) (Ref, error) {
	names := score.NewDirectory(entries)
	entry, err := names.Find(reference)
	at := strings.LastIndex(reference, "@")
	number, notNumber := strconv.Atoi(reference[at+1:])
	if err == nil || at < 0 || notNumber != nil {
		return Ref{Entry: entry}, err
	}
	entry, err = names.Find(reference[:at])
	if err != nil {
		return Ref{}, err
	}
	if number < 1 || number > len(entry.Versions) {
		return Ref{}, fmt.Errorf("%s has no version %d; its newest is %d", entry.Name, number, len(entry.Versions))
	}
	return Ref{entry, &entry.Versions[number-1]}, nil
}

// AddOne makes an argument compete, storing it first if it is new.
func (r *Registry) AddOne(a Argument) (Ref, error) {
	ref := a.Stored
	if a.Read != nil {
		e, err := r.addIfNew(a.Read)
		switch {
		case err != nil:
			return ref, err
		case a.Read.download.OnlyAttachments:
			return Ref{Entry: *e}, nil
		}
		if err := r.makeLatest(e, a.Read); err != nil {
			return ref, err
		}
		ref = Ref{*e, a.Read.findIn(e)}
	}
	if err := r.keepTime(a, ref); err != nil {
		return ref, err
	}
	if e := r.byName[ref.Entry.Name]; e.Status != record.Competing {
		if e.Disqualified != "" {
			r.folder.Warn("%s is no longer disqualified (%s), since this command named it; `mazejudge remove --reason` disqualifies it again", e.Name, e.Disqualified)
		}
		e.Status = record.Competing
		if err := r.db.SetStatus(e.ID, e.Status); err != nil {
			return ref, err
		}
	}
	if ref.Version != nil && ref.Version.Removed {
		return ref, r.db.SetRemoved(ref.Version.ID, false)
	}
	return ref, nil
}

// Remove takes ENTRY off the leaderboard, or sets ENTRY@N aside, and returns
// what it removed. With a reason, the entry is disqualified.
// In a served contest, that goes into the log of what staff did.
func (r *Registry) Remove(reference, reason string) (string, error) {
	site, err := r.db.Site()
	if err != nil {
		return "", err
	}
	removed, err := r.remove(reference, reason)
	if err != nil || site.Opened.IsZero() {
		return removed, err
	}
	return removed, r.db.AddAuditEntry(record.AuditEntry{Time: time.Now(), Action: "remove", Subject: removed, Detail: reason})
}

func (r *Registry) remove(reference, reason string) (string, error) {
	ref, err := find(r.Members, reference)
	if err != nil {
		return "", err
	}
	e := ref.Entry
	onlyVersion := ref.Version != nil && slices.ContainsFunc(e.Versions, func(v record.Version) bool { return !v.Removed && v.ID != ref.Version.ID })
	switch {
	case onlyVersion && reason != "":
		return "", fmt.Errorf("a reason disqualifies the whole entry; name %s without a version, or give no reason", e.Name)
	case onlyVersion:
		return fmt.Sprintf("%s@%d", e.Name, ref.Version.Number), r.db.SetRemoved(ref.Version.ID, true)
	case reason != "":
		return e.Name, r.db.Disqualify(e.ID, reason)
	case e.Disqualified != "":
		return e.Name, nil // The reason stays.
	}
	return e.Name, r.db.SetStatus(e.ID, record.Removed)
}

// AddAll stores the submissions that are new. It goes on past those whose names
// clash, and returns those clashes.
func (r *Registry) AddAll(submissions iter.Seq2[*Submission, error]) (clashes []error, err error) {
	last := map[record.Origin]*Submission{} // by origin, since a download holds a student's resubmissions too
	for s, err := range submissions {
		if err == nil {
			_, err = r.addIfNew(s)
		}
		if errors.As(err, new(*nameClash)) {
			clashes = append(clashes, err)
			continue
		} else if err != nil {
			return nil, err
		}
		s.Files, s.Attachments = nil, nil
		if sibling := last[s.Version.Origin]; sibling != nil {
			s.previous = sibling.previous
		}
		if !s.download.OnlyAttachments {
			last[s.Version.Origin] = s
		}
	}
	for _, origin := range slices.Sorted(maps.Keys(last)) {
		if err := r.makeLatest(r.byOrigin[origin], last[origin]); err != nil {
			return nil, err
		}
	}
	r.warnOfDownload(last)
	return clashes, nil
}

// addIfNew stores what is new in s. Attachments alone make a version, which says
// what is wrong, only of an entry that has no program for them to displace.
func (r *Registry) addIfNew(s *Submission) (*record.Entry, error) {
	e, err := r.owner(s)
	if err != nil {
		return nil, err
	}
	s.download.OnlyAttachments = s.download.OnlyAttachments && hasProgram(*e)
	if !s.download.OnlyAttachments {
		if err := r.addVersionIfNew(e, s); err != nil {
			return nil, err
		}
	}
	if err := r.attach(e, s); err != nil {
		return nil, err
	}
	return e, r.noteDownload(s)
}

// addVersionIfNew stores s as a new version of e, unless that has had it before from the same origin.
func (r *Registry) addVersionIfNew(e *record.Entry, s *Submission) error {
	if err := s.complete(r.folder, *e); err != nil {
		return err
	}
	if err := r.matchLatecomers(e, s); err != nil {
		return err
	}
	if err := r.matchPinned(e, s); err != nil {
		return err
	}
	old, v := s.findIn(e), s.Version
	switch {
	case old == nil:
		return r.add(e, v, s.Files)
	case !v.Modified.IsZero() && v.Modified.Before(old.Modified):
		// Keep the earlier mtime, since copying resets it.
		old.Modified, old.ModifiedFile = v.Modified, v.ModifiedFile
		return r.db.SetModified(old.ID, v.Modified, v.ModifiedFile)
	}
	return nil
}

// makeLatest makes s, which is stored, the newest version from its origin, and the
// newest of all if it was named. That matters when an entrant goes back to earlier bytes.
func (r *Registry) makeLatest(e *record.Entry, s *Submission) error {
	old := s.findIn(e)
	overtaken := slices.ContainsFunc(e.Versions[old.Number:], func(v record.Version) bool { return s.Named || v.Origin == old.Origin })
	if !overtaken && r.byOrigin[old.Origin] == e {
		return nil
	}
	files, err := r.db.Files(old.ID)
	if err != nil {
		return err
	}
	return r.add(e, s.Version, files)
}

func (r *Registry) add(e *record.Entry, v record.Version, files []record.File) error {
	r.byName[e.Name], r.byOrigin[v.Origin] = e, e
	return r.db.AddVersion(e, v, files)
}

func hasProgram(e record.Entry) bool {
	return slices.ContainsFunc(e.Versions, func(v record.Version) bool { return v.Problem == "" && !v.Removed })
}

// attach stores the attachments of s, and reports on those that are new.
func (r *Registry) attach(e *record.Entry, s *Submission) error {
	added, err := r.db.Attach(e.ID, s.Attachments)
	if err != nil {
		return err
	}
	var names []string
	for _, file := range added {
		names = append(names, file.Name)
		design := s.kind.Design(file)
		if design != nil {
			r.folder.Notify("%s: the maze %s %s", e.Name, file.Name, design)
		}
	}
	if s.download.OnlyAttachments && names != nil {
		r.folder.Notify("%s: no program came with %s, so that is kept as an attachment and the earlier work stands", e.Name, strings.Join(names, ", "))
	}
	return nil
}

// noteDownload keeps what is known of a student's newest attempt, which changes even if its bytes do not.
func (r *Registry) noteDownload(s *Submission) error {
	if !s.Version.Origin.IsStudent() {
		return nil
	}
	stored, err := r.db.Download(s.Version.Origin)
	s.previous = stored
	if err != nil || stored == s.download {
		return err
	}
	return r.db.SetDownload(s.Version.Origin, s.download)
}

// Find resolves ENTRY or ENTRY@N.
func (s *State) Find(reference string) (Ref, error) { return find(s.facts().Entries, reference) }
