package convert

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// The alphabets of a grid of text.
const (
	hashesAndDots   = "#."
	hashesAndSpaces = "# "
	zerosAndOnes    = "01"
)

const (
	startMarks = "SsAa"
	endMarks   = "EeGgFfBb"
	separators = ",; \t" // Between cells, the first of these that the file has.
	quotes     = `"`     // Round a cell, as a spreadsheet may put them.
)

// alphabetOf returns the alphabet that most of a text is written in, or "" if it is not a grid.
func alphabetOf(text []byte) string {
	var counts [256]int
	for _, c := range text {
		counts[c]++
	}
	count := func(symbols string) (n int) {
		for _, c := range []byte(symbols) {
			n += counts[c]
		}
		return n
	}
	cells := len(text) - count("\n*"+separators+quotes) - min(2, count(startMarks+endMarks))
	isMostly := func(symbols string) bool { return 5*count(symbols) > 4*cells }
	switch {
	case isMostly(zerosAndOnes) && count("234") == 0: // With those it is a broken digits or keys maze.
		return zerosAndOnes
	case !isMostly(hashesAndDots):
		return ""
	case count(".") == 0:
		return hashesAndSpaces
	}
	return hashesAndDots
}

// A textReader turns the lines of a grid into a sheet.
type textReader struct {
	sheet
	alphabet  string
	separator string // "" if the cells touch.
	ignored   string // What may stand between cells.
}

func readText(data []byte, opts Options) (sheet, error) {
	r := textReader{alphabet: alphabetOf(maze.TidyText(data))}
	lines, err := linesOf(data, ",;", maze.MaxSide)
	if err != nil {
		return sheet{}, err
	}
	if r.alphabet == hashesAndSpaces {
		lines = squareUp(lines)
	} else {
		r.ignored = separators + quotes
		first := bytes.TrimSpace(lines[0].text)
		if i := strings.IndexFunc(separators, func(c rune) bool { return bytes.ContainsRune(first, c) }); i >= 0 {
			r.separator = separators[i : i+1]
		}
	}
	for _, l := range lines {
		if err := r.readRow(l); err != nil {
			return sheet{}, err
		}
	}
	r.text = func(path *maze.Maze) []byte { return r.starred(lines, path) }
	r.walls, err = r.wallRule(opts.Wall)
	return r.sheet, err
}

// squareUp gives back to each line the trailing spaces, which are floor, that an editor may have dropped.
func squareUp(lines []line) []line {
	width := 0
	for _, l := range lines {
		width = min(max(width, len(l.text)), maze.MaxSide+1)
	}
	for i, l := range lines {
		if len(l.text) > 0 {
			lines[i].text = slices.Concat(l.text, bytes.Repeat([]byte(" "), max(0, width-len(l.text))))
		}
	}
	return lines
}

func (r *textReader) readRow(l line) error {
	var cells []byte
	previous := -1 // The offset of the last cell.
	for offset, c := range l.text {
		if strings.IndexByte(r.ignored, c) >= 0 {
			continue
		}
		if err := r.readCell(l, offset, maze.Point{Row: len(r.rows), Col: len(cells)}); err != nil {
			return err
		}
		if previous >= 0 && !r.separates(l.text[previous+1:offset]) {
			return l.errorAt(offset, "the cells are not all separated alike, with one character each")
		}
		if len(cells) == maze.MaxSide {
			return l.errorAt(offset, "the maze has more than %d columns", maze.MaxSide)
		}
		cells, previous = append(cells, c), offset
	}
	switch {
	case len(cells) == 0:
		return l.errorAt(0, "a blank line inside the maze")
	case r.rows != nil && len(cells) != len(r.rows[0]):
		return l.errorAt(len(l.text), "expected a row of %d cells, like the first, found %d", len(r.rows[0]), len(cells))
	}
	r.rows = append(r.rows, cells)
	return nil
}

// separates reports whether gap may stand between two cells.
func (r *textReader) separates(gap []byte) bool {
	if len(gap) == 0 || r.separator == "" {
		return len(gap) == len(r.separator)
	}
	return string(bytes.Trim(gap, " \t"+quotes)) == strings.TrimSpace(r.separator)
}

func (r *textReader) readCell(l line, offset int, p maze.Point) error {
	mark, name := &r.start, "start"
	switch c := l.text[offset]; {
	case c == r.alphabet[0] || c == r.alphabet[1]:
		return nil
	case strings.IndexByte(endMarks, c) >= 0:
		mark, name = &r.end, "end"
	case strings.IndexByte(startMarks, c) < 0:
		return l.unexpected(offset, "'"+r.alphabet[:1]+"', '"+r.alphabet[1:]+"', S or E")
	}
	if *mark != nil {
		return l.errorAt(offset, "a second %s; a maze has only one", name)
	}
	*mark = new(p)
	return nil
}

// wallRule returns the walls of the sheet. People write 0 and 1 either way round.
func (r *textReader) wallRule(wall string) (wallRule, error) {
	switch {
	case r.alphabet != zerosAndOnes && wall == "":
		return alwaysWall("#"), nil
	case r.alphabet != zerosAndOnes:
		return nil, errors.New("--wall does not apply, since # is wall")
	case wall == "0" || wall == "1":
		return alwaysWall(wall), nil
	case wall != "":
		return nil, errors.New("--wall must be 0 or 1 for this grid")
	}
	return func(start, end *maze.Point) (symbols, note string, err error) {
		if start == nil || end == nil || r.at(*start) != r.at(*end) || r.at(*start)-'0' > 1 {
			return "", "", errors.New("either 0 or 1 could be the wall: say which with --wall 0 or --wall 1")
		}
		floor := r.at(*start)
		symbols = string(floor ^ 1)
		return symbols, "both ends are on a " + string(floor) + ", so " + symbols + " is wall", nil
	}, nil
}

// starred returns the lines with stars on the floor of path, except on its marks.
func (r *textReader) starred(lines []line, path *maze.Maze) (text []byte) {
	for row, l := range lines {
		cells := path.Row(row)
		for _, c := range l.text {
			if strings.IndexByte(r.ignored, c) < 0 {
				if cells[0] == maze.Floor && strings.IndexByte(r.alphabet, c) >= 0 {
					c = '*'
				}
				cells = cells[1:]
			}
			text = append(text, c)
		}
		text = append(text, '\n')
	}
	return text
}
