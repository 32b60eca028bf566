package convert

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// The formats are those of https://movingai.com/benchmarks/formats.html.

// The terrain of a map. One can move on land or on water, but not from one to the other.
const land, water, obstacles = ".GS", "W", "@OT"

const mapHeaderLines = 4

func isMap(text []byte) bool {
	words := bytes.Fields(text[:min(len(text), 256)])
	return len(words) > 2 && string(words[0]) == "type" && (string(words[2]) == "height" || string(words[2]) == "width")
}

func readMap(data []byte, opts Options) (s sheet, err error) {
	if opts.Wall != "" {
		return s, errors.New("--wall does not apply, since a map says what is passable")
	}
	var mapType []byte
	mapType, s.rows, err = readTerrain(data, opts.solved)
	if err != nil {
		return s, err
	}
	if p := opts.Problem; p != nil && !opts.solved && (p.Rows != len(s.rows) || p.Cols != len(s.rows[0])) {
		s.notes = []string{fmt.Sprintf("the map is %d wide and %d high, and is scaled to the problem's %d and %d", len(s.rows[0]), len(s.rows), p.Cols, p.Rows)}
		if min(p.Rows, p.Cols) < 1 || max(p.Rows, p.Cols) > maze.MaxSide {
			return s, fmt.Errorf("the problem in --scen is for a map %d wide and %d high, but each must be from 1 to %d", p.Cols, p.Rows, maze.MaxSide)
		}
		s.rows = scaled(s.rows, p.Rows, p.Cols)
	}

	s.walls = func(start, _ *maze.Point) (string, string, error) {
		if start != nil && s.at(*start) == water[0] {
			return land + obstacles, "the start is on water, so land is wall", nil
		}
		return water + obstacles, "", nil
	}
	s.text = func(path *maze.Maze) []byte {
		return fmt.Appendf(nil, "%s\nheight %d\nwidth %d\nmap\n%s", mapType, path.Rows, path.Cols, starred(s.rows, path))
	}
	s.readAnswer = func(data []byte) ([][]byte, error) {
		_, rows, err := readTerrain(data, true)
		return rows, err
	}
	return s, nil
}

// scaled returns rows at another size. A cell takes the terrain under its
// top left corner, as in HOG2, with which the benchmarks were made.
func scaled(rows [][]byte, height, width int) [][]byte {
	result := make([][]byte, height)
	for y := range result {
		from := rows[y*len(rows)/height]
		result[y] = make([]byte, width)
		for x := range width {
			result[y][x] = from[x*len(from)/width]
		}
	}
	return result
}

// readTerrain returns a map's first line and its rows, which may have stars if it is solved.
func readTerrain(data []byte, solved bool) (mapType []byte, rows [][]byte, err error) {
	lines, err := linesOf(data, mapHeaderLines+maze.MaxSide)
	if len(lines) == 0 {
		return nil, nil, err
	}
	height, width, err := readMapHeader(lines)
	if err != nil {
		return nil, nil, err
	}
	if found := len(lines) - mapHeaderLines; found != height {
		return nil, nil, lines[len(lines)-1].errorAt(0, "expected the %d rows that the header states, found %d", height, found)
	}
	symbols := land + water + obstacles
	if solved {
		symbols += string(star)
	}
	for _, l := range lines[mapHeaderLines:] {
		row := bytes.TrimLeft(l.text, " \t")
		if rest := bytes.TrimLeft(row, symbols); len(rest) > 0 {
			return nil, nil, l.unexpected(len(l.text)-len(rest), "one of "+symbols)
		}
		if len(row) != width {
			return nil, nil, l.errorAt(len(l.text), "expected the %d columns that the header states, found %d", width, len(row))
		}
		rows = append(rows, row)
	}
	return bytes.TrimSpace(lines[0].text), rows, nil
}

func readMapHeader(lines []line) (height, width int, err error) {
	if len(lines) < mapHeaderLines {
		return 0, 0, lines[len(lines)-1].errorAt(0, "expected the four lines type, height, width and map")
	}
	sides := map[string]int{}
	for _, l := range lines[1:3] {
		var name string
		var side int
		_, err := fmt.Sscanf(string(l.text)+"\n", "%s %d\n", &name, &side)
		if err != nil || name != "height" && name != "width" || sides[name] != 0 || side < 1 || side > maze.MaxSide {
			return 0, 0, l.errorAt(0, "expected a line for height and one for width, each with a number from 1 to %d", maze.MaxSide)
		}
		sides[name] = side
	}
	if string(bytes.TrimSpace(lines[3].text)) != "map" {
		return 0, 0, lines[3].errorAt(0, "expected the word map")
	}
	return sides["height"], sides["width"], nil
}

// A Problem is one line of a .scen file.
type Problem struct {
	Map        string // The name of its map's file.
	Rows, Cols int    // The size to which that map is scaled, if it has another.
	Start, End maze.Point
}

// maxScenarioLines is far more than the benchmarks' longest file has.
const maxScenarioLines = 1 << 20

// ReadScenario returns the problems of a .scen file, or of some of its lines.
// It leaves out their optimal lengths, which allow diagonal steps.
func ReadScenario(name string, data []byte) ([]Problem, error) {
	problems, err := readScenario(data)
	return problems, inFile(name, err)
}

func readScenario(data []byte) (problems []Problem, err error) {
	lines, err := linesOf(data, maxScenarioLines)
	if err != nil {
		return nil, err
	}
	for i, l := range lines {
		fields := strings.Fields(string(l.text))
		if len(fields) == 0 || i == 0 && fields[0] == "version" {
			continue
		}
		p, ok := parseProblem(fields)
		if !ok {
			return nil, l.errorAt(0, "expected bucket, map, width, height, start x and y, goal x and y, and length")
		}
		problems = append(problems, p)
	}
	if problems == nil {
		return nil, errors.New("the scenario holds no problem")
	}
	return problems, nil
}

// parseProblem counts the fields from the end, since a map's name may hold spaces.
func parseProblem(fields []string) (p Problem, ok bool) {
	first := len(fields) - 7
	if first < 2 {
		return p, false
	}
	for i, into := range []*int{&p.Cols, &p.Rows, &p.Start.Col, &p.Start.Row, &p.End.Col, &p.End.Row} {
		n, err := strconv.ParseUint(fields[first+i], 10, 31)
		if err != nil {
			return p, false
		}
		*into = int(n)
	}
	p.Map = strings.Join(fields[1:first], " ")
	return p, true
}

// A line is one line of a map or a scenario, without its trailing white space.
type line struct {
	text   []byte
	number int // From 1.
}

// linesOf returns the lines of a file from the first that is not blank to the last.
func linesOf(data []byte, most int) ([]line, error) {
	var lines []line
	number := 0
	for text := range bytes.Lines(bytes.TrimRight(maze.TidyText(data), " \t\n")) {
		number++
		l := line{text: bytes.TrimRight(text, " \t\n"), number: number}
		if len(lines) == most {
			return nil, l.errorAt(0, "the file has more than %d lines", most)
		}
		if len(l.text) > 0 || lines != nil {
			lines = append(lines, l)
		}
	}
	return lines, nil
}

// errorAt returns an error for the character at an offset in l.
func (l line) errorAt(offset int, format string, args ...any) error {
	return &maze.SyntaxError{Line: l.number, Column: 1 + utf8.RuneCount(l.text[:offset]), Cause: fmt.Sprintf(format, args...)}
}

func (l line) unexpected(offset int, expected string) error {
	r, _ := utf8.DecodeRune(l.text[offset:])
	if r == star {
		return l.errorAt(offset, "expected %s, found '*': this maze already has a path in it", expected)
	}
	return l.errorAt(offset, "expected %s, found %+q", expected, r)
}
