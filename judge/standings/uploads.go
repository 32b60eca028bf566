package standings

import (
	"slices"

	"github.com/mazejudge/mazejudge/store/record"
)

// An Upload is what a served contest knows of a version beyond its files.
type Upload struct {
	Chosen   bool // its entrant wants it to count
	Unbuilt  bool // it counts only if it is chosen, or no other can
	Practice bool // it came after its entry's last moment, or after publishing, and never counts
}

// offered returns the versions that count unless they are late, oldest first.
func (f Facts) offered(entry record.Entry) []record.Version {
	return slices.DeleteFunc(slices.Clone(entry.Versions), func(v record.Version) bool { return v.Removed || f.Uploads[v.ID].Practice })
}

// preferred returns the chosen one of some versions, or else those that built, or else all.
func (f Facts) preferred(versions []record.Version) []record.Version {
	if i := slices.IndexFunc(versions, func(v record.Version) bool { return f.Uploads[v.ID].Chosen }); i >= 0 {
		return versions[i : i+1]
	}
	built := slices.DeleteFunc(slices.Clone(versions), func(v record.Version) bool { return f.Uploads[v.ID].Unbuilt })
	if len(built) > 0 {
		return built
	}
	return versions
}

// newestHandedIn is Newest without practice, which does not make an entry late.
func (f Facts) newestHandedIn(entry record.Entry) record.Version {
	if offered := f.offered(entry); len(offered) > 0 {
		return offered[len(offered)-1]
	}
	return Newest(entry)
}

// hideMazes leaves of each maze only its name, and of a score only its total.
func (b *Board) hideMazes() {
	b.Hidden = true
	for i, m := range b.Mazes {
		b.Mazes[i] = Maze{Name: m.Name}
	}
	for _, s := range b.Standings {
		for i, run := range s.Runs {
			s.Runs[i] = Run{Maze: run.Maze, Verdict: run.Verdict, Length: run.Length, Score: run.Score}
		}
	}
}
