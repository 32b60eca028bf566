package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// A generation is one use of the generate command.
type generation struct {
	*session
	spec  generator.Spec
	stats bool
}

func (s *session) generateCommand() *cli.Command {
	g := generation{session: s}
	return &cli.Command{
		Name: "generate", Usage: "make mazes",
		Description: "Prints one maze, or with --count writes several into a folder. It overwrites nothing. Without\n" +
			"--seed it picks one at random and reports it, and never takes the one in contest.toml.\n\n" + examples(
			"mazejudge generate --rows 21 --cols 39 --seed 1",
			"mazejudge generate --kind keys --algorithm caves --keys 5 --stats",
			"mazejudge generate --count 10 --out mazes",
			"mazejudge generate --out maze.png"),
		Flags: append(s.shapeFlags(), s.algorithmFlag(), s.dirFlag(),
			switchFlag("any-size", "lift the kind's limit to 10001 a side", &g.spec.AnySize),
			switchFlag("stats", "report the maze's optimum, dead ends, junctions and loops", &g.stats),
			s.formatFlag(report.Text, report.JSON, report.SVG, report.PNG),
			textFlag(s, "out", "the folder `PATH` to write into; for one maze, also a .txt, .svg or .png file", &s.out)),
		Action: func(c *cli.Context) error {
			if err := s.refuseForPackage("generate"); err != nil {
				return err
			}
			count := s.options.Plan.Count
			if count > 1 && s.out == "" {
				return usageError(c, "several mazes need a folder; add --out mazes")
			}
			if err := g.fillSpec(); err != nil {
				return err
			}
			var err error
			made := fmt.Sprintf("made a %s maze", g.spec.Kind)
			if s.out == "" || count == 0 && slices.Contains([]string{".txt", ".json", ".svg", ".png"}, filepath.Ext(s.out)) {
				err = g.writeMazes([]string{s.out}, func(int) (*maze.Maze, error) { return generator.Generate(g.spec) })
			} else {
				err = g.writeFolder(count)
				if count > 1 {
					made = fmt.Sprintf("made %d %s mazes", count, g.spec.Kind)
				}
			}
			if s.out != "" {
				made += " in " + s.out
			}
			if err == nil && s.options.Plan.Seed == nil {
				s.notify(fmt.Sprintf("%s; --seed %d gives the same again", made, g.spec.Seed))
			}
			return err
		},
	}
}

// fillSpec sets the spec from the flags and from the contest's shape, if there is a contest.
func (g *generation) fillSpec() error {
	settings, err := contest.Load(g.contestDir())
	if err != nil {
		return err
	}
	chosen := g.options.Choices
	if chosen.Kind == "" || chosen.Kind == settings.Kind {
		chosen = chosen.Or(settings.Choices)
	}
	plan := chosen.Plan
	g.spec.Kind, g.spec.Rows, g.spec.Cols, g.spec.Loops, g.spec.Keys = cmp.Or(chosen.Kind, maze.Potm), plan.Rows, plan.Cols, plan.Loops, plan.Keys
	g.spec.Algorithm, g.spec.Seed = generator.Algorithm(plan.Algorithm), engine.DrawSeed()
	if g.spec.Kind == maze.Grid {
		g.spec.Unsolvable = settings.Unsolvable
		g.spec.Grid, err = settings.Grid.Format()
	}
	if seed := g.options.Plan.Seed; seed != nil {
		g.spec.Seed = *seed
	}
	return err
}

// writeFolder writes the mazes that a contest with the same seed would have.
func (g *generation) writeFolder(count int) error {
	extension := "txt"
	if g.format != "" && g.format != report.Text {
		extension = string(g.format)
	}
	paths := make([]string, cmp.Or(count, 1))
	for i := range paths {
		paths[i] = filepath.Join(g.out, fmt.Sprintf("%02d.%s", i+1, extension))
	}
	return g.writeMazes(paths, func(i int) (*maze.Maze, error) {
		nth, err := generator.Nth(g.spec, i)
		if err == nil {
			err = os.MkdirAll(g.out, 0o777)
		}
		return nth.Maze, err
	})
}

// writeMazes writes maze i to the new file at paths[i], or to standard output for "".
func (g *generation) writeMazes(paths []string, source func(i int) (*maze.Maze, error)) error {
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s exists, and generate overwrites nothing; delete it, or choose another --out", path)
		}
	}
	for i, path := range paths {
		m, err := source(i)
		if err != nil {
			return err
		}
		generated := report.Generated{Maze: m, Seed: g.spec.Seed}
		if g.stats || g.format == report.JSON {
			generated.Solution, err = solver.Solve(m)
			if err != nil {
				return err
			}
			generated.Character = m.Character()
		}
		target := destination{g.stdout, path, g.format}
		if err := target.render(func(p *report.Printer) { p.Generated(generated) }); err != nil {
			return err
		}
		if g.stats {
			io.WriteString(g.stderr, generated.Summary(path)+"\n")
		}
	}
	return nil
}
