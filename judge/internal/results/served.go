package results

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/folder"
	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// addServed adds to the facts what was decided on the site, if the folder has been served.
func addServed(f *standings.Facts, db *store.Store) error {
	site, err := db.Site()
	if err != nil || site.Opened.IsZero() {
		return err
	}
	extensions, errExtensions := db.Extensions()
	choices, errChoices := db.Choices()
	unbuilt, errUnbuilt := db.Unbuilt()
	if err := errors.Join(errExtensions, errChoices, errUnbuilt); err != nil {
		return err
	}

	for _, e := range extensions {
		// An extension never shortens, even if the deadline has been moved past it since.
		if usual := f.DeadlineOf(e.Entry); !usual.IsZero() && e.Deadline.After(usual) {
			f.Deadlines[e.Entry] = e.Deadline
		}
	}

	failed := map[int64]bool{}
	for _, id := range unbuilt {
		failed[id] = true
	}
	f.Uploads = map[int64]standings.Upload{}
	for _, e := range f.Entries {
		last := f.LastMoment(e.Name)
		for _, v := range e.Versions {
			if strings.HasPrefix(v.Place, folder.UploadPlace) {
				f.Uploads[v.ID] = standings.Upload{Unbuilt: failed[v.ID] || v.Problem != "",
					Practice: Passed(last, v.Received) || Passed(site.Published, v.Received)}
			}
		}
	}
	markChosen(f, choices)
	if f.Round.Set != record.FinalMazes {
		f.Adjustments, f.Marks = nil, nil // they are about the final result
		if f.Scoring.FastestByTime {
			f.Scoring.SpeedBonus = 0 // it is timed at the end, on the final mazes
		}
	}
	return pairAccounts(f, db)
}

// Passed reports whether a limit is set, and a time comes after it.
func Passed(limit, t time.Time) bool { return !limit.IsZero() && t.After(limit) }

// markChosen marks the versions that the last of the choices name, and no others.
// Like an upload, a choice made during an extension is void once that is taken back.
func markChosen(f *standings.Facts, choices []record.Choice) {
	chosen := map[string]int{}
	for _, c := range choices {
		if !Passed(f.LastMoment(c.Entry), c.Time) {
			chosen[c.Entry] = c.Version
		}
	}
	for _, e := range f.Entries {
		for _, v := range e.Versions {
			upload := f.Uploads[v.ID]
			upload.Chosen = chosen[e.Name] == v.Number
			f.Uploads[v.ID] = upload
		}
	}
}

// pairAccounts gives each student of the roster the entry of their account, or
// none if that has uploaded nothing. An entry that the roster finds by itself stays.
func pairAccounts(f *standings.Facts, db *store.Store) error {
	if f.Roster == nil {
		return nil
	}
	accounts, err := db.Accounts()
	entryOf, exists := map[string]string{}, map[string]bool{}
	for _, a := range accounts {
		if !a.SignedUp {
			entryOf[a.FoldedName] = a.Entry
		}
	}
	for _, e := range f.Entries {
		exists[e.Name] = true
	}
	for i, m := range f.Roster {
		own := entryOf[identity.Fold(m.Student)]
		switch {
		case m.Entry == "" && exists[own]:
			f.Roster[i].Entry = own
		case identity.Fold(m.Entry) == identity.Fold(own) && !exists[own]:
			f.Roster[i].Entry = ""
		}
	}
	return err
}

// Unpublished reports whether the folder has been served, and its final results are still secret.
func (r *Reader) Unpublished() (bool, error) {
	site, err := r.DB.Site()
	return !site.Opened.IsZero() && site.Published.IsZero(), err
}

// PublicFacts returns the facts that public results follow from at some time.
// Until a served contest is published, they are those of its live scoreboard.
func (r *Reader) PublicFacts(now time.Time) (f standings.Facts, err error) {
	unpublished, err := r.Unpublished()
	if err != nil {
		return f, err
	} else if !unpublished {
		return r.Facts(record.FinalMazes)
	}
	err = r.DB.Snapshot(func(db *store.Store) error {
		site, errSite := db.Site()
		choices, errChoices := db.Choices()
		round, errRound := db.RoundOn(record.ProvisionalMazes)
		f, err = r.FactsIn(db, round)
		f = Settled(AsOf(f, choices, r.FrozenSince(site, now)))
		return cmp.Or(errSite, errChoices, errRound, err)
	})
	f.Hidden = true
	return f, err
}

// FrozenSince returns when the freeze began, or zero if none is in force.
func (r *Reader) FrozenSince(site record.Site, now time.Time) time.Time {
	freeze := r.Folder.Settings.Live.Freeze
	if now.Before(freeze) || Passed(freeze, site.Thawed) || !site.Published.IsZero() {
		return time.Time{}
	}
	return freeze
}

// AsOf returns the facts without the versions and choices that came after a
// freeze, if there is one, and without the entries that have only practised.
// It shares the runs and builds of f, which are only ever found by version.
func AsOf(f standings.Facts, choices []record.Choice, freeze time.Time) standings.Facts {
	all := f.Entries
	f.Entries, f.Uploads, f.Frozen = nil, maps.Clone(f.Uploads), freeze
	for _, e := range all {
		if i := slices.IndexFunc(e.Versions, func(v record.Version) bool { return Passed(freeze, v.Received) }); i >= 0 {
			e.Versions = e.Versions[:i]
		}
		f.Entries = append(f.Entries, e)
	}
	f.Entries = handedIn(f)
	markChosen(&f, slices.DeleteFunc(slices.Clone(choices), func(c record.Choice) bool { return Passed(freeze, c.Time) }))
	return f
}

// handedIn returns the entries that have a version that is not practice.
func handedIn(f standings.Facts) []record.Entry {
	return slices.DeleteFunc(slices.Clone(f.Entries), func(e record.Entry) bool {
		return !slices.ContainsFunc(e.Versions, func(v record.Version) bool { return !f.Uploads[v.ID].Practice })
	})
}

// Settled returns the facts of a live scoreboard, on which an entry keeps its
// place until its newer version has a result on every maze.
func Settled(f standings.Facts) standings.Facts {
	type key struct{ versionID, mazeID int64 }
	judged := map[key]bool{}
	for _, run := range f.Runs {
		judged[key{run.VersionID, run.MazeID}] = true
	}
	f.Uploads = maps.Clone(f.Uploads)
	for id, upload := range f.Uploads {
		if slices.ContainsFunc(f.Round.Mazes, func(m record.Maze) bool { return !judged[key{id, m.ID}] }) {
			upload.Unbuilt = true
			f.Uploads[id] = upload
		}
	}
	return f
}
