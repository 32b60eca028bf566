package convert

import (
	"bytes"
	"errors"
	"fmt"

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
	lines, err := linesOf(data, "", mapHeaderLines+maze.MaxSide)
	if err != nil {
		return s, err
	}
	height, width, err := readMapHeader(lines)
	if err != nil {
		return s, err
	}
	if found := len(lines) - mapHeaderLines; found != height {
		return s, lines[len(lines)-1].errorAt(0, "expected the %d rows that the header states, found %d", height, found)
	}
	for _, l := range lines[mapHeaderLines:] {
		row := bytes.TrimLeft(l.text, " \t")
		if rest := bytes.TrimLeft(row, land+water+obstacles); len(rest) > 0 {
			return s, l.unexpected(len(l.text)-len(rest), "one of "+land+water+obstacles)
		}
		if len(row) != width {
			return s, l.errorAt(len(l.text), "expected the %d columns that the header states, found %d", width, len(row))
		}
		s.rows = append(s.rows, row)
	}

	s.walls = func(start, _ *maze.Point) (string, string, error) {
		if start != nil && s.at(*start) == water[0] {
			return land + obstacles, "the start is on water, so land is wall", nil
		}
		return water + obstacles, "", nil
	}
	s.text = func(path *maze.Maze) (text []byte) {
		for _, l := range lines[:mapHeaderLines] {
			text = append(append(text, bytes.TrimSpace(l.text)...), '\n')
		}
		return append(text, starred(s.rows, path)...)
	}
	return s, nil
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
