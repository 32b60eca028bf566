package judge

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
)

// readAnswers reads a folder of answers that were made on another machine.
// Each file is named for its maze, and is kept under the maze's digest, so
// that it is never held against another maze of the same name.
func (c *Contest) readAnswers(dir, name string, round record.Round) (submission, error) {
	paths, err := mazeFiles(dir)
	if err != nil {
		return submission{}, fmt.Errorf("read the answers: %w", err)
	}
	s := submission{name: name, named: true, version: record.Version{Place: c.relative(dir), Form: record.Answers,
		Notes: []string{"its answers were made on another machine, under no limits"}}}
	answered := map[string]string{}
	for _, path := range paths {
		base := filepath.Base(path)
		i := slices.IndexFunc(round.Mazes, func(m record.Maze) bool { return m.Name == base || m.Name == stem(base) })
		if i < 0 {
			i = slices.IndexFunc(round.Mazes, func(m record.Maze) bool { return strings.HasPrefix(base, m.Name+".") })
		}
		if i < 0 {
			c.notify("warning: %s is named for no maze, and is left out", path)
			continue
		}
		m := round.Mazes[i]
		if other, twice := answered[m.Name]; twice {
			return s, fmt.Errorf("both %s and %s answer maze %s; keep one", other, path, m.Name)
		}
		answered[m.Name] = path
		data, err := readSmallFile(path)
		if err != nil {
			return s, err
		}
		if info, err := os.Stat(path); err == nil && info.ModTime().After(s.version.Modified) {
			s.version.Modified = info.ModTime()
		}
		if !slices.ContainsFunc(s.files, func(f record.File) bool { return f.Name == m.Digest }) {
			s.files = append(s.files, record.File{Name: m.Digest, Data: data})
		}
	}
	if len(s.files) == 0 {
		return s, fmt.Errorf("%s holds no answer; name each file for its maze, as in %s.txt", dir, round.Mazes[0].Name)
	}
	return s, nil
}

// checkAnswers judges a version that consists of answers on the given mazes.
func (c *Contest) checkAnswers(round record.Round, p *player, mazes []record.Maze) error {
	files, err := c.db.Files(p.version.ID)
	if err != nil {
		return err
	}
	results := make([]store.Result, len(mazes))
	for i, m := range mazes {
		answer := validator.Result{Fault: validator.NoAnswer, Message: "no answer to this maze was handed in"}
		if at := slices.IndexFunc(files, func(f record.File) bool { return f.Name == m.Digest }); at >= 0 {
			grid, err := parseStored(round.Kind, m)
			if err != nil {
				return err
			}
			answer = validator.CheckSaved(grid, m.Text, files[at].Data, validator.Options{})
		}
		r := &results[i]
		r.VersionID, r.MazeID, r.Recipe, r.Answer = p.version.ID, m.ID, p.recipe, answer.Answer
		setAnswer(r, answer)
	}
	return c.db.AddRuns(round.ID, results)
}
