package convert

import (
	"errors"
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Problem is one line of a .scen file.
type Problem struct {
	Map        string // The name of its map's file.
	Rows, Cols int    // Of that map.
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
	lines, err := linesOf(data, "", maxScenarioLines)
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
