package engine

import (
	"slices"

	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A class is all that the choice of a version asks of an upload, for any audience, but its age and its worth.
type class struct {
	removed, practice, frozen, ineligible bool
	provisionalOpen, finalOpen            bool
	lateness                              score.Lateness
}

// forget returns an entry without the uploads that bear on no scoreboard and on no plan, so that a server's memory
// does not grow with their number. The newest of a class stands for it, and where late work is accepted, so do the best.
func (s *State) forget(e *Entry) *Entry {
	one := &State{Config: s.Config, Site: s.Site, extensions: s.extensions, Entries: []*Entry{e}, byID: map[int64]*Entry{e.ID: e}}
	facts := one.completed().Facts()
	frozen := asOf(*facts, s.Folder.Settings.Live.Freeze)

	// These stand for no other, since they are treated apart or are about to change.
	apart, lastOffered := map[int]bool{1: true, facts.ChosenVersion(e.Name): true, frozen.ChosenVersion(e.Name): true}, 0
	for _, job := range one.wantedRuns(e, true) {
		apart[job.Version.Number] = true
	}
	for _, v := range e.Versions {
		if !isPlainUpload(&v) {
			apart[v.Number], apart[v.Corrects] = true, true
		} else if !v.Removed && !facts.IsPractice(e.Name, v) {
			lastOffered = v.Number
		}
	}
	apart[lastOffered] = true // The marks file may make it later than its class.

	classes, standIns := map[class][]*record.Version{}, map[int]bool{}
	for i := range slices.Backward(e.Versions) {
		if v := &e.Versions[i]; apart[v.Number] {
			standIns[v.Number] = e.standIns[v.Number]
		} else {
			c := s.classOf(facts, e, v)
			classes[c] = append(classes[c], v)
		}
	}
	for c, versions := range classes {
		standIns[versions[0].Number] = true
		if facts.Late.Accepted && !c.practice && !c.removed {
			s.markBest(e, versions, standIns)
		}
	}
	bare := *e
	bare.Versions, bare.results, bare.standIns = nil, nil, standIns
	return bare.with(e, func(number int) bool { return apart[number] || standIns[number] })
}

func isPlainUpload(v *record.Version) bool { return v.IsUpload() && v.Corrects == 0 }

func (s *State) classOf(facts *score.Facts, e *Entry, v *record.Version) class {
	c := class{removed: v.Removed, practice: facts.IsPractice(e.Name, *v), frozen: score.Passed(s.Folder.Settings.Live.Freeze, v.Received)}
	if c.removed || c.practice {
		return c
	}
	provisional, _ := s.Alone(e, v, Provisional, Everything, false)
	final, _ := s.Alone(e, v, Final, Everything, false)
	c.ineligible, c.provisionalOpen, c.finalOpen = score.IsIneligible(*v), provisional.Incomplete, final.Incomplete
	c.lateness = facts.LatenessByClock(e.Entry, *v)
	return c
}

// markBest marks each of some versions that none outdoes, on some mazes and for some audience.
func (s *State) markBest(e *Entry, versions []*record.Version, marked map[int]bool) {
	for _, set := range []record.MazeSet{Provisional, Final} {
		sc := s.blank.Scorer(set)
		for _, asIfStopped := range []bool{false, true} {
			var best []*score.Standing
			for _, v := range versions {
				next, _ := s.Alone(e, v, set, Everything, asIfStopped)
				if !slices.ContainsFunc(best, func(b *score.Standing) bool { return sc.Outdoes(b, &next) }) {
					best = append(slices.DeleteFunc(best, func(b *score.Standing) bool { return sc.Outdoes(&next, b) }), &next)
				}
			}
			for _, b := range best {
				marked[b.Version] = true
			}
		}
	}
}

// with returns a copy of the entry that has some of another's versions too, in the place of its own of those numbers.
func (e *Entry) with(other *Entry, wanted func(number int) bool) *Entry {
	sum := *e
	sum.Versions, sum.results = nil, map[resultsKey]*results{}
	add := func(from *Entry, v record.Version) {
		sum.Versions = append(sum.Versions, v)
		for _, set := range sets {
			if key := (resultsKey{set, v.ID}); from.results[key] != nil {
				sum.results[key] = from.results[key]
			}
		}
	}
	for _, v := range other.Versions {
		if wanted(v.Number) {
			add(other, v)
		}
	}
	for _, v := range e.Versions {
		if other.Version(v.Number) == nil || !wanted(v.Number) {
			add(e, v)
		}
	}
	slices.SortFunc(sum.Versions, func(a, b record.Version) int { return a.Number - b.Number })
	return &sum
}

// Recall returns an entry with its forgotten versions of some numbers, or else with all.
// Those are as they are stored now, which may be later than the State.
func (s *State) Recall(e *Entry, numbers ...int) (whole *Entry, err error) {
	isForgotten := func(number int) bool { return number <= e.Count() && e.Version(number) == nil }
	if len(e.Versions) == e.Count() || numbers != nil && !slices.ContainsFunc(numbers, isForgotten) {
		return e, nil
	}
	err = s.db.Snapshot(func(tx *store.Store) error {
		stored, err := s.readEntry(tx, e.Name, numbers)
		if err == nil {
			whole = e.with(stored, isForgotten)
		}
		return err
	})
	return whole, err
}
