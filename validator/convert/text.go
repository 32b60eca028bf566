package convert

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/mazejudge/mazejudge/validator/lazy"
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
	case cells == 0 && counts[star] > 0:
		return hashesAndDots
	case isMostly(zerosAndOnes) && count("234") == 0: // With those it is a broken digits or keys maze.
		return zerosAndOnes
	case !isMostly(hashesAndDots):
		return ""
	case count(".") == 0:
		return hashesAndSpaces
	}
	return hashesAndDots
}

// Guess returns the settings under which data is a grid maze, if it finds any. Of the
// defaults it changes only the header, the symbols, the ends and the separator.
func Guess(data []byte) (spec maze.GridSpec, ok bool) {
	text := maze.TidyText(data)
	for _, wall := range "#%X@█x10" {
		for _, floor := range ".*-_01 " {
			if !bytes.ContainsRune(text, wall) {
				break
			}
			// Pacman is P, and goes to the one dot.
			spec = guessSymbols(text, string(wall), string(floor), startMarks+"PO", endMarks+strings.Trim("C.", string(floor)))
			if _, err := guessHeader(text, &spec); err == nil && guessEnds(text, &spec) {
				return spec, true
			}
		}
	}
	return maze.GridSpec{}, false
}

// guessSymbols returns the settings for a text of two symbols. An end that has no mark is in its corner.
func guessSymbols(text []byte, wall, floor, starts, ends string) maze.GridSpec {
	first := func(among string, in []byte) string {
		if i := strings.IndexFunc(among, func(c rune) bool { return bytes.ContainsRune(in, c) }); i >= 0 {
			return among[i : i+1]
		}
		return ""
	}
	spec := maze.DefaultGridSpec()
	spec.Wall, spec.Floor, spec.Start, spec.End = wall, floor, cmp.Or(first(starts, text), "top-left"), cmp.Or(first(ends, text), "bottom-right")
	if floor == string(star) {
		spec.Mark = "o"
	}
	if text = bytes.TrimRight(text, separators+"\n"); floor != " " {
		lastRow := bytes.TrimSpace(text[bytes.LastIndexByte(text, '\n')+1:])
		if spec.Separator = first(separators, lastRow); spec.Separator == "," && bytes.Contains(lastRow, []byte(", ")) {
			spec.Separator = ", "
		}
	}
	return spec
}

// guessHeader sets the first header with which the rows can be read, and returns them. The error is that without a header.
func guessHeader(text []byte, spec *maze.GridSpec) (rows *maze.PrintedGrid, first error) {
	for _, spec.Header = range []string{"", "{rows} {cols}", "{cols} {rows}", "{size}"} {
		f, err := maze.NewGridFormat(*spec)
		if err != nil {
			return nil, err
		}
		if rows, err = f.ReadRows(text); err == nil {
			return rows, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// guessEnds moves the ends that have no mark until the text is a maze, and reports whether it is.
func guessEnds(text []byte, spec *maze.GridSpec) bool {
	places := func(end string, gaps ...string) []string {
		if maze.End(end).IsSymbol() {
			gaps = nil
		}
		return append([]string{end}, gaps...)
	}
	ends := places(spec.End, "gap-bottom", "gap-right", "gap-left", "gap-top")
	for _, spec.Start = range places(spec.Start, "gap-top", "gap-left", "gap-bottom", "gap-right") {
		for _, spec.End = range ends {
			if f, err := maze.NewGridFormat(*spec); err == nil {
				if _, err := f.Parse("", text); err == nil {
					return true
				}
			}
		}
	}
	return false
}

func readText(data []byte, opts Options) (s sheet, err error) {
	text := maze.TidyText(data)
	alphabet := alphabetOf(text)
	if alphabet == hashesAndSpaces && opts.solved && !wideGap().Match(text) {
		// The path may cover all the dots, and leave only the spaces between cells.
		if _, _, err := readRows(text, hashesAndDots, true); err == nil && innerSpace().Match(text) {
			alphabet = hashesAndDots
		}
	}
	printed, rows, err := readRows(text, alphabet, opts.solved)
	if err != nil {
		return s, err
	}
	s = sheet{rows: rows, start: find(rows, startMarks), end: find(rows, endMarks), readAnswer: answerReader(alphabet)}
	s.text = func(path *maze.Maze) []byte {
		return printed.Marked(star, func(p maze.Point) bool {
			keepsMark := (p == path.Start || p == path.End) && strings.IndexByte(startMarks+endMarks, s.at(p)) >= 0
			return path.At(p) == maze.Floor && !keepsMark
		})
	}
	s.walls, err = s.wallRule(alphabet, opts.Wall)
	return s, err
}

var innerSpace, wideGap = lazy.Regexp(`\S[,; \t]+\S`), lazy.Regexp(`\S[^\n]*  +\S`)

// readRows reads a text as a grid of guessed settings, in which a star is floor if it is solved.
func readRows(text []byte, alphabet string, solved bool) (*maze.PrintedGrid, [][]byte, error) {
	spec := guessSymbols(text, alphabet[:1], alphabet[1:], startMarks, endMarks)
	if solved {
		spec.Costs, spec.Mark = map[string]float64{string(star): 1}, "o"
	}
	printed, err := guessHeader(text, &spec)
	if err != nil {
		return nil, nil, err
	}
	return printed, bytes.Split(bytes.TrimSuffix(printed.Bytes(), []byte("\n")), []byte("\n")), nil
}

func answerReader(alphabet string) func(data []byte) ([][]byte, error) {
	return func(data []byte) (rows [][]byte, err error) {
		if text := maze.TidyText(data); len(bytes.TrimSpace(text)) > 0 {
			_, rows, err = readRows(text, alphabet, true)
		}
		return rows, err
	}
}

// find returns the cell that has one of the marks, or nil.
func find(rows [][]byte, marks string) *maze.Point {
	for row, symbols := range rows {
		if col := bytes.IndexAny(symbols, marks); col >= 0 {
			return &maze.Point{Row: row, Col: col}
		}
	}
	return nil
}

// wallRule returns the walls of the sheet. People write 0 and 1 either way round.
func (s sheet) wallRule(alphabet, wall string) (wallRule, error) {
	switch {
	case alphabet != zerosAndOnes && wall == "":
		return alwaysWall("#"), nil
	case alphabet != zerosAndOnes:
		return nil, errors.New("--wall does not apply, since # is wall")
	case wall == "0" || wall == "1":
		return alwaysWall(wall), nil
	case wall != "":
		return nil, errors.New("--wall must be 0 or 1 for this grid")
	}
	return func(start, end *maze.Point) (symbols, note string, err error) {
		if start == nil || end == nil || s.at(*start) != s.at(*end) || s.at(*start)-'0' > 1 {
			return "", "", errors.New("either 0 or 1 could be the wall: say which with --wall 0 or --wall 1")
		}
		floor := s.at(*start)
		symbols = string(floor ^ 1)
		return symbols, "both ends are on a " + string(floor) + ", so " + symbols + " is wall", nil
	}, nil
}
