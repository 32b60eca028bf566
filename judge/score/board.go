// Package score derives ranks, grades and timing statistics from stored
// facts and today's settings. It runs nothing, and reads only through the facts.
package score

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/store/record"
)

// A Board is the standings of a contest.
type Board struct {
	Kind       Rules       `json:"kind"`
	Name       string      `json:"name,omitempty"`
	Isolation  string      `json:"isolation"` // the weakest level of any run
	Complete   bool        `json:"complete"`  // no result is missing
	Rule       string      `json:"rule"`      // how entries are ranked, in words
	Mazes      []Maze      `json:"mazes"`
	CloseCalls []CloseCall `json:"close_calls,omitempty"` // for staff; see WithCloseCalls
	Standings  []Standing  `json:"standings"`             // best first
	Warnings   []string    `json:"warnings,omitempty"`

	Void         []string           `json:"void,omitempty"` // the names of mazes that are left out of Mazes
	Disqualified []Disqualification `json:"disqualified,omitempty"`

	Hidden bool `json:"hidden_mazes,omitempty"` // the mazes have only names, and the runs only verdicts, lengths and scores

	Open      bool     `json:"-"` // it is a public board, and not yet the contest's result
	HasPoints bool     `json:"-"`
	Grades    []Grade  `json:"-"` // one for each student, if the kind has points
	Withdrawn []string `json:"-"` // entries that were removed without a reason, and for which nobody has a grade
}

// A Disqualification is an entry that was removed for a reason.
type Disqualification struct {
	Entry  string `json:"entry"`
	Reason string `json:"reason"`
}

// Best returns the sum of the best known lengths, and whether all are proven optimal.
func (b Board) Best() (length int, proven bool) {
	proven = true
	for _, m := range b.Mazes {
		length += m.BestKnown
		proven = proven && m.Proven
	}
	return length, proven
}

func (b *Board) warn(format string, args ...any) {
	b.Warnings = append(b.Warnings, fmt.Sprintf(format, args...))
}

// Board returns the standings.
func (sc *Scorer) Board() Board {
	b := Board{Kind: sc.Rules, Name: sc.Name, Complete: true, Rule: sc.Rules.Text, HasPoints: sc.Rules.HasPoints, Hidden: sc.Hidden, Void: sc.mazes.void,
		Mazes: make([]Maze, len(sc.mazes.counted)), Standings: make([]Standing, 0, len(sc.Entries)), Warnings: slices.Clone(sc.Warnings)}
	if b.Void != nil {
		b.Rule += fmt.Sprintf(" Void, and left out: maze %s.", strings.Join(b.Void, ", "))
	}
	for i, m := range sc.mazes.counted {
		b.Mazes[i] = Maze{Name: m.Name}
		if sc.Hidden {
			continue
		}
		b.Mazes[i] = Maze{Name: m.Name, Rows: m.Rows, Cols: m.Cols, Algorithm: m.Algorithm, Optimal: optimal(m),
			Proven: m.Proven, BestKnown: m.Best, LowerBound: m.LowerBound, BestScore: m.BestScore, Text: m.Text, Route: m.Route}
		if sc.Rules.Measure.Costs {
			b.Mazes[i].setCost(m)
		}
		if len(sc.Scoring.Weights) > 0 {
			b.Mazes[i].Weight = sc.Scoring.Weight(m.Name)
		}
	}
	for _, entry := range sc.Entries {
		if isGraded(entry) {
			b.Standings = append(b.Standings, sc.standing(entry, nil))
		}
		if entry.Disqualified != "" {
			b.Disqualified = append(b.Disqualified, Disqualification{entry.Name, entry.Disqualified})
		}
	}
	b.warnOfRuns()
	b.warnOfLateness(sc)
	if b.HasPoints {
		b.awardPoints(sc)
	}
	// A disqualified entry has grades, but no place on the board.
	b.Standings = slices.DeleteFunc(b.Standings, func(s Standing) bool { return s.excluded == disqualified })
	b.rank()
	return b
}

// WithRuns returns the board with the Runs of every standing. In a large contest, read each standing's in turn.
func (b Board) WithRuns() (_ Board, err error) {
	b.Standings = slices.Clone(b.Standings)
	for i := 0; i < len(b.Standings) && err == nil; i++ {
		b.Standings[i].Runs, err = b.Standings[i].ReadRuns()
	}
	return b, err
}

// WriteJSON writes a Board, or a struct that embeds one, as indented JSON. The caller has taken
// the standings out of it, and they are put back with their runs, which are read an entry at a time.
func WriteJSON(w io.Writer, board any, standings []Standing) error {
	frame, err := json.MarshalIndent(board, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)           // Flush reports a failure.
	const field = "\n  \"standings\": " // No string holds a line end, so this is the board's own.
	before, after, _ := bytes.Cut(frame, []byte(field+"null"))
	fmt.Fprintf(out, "%s%s[", before, field)
	for i, s := range standings {
		if s.Runs, err = s.ReadRuns(); err != nil {
			return err
		}
		text, err := json.MarshalIndent(s, "    ", "  ")
		if err != nil {
			return err
		}
		out.WriteString("\n    ")
		out.Write(text)
		if i+1 < len(standings) {
			out.WriteString(",")
		} else {
			out.WriteString("\n  ")
		}
	}
	fmt.Fprintf(out, "]%s\n", after)
	return out.Flush()
}

// awardPoints completes the entries' points and gives every student a grade:
//
//	earned = max(0, min(maximum, points for mazes) − penalty for cheating) + extra credit
//	grade  = earned − penalty for lateness + adjustments
func (b *Board) awardPoints(sc *Scorer) {
	names, resolved := sc.directory()
	class := b.pairStudents(sc.Roster, names, resolved)
	bonusKnown := sc.Scoring.SpeedBonus == 0 || b.awardSpeedBonus(class, sc)
	b.grade(sc, class, bonusKnown)
	for i := range b.Standings {
		sc.finishPoints(&b.Standings[i], sc.decided.byEntry[b.Standings[i].Entry])
	}
	b.warnOfDecisions(sc, class)
	if !b.Complete && sc.Scoring.SpeedBonus > 0 {
		b.warn("speed bonuses may still change")
	}
}

// warnOfLateness says where the time at which work was handed in is missing, or may be wrong.
func (b *Board) warnOfLateness(sc *Scorer) {
	var undecided, undated, byClock, disputed, cheated []string
	for _, s := range b.Standings {
		v := withTimes(s.entry, versionNumbered(s.entry, s.Version))
		if !s.cheated && slices.ContainsFunc(s.contenders, func(other Standing) bool { return other.cheated }) {
			cheated = append(cheated, s.Entry)
		}
		switch source := s.lateness.Source; {
		case !sc.enforces(s.Entry) || s.excluded == disqualified:
		case s.undecided && sc.decided.byEntry[s.Entry].final != nil:
		case s.undecided && s.lateness.undated():
			undated = append(undated, s.Entry)
		case s.undecided:
			undecided = append(undecided, s.Entry)
		case source == FromWorksheet && v.Worksheet.LateBy == nil && s.lateness.IsLate():
			byClock = append(byClock, s.Entry)
		case source == FromWorksheet && sc.clockDiffers(s, *v.Worksheet):
			disputed = append(disputed, s.Entry)
		}
	}
	b.Complete = b.Complete && undecided == nil && undated == nil
	warn := func(names []string, format string) {
		if names != nil {
			b.warn(format, strings.Join(names, ", "))
		}
	}
	warn(undecided, "how many days late is the work of %s? Canvas says only that work is late, and its download holds only the newest attempt. "+
		"There is no grade until the marks file (`adjustments` in contest.toml) gives days_late; to let an earlier attempt count, judge a download that holds it")
	warn(undated, "when was the work of %s handed in? Moodle's download holds no times. "+
		"There is no result until `mazejudge grades --gradebook WORKSHEET` has read that download's grading worksheet, or the marks file gives days_late")
	warn(byClock, "Moodle calls nobody late, but the worksheet's times, read in the contest's time zone, make %s late; days_late in the marks file overrules that")
	warn(disputed, "Moodle's due date or time zone is not that of the deadline for %s; the lateness that Moodle states counts, unless the marks file gives days_late")
	warn(cheated, "a version that does not count has the verdict cheated: %s; `mazejudge show ENTRY` lists the versions")
}

func (sc *Scorer) clockDiffers(s Standing, row record.WorksheetRow) bool {
	days, ok := sc.byWorksheetClock(s.Entry, row)
	return ok && days != s.lateness.Days
}

// warnOfRuns reports results that are missing, or were made at different levels of isolation.
func (b *Board) warnOfRuns() {
	waiting, used := 0, [len(isolations)]bool{}
	for _, s := range b.Standings {
		if s.Incomplete {
			waiting++
		}
		for _, r := range s.Results {
			used[r.isolation] = true
		}
	}
	if waiting > 0 {
		b.Complete = false
		b.warn("these standings are incomplete: results are missing for %d of %d entries; `mazejudge run` finishes them",
			waiting, len(b.Standings))
	}
	var weakestFirst []string
	for i, level := range isolations {
		if used[i] && level != "" {
			weakestFirst = append(weakestFirst, level)
		}
	}
	b.Isolation = cmp.Or(weakestFirst...)
	if len(weakestFirst) > 1 {
		b.warn("some runs had isolation %s and others %s; `mazejudge run --rejudge` repeats them all alike", weakestFirst[0], weakestFirst[1])
	}
}

// warnOfDecisions reports the marks that have no effect.
func (b *Board) warnOfDecisions(sc *Scorer, class []*student) {
	unused := maps.Clone(sc.decided.byEntry)
	for _, s := range class {
		delete(unused, s.entryName())
		switch d := sc.decisionOn(s); {
		case s.standing != nil && s.standing.excluded == disqualified && d.final != nil && d.final.Points > 0:
			b.warn("%s is disqualified, so the grade in the marks file does not count", s.Student)
		case d.final != nil && slices.ContainsFunc(d.adjustments, func(a Item) bool { return a.Points != 0 }):
			b.warn("%s has a final grade in the marks file, so their adjustments are not added", s.Student)
		case d.daysLate != nil && *d.daysLate > 0 && s.standing != nil && !sc.enforces(s.Entry):
			b.warn("days_late costs %s nothing, since no deadline and no [late] table applies to them", s.Student)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		b.warn("%s was removed, so its adjustments and marks count for nobody; `mazejudge run ENTRY` brings it back", name)
	}
}
