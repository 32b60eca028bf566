package judge

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A registry decides whose a submission is, and whether it is new. The
// contest's entries have one, and the guests of benchmarks another.
type registry struct {
	db       *store.Store
	newcomer record.Status
	byName   map[string]*record.Entry
	byPlace  map[string]*record.Entry
}

// entriesOf returns the guests of benchmarks, or else the contest's own entries.
func entriesOf(db *store.Store, guests bool) ([]record.Entry, error) {
	entries, err := db.Entries()
	return slices.DeleteFunc(entries, func(e record.Entry) bool { return (e.Status == record.Guest) != guests }), err
}

func openRegistry(db *store.Store, newcomer record.Status) (*registry, error) {
	entries, err := entriesOf(db, newcomer == record.Guest)
	r := &registry{db, newcomer, map[string]*record.Entry{}, map[string]*record.Entry{}}
	claimed := map[string]int64{} // the newest version from each place decides whose it is
	for i, e := range entries {
		r.byName[e.Name] = &entries[i]
		for _, v := range e.Versions {
			if v.ID > claimed[v.Place] {
				r.byPlace[v.Place], claimed[v.Place] = &entries[i], v.ID
			}
		}
	}
	return r, err
}

// A submission is a version that may or may not be known yet.
type submission struct {
	name    string
	named   bool // the name was given outright
	version record.Version
	files   []record.File
}

// A nameClash is a submission that was not taken in because its name is another's.
type nameClash struct{ name, owner, place string }

func (e *nameClash) Error() string {
	return fmt.Sprintf("%s was not judged: the name %q belongs to %s. Use NAME=PATH: `mazejudge run %q` replaces that entry, and another NAME keeps both",
		e.place, e.name, e.owner, e.name+"="+e.place)
}

// owner returns the entry that a submission belongs to, which may be new.
func (r *registry) owner(s submission) (*record.Entry, error) {
	name, place := s.name, s.version.Place
	if !s.named {
		if known, err := r.known(s); known != nil || err != nil {
			return known, err
		}
	}
	if namesake := r.byName[name]; namesake != nil {
		number, isStudent := standings.StudentNumber(place)
		switch {
		case s.named || r.newcomer == record.Guest:
			return namesake, nil
		case !isStudent || r.byName[name+"-"+number] != nil:
			return nil, &nameClash{name, standings.Newest(*namesake).Place, place}
		}
		name += "-" + number
	}
	return &record.Entry{Name: name, Status: r.newcomer}, nil
}

// known returns the stored entry that came from the place of s, or nil.
func (r *registry) known(s submission) (*record.Entry, error) {
	if e := r.byPlace[s.version.Place]; e != nil {
		// An entry that turned out to be ambiguous has no claim to a number alone.
		if place := standings.Newest(*e).Place; place == s.version.Place || e.Name == s.name || identity.Readings(place) == nil {
			return e, nil
		}
	}
	// The first release stored an ambiguous file under one of its readings.
	for _, reading := range identity.Readings(s.version.Place) {
		e := r.byPlace[reading.Place()]
		if e == nil || strings.TrimSuffix(e.Name, "-"+reading.Number) != reading.Name {
			continue
		}
		files, err := r.db.Files(standings.Newest(*e).ID)
		if err != nil || slices.EqualFunc(files, s.files, func(a, b record.File) bool { return bytes.Equal(a.Data, b.Data) }) {
			return e, err
		}
	}
	return nil, nil
}

// offer stores s as a new version of e, unless e has had it before from the same place.
func (r *registry) offer(e *record.Entry, s submission) error {
	old, known := s.findIn(e)
	switch modified := s.version.Modified; {
	case !known:
		return r.add(e, s.version, s.files)
	case !modified.IsZero() && modified.Before(old.Modified):
		// The time that was stored was that of a careless copy.
		e.Versions[old.Number-1].Modified = modified
		return r.db.SetModified(old.ID, modified)
	}
	return nil
}

// promote makes s, which was offered, the newest version from its place, and
// the newest of all if it was named. That matters when an entrant goes back to earlier bytes.
func (r *registry) promote(e *record.Entry, s submission) error {
	old, _ := s.findIn(e)
	overtaken := slices.ContainsFunc(e.Versions[old.Number:], func(v record.Version) bool { return s.named || v.Place == old.Place })
	if !overtaken && r.byPlace[old.Place] == e {
		return nil
	}
	files, err := r.db.Files(old.ID)
	if err != nil {
		return err
	}
	return r.add(e, s.version, files)
}

// findIn returns the newest version of e that s repeats. The same bytes cannot
// become late by being handed in again, but an extension can make them punctual.
func (s submission) findIn(e *record.Entry) (record.Version, bool) {
	for _, v := range slices.Backward(e.Versions) {
		if v.Place == s.version.Place && v.Digest == s.version.Digest && (!v.Late || s.version.Late) {
			return v, true
		}
	}
	return record.Version{}, false
}

func (r *registry) add(e *record.Entry, v record.Version, files []record.File) error {
	r.byName[e.Name], r.byPlace[v.Place] = e, e
	return r.db.AddVersion(e, v, files)
}

// admit lets an entry compete.
func (r *registry) admit(e *record.Entry) error {
	if e.Status == record.Competing {
		return nil
	}
	e.Status = record.Competing
	return r.db.SetStatus(e.ID, e.Status)
}

// A pick is a stored entry, or one version of it.
type pick struct {
	entry   record.Entry
	version *record.Version // nil unless ENTRY@N named one
}

// find resolves ENTRY or ENTRY@N.
func find(entries []record.Entry, reference string) (pick, error) {
	names := standings.NewDirectory(entries)
	entry, err := names.Find(reference)
	at := strings.LastIndex(reference, "@")
	number, notNumber := strconv.Atoi(reference[at+1:])
	if err == nil || at < 0 || notNumber != nil {
		return pick{entry: entry}, err
	}
	if entry, err = names.Find(reference[:at]); err != nil {
		return pick{}, err
	}
	if number < 1 || number > len(entry.Versions) {
		return pick{}, fmt.Errorf("%s has no version %d; its newest is %d", entry.Name, number, len(entry.Versions))
	}
	return pick{entry, &entry.Versions[number-1]}, nil
}
