package engine

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/entry"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// termGap is the pause after which new entries probably belong to another edition.
const termGap = 120 * 24 * time.Hour

// warnOfDownload compares the entries that a folder or archive held, by origin,
// with those that were stored before it.
func (r *Registry) warnOfDownload(held map[record.Origin]*Submission) {
	var older []string
	var lastReceived time.Time
	matched := 0
	for _, before := range r.Members {
		newest := score.Newest(before)
		if newest.Received.After(lastReceived) {
			lastReceived = newest.Received
		}
		s := held[score.Newest(*r.byName[before.Name]).Origin] // which may be another origin now
		if s == nil {
			continue
		}
		matched++
		if newest.Origin.IsStudent() && s.isOlderThan(newest, &before) {
			older = append(older, before.Name)
		}
	}
	if len(older) > 0 {
		r.folder.Warn("this download looks older than an earlier one, and its work now counts for %s; if that is wrong, run the newer download again",
			strings.Join(older, ", "))
	}
	added := len(held) - matched
	othersEntirely := added >= 2 && len(r.Members) >= 2 && 2*matched < min(len(held), len(r.Members))
	if othersEntirely || added > 0 && !lastReceived.IsZero() && time.Since(lastReceived) > termGap {
		r.folder.Warn("%d new entries join %d from earlier runs, on the same mazes; if this is another term, start it with `mazejudge init NEW --from %s`",
			added, len(r.Members), r.folder.Dir)
	}
}

// isOlderThan reports whether s has other files than newest, and was handed in before it.
func (s *Submission) isOlderThan(newest record.Version, e *record.Entry) bool {
	v := s.Version
	firstSeen := func(v record.Version) int {
		return slices.IndexFunc(e.Versions, func(old record.Version) bool { return old.Digest == v.Digest })
	}
	switch upload, previous := uploadNumber(s.download), uploadNumber(s.previous); {
	case v.Digest == newest.Digest:
		return false
	case v.Late != newest.Late:
		return newest.Late
	case upload > 0 && previous > 0 && upload != previous:
		return upload < previous
	}
	return firstSeen(v) >= 0 && firstSeen(v) < firstSeen(newest)
}

// uploadNumber returns the number that Canvas gave a student's newest file, or 0. Later files get higher ones.
func uploadNumber(d record.Download) uint64 {
	prefix := strings.TrimSuffix(d.CanvasPrefix, "_")
	number, _ := strconv.ParseUint(prefix[strings.LastIndex(prefix, "_")+1:], 10, 64)
	return number
}

// StoreWorksheet stores when a Moodle worksheet says that each entry's newest
// download was handed in, so that everything that is derived later agrees on it.
func (s *State) StoreWorksheet(export course.Export) error {
	f, db, facts := s.Folder, s.db, s.Facts()
	board, err := s.Board()
	if err != nil {
		return err
	}
	var students []course.Grade
	for _, g := range board.Grades {
		students = append(students, course.Grade{Student: g.Person, Entry: g.Entry, Origin: g.Origin})
	}
	if !board.HasPoints {
		for _, e := range facts.Entries {
			students = append(students, course.Grade{Student: e.Name, Entry: e.Name, Origin: score.Newest(e).Origin})
		}
	}
	times, err := export.Times(students)
	if err != nil {
		return err
	}

	rows := map[int64]record.WorksheetRow{}
	var unheeded, resubmitted, outdated []string
	for _, e := range facts.Entries {
		row, listed := times[e.Name]
		downloads := slices.DeleteFunc(slices.Clone(e.Versions), func(v record.Version) bool { return !v.Origin.IsFrom(record.Moodle) })
		if !listed || len(downloads) == 0 {
			continue
		}
		v := describedBy(row, downloads)
		last, err := db.Download(v.Origin)
		if err != nil {
			return err
		}
		switch old := v.Worksheet; {
		case last.OnlyAttachments && (old != nil || !facts.IsPunctual(e.Name, row)): // The row's time is theirs; the program came before.
		case !facts.IsDue(e.Name):
			if row.LateBy != nil && *row.LateBy > 0 {
				unheeded = append(unheeded, e.Name)
			}
		case old != nil && !old.Submitted.IsZero() && row.Submitted.After(old.Submitted):
			resubmitted = append(resubmitted, e.Name) // The bytes that are stored did not become later.
		case old != nil && !row.Submitted.IsZero() && row.Submitted.Before(old.Submitted):
			outdated = append(outdated, e.Name)
		default:
			rows[v.ID] = row
		}
	}
	if unheeded != nil {
		f.Warn("the worksheet says that %s came late, which costs nothing without a deadline or a [late] table in contest.toml", strings.Join(unheeded, ", "))
	}
	if resubmitted != nil {
		f.Warn("%s handed in again since the last worksheet; the stored work keeps its earlier time, so judge a new download", strings.Join(resubmitted, ", "))
	}
	if outdated != nil {
		f.Warn("this worksheet is older than an earlier one, so the stored work of %s keeps its later time; to change that, give days_late in the marks file", strings.Join(outdated, ", "))
	}
	if len(rows) == 0 {
		return nil
	}
	return db.Commit(func(tx *store.Store) error {
		for version, row := range rows {
			if err := tx.SetWorksheetRow(version, row); err != nil {
				return err
			}
		}
		return nil
	})
}

// describedBy returns the newest version, unless the row is from an older worksheet:
// then it is the version that has its time, or else one from before those with later times.
func describedBy(row record.WorksheetRow, downloads []record.Version) record.Version {
	find := func(order int) int {
		return slices.IndexFunc(downloads, func(v record.Version) bool {
			return v.Worksheet != nil && !row.Submitted.IsZero() && v.Worksheet.Submitted.Compare(row.Submitted) == order
		})
	}
	switch same, later := find(0), find(+1); {
	case same >= 0:
		return downloads[same]
	case later > 0 && downloads[later-1].Worksheet == nil:
		return downloads[later-1]
	case later >= 0:
		return downloads[later]
	}
	return downloads[len(downloads)-1]
}

// matchPinned turns s into a pinned version of e, if s only adds a Makefile or
// Cargo.toml and what that needs. The newest version to which it adds them decides.
func (r *Registry) matchPinned(e *record.Entry, s *Submission) error {
	isPinned := func(v record.Version) bool { return v.Pinned }
	if s.Named || !slices.ContainsFunc(e.Versions, isPinned) || s.findIn(e) != nil || !hasBuildFile(s.Files) {
		return nil
	}
	for _, old := range slices.Backward(e.Versions) {
		if old.Origin != s.Version.Origin {
			continue
		}
		files, err := r.db.Files(old.ID)
		if err != nil {
			return err
		}
		if len(files) == 0 || hasBuildFile(files) || !holdsContents(s.Files, files) {
			continue
		}
		if !old.Pinned {
			return nil
		}
		r.folder.Notify("%s: version %d is unchanged, and stays as it was judged, without its Makefile or Cargo.toml; to build it with that, type `mazejudge run NAME=PATH`", e.Name, old.Number)
		v := &s.Version
		s.Files, v.Digest, v.Main, v.SourceBytes, v.Notes = files, old.Digest, old.Main, old.SourceBytes, old.Notes
		return nil
	}
	return nil
}

func hasBuildFile(files []record.File) bool {
	return slices.ContainsFunc(files, func(f record.File) bool { return entry.IsBuildFile(path.Base(f.Name)) })
}

// holdsContents ignores names, since a Makefile above the sources adds a folder to theirs.
func holdsContents(all, some []record.File) bool {
	held := map[execute.Hash]bool{}
	for _, f := range all {
		held[execute.HashOf(f.Data)] = true
	}
	return !slices.ContainsFunc(some, func(f record.File) bool { return !held[execute.HashOf(f.Data)] })
}
