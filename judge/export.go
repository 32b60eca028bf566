package judge

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/entry"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Export writes the contest into dir, which must be new or empty. Run there judges it again.
//
//	contest.toml            the settings in force, with the roster and marks beside it
//	mazejudge.db            the entries and their times, without results
//	standings.json          the leaderboard
//	seed.txt                the seed, if the mazes were generated
//	mazes/MAZE.txt          as the entries got them
//	reference/MAZE.txt      the reference solver's answers
//	problem/                a package, in place of those two
//	sources/ENTRY/          the version that counts; others are in ENTRY@N
//	answers/ENTRY/MAZE.txt  right or wrong
//	attachments/ENTRY/      files that are not source; designs.txt judges the mazes among them
func (c *Contest) Export(dir string) error { return c.ExportThrough(context.Background(), dir, nil) }

// ExportThrough is Export until ctx ends. Unless divert is nil, that takes all but the few files that are written bit by bit.
func (c *Contest) ExportThrough(ctx context.Context, dir string, divert disk.Diversion) error {
	s, err := c.state()
	if err != nil {
		return err
	} else if !disk.IsEmpty(dir) {
		return fmt.Errorf("%s is not an empty folder, and export overwrites nothing; choose another with --out", dir)
	}
	out, err := disk.NewWriter(dir)
	if err != nil {
		return err
	}
	defer out.Close()
	out.Divert = divert
	db, sc := c.engine.DB(), s.Scorer(engine.Final)
	if s.Kind.Problem == nil {
		err = exportMazes(out, s.Kind, sc.Round)
	} else if err = s.Folder.CheckUnchanged(sc.Round); err == nil {
		err = copyPackage(ctx, s.Folder.Path(problem.Folder), dir)
	}
	if err != nil {
		return err
	}
	if err := exportContest(out, s.Folder, sc.Round, sc.Board()); err != nil {
		return err
	}
	if err := db.CopyInputs(ctx, filepath.Join(dir, engine.DatabaseFile)); err != nil {
		return err
	}
	var designs []byte
	for _, e := range sc.Entries {
		attachments, err := db.Attachments(e.ID)
		if err != nil {
			return err
		}
		designs = append(designs, exportAttachments(out, s.Kind, e, attachments)...)
		counting := sc.Choose(e).Version
		for _, v := range e.Versions {
			if err := cmp.Or(out.Err, ctx.Err()); err != nil {
				return err
			}
			name := fileName(e.Name)
			if v.Number != counting {
				name += fmt.Sprint("@", v.Number)
			}
			if err := exportSource(out, db, name, v); err != nil {
				return err
			}
			if err := exportAnswers(out, db, name, sc.Round, sc.Results(e.ID, v.ID)); err != nil {
				return err
			}
		}
	}
	if designs != nil {
		out.Write("", record.File{Name: "designs.txt", Data: designs}, disk.Shared)
	}
	if len(out.Kept) > 0 {
		return fmt.Errorf("two entries or mazes would both be exported as %s", out.Kept[0])
	}
	return out.Err
}

func exportAnswers(out *disk.Writer, db *store.Store, name string, round record.Round, results score.Results) error {
	ids, err := runIDs(results)
	if err != nil {
		return err
	}
	out.Made = nil // Nobody asks for the names, and there may be millions.
	return db.EachOutput(ids, func(i int, output record.Output) {
		if len(output.Answer) > 0 {
			out.Write("answers/"+name+"/", record.File{Name: round.Mazes[i].Name + ".txt", Data: output.Answer}, disk.Shared)
		}
	})
}

// runIDs returns the ID of the run on each maze of the round, or 0 where there is none.
func runIDs(results score.Results) (ids []int64, err error) {
	if results.Reader == nil {
		return nil, nil
	}
	runs, err := results.Reader.ReadRuns()
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	return ids, err
}

func exportMazes(out *disk.Writer, k *kind.Kind, round record.Round) error {
	if round.Plan.Path == "" {
		out.Write("", record.File{Name: "seed.txt", Data: fmt.Appendln(nil, *round.Plan.Seed)}, disk.Shared)
	}
	for _, m := range round.Mazes {
		c, err := k.Open(m)
		if err != nil {
			return err
		}
		out.Write("mazes/", record.File{Name: m.Name + ".txt", Data: m.Text}, disk.Shared)
		out.Write("reference/", record.File{Name: m.Name + ".txt", Data: c.Reference()}, disk.Shared)
	}
	return nil
}

func exportSource(out *disk.Writer, db *store.Store, name string, v record.Version) error {
	files, err := db.Files(v.ID)
	for _, file := range files {
		if rest, declared := strings.CutPrefix(file.Name, entry.DeclaredSource); declared {
			file.Name = "source/" + rest
		} else if v.Form == record.Answers {
			continue
		}
		out.Write("sources/"+name+"/", file, disk.Shared)
	}
	return err
}

// exportAttachments returns a line on each designed maze among the files, which are ordered as the store returns them.
func exportAttachments(out *disk.Writer, k *kind.Kind, e record.Entry, files []record.File) (designs []byte) {
	age := map[string]int{}
	for _, file := range files {
		dir := "attachments/" + fileName(e.Name) + "/"
		if age[file.Name] > 0 {
			dir = fmt.Sprintf("earlier-%s%d/", dir, age[file.Name])
		}
		age[file.Name]++
		out.Write(dir, file, disk.Shared)
		design := k.Design(file)
		if design != nil {
			designs = fmt.Appendf(designs, "%s%s %s\n", dir, file.Name, design)
		}
	}
	return designs
}

// fileName makes an entry's name one element of a path.
func fileName(name string) string {
	name = strings.NewReplacer("%", "%25", "/", "%2F").Replace(name)
	if strings.Trim(name, ".") == "" {
		return strings.ReplaceAll(name, ".", "%2E")
	}
	return name
}

// settingsOf returns a folder's settings with the terms of a round.
func settingsOf(f engine.Folder, round record.Round) contest.Settings {
	s := f.Settings
	s.Kind, s.Plan, s.Limits = maze.Kind(round.Kind), round.Plan, round.Limits
	return s
}

func writeInclude(out *disk.Writer, f engine.Folder) {
	for _, file := range f.Include.Files() {
		out.Write("", file, disk.Shared)
	}
}

// exportContest makes an export a contest folder with no results yet, and adds the standings to compare with.
func exportContest(out *disk.Writer, f engine.Folder, round record.Round, board score.Board) error {
	s := settingsOf(f, round)
	s.Plan.Path, s.ExtraMazes, s.Entries = engine.MazesFolder, "", maps.Clone(s.Entries)
	if s.Kind == contest.Package {
		s.Plan = round.Plan
	}
	for name, e := range s.Entries {
		e.ReadPaths = append([]string(nil), e.ReadPaths...)
		for i, path := range e.ReadPaths {
			e.ReadPaths[i] = f.Path(path)
		}
		s.Entries[name] = e
	}
	for name, path := range map[string]*string{"roster.csv": &s.Roster, "marks.csv": &s.MarksFile} {
		if *path == "" {
			continue
		}
		data, err := disk.ReadSmallFile(f.Path(*path))
		if err != nil {
			return err
		}
		*path = name
		out.Write("", record.File{Name: name, Data: data}, disk.Private)
	}
	settings, err := s.ForArchive()
	if err != nil {
		return err
	}
	out.Write("", record.File{Name: contest.FileName, Data: settings}, disk.Private)
	writeInclude(out, f)
	standings := board.Standings
	board.Standings = nil
	out.Stream("standings.json", disk.Shared, func(w io.Writer) error { return score.WriteJSON(w, board, standings) })
	return nil
}
