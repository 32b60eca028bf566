package convert_test

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/convert"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// A textForm is one way of writing a maze as text.
type textForm struct {
	wall, floor, separator, indent, lineEnd string
	marks, isMap                            bool
}

func (f textForm) write(m *maze.Maze) []byte {
	var text []byte
	if f.isMap {
		text = fmt.Appendf(nil, "type octile\nheight %d\nwidth %d\nmap\n", m.Rows, m.Cols)
	}
	for row := range m.Rows {
		var cells []string
		for col, c := range m.Row(row) {
			switch p := (maze.Point{Row: row, Col: col}); {
			case f.marks && p == m.Start:
				cells = append(cells, "S")
			case f.marks && p == m.End:
				cells = append(cells, "E")
			case c == maze.Wall:
				cells = append(cells, f.wall)
			default:
				cells = append(cells, f.floor)
			}
		}
		text = append(text, f.indent+strings.Join(cells, f.separator)+f.lineEnd...)
	}
	return text
}

// randomMaze has wall in two opposite corners, so that no side of it is all spaces.
func randomMaze(r *rand.Rand) *maze.Maze {
	m := maze.New(maze.Potm, 2+r.IntN(6), 3+r.IntN(6))
	var floor []maze.Point
	for i := 1; i < m.Rows*m.Cols-1; i++ {
		if p := (maze.Point{Row: i / m.Cols, Col: i % m.Cols}); i < 3 || r.IntN(4) > 0 {
			m.Set(p, maze.Floor)
			floor = append(floor, p)
		}
	}
	order := r.Perm(len(floor))
	m.Start, m.End = floor[order[0]], floor[order[1]]
	return m
}

func TestEveryAnswerIsValidInEveryForm(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for range 2000 {
		m := randomMaze(r)
		best, err := solver.Solve(m)
		if err != nil {
			continue
		}
		f := textForm{wall: "#", floor: ".", separator: pick("", " ", ",", ", ", ";", "\t"),
			indent: pick("", "  ", "\t"), lineEnd: pick("\n", "\r\n", " \n"), marks: r.IntN(2) == 0 && best.Length > 2}
		opts := convert.Options{Start: &m.Start, End: &m.End}
		var file []byte
		switch pick("dots", "spaces", "digits", "map", "image") {
		case "spaces":
			f.floor, f.separator = " ", ""
		case "digits":
			opts.Wall = pick("0", "1")
			f.wall, f.floor = opts.Wall, strings.Trim("01", opts.Wall)
		case "map":
			f.wall, f.separator, f.marks, f.isMap = pick("@", "T", "W"), "", false, true
		case "image":
			opts.Scale, f.marks = 1+r.IntN(3), false
			file = draw(m, opts.Scale, color.Black, color.White)
		}
		if f.marks {
			opts.Start, opts.End = nil, nil
		}
		if file == nil {
			file = f.write(m)
		}

		g, err := convert.Read("m", file, opts)
		if err != nil || !bytes.Equal(g.Maze.Bytes(), m.Bytes()) {
			t.Fatalf("%q was misread: %v", file, err)
		}
		if _, err := convert.ReadSolved("m", file, opts); !errors.Is(err, convert.ErrNoPath) {
			t.Fatalf("%q as an answer gives %v", file, err)
		}
		answers := [][]byte{g.Answer(best.Route)}
		if g.Form == convert.PNG {
			var image bytes.Buffer
			must(0, g.WritePNG(&image, best.Route))
			answers = append(answers, image.Bytes())
		}
		for _, answer := range answers {
			opts := opts
			if convert.Recognise(answer) != convert.PNG {
				opts.Scale = 0
			}
			alone, err := convert.ReadSolved("answer", answer, opts)
			if err != nil || !bytes.Equal(alone.Maze.Bytes(), m.Bytes()) {
				t.Fatalf("the answer %q to %q was misread: %v", answer, file, err)
			}
			for _, g := range []*convert.Grid{g, alone} {
				if got := g.Check(answer, validator.Options{Marks: validator.PathMarks}); !got.Valid || got.Length != best.Length {
					t.Fatalf("the answer %q to %q gives %+v", answer, file, got)
				}
			}
		}
		if best.Length > 2 && g.Check(g.Answer(best.Route[:best.Length-3]), validator.Options{}).Valid {
			t.Fatalf("half an answer to %q is valid", file)
		}
	}
}

func TestWrongAnswersNameTheirFault(t *testing.T) {
	g := must(convert.Read("m", []byte(". # .\n. . .\n"), ends(1, 1, 1, 3)))
	for answer, want := range map[string]string{
		"*#*\r\n***":       " ",
		"":                 "size_changed the answer is empty",
		"* # *\n":          "size_changed expected 2 rows and 3 columns, found 1 and 3",
		"* * *\n. . .\n":   "wall_changed cell 1,2: expected '#', as in the maze, found '*'",
		"* . *\n* * *\n":   "wall_changed cell 1,2: expected '#', as in the maze, found '.'",
		"* # *\n* ? *\n":   "bad_character line 2, column 3: expected one of \"#.*\", found '?'",
		". # *\n* * *\n":   "start_unmarked cell 1,1: expected '*' at the start",
		"\n* # *\n* . *\n": "path_broken cell 2,1: the path from the start stops here: expected another '*' next to this one, found none that leads on",
	} {
		if r := g.Check([]byte(answer), validator.Options{}); string(r.Fault)+" "+r.Message != want || r.Valid != (r.Fault == "") {
			t.Errorf("%q: got %s %q, want %q", answer, r.Fault, r.Message, want)
		}
	}
}
