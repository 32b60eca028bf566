package judge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A registry decides whose a submission is, and whether it is new.
type registry struct {
	db      *store.Store
	byName  map[string]*record.Entry
	byPlace map[string]*record.Entry
}

func openRegistry(db *store.Store) (*registry, error) {
	entries, err := db.Entries()
	r := &registry{db, map[string]*record.Entry{}, map[string]*record.Entry{}}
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
	name       string
	named      bool // the name was given outright
	superseded bool // a newer one from the same place follows
	version    record.Version
	files      []record.File
}

// A nameClash is a submission that was not taken in because its name is another's.
type nameClash struct{ name, owner, place string }

func (e *nameClash) Error() string {
	return fmt.Sprintf("%s was not judged: the name %q belongs to %s. Use NAME=PATH: `mazejudge run %q` replaces that entry, and another NAME keeps both",
		e.place, e.name, e.owner, e.name+"="+e.place)
}

// owner returns the entry that a submission belongs to, which may be new.
func (r *registry) owner(s submission, newcomer record.Status) (*record.Entry, error) {
	name, place := s.name, s.version.Place
	if known := r.byPlace[place]; known != nil && !s.named {
		return known, nil
	}
	if namesake := r.byName[name]; namesake != nil {
		number, isStudent := standings.StudentNumber(place)
		switch {
		case s.named:
			return namesake, nil
		case !isStudent || r.byName[name+"-"+number] != nil:
			return nil, &nameClash{name, standings.Newest(*namesake).Place, place}
		}
		name += "-" + number
	}
	return &record.Entry{Name: name, Status: newcomer}, nil
}

// add stores s as a new version of e unless e has it already.
func (r *registry) add(e *record.Entry, s submission) error {
	for i, v := range slices.Backward(e.Versions) {
		if v.Place != s.version.Place {
			continue
		}
		// Handing in the same bytes again cannot make them late.
		same := v.Digest == s.version.Digest && (!v.Late || s.version.Late)
		if same && (!s.named || i == len(e.Versions)-1 && r.byPlace[v.Place] == e) {
			return nil
		}
		if !s.superseded {
			break
		}
	}
	if err := r.db.AddVersion(e, s.version, s.files); err != nil {
		return err
	}
	r.byName[e.Name], r.byPlace[s.version.Place] = e, e
	return nil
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
