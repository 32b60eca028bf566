package validator

import (
	"bytes"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// ParseSolved reads a potm maze that already has stars in it, and returns the
// maze without them and the answer in its clean form. A changed wall cannot be
// seen without the original. If data is not such a file, ok is false and err is
// nil; if it is a broken one, ok is true and err is a *maze.SyntaxError.
func ParseSolved(name string, data []byte) (m *maze.Maze, answer []byte, ok bool, err error) {
	text := maze.TidyText(data)
	walls := bytes.Count(text, []byte("X")) + bytes.Count(text, []byte("x"))
	// The border alone puts a wall on every line.
	if !bytes.Contains(text, []byte("*")) || walls == 0 || 2*walls < bytes.Count(bytes.TrimSpace(text), []byte("\n")) {
		return nil, nil, false, nil
	}
	unsolved := bytes.ReplaceAll(text, []byte("*"), []byte(" "))
	m, err = maze.Parse(name, unsolved, maze.Potm)
	if err != nil {
		return nil, nil, true, err
	}
	answer, stray := layoutOf(m, unsolved).extract(text)
	if stray != nil {
		return nil, nil, true, &maze.SyntaxError{File: name, Line: stray.Line, Column: stray.Column, Cause: "a '*' outside the maze"}
	}
	return m, answer, true, nil
}

func checkSavedPotm(m *maze.Maze, mazeFile, answer []byte, opts Options) Result {
	asClean := checkPotm(m, answer, opts)
	if asClean.Valid || len(mazeFile) == potmSize(m) && bytes.Equal(mazeFile, m.Bytes()) {
		return asClean
	}
	l, text := layoutOf(m, maze.TidyText(mazeFile)), maze.TidyText(answer)
	want, got := utf8.RuneCount(maze.DecodeText(mazeFile)), utf8.RuneCount(maze.DecodeText(answer))
	line, column := l.firstMismatch(text)
	switch {
	case line == 0 && want == got: // Laid out like the file.
	case asClean.Fault != SizeChanged: // Laid out like the clean maze.
		return asClean
	case line == 0:
		asClean.Line, asClean.Column = 0, 0
		asClean.Message = "the answer's line ends, CRLF or LF, are those of neither the maze file nor the clean maze"
		return asClean
	default:
		r := faultAt(SizeChanged, line, column,
			"the answer is not laid out like the maze file: expected %d characters, or the %d of the clean maze, found %d", want, potmSize(m), got)
		r.Answer = asClean.Answer
		return r
	}

	clean, stray := l.extract(text)
	if stray != nil {
		return *stray
	}
	r := checkStars(m, clean, opts, l.place)
	r.Answer = clean
	return r
}

// A savedLayout says where a potm maze stands in the file that it was read from.
type savedLayout struct {
	maze        *maze.Maze
	text        []byte // The file, after maze.TidyText.
	top, indent int    // The lines above the maze, and the columns left of it.
}

func layoutOf(m *maze.Maze, text []byte) savedLayout {
	before := text[:max(0, bytes.IndexAny(text, "Xx"))]
	return savedLayout{m, text, bytes.Count(before, []byte("\n")), len(before) - bytes.LastIndexByte(before, '\n') - 1}
}

func (l savedLayout) place(p maze.Point) (line, column int) {
	return l.top + p.Row + 1, l.indent + p.Col + 1
}

// firstMismatch returns the first place at which only one of the file and the
// answer has a line end, or zeros if their lines are equally long throughout.
func (l savedLayout) firstMismatch(answer []byte) (line, column int) {
	for i, c := range l.text {
		if i == len(answer) || (c == '\n') != (answer[i] == '\n') {
			return maze.Place(l.text, i)
		}
	}
	if len(answer) > len(l.text) {
		return maze.Place(l.text, len(l.text))
	}
	return 0, 0
}

// extract returns the clean form of an answer that has no mismatch, or the verdict
// on a change that it makes outside the maze.
func (l savedLayout) extract(answer []byte) (clean []byte, stray *Result) {
	m := l.maze
	clean = m.Bytes()
	p := maze.Point{Row: -l.top, Col: -l.indent}
	for i, c := range l.text {
		switch inside := p.Row >= 0 && p.Row < m.Rows && p.Col >= 0 && p.Col < m.Cols; {
		case answer[i] == c:
		case inside:
			clean[p.Row*(m.Cols+1)+p.Col] = answer[i]
		default:
			line, column := l.place(p)
			r := faultAt(BadCharacter, line, column, "expected %s outside the maze, found %s", describeByte(c), describeByte(answer[i]))
			// The nearest that the clean form comes to this fault is a changed newline.
			r.Answer = m.Bytes()
			r.Answer[m.Cols] = answer[i]
			return nil, &r
		}
		p.Col++
		if c == '\n' {
			p = maze.Point{Row: p.Row + 1, Col: -l.indent}
		}
	}
	return clean, nil
}
