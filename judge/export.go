package judge

import (
	"fmt"
	"strings"

	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Export writes the contest as plain files into dir, which must be new or empty:
//
//	seed.txt                the seed, if the mazes were generated
//	mazes/MAZE.txt          as the entries got them
//	reference/MAZE.txt      the reference solver's answers
//	sources/ENTRY/          the version that counts; others are in ENTRY@N
//	answers/ENTRY/MAZE.txt  right or wrong
func (c *Contest) Export(dir string) error {
	facts, err := c.facts()
	if err != nil {
		return err
	}
	if !isEmpty(dir) {
		return fmt.Errorf("%s is not an empty folder, and export overwrites nothing; choose another with --out", dir)
	}
	out, err := newFolder(dir)
	if err != nil {
		return err
	}
	defer out.Close()

	if plan := facts.Round.Plan; plan.Path == "" {
		out.write("seed.txt", fmt.Appendln(nil, *plan.Seed))
	}
	for _, m := range facts.Round.Mazes {
		grid, err := parseStored(facts.Round.Kind, m)
		if err != nil {
			return err
		}
		out.write("mazes/"+m.Name+".txt", m.Text)
		out.write("reference/"+m.Name+".txt", grid.Answer(maze.Route(m.Route)))
	}
	runs := map[int64]map[int64]int64{} // by version, then by maze
	for _, run := range facts.Runs {
		if runs[run.VersionID] == nil {
			runs[run.VersionID] = map[int64]int64{}
		}
		runs[run.VersionID][run.MazeID] = run.ID
	}
	for _, e := range facts.Entries {
		counting, _ := facts.Counting(e)
		for _, v := range e.Versions {
			name := fileName(e.Name)
			if v.ID != counting.ID {
				name += fmt.Sprint("@", v.Number)
			}
			if err := c.exportVersion(out, name, v, facts.Round.Mazes, runs[v.ID]); err != nil {
				return err
			}
		}
	}
	if len(out.kept) > 0 {
		return fmt.Errorf("two entries or mazes need the one file %s", out.kept[0])
	}
	return out.err
}

func (c *Contest) exportVersion(out *folder, name string, v record.Version, mazes []record.Maze, runs map[int64]int64) error {
	files, err := c.db.Files(v.ID)
	if err != nil {
		return err
	}
	for _, f := range files {
		if v.Form != record.Answers || strings.HasPrefix(f.Name, declaredSource) {
			out.writeFile("sources/"+name+"/"+strings.Replace(f.Name, declaredSource, "source/", 1), f)
		}
	}
	for _, m := range mazes {
		output, err := c.db.Output(runs[m.ID])
		if err != nil {
			return err
		}
		if len(output.Answer) > 0 {
			out.write("answers/"+name+"/"+m.Name+".txt", output.Answer)
		}
	}
	return nil
}

// fileName makes an entry's name one element of a path.
func fileName(name string) string {
	name = strings.NewReplacer("%", "%25", "/", "%2F").Replace(name)
	if strings.Trim(name, ".") == "" {
		return strings.ReplaceAll(name, ".", "%2E")
	}
	return name
}
