package validator_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/picture"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomFormat draws settings until it has some that are not refused.
func randomFormat(r *rand.Rand) *maze.GridFormat {
	for {
		s := maze.DefaultGridSpec()
		s.Header = oneOf(r, "", "{rows} {cols}", "{size}", "W={cols},H={rows}", "{rows} {cols}\n{start_row} {start_col}\n{end_row} {end_col}")
		s.Wall, s.Floor, s.Mark = oneOf(r, "#", "X", "1", "█", "@"), oneOf(r, ".", " ", "0", "-", "*"), oneOf(r, "*", "o", "2", "•")
		s.Start = oneOf(r, "S", "A", "top-left", "bottom-left", "top-right", "gap-left", "gap-top", "header")
		s.End = oneOf(r, "E", "B", "bottom-right", "top-right", "gap-right", "gap-bottom", "gap-top", "header")
		s.Separator, s.AnswerWall, s.Border = oneOf(r, "", "", " ", ",", ", "), oneOf(r, "", "", "▓"), r.IntN(2) == 0
		s.Costs = oneOf(r, nil, map[string]float64{"~": 5}, map[string]float64{"3": 3, "^": 2.5, "=": 0.5})
		s.Letters = oneOf(r, nil, strings.Split("wdsa", ""), strings.Split("^>v<", ""), strings.Split("8626", ""), strings.Fields("up right down left"))
		if r.IntN(2) == 0 {
			s.Moves, s.CutCorners, s.DiagonalCost = 8, r.IntN(2) == 0, oneOf(r, math.Sqrt2, 1, 1.4, 2, 3)
			s.Letters = oneOf(r, nil, strings.Split("89632147", ""), strings.Fields("N NE E SE S SW W NW"))
		}
		s.Answer = oneOf(r, "{grid}", "{grid}", "Solution:\n{grid}", "{grid}\nLength: {length}", "{length}\n{grid}", "{grid}\n{moves}", "{moves}", "YES\n{length}\n{moves}",
			"{turns}", "Path: {turns}", "{cells}", "{length}\n{cells}", "path = [{cells}] ({length} steps)", "{length}", "It costs {length}.")
		s.NoPath, s.Cell = oneOf(r, "", "NO", "-1", "no solution found"), oneOf(r, "{row} {col}", "({col}, {row})", "r{row}c{col}")
		s.First, s.Length = r.IntN(2), oneOf(r, "moves", "cells")
		if f, err := maze.NewGridFormat(s); err == nil {
			return f
		}
	}
}

// A plainMaze states the rules of a grid again, as simply as they can be put.
type plainMaze struct {
	*maze.Maze
	maze.GridSpec
}

var around = []maze.Point{{Row: -1}, {Row: -1, Col: 1}, {Col: 1}, {Row: 1, Col: 1}, {Row: 1}, {Row: 1, Col: -1}, {Col: -1}, {Row: -1, Col: -1}}

func plus(p, q maze.Point) maze.Point { return maze.Point{Row: p.Row + q.Row, Col: p.Col + q.Col} }

func (m plainMaze) symbol(p maze.Point) string {
	return append([]string{m.Wall, m.Floor, "", ""}, slices.Sorted(maps.Keys(m.Costs))...)[m.At(p)]
}

func (m plainMaze) price(p maze.Point) float64 { return cmp.Or(m.Costs[m.symbol(p)], 1) }

// step returns the cost of a move, which is infinite if it is not allowed.
func (m plainMaze) step(p, q maze.Point) float64 {
	way := slices.Index(around, maze.Point{Row: q.Row - p.Row, Col: q.Col - p.Col})
	clear := m.At(maze.Point{Row: p.Row, Col: q.Col}) != maze.Wall && m.At(maze.Point{Row: q.Row, Col: p.Col}) != maze.Wall
	switch {
	case way < 0 || m.At(q) == maze.Wall:
	case way%2 == 0:
		return m.price(q)
	case m.Moves == 8 && (clear || m.CutCorners):
		return m.price(q) * m.DiagonalCost
	}
	return math.Inf(1)
}

// cost is infinite for anything but a walk from the start to the end.
func (m plainMaze) cost(path []maze.Point) (cost float64) {
	if len(path) == 0 || path[0] != m.Maze.Start || path[len(path)-1] != m.Maze.End {
		return math.Inf(1)
	} else if m.Length == "cells" {
		cost = m.price(path[0])
	}
	for i := 1; i < len(path); i++ {
		cost += m.step(path[i-1], path[i])
	}
	return cost
}

func (m plainMaze) optimum() float64 {
	best := map[maze.Point]float64{m.Maze.Start: 0}
	if m.Length == "cells" {
		best[m.Maze.Start] = m.price(m.Maze.Start)
	}
	for queue := []maze.Point{m.Maze.Start}; len(queue) > 0; queue = queue[1:] {
		for _, way := range around {
			p, q := queue[0], plus(queue[0], way)
			if cost := best[p] + m.step(p, q); cost < cmp.Or(best[q], math.Inf(1)) && q != m.Maze.Start {
				best[q], queue = cost, append(queue, q)
			}
		}
	}
	return cmp.Or(best[m.Maze.End], math.Inf(1))
}

// orders returns the cost of each order in which the marks are one path.
func (m plainMaze) orders(path []maze.Point, left map[maze.Point]bool) (costs []float64) {
	at := path[len(path)-1]
	if at == m.Maze.End && len(left) == 0 {
		return []float64{m.cost(path)}
	}
	for _, way := range around {
		if p := plus(at, way); left[p] && at != m.Maze.End && !math.IsInf(m.step(at, p), 0) {
			delete(left, p)
			costs = append(costs, m.orders(append(path, p), left)...)
			left[p] = true
		}
	}
	return costs
}

// write returns the answer that gives a path, in one of the ways that people print it.
func (m plainMaze) write(r *rand.Rand, path []maze.Point, length float64) string {
	var rows, moves, turns, cells []string
	for row := range m.Rows {
		var line []string
		for col := range m.Cols {
			p := maze.Point{Row: row, Col: col}
			switch {
			case slices.Contains(path, p):
				line = append(line, m.Mark)
			case m.At(p) == maze.Wall:
				line = append(line, cmp.Or(m.AnswerWall, m.Wall))
			default:
				line = append(line, m.symbol(p))
			}
		}
		rows = append(rows, strings.TrimRight(strings.Join(line, m.Separator), oneOf(r, "", " ")))
	}
	facing := map[string]int{"gap-top": 4, "gap-right": 6, "gap-bottom": 8}[m.GridSpec.Start]
	facing = cmp.Or(facing, 2) % 8
	for i, p := range path {
		cells = append(cells, strings.NewReplacer("{row}", fmt.Sprint(p.Row+m.First), "{col}", fmt.Sprint(p.Col+m.First)).Replace(m.Cell))
		if way := slices.IndexFunc(around, func(way maze.Point) bool { return i > 0 && plus(path[i-1], way) == p }); way >= 0 {
			moves, turns = append(moves, m.Letters[way*m.Moves/8]), append(turns, [4]string{"F", "RF", "2 L1F", "3RF"}[(way-facing+8)%8/2])
			facing = way
		}
	}
	between := []string{" ", ", ", ","}
	if m.Grid.MovesRunTogether() {
		between = append(between, "")
	}
	return strings.NewReplacer("{grid}", strings.Join(rows, "\n"), "{moves}", strings.Join(moves, oneOf(r, between...)), "{turns}", strings.Join(turns, oneOf(r, "", " ")),
		"{cells}", strings.Join(cells, oneOf(r, " ", " -> ", ",", "\n")), "{length}", fmt.Sprintf(oneOf(r, "%.2f", "%.8g"), length)).Replace(m.GridSpec.Answer) + "\n"
}

// mutate returns a path with a small change. It stays a walk, if through walls, unless cells may jump.
func (m plainMaze) mutate(r *rand.Rand, path []maze.Point, mayJump bool) []maze.Point {
	path, i := slices.Clone(path), r.IntN(len(path))
	aside := plus(path[i], around[r.IntN(m.Moves)*8/m.Moves])
	switch change := r.IntN(5); {
	case change == 0 && len(path) > 2:
		return path[:len(path)-1]
	case change == 1 && mayJump && len(path) > 3:
		return slices.Delete(path, max(1, i), max(1, i)+1)
	case change == 2 && mayJump:
		return slices.Insert(path, i+1, aside)
	case change == 3 && mayJump && i+1 < len(path): // a bulge of two cells
		return slices.Insert(path, i+1, aside, plus(aside, maze.Point{Row: path[i+1].Row - path[i].Row, Col: path[i+1].Col - path[i].Col}))
	}
	return slices.Insert(path, i+1, aside, path[i])
}

func TestGridsAreJudgedAsAPlainCheckJudgesThem(t *testing.T) {
	verdicts := map[validator.Fault]int{}
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 0))
		f := randomFormat(r)
		spec := generator.Spec{Kind: maze.Grid, Grid: f, Seed: seed, Rows: 5 + r.IntN(5), Algorithm: oneOf(r, generator.Algorithms(maze.Grid)...), Unsolvable: 0.25}
		if !f.Square() {
			spec.Cols = 5 + r.IntN(5)
		}
		generated, err := generator.Generate(spec)
		if err != nil {
			t.Fatalf("seed %d, %+v: %v", seed, f.Spec, err)
		}
		lineEnd := oneOf(r, "\r\n", " \n")
		if f.Spec.Floor == " " && f.Spec.Header == "" {
			lineEnd = "\r\n" // A further space could be a further column.
		}
		saved := append([]byte("\uFEFF"), bytes.ReplaceAll(generated.Bytes(), []byte("\n"), []byte(lineEnd))...)
		read, err := f.Parse("maze", saved)
		if err != nil || !reflect.DeepEqual(read, generated) {
			t.Fatalf("seed %d, %+v: %v, reading\n%s", seed, f.Spec, err, saved)
		}
		m := plainMaze{read, f.Spec}
		// check wants the answer to be wrong, if its cost is infinite.
		check := func(what, answer string, cost float64) {
			t.Helper()
			got := validator.Check(read, []byte(answer), validator.Options{})
			verdicts[got.Fault]++
			if got.Valid == math.IsInf(cost, 0) || got.Valid && math.Abs(got.Cost-cost) > 1e-6 {
				t.Fatalf("seed %d, %s: got %+v, want the cost %v\n%+v\n%s\n%s", seed, what, got, cost, f.Spec, read.Bytes(), answer)
			}
			if again := validator.Check(read, got.Answer, validator.Options{}); again.Fault != got.Fault || again.Cost != got.Cost {
				t.Fatalf("seed %d, %s: what was kept is judged %+v, not %+v", seed, what, again, got)
			}
		}
		wrong, optimum := math.Inf(1), m.optimum()
		best, err := solver.Solve(read)
		if err != nil || best.NoPath != math.IsInf(optimum, 0) {
			t.Fatalf("seed %d: %+v, %v; the optimum is %v", seed, best, err, optimum)
		}
		reference := string(read.Answer(best.Route))
		if best.NoPath {
			check("no path", string(read.Bytes())+strings.ToUpper(reference), 0)
			check("a path where there is none", reference+m.write(r, []maze.Point{read.Start, plus(read.Start, around[2])}, 1), wrong)
			continue
		}
		check("the reference", reference, optimum)
		check("between banners", "Reading it...\n"+reference+"Done in 3 ms, bye.\n\n", optimum)
		if f.Uses("grid") {
			check("double-spaced", strings.ReplaceAll(reference, "\n", "\n\n"), optimum)
		}
		if f.AllowsNoPath() {
			check("then no path", reference+m.NoPath+"\n", wrong)
			check("after no path", m.NoPath+"\n"+reference, optimum)
		}
		if f.Uses("length") {
			check("another length", m.write(r, read.Walk(best.Route), optimum-0.02), wrong)
		}

		for range 8 {
			marksAlone := f.Uses("grid") && !f.HasList()
			path := m.mutate(r, read.Walk(best.Route), marksAlone || f.Uses("cells"))
			if f.Uses("grid") && slices.ContainsFunc(path, func(p maze.Point) bool { return !read.Contains(p) }) {
				continue
			}
			cost := m.cost(path)
			stated := min(cost, optimum+1)
			switch {
			case marksAlone:
				left := map[maze.Point]bool{}
				for _, p := range path {
					left[p] = true
				}
				delete(left, read.Start)
				if cost, stated = wrong, optimum; len(path) > 14 && m.Moves == 8 {
					continue // There are too many orders to try.
				} else if costs := m.orders([]maze.Point{read.Start}, left); costs != nil && f.Uses("length") {
					stated = oneOf(r, costs...)
					cost = stated
				} else if costs != nil {
					cost = slices.Min(costs)
				}
			case f.Uses("length") && (stated != cost || !f.HasList() && math.Abs(cost-optimum) > 0.011):
				cost = wrong
			case !f.HasList():
				stated, cost = optimum, optimum
			}
			answer := m.write(r, path, stated)
			check("a mutation", answer, cost)
			check("a mutation, then the reference", answer+"or else:\n"+reference, optimum)
			check("the reference, then a mutation", reference+answer, cost)
			strict := validator.Check(read, []byte(answer), validator.Options{Shortest: true})
			if verdicts[strict.Fault]++; strict.Valid != (cost < optimum+1e-6) {
				t.Fatalf("seed %d: the cost is %v and the optimum %v, but with Shortest it is %+v", seed, cost, optimum, strict)
			}
			scene := picture.Scene{Maze: read, Marked: validator.Marked(read, []byte(answer)), Optimal: best.Route, Fault: strict.Cell}
			if err := picture.Terminal(io.Discard, scene, picture.Window{}); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
	}
	for _, fault := range []validator.Fault{"", validator.WallChanged, validator.EndUnmarked, validator.PathBroken, validator.NotAPath,
		validator.BlockedMove, validator.WrongLength, validator.NotShortest, validator.PathExists} {
		if verdicts[fault] < 100 {
			t.Errorf("only %d answers had the fault %q", verdicts[fault], fault)
		}
	}
}

func gridMaze(t testing.TB, text string, change func(*maze.GridSpec)) *maze.Maze {
	spec := maze.DefaultGridSpec()
	change(&spec)
	f, err := maze.NewGridFormat(spec)
	if err != nil {
		t.Fatal(err)
	}
	m, err := f.Parse("maze", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestWhatCountsAsAGridsAnswer(t *testing.T) {
	for _, test := range []struct {
		answer, output string
		want           validator.Fault
	}{
		{"{grid}", "2 3\nS**\n.#E\n", ""},
		{"{grid}", "***\n* * *\n. # *\n***\n", ""},
		{"{grid}", "\x1b[32mS**\x1b[m\r\n.#E", ""},
		{"{grid}", "S**\n.#E\nS..\n.#E\n", validator.PathBroken},
		{"{grid}", "S**\n*#E\n", validator.NotAPath},
		{"{grid}", "S*?\n.#E\n", validator.BadCharacter},
		{"{grid}", "S**\n..E\n", validator.WallChanged},
		{"{grid}", ".**\n.#E\n", validator.StartUnmarked},
		{"{grid}", "S**\n", validator.NoAnswer},
		{"{grid}", "S..\n\n.#E\n\nS**\n\n.#E\n\n", ""},
		{"{grid}", "S**\n\n.#E\n\nS..\n\n.#E\n\n", validator.PathBroken},
		{"{cells}\n{grid}", "0 0 0 1 0 2 1 2\n2 3\nS**\n.#E\n", ""},
		{"{turns}", "2 F 1 R F\n", ""},
		{"{turns}", "3 F R F\n", validator.BlockedMove},
		{"{length}\n{turns}", "3\n2 F R F\n", ""},
		{"{length}\n{turns}", "3 F F R F\n", ""},
		{"{length} {turns}", "7\n3 F F R F\n", ""},
		{"{length} {turns}", "3 2 F R F\n", ""},
		{"{cells}", "1 1\n0 0\n0 1\n0 2\n1 2\n", ""},
		{"{cells}", "0 0\n1 1\n0 0\n0 1\n0 2\n1 2\n", validator.PathBroken},
		{"Found:\n{grid}", "FOUND :\n2 3\nS**\n.#E\n", ""},
		{"Found:\n{grid}", "S**\n.#E\n", validator.NoAnswer},
		{"{grid}\n{moves}", "S**\n*#E\nRRD\n", validator.NotAPath},
		{"{moves}", "R\nR\nD\n", ""},
		{"{moves}", "['R', 'r', 'D']\n", ""},
		{"{moves}", "RR\nRRD\n", ""},
		{"{moves}", "RRD\nRR\n", validator.EndUnmarked},
		{"{moves}", "the path is RRD\n", validator.NoAnswer},
		{"Path: {moves}", "path:RR\nD\n", ""},
		{"{turns}", "2F R F\n", ""},
		{"{turns}", "999999999F\n", validator.BlockedMove},
		{"{cells}", "[(0, 0), (0, 1),\n (0, 2), (1, 2)]\n", ""},
		{"{cells}", "0,0-0,1-0,2-1,2\n", ""},
		{"{cells}", "0 0, 0 -1, 0 2, 1 2\n", validator.BlockedMove},
		{"{cells}", "0 1 0 2 1 2\n", validator.StartUnmarked},
		{"{cells}", "0 0 1 0\n1 0 0 1\n0 0\n0 1\n0 2\n1 2\n", ""}, // after the echo of a maze of digits
		{"{cells}", "0 0\n\n0 1\n->\n0 2 ⇒ 1 2\n", ""},
		{"{cells}", "0 0\n1 1\n\n0 0\n0 1\n0 2\n1 2\n", ""},
		{"{moves}", "L\n\nR\nR\nD\n", ""},
		{"{length}", "3.000000e+00\n", ""},
		{"{length}", "-3\n", validator.WrongLength},
		{"{length}", "3\n4\n", validator.WrongLength},
		{"{length}", "2 3\n", validator.NoAnswer},
		{"YES\n{length}\n{moves}", "yes\n3\nRRD\nno\n", validator.PathExists},
		{"YES\n{length}\n{moves}", "YES\n3\nRRD\n" + strings.Repeat("x\n"+strings.Repeat("R\n", 100_000), 2), ""},
	} {
		m := gridMaze(t, "2 3\nS..\n.#E\n", func(s *maze.GridSpec) { s.Answer, s.NoPath = test.answer, "NO" })
		if got := validator.Check(m, []byte(test.output), validator.Options{}); got.Fault != test.want {
			t.Errorf("%.60q as %q: got %q (%s), want %q", test.output, test.answer, got.Fault, got.Message, test.want)
		}
	}
}

func TestALengthIsToldFromAHeader(t *testing.T) {
	m := gridMaze(t, "3\nS..\n.#E\n...\n", func(s *maze.GridSpec) { s.Header, s.Answer = "{size}", "{length}\n{grid}" })
	const short, long = "S**\n.#E\n...\n", "S..\n*#E\n***\n"
	for output, valid := range map[string]bool{"3\n" + short: true, "3\n3\n" + short: true, "9\n3\n" + short: true, "3\n9\n" + short: false,
		"5\n" + long: true, "5\n3\n" + long: true, "3\n5\n" + long: true, "3\n" + long: false, "4\n3\n" + long: false} {
		if got := validator.Check(m, []byte(output), validator.Options{}); got.Valid != valid {
			t.Errorf("%q: got %+v", output, got)
		}
	}
}

func TestSpacesRoundAGridAreDroppedOnlyWhereTheyCannotMatter(t *testing.T) {
	for _, test := range []struct{ start, text, refused string }{
		{"S", "   \nS#E\n###\n", "first row"},
		{"S", "###\r\nS#E\r\n   ", "last row"},
		{"S", " S#\n ##\n E\n", "first column"},
		{"S", "#S \n## \n#E \n", "last column"},
		{"S", " #S# \n ### \n E## \n     \n", "first column"},
		{"top-left", "   \n #E\n", "first row"},
		{"S", "\n \nS#E\n# #\n\n", ""},
		{"S", "#S# \n# E \n### \n", ""},
		{"S", "  #S#\n  # E\n  ###\n", ""},
		{"S", "#S# \n# E\n#  \n", ""},
		{"gap-left", " ### \n   E \n ### \n", ""},
	} {
		spec := maze.DefaultGridSpec()
		spec.Header, spec.Floor, spec.Start = "", " ", test.start
		f, _ := maze.NewGridFormat(spec)
		m, err := f.Parse("maze", []byte(test.text))
		if test.refused == "" && (err != nil || m.Cols != 3) || test.refused != "" && !strings.Contains(fmt.Sprint(err), test.refused+" is all spaces") {
			t.Errorf("%q: got %v, want %q", test.text, err, test.refused)
		}
	}
}

func TestAWindingPathWithDiagonalsIsNeverRejected(t *testing.T) {
	m := gridMaze(t, "40 40\nS"+strings.Repeat(".", 39)+strings.Repeat("\n"+strings.Repeat(".", 40), 38)+"\nE"+strings.Repeat(".", 39), func(s *maze.GridSpec) { s.Moves = 8 })
	got := validator.Check(m, []byte(strings.Repeat(strings.Repeat("*", 40)+"\n", 40)), validator.Options{})
	if !got.Valid || got.Length != 1599 || got.Cost < 1599 {
		t.Errorf("got %v, %v, %v: %s", got.Valid, got.Length, got.Cost, got.Message)
	}
}

func TestMarkingAllOfTwoRoomsWithTwoDoorsIsNoPath(t *testing.T) {
	room := strings.Repeat(strings.Repeat(".", 12)+"\n", 8)
	rows := "S" + room[1:] + "###.####.###\n" + room[:len(room)-2] + "E\n"
	m := gridMaze(t, "17 12\n"+rows, func(s *maze.GridSpec) { s.Moves = 8 })
	if got := validator.Check(m, []byte(strings.ReplaceAll(rows, ".", "*")), validator.Options{}); got.Fault != validator.NotAPath {
		t.Errorf("got %q: %s", got.Fault, got.Message)
	}
}

func FuzzGridAnswer(f *testing.F) {
	for seed, answer := range []string{"YES\n3\nRRD\n", "#S*\n..E\n", "(0, 0) -> (0, 1)", "3F 2L", "-1"} {
		f.Add(uint64(seed), []byte(answer))
	}
	f.Fuzz(func(t *testing.T, seed uint64, output []byte) {
		m, err := generator.Generate(generator.Spec{Kind: maze.Grid, Grid: randomFormat(rand.New(rand.NewPCG(seed, 0))), Seed: seed, Rows: 5})
		if err != nil {
			t.Fatal(err)
		}
		best, _ := solver.Solve(m)
		reference := m.Answer(best.Route)
		cut := int(seed>>8) % (len(reference) + 1)
		for _, output := range [][]byte{output, slices.Concat(reference[:cut], output, reference[cut:])} {
			got := validator.Check(m, output, validator.Options{})
			if got.Valid == (got.Fault != "") || got.Valid && maze.Dearer(best.Cost, got.Cost+1e-9) || strings.ContainsFunc(got.Message, unicode.IsControl) {
				t.Errorf("%+v, where the optimum is %v", got, best.Cost)
			}
			if slices.ContainsFunc(validator.Marked(m, output), func(p maze.Point) bool { return !m.Contains(p) }) {
				t.Error("a mark lies outside the maze")
			}
		}
	})
}

func FuzzGridMaze(f *testing.F) {
	for seed, text := range []string{"2 3\nS..\n.#E\n", "###\n\n###\n", "2\n0 1\n0 0\n", "W=2,H=1\nA,B\n"} {
		f.Add(uint64(seed), []byte(text))
	}
	f.Add(uint64(22), []byte(",")) // only a separator
	f.Fuzz(func(t *testing.T, seed uint64, text []byte) {
		if m, err := randomFormat(rand.New(rand.NewPCG(seed, 0))).Parse("maze", text); err == nil {
			if err := m.Validate(); err != nil {
				t.Errorf("%v, in %+v", err, m.Grid.Spec)
			}
		}
	})
}
