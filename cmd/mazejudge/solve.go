package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/validator/convert"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func (s *session) solveCommand() *cli.Command {
	var inPlace bool
	grids := &gridReader{session: s}
	return &cli.Command{
		Name: "solve", ArgsUsage: "MAZE", Usage: "print an optimal answer",
		Description: "The kind is recognised from the file, and - reads standard input. For a keys maze\n" +
			"with very many keys, the answer is the best found, and a lower bound is reported.\n" +
			"A grid of # and . or of 0 and 1, a Moving AI map or a PNG is answered in its own form.\n" +
			"In a grid contest's folder, or with its --dir, the maze and the answer follow its settings.\n\n" + examples(
			"mazejudge solve maze.txt",
			"mazejudge generate --kind keys | mazejudge solve - --format json",
			"mazejudge solve maze.txt --out solved.svg",
			"mazejudge solve maze.png --start 2,2 --end 40,40 --out solved.png"),
		Flags: append([]cli.Flag{s.kindFlag(), s.dirFlag(), switchFlag("in-place", "write the answer back to MAZE, as a potm entry would", &inPlace),
			s.formatFlag(report.Text, report.JSON, report.SVG, report.PNG), s.outFlag()}, grids.flags()...),
		Action: func(c *cli.Context) error {
			if err := s.refuseForPackage("solve"); err != nil {
				return err
			}
			path := c.Args().First()
			switch {
			case inPlace && (path == "-" || s.out != "" || s.format.IsPicture()):
				return usageError(c, "--in-place needs a file, and goes with neither --out nor a picture")
			case sameFile(path, s.out):
				return usageError(c, "--out would overwrite the maze; choose another name, or write --in-place if you mean that")
			}
			if err := grids.loadGrid(); err != nil {
				return err
			}
			name, data, err := s.read(path)
			if err != nil {
				return err
			}
			m, grid, err := grids.parse(name, data)
			switch {
			case err != nil:
				return err
			case inPlace && grid != nil:
				return fmt.Errorf("--in-place is for potm mazes, and %s is not one; write the answer elsewhere with --out FILE", name)
			case inPlace && !kindNamed(m.Kind).AnswerInMaze:
				return fmt.Errorf("--in-place is for potm mazes; the answer to this %s maze would destroy it, so write it elsewhere with --out FILE", m.Kind)
			}
			solution, err := solver.Solve(m)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if grid != nil { // It is answered in its own form, unless one was asked for.
				if grid.Form == convert.PNG && s.format == "" && filepath.Ext(s.out) != ".txt" {
					s.format = report.PNG
				}
				return s.print(func(p *report.Printer) { p.GridSolution(grid, solution) })
			}
			if !solution.Proven {
				s.notify(fmt.Sprintf("this answer takes %d steps and is not proven optimal; none takes fewer than %d", solution.Length, solution.LowerBound))
			}
			if inPlace {
				err = overwrite(path, m.Answer(solution.Route))
				if err != nil || s.format != report.JSON {
					return err
				}
			}
			return s.print(func(p *report.Printer) { p.Solution(m, solution) })
		},
	}
}

// overwrite replaces a file's content without emptying it first, so that a full disk cannot lose the maze.
func overwrite(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil {
		err = file.Truncate(int64(len(data)))
	}
	return cmp.Or(err, file.Close())
}
