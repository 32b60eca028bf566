package kind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/bounded"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/internal/shell"
	"github.com/mazejudge/mazejudge/validator/convert"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// maxInspected is how many files of a folder are read only to give advice.
const maxInspected = 20

// HoldsMazes reports whether path is a maze in text, of a kind or not, or a folder with one.
func HoldsMazes(path string) bool {
	files, _ := disk.List(path)
	return slices.ContainsFunc(files[:min(len(files), maxInspected)], func(file string) bool {
		data, _ := bounded.ReadFile(file, maxMazeFile)
		_, isGrid := convert.Guess(data)
		return isGrid || Guess(file) != ""
	})
}

// remedy returns the lines that say what would read a file that the source has refused, or "". The file is one of all.
func (s *mazeSource) remedy(file string, all []string) string {
	data, err := bounded.ReadFile(file, maxMazeFile)
	if err != nil {
		return ""
	}
	m, err := maze.Parse(file, data, "")
	isPotm := err == nil && m.Kind == maze.Potm
	if err == nil && m.Kind != s.kind && m.Kind != maze.Grid && m.CheckSize() == nil && !(isPotm && s.kind == maze.Grid) {
		return fmt.Sprintf("\nIt is a %s maze, and the contest is of the kind %s. Take the file out, or write --kind %[1]s", m.Kind, s.kind)
	}
	if spec, ok := guessGrid(data, all); ok {
		where := "Put these lines in contest.toml, in place of any kind and [grid] that it has, with kind at the very top"
		return "\nIt can be read as a maze of the kind grid. " + where + ":\n\n" + s.gridSettings(spec, isPotm)
	} else if convert.Recognise(data) != "" && s.kind != maze.Mouse {
		return fmt.Sprintf("\nIf it is a maze in another form, `mazejudge convert %s --kind grid` rewrites it for a contest of the kind grid", shell.Quote(file))
	} else if s.kind == maze.Grid {
		return "\nThe table [grid] in contest.toml says which symbols and which header a maze has"
	}
	return "\nCorrect the file or take it out. For a format of your own, `mazejudge init --kind grid` writes the settings to fill in"
}

// guessGrid returns settings that read a maze. If it can, it finds some that read the other files too.
func guessGrid(data []byte, files []string) (spec maze.GridSpec, ok bool) {
	texts := [][]byte{data}
	for _, file := range files[:min(len(files), maxInspected)] {
		if text, err := bounded.ReadFile(file, bounded.Small); err == nil {
			texts = append(texts, text)
		}
	}
	for _, text := range texts {
		guess, found := convert.Guess(text)
		format, err := maze.NewGridFormat(guess)
		if found && err == nil && !slices.ContainsFunc(texts, func(text []byte) bool { _, err := format.Parse("", text); return err != nil }) {
			return guess, true
		}
	}
	return convert.Guess(data)
}

// gridSettings returns the lines of contest.toml for a grid. Those for a potm maze keep that kind's input and output.
func (s *mazeSource) gridSettings(spec maze.GridSpec, isPotm bool) string {
	lines, plain := []string{`kind = "grid"`, "[grid]"}, maze.DefaultGridSpec()
	for _, setting := range [][3]string{
		{"header", spec.Header, plain.Header}, {"wall", spec.Wall}, {"floor", spec.Floor}, {"start", spec.Start}, {"end", spec.End},
		{"separator", spec.Separator}, {"mark", spec.Mark, plain.Mark},
	} {
		if setting[1] != setting[2] {
			lines = append(lines, fmt.Sprintf("%s = %q", setting[0], setting[1]))
		}
	}
	if isPotm && s.kind == maze.Potm {
		lines = append(lines, `input = "argument"`, `output = "maze"`)
	} else if s.kind != maze.Grid {
		lines = append(lines, "# A solver then reads the maze on standard input, and prints it with "+spec.Mark+" on its path.")
	}
	return strings.Join(lines, "\n")
}
