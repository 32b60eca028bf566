package judge

import (
	"fmt"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/intake"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Dossier is everything that is known about one version of an entry.
type Dossier struct {
	standings.Standing
	Kind     maze.Kind         `json:"kind"`
	Mazes    []standings.Maze  `json:"mazes"`
	Versions []VersionInfo     `json:"versions"`
	BuildLog string            `json:"build_log"`
	Students []standings.Grade `json:"students,omitempty"` // if a roster names any
	Warnings []string          `json:"warnings,omitempty"`
}

// A VersionInfo describes one of an entry's versions.
type VersionInfo struct {
	Number  int    `json:"version"`
	Place   string `json:"place"`
	Counts  bool   `json:"counts"`
	Late    bool   `json:"late"`
	Removed bool   `json:"removed"`

	Received     time.Time `json:"received,omitzero"`       // zero if that was not recorded
	Modified     time.Time `json:"modified,omitzero"`       // when its newest file was changed, if that made it late
	ModifiedFile string    `json:"modified_file,omitempty"` // that file, if it was recorded
}

// Show returns the dossier of ENTRY or ENTRY@N.
func (c *Contest) Show(reference string) (Dossier, error) {
	facts, err := c.results.Facts(record.FinalMazes)
	if err != nil {
		return Dossier{}, err
	}
	ref, err := intake.Find(facts.Entries, reference)
	if err != nil {
		return Dossier{}, err
	}
	board, err := standings.Compute(facts)
	if err != nil {
		return Dossier{}, err
	}
	d := Dossier{Kind: board.Kind, Mazes: board.Mazes, Warnings: board.Warnings}

	counting, counts := facts.Counting(ref.Entry)
	version := counting
	if ref.Version != nil {
		version = *ref.Version
	}
	at := slices.IndexFunc(board.Standings, func(s standings.Standing) bool { return s.Entry == ref.Entry.Name })
	switch {
	case at < 0:
		d.Standing, counts = facts.Unranked(ref.Entry, version), false
		d.Reason = "not on the leaderboard; naming it to `mazejudge run` puts it there"
	case version.ID != counting.ID:
		d.Standing = facts.Unranked(ref.Entry, version)
		d.Reason = fmt.Sprintf("this version does not count; version %d does", counting.Number)
	default:
		d.Standing = board.Standings[at]
		if facts.Roster != nil {
			d.Students = slices.DeleteFunc(board.Grades, func(g standings.Grade) bool { return g.Entry != d.Entry })
		}
	}
	for _, v := range ref.Entry.Versions {
		info := VersionInfo{Number: v.Number, Place: v.Place, Counts: counts && v.ID == counting.ID, Late: facts.IsLate(v), Removed: v.Removed, Received: v.Received}
		if info.Late && !v.Late {
			info.Modified, info.ModifiedFile = v.Modified, v.ModifiedFile
		}
		d.Versions = append(d.Versions, info)
	}
	log, err := c.db.BuildLog(version.ID)
	d.BuildLog = string(log)
	return d, err
}

// Remove takes an entry off the leaderboard. Given ENTRY@N, it sets only that
// version aside. Either way the history stays. It returns what it removed.
func (c *Contest) Remove(reference string) (string, error) {
	if !c.onDisk {
		return "", ErrNoResults
	}
	registry, err := intake.Open(c.folder, c.db)
	if err != nil {
		return "", err
	}
	ref, err := intake.Find(registry.Members, reference)
	if err != nil {
		return "", err
	}
	if ref.Version != nil && slices.ContainsFunc(ref.Entry.Versions, func(v record.Version) bool { return !v.Removed && v.ID != ref.Version.ID }) {
		return fmt.Sprintf("%s@%d", ref.Entry.Name, ref.Version.Number), c.db.SetRemoved(ref.Version.ID, true)
	}
	return ref.Entry.Name, c.db.SetStatus(ref.Entry.ID, record.Removed)
}
