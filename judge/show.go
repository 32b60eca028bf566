package judge

import (
	"fmt"
	"slices"
	"time"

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
	facts, err := c.facts()
	if err != nil {
		return Dossier{}, err
	}
	p, err := find(facts.Entries, reference)
	if err != nil {
		return Dossier{}, err
	}
	board, err := standings.Compute(facts)
	if err != nil {
		return Dossier{}, err
	}
	d := Dossier{Kind: board.Kind, Mazes: board.Mazes, Warnings: board.Warnings}

	counting, counts := facts.Counting(p.entry)
	version := counting
	if p.version != nil {
		version = *p.version
	}
	if at := slices.IndexFunc(board.Standings, func(s standings.Standing) bool { return s.Entry == p.entry.Name }); at < 0 {
		d.Standing, counts = facts.Unranked(p.entry, version), false
		d.Reason = "not on the leaderboard; naming it to `mazejudge run` puts it there"
	} else if version.ID != counting.ID {
		d.Standing = facts.Unranked(p.entry, version)
		d.Reason = fmt.Sprintf("this version does not count; version %d does", counting.Number)
	} else {
		d.Standing = board.Standings[at]
		if facts.Roster != nil {
			d.Students = slices.DeleteFunc(board.Grades, func(g standings.Grade) bool { return g.Entry != d.Entry })
		}
	}
	for _, v := range p.entry.Versions {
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
	entries, err := entriesOf(c.db, false)
	if err != nil {
		return "", err
	}
	p, err := find(entries, reference)
	if err != nil {
		return "", err
	}
	if p.version != nil && slices.ContainsFunc(p.entry.Versions, func(v record.Version) bool { return !v.Removed && v.ID != p.version.ID }) {
		return fmt.Sprintf("%s@%d", p.entry.Name, p.version.Number), c.db.SetRemoved(p.version.ID, true)
	}
	return p.entry.Name, c.db.SetStatus(p.entry.ID, record.Removed)
}
