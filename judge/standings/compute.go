package standings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Compute returns the standings that follow from f. It fails only when the
// kind is unknown, or an adjustment names no entry.
func Compute(f Facts) (Board, error) {
	b := Board{Kind: maze.Kind(f.Round.Kind), Name: f.Name, Complete: true, Mazes: []Maze{}, Standings: []Standing{}}
	rules, err := rulesByKind.Of(b.Kind)
	if err != nil {
		return Board{}, err
	}
	for _, m := range f.Round.Mazes {
		b.Mazes = append(b.Mazes, Maze{Name: m.Name, Rows: m.Rows, Cols: m.Cols, Algorithm: m.Algorithm, Optimal: optimal(m),
			Proven: m.Proven, BestKnown: m.Best, LowerBound: m.LowerBound, OptimalTrip: m.OptimalTrip, Text: m.Text, Route: m.Route})
	}
	results := indexResults(f)
	for _, entry := range f.Entries {
		if entry.Status == record.Competing {
			b.Standings = append(b.Standings, results.standing(entry, f))
		}
	}
	b.warnOfRuns()

	b.HasPoints = rules.hasPoints
	if b.HasPoints {
		if err := b.score(f); err != nil {
			return Board{}, err
		}
	}
	b.rank(rules)
	return b, nil
}

// Counting returns the version of an entry that counts: the newest that was
// neither removed nor late. If there is none, it returns the newest, and false.
func (f Facts) Counting(entry record.Entry) (record.Version, bool) {
	enforced := !f.Deadline.IsZero() && !slices.Contains(f.Excused, entry.Name)
	for _, v := range slices.Backward(entry.Versions) {
		if !v.Removed && !(enforced && f.IsLate(v)) {
			return v, true
		}
	}
	return Newest(entry), false
}

// Newest returns an entry's newest version that was not removed, if it has one.
func Newest(entry record.Entry) record.Version {
	for _, v := range slices.Backward(entry.Versions) {
		if !v.Removed {
			return v
		}
	}
	return entry.Versions[len(entry.Versions)-1]
}

// IsLate reports whether a version was marked late or changed after the deadline.
func (f Facts) IsLate(v record.Version) bool {
	return v.Late || !f.Deadline.IsZero() && v.Modified.After(f.Deadline)
}

// Unranked returns the results of any one version, without rank or points.
func (f Facts) Unranked(entry record.Entry, v record.Version) Standing {
	s := indexResults(f).unranked(entry.Name, v)
	s.Late = f.IsLate(v)
	return s
}

type runKey struct{ versionID, mazeID int64 }

// results finds a version's runs and build.
type results struct {
	mazes  []record.Maze
	runs   map[runKey]*record.Run
	builds map[int64]record.Build
}

func indexResults(f Facts) results {
	r := results{f.Round.Mazes, make(map[runKey]*record.Run, len(f.Runs)), map[int64]record.Build{}}
	for i, run := range f.Runs {
		r.runs[runKey{run.VersionID, run.MazeID}] = &f.Runs[i]
	}
	for _, build := range f.Builds {
		r.builds[build.VersionID] = build
	}
	return r
}

func (r results) standing(entry record.Entry, f Facts) Standing {
	version, counts := f.Counting(entry)
	newest := Newest(entry)
	s := r.unranked(entry.Name, version)
	s.Late = f.IsLate(newest)
	switch {
	case !counts:
		s.excluded, s.Incomplete = "handed in after the deadline", false
	case newest.ID != version.ID:
		s.LateVersion = newest.Number
		s.Notes = append(s.Notes, fmt.Sprintf("version %d came after the deadline, so version %d counts", newest.Number, version.Number))
	}
	return s
}

func (r results) unranked(name string, v record.Version) Standing {
	build := r.builds[v.ID]
	s := Standing{Entry: name, Version: v.Number, Language: build.Language, Prebuilt: v.Form == record.Prebuilt,
		Notes: slices.Concat(v.Notes, build.Notes), Runs: make([]Run, len(r.mazes)), versionID: v.ID, place: v.Place, main: v.Main, form: v.Form}
	if v.SourceBytes > 0 {
		s.SourceBytes = &v.SourceBytes
	}
	for i, m := range r.mazes {
		run := r.runs[runKey{v.ID, m.ID}]
		if run == nil {
			run = &record.Run{Verdict: Pending, Message: "not judged yet"}
		}
		s.Runs[i] = Run{ID: run.ID, Maze: m.Name, Verdict: run.Verdict, Message: run.Message, Isolation: run.Isolation, Worker: run.Worker,
			CPU: milliseconds(run.CPU), Wall: milliseconds(run.Wall), Memory: run.Memory / 1024,
			Fault: run.Fault, Line: run.Line, Column: run.Column}
		switch run.Verdict {
		case record.Accepted:
			s.Runs[i].Length = &run.Length
			s.Solved++
			s.Length += run.Length
			if run.Score != nil {
				s.Runs[i].Score, s.Score = &run.Score.Total, roundPoints(s.Score+run.Score.Total)
				s.Runs[i].BestTrip, s.Runs[i].Turns, s.Runs[i].Distance = &run.Score.BestTrip, &run.Score.Turns, &run.Score.Distance
			}
		case record.Cheated:
			s.cheated = true
		case Pending, record.JudgeError:
			s.Incomplete = true
		}
	}
	return s
}

// warnOfRuns reports results that are missing, or were made at different levels of isolation.
func (b *Board) warnOfRuns() {
	waiting, used := 0, map[string]bool{}
	for _, s := range b.Standings {
		if s.Incomplete {
			waiting++
		}
		for _, run := range s.Runs {
			used[run.Isolation] = true
		}
	}
	if waiting > 0 {
		b.Complete = false
		b.warn("these standings are incomplete: results are missing for %d of %d entries; `mazejudge run` finishes them",
			waiting, len(b.Standings))
	}
	weakestFirst := slices.DeleteFunc([]string{"none", "landlock", "namespaces"}, func(level string) bool { return !used[level] })
	b.Isolation = cmp.Or(weakestFirst...)
	if len(weakestFirst) > 1 {
		b.warn("some runs had isolation %s and others %s; `mazejudge run --rejudge` repeats them all alike", weakestFirst[0], weakestFirst[1])
	}
}
