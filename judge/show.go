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
	Void     []string          `json:"void,omitempty"` // the names of the mazes that are left out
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

	DaysLate int                  `json:"days_late,omitempty"` // 0 if that is not known
	TimeFrom standings.TimeSource `json:"time_from,omitempty"`
	Corrects int                  `json:"corrects,omitempty"` // the version whose time it keeps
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
	d := Dossier{Kind: board.Kind, Mazes: board.Mazes, Void: board.Void, Warnings: board.Warnings}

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
		if ref.Entry.Disqualified != "" {
			d.Reason = "disqualified: " + ref.Entry.Disqualified
		}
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
		late := facts.Lateness(ref.Entry, v)
		info := VersionInfo{Number: v.Number, Place: v.Place, Counts: counts && v.ID == counting.ID, Removed: v.Removed, Received: v.Received,
			Late: late.IsLate(), DaysLate: late.Days, TimeFrom: late.Source, Corrects: v.Corrects}
		if info.Late && late.Source == standings.FromFiles && v.Corrects == 0 {
			info.Modified, info.ModifiedFile = v.Modified, v.ModifiedFile
		}
		d.Versions = append(d.Versions, info)
	}
	log, err := c.db.BuildLog(version.ID)
	d.BuildLog = string(log)
	return d, err
}
