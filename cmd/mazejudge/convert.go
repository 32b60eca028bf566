package main

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/convert"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func (s *session) convertCommand() *cli.Command {
	grids := &gridReader{session: s}
	return &cli.Command{
		Name: "convert", ArgsUsage: "FILE", Usage: "print a maze of another form as one of a kind",
		Description: "FILE is a grid of # and . or of 0 and 1, a Moving AI map, a black and white PNG, or a\n" +
			"maze of another kind. Where it leaves the wall or the ends open, the error names the flag.\n\n" + examples(
			"mazejudge convert grid.txt --kind digits",
			"mazejudge convert grid.csv --kind keys --wall 1 --start 1,1 --end 20,30",
			"mazejudge convert arena.map --kind keys --scen arena.map.scen --problem 7"),
		Flags: append([]cli.Flag{choiceFlag(s, "kind", "the `KIND` to convert to", &grids.target, maze.Kinds()...),
			s.dirFlag(), s.formatFlag(report.Text, report.SVG, report.PNG), s.outFlag()}, grids.flags()...),
		Action: func(c *cli.Context) error {
			file := c.Args().First()
			switch {
			case grids.target == "":
				return usageError(c, "--kind must say what to convert to, such as --kind potm")
			case sameFile(file, s.out):
				return usageError(c, "--out would overwrite the maze; choose another name")
			}
			m, err := grids.convert(file)
			if err != nil {
				return err
			}
			s.warnOfFlaws(m)
			return s.print(func(p *report.Printer) { p.Generated(report.Generated{Maze: m}) })
		},
	}
}

// warnOfFlaws says why a contest would refuse or doubt m.
func (s *session) warnOfFlaws(m *maze.Maze) {
	if err := m.CheckSize(); err != nil {
		s.warn(err.Error())
	}
	_, err := solver.Solve(m)
	if errors.Is(err, solver.ErrUnsolvable) {
		s.warn(err.Error())
	}
	warning := validator.Warning(m)
	if warning != "" {
		s.warn(warning)
	}
}

// convert returns the maze in a file as one of the target kind.
func (r *gridReader) convert(file string) (*maze.Maze, error) {
	name, data, err := r.read(file)
	if err != nil {
		return nil, err
	}
	var grid *convert.Grid
	settings, err := r.settings(r.target == maze.Grid)
	if err != nil {
		return nil, err
	}
	format, err := settings.Grid.Format()
	if err != nil {
		return nil, err
	}
	m, err := format.Parse(name, data)
	if err != nil || settings.Kind != maze.Grid {
		m, err = maze.Parse(name, data, "")
	}
	switch {
	case err == nil && m.Kind == r.target && (m.Grid == nil || m.Grid == format) && !r.hasFlags():
		return m, nil
	case err == nil:
		grid, err = r.gridOf(name, m)
	case convert.Recognise(data) != "":
		grid, err = r.readGrid(convert.Read, name, data)
	}
	if err != nil {
		return nil, err
	}
	as := func() (*maze.Maze, string, error) { return grid.As(r.target) }
	if r.target == maze.Grid {
		as = func() (*maze.Maze, string, error) { return grid.AsGrid(format) }
	}
	m, note, err := as()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if note != "" {
		r.notify(note)
	}
	return m, nil
}

func (r *gridReader) gridOf(name string, m *maze.Maze) (*convert.Grid, error) {
	options, err := r.gridOptions(name)
	if err != nil {
		return nil, err
	}
	grid, err := convert.From(m, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return grid, nil
}

// A gridReader reads mazes of other forms, as the flags of solve, validate and convert say.
type gridReader struct {
	*session
	target   maze.Kind
	stated   convert.Options
	scenario string
	problem  int
}

func (r *gridReader) flags() []cli.Flag {
	return []cli.Flag{
		valueFlag(r.session, "start", "the start's `ROW,COLUMN`, in cells from 1", &r.stated.Start, optional(parseCell)),
		valueFlag(r.session, "end", "the end's `ROW,COLUMN`", &r.stated.End, optional(parseCell)),
		choiceFlag(r.session, "wall", "the `SYMBOL` of a wall in a grid of digits or a PNG", &r.stated.Wall, "0", "1", "black", "white"),
		valueFlag(r.session, "scale", "the `PIXELS` on a side of a PNG's cell (default: the most that fit)", &r.stated.Scale, between(1, 1<<16)),
		textFlag(r.session, "scen", "a Moving AI scenario `FILE`, or one line of it, that gives the ends", &r.scenario),
		valueFlag(r.session, "problem", "the `NUMBER` of the scenario's problem, from 1", &r.problem, between(1, 1<<20)),
	}
}

// settings returns those of the contest's folder. A mistake in them is no reason to refuse a maze, unless they were asked for.
func (r *gridReader) settings(needed bool) (contest.Settings, error) {
	settings, err := contest.Load(r.contestDir())
	if err != nil && !needed && r.dir == "" {
		r.warn(err.Error())
		return contest.Settings{}, nil
	}
	return settings, err
}

// loadGrid calls useGrid, unless the flags describe a maze of another form.
func (r *gridReader) loadGrid() error {
	settings, err := r.settings(r.options.Kind == maze.Grid)
	if err != nil || r.hasFlags() {
		return err
	}
	return r.useGrid(settings)
}

func (r *gridReader) hasFlags() bool {
	return r.stated != convert.Options{} || r.scenario != "" || r.problem != 0
}

func parseCell(text string) (maze.Point, error) {
	side := between(1, maze.MaxSide)
	before, after, _ := strings.Cut(text, ",")
	row, errRow := side(strings.TrimSpace(before))
	col, errCol := side(strings.TrimSpace(after))
	if cmp.Or(errRow, errCol) != nil {
		return maze.Point{}, fmt.Errorf("%q is not ROW,COLUMN, each from 1 to %d", text, maze.MaxSide)
	}
	return maze.Point{Row: row - 1, Col: col - 1}, nil
}

// parse reads a maze of a kind, or else one of another form, for which it also returns the grid.
func (r *gridReader) parse(name string, data []byte) (*maze.Maze, *convert.Grid, error) {
	m, err := r.parseMaze(name, data)
	switch {
	case err != nil && r.options.Kind == "" && convert.Recognise(data) != "":
		grid, err := r.readGrid(convert.Read, name, data)
		if err != nil {
			return nil, nil, err
		}
		return grid.Maze, grid, nil
	case err != nil:
		return nil, nil, r.withConvertHint(err, data)
	}
	return m, nil, r.refuseFlags(name, m)
}

// refuseFlags fails if there are flags, since m is of a kind.
func (r *gridReader) refuseFlags(name string, m *maze.Maze) error {
	if r.hasFlags() {
		return fmt.Errorf("%s is a %s maze, which has its own walls and ends; leave out --start, --end and --wall, or give them to `mazejudge convert`", name, m.Kind)
	}
	return nil
}

// readGrid reads a file with convert.Read or convert.ReadSolved, and tells the user what was inferred.
func (r *gridReader) readGrid(read func(string, []byte, convert.Options) (*convert.Grid, error), name string, data []byte) (*convert.Grid, error) {
	options, err := r.gridOptions(name)
	if err != nil {
		return nil, err
	}
	grid, err := read(name, data, options)
	if err != nil {
		return nil, err
	}
	for _, note := range grid.Notes {
		r.notify(note)
	}
	return grid, nil
}

// gridOptions returns what the flags say of the maze in the named file.
func (r *gridReader) gridOptions(mazeName string) (options convert.Options, err error) {
	options = r.stated
	name, data := "--scen", []byte(r.scenario)
	switch {
	case r.scenario == "" && r.problem != 0:
		return options, errors.New("--problem needs --scen FILE")
	case r.scenario == "":
		return options, nil
	case len(strings.Fields(r.scenario)) < 9: // With as many fields as a problem has, it is a line.
		name, data, err = r.read(r.scenario)
		if err != nil {
			return options, err
		}
	}
	problems, err := convert.ReadScenario(name, data)
	if err != nil {
		return options, err
	}
	if r.problem > len(problems) || r.problem == 0 && len(problems) > 1 {
		return options, fmt.Errorf("%s: choose one of its problems with --problem, from 1 to %d", name, len(problems))
	}
	options.Problem = &problems[max(r.problem, 1)-1]
	if filepath.Ext(mazeName) == ".map" && filepath.Base(mazeName) != path.Base(options.Problem.Map) {
		r.warn(fmt.Sprintf("the problem is for %s, not for %s", options.Problem.Map, mazeName))
	}
	return options, nil
}
