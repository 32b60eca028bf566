package mouse

import (
	"errors"
	"strconv"
	"strings"
)

// The eighths of a turn to the right that each command turns, or looks.
var (
	turns = map[string]int{
		"turnRight45": 1, "turnRight": 2, "turnRight90": 2,
		"turnLeft45": -1, "turnLeft": -2, "turnLeft90": -2,
	}
	sensors = map[string]int{
		"wallFront": 0, "wallFrontRight": 1, "wallRight": 2, "wallBackRight": 3,
		"wallBack": 4, "wallBackLeft": 5, "wallLeft": 6, "wallFrontLeft": 7,
	}
)

// Do carries out one line, and returns the reply, or "" if it has none. Like the
// simulator, it ignores a line that is not a command.
func (g *Game) Do(line string) (reply string) {
	g.lines++
	name, rest := cutWord(line)
	if name == "" || g.drawing.do(name, rest) {
		return ""
	}
	argument, rest := cutWord(rest)
	if strings.Trim(rest, " ") == "" {
		reply = g.answer(name, argument)
	}
	if reply == "" && g.UnknownLine == 0 {
		const quoted = 60
		g.Unknown, g.UnknownLine = strings.Clone(line[:min(len(line), quoted)]), g.lines
	}
	return reply
}

// answer carries out a command that has a reply. It returns "" for any other.
func (g *Game) answer(name, argument string) string {
	if eighths, ok := sensors[name]; ok {
		wanted := max(1, count(argument))
		halfSteps, _ := g.room(g.Heading.Turn(eighths), wanted)
		return strconv.FormatBool(halfSteps < wanted)
	}
	switch name {
	case "moveForward":
		return g.answerMove(name, argument, 2)
	case "moveForwardHalf":
		return g.answerMove(name, argument, 1)
	case "getStat":
		return g.stat(argument)
	}
	if argument != "" {
		return ""
	}

	eighths, isTurn := turns[name]
	switch {
	case name == "mazeWidth":
		return strconv.Itoa(g.drawing.width)
	case name == "mazeHeight":
		return strconv.Itoa(g.drawing.height)
	case name == "wasReset":
		return "false"
	case !isTurn && name != "ackReset":
		return ""
	case g.Over():
	case isTurn:
		g.turn(strings.Clone(name), eighths)
	default:
		g.reset()
	}
	return "ack"
}

func (g *Game) answerMove(name, argument string, halfStepsEach int) string {
	n := count(argument)
	command := strings.Clone(name)
	if argument != "" {
		command += " " + strconv.Itoa(n)
	}
	if g.Over() || g.move(command, n*halfStepsEach) {
		return "ack"
	}
	return "crash"
}

// count reads the optional N of a command. As in the simulator, it is 1 if left
// out and 0 if it is not a whole number.
func count(argument string) int {
	const beyondAnyMaze = 999
	if argument == "" {
		return 1
	}
	n, err := strconv.Atoi(argument)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0
	}
	return max(0, min(n, beyondAnyMaze))
}

// stat returns the reply to getStat, or "" for an unknown name.
func (g *Game) stat(name string) string {
	const scoreWithoutTrip = "2000" // As in the simulator.
	figure := func(value float64, known bool) string {
		if !known {
			return "-1"
		}
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	if name == "score" {
		if g.Trips == 0 {
			return scoreWithoutTrip
		}
		return figure(g.Score(), true)
	}
	for prefix, t := range map[string]Tally{"total-": g.Total, "best-run-": g.Best, "current-run-": g.trip} {
		known := prefix != "best-run-" || g.Trips > 0
		switch name {
		case prefix + "distance": // In whole cells, since mice parse it as an integer.
			return figure(float64(t.HalfSteps/2), known)
		case prefix + "turns":
			return figure(float64(t.Turns), known)
		case prefix + "effective-distance":
			return figure(t.effective.Points(), known)
		}
	}
	return ""
}
