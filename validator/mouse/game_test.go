package mouse_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/mouse"
)

// The goal is cell (2, 2), which is open to the west alone.
const field = `o---o---o---o---o---o
|                   |
o   o   o   o   o   o
|                   |
o   o   o---o   o   o
|         G |       |
o   o   o---o   o   o
|                   |
o   o   o   o   o   o
| S |               |
o---o---o---o---o---o
`

// trip costs 2 + 1 + 2.
const trip = "moveForward 2\nturnRight\nmoveForward 2\n"

// home leads back from the goal, and costs 2 + 2 + 1 + 2 + 2.
const home = "turnLeft\nturnLeft\nmoveForward 2\nturnLeft\nmoveForward 2\nturnLeft\nturnLeft\n"

func parse(t testing.TB, text string) *maze.Maze {
	m, err := maze.Parse("m", []byte(text), maze.Mouse)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestReplies(t *testing.T) {
	for name, dialogue := range map[string]string{
		"size":    "mazeWidth=5, mazeHeight=5, wasReset=false",
		"sensors": "wallFront=false, wallLeft=true, wallRight=true, wallBack=true, wallFrontRight=true",
		"range":   "wallFront 8=false, wallFront 9=true, wallFront 0=false, wallRight x=true, wallFront 99999999999999999999=true",
		"on an edge": "moveForwardHalf=ack, wallLeft=true, wallRight=true, wallFrontRight=false, wallFrontLeft=true, " +
			"wallBackRight=true, wallBackLeft=true, wallBack=false, wallBack 2=true, wallFrontRight 3=false, wallFrontRight 4=true",
		"a post is in the way":    "turnRight45=ack, moveForwardHalf=crash, getStat total-distance=0",
		"a crash goes part way":   "moveForward 9=crash, wallFront=true, getStat total-distance=4, getStat total-effective-distance=3",
		"no distance is a crash":  "moveForward 0=crash, moveForward -1=crash, moveForward 1.5=crash, getStat total-distance=0",
		"half steps":              "moveForwardHalf 5=ack, getStat total-distance=2, getStat current-run-distance=2, getStat total-effective-distance=2.25",
		"turns":                   "turnLeft90=ack, turnRight90=ack, turnLeft45=ack, getStat total-turns=3, getStat current-run-turns=0",
		"no figure yet":           "getStat score=2000, getStat best-run-turns=-1, getStat best-run-distance=-1, getStat best-run-effective-distance=-1",
		"a trip":                  "moveForward 2=ack, turnRight=ack, moveForward 2=ack, getStat score=5.5, getStat best-run-turns=1, getStat best-run-distance=4",
		"a trip of half steps":    "moveForward 2=ack, turnRight=ack, moveForwardHalf 3=ack, getStat best-run-distance=3, getStat best-run-effective-distance=3.5",
		"a reset":                 "moveForward=ack, turnRight=ack, ackReset=ack, wallLeft=true, getStat total-effective-distance=1, moveForward=ack, getStat current-run-effective-distance=16",
		"spaces":                  "  moveForward   2 =ack, getStat total-distance=2",
		"drawing and other lines": "setWall 0 0 n=, setText 0 0 a b=, hello=, =, turnLeft 2=, moveForward 1 1=, getStat=, getStat speed=, wallFront=false",
	} {
		g := mouse.NewGame(parse(t, field))
		for exchange := range strings.SplitSeq(dialogue, ", ") {
			command, want, _ := strings.Cut(exchange, "=")
			if got := g.Do(command); got != want {
				t.Errorf("%s: %q got %q, want %q", name, command, got, want)
			}
		}
	}
}

func TestScores(t *testing.T) {
	for name, test := range map[string]struct {
		commands    string
		trips       int
		best, score float64
	}{
		"one trip":                          {trip, 1, 5, 5.5},
		"turns at the start precede a trip": {"turnLeft\nturnRight\n" + trip, 1, 5, 5.7},
		"the west edge is in the goal":      {"moveForward 2\nturnRight\nmoveForwardHalf 3\n", 1, 4.5, 4.95},
		"a crash may end in the goal":       {"moveForward 2\nturnRight\nmoveForward 9\n", 1, 5, 5.5},
		"a diagonal":                        {"moveForwardHalf\nturnRight45\nmoveForwardHalf 2\nturnLeft45\nmoveForwardHalf\nturnRight\nmoveForwardHalf\n", 1, 5.5, 6.05},
		"the cheapest trip counts":          {"moveForward\nturnLeft\nturnRight\nmoveForward\nturnRight\nmoveForward 2\n" + home + trip, 2, 5, 7.1},
		"coming home drops a trip":          {"moveForward\nturnLeft\nturnLeft\nmoveForward\nturnLeft\nturnLeft\n" + trip, 1, 5, 6.1},
		"entering again is not a trip":      {trip + "turnLeft\nturnLeft\nmoveForward\nturnLeft\nturnLeft\nmoveForward\n", 1, 5, 6.1},
		"resets in a row cost 15":           {"ackReset\nackReset\n" + trip, 1, 20, 22},
		"an unused reset is free":           {trip + "ackReset\n", 1, 5, 5.5},
		"the fifth trip ends it":            {strings.Repeat(trip+home, 9), 5, 5, 11.1},
		"movement 20,000 ends it":           {strings.Repeat("turnLeft\n", 20_000) + trip, 0, 0, 2000},
	} {
		g := mouse.Play(parse(t, field), []byte(test.commands))
		if g.Trips != test.trips || g.Best.Cost().Points() != test.best || g.Score() != test.score {
			t.Errorf("%s: %d trips, the best %v, score %v; want %+v", name, g.Trips, g.Best.Cost().Points(), g.Score(), test.score)
		}
	}
}

func TestPassingThroughTheGoalIsNotATrip(t *testing.T) {
	open := strings.Replace(field, "G |", "G  ", 1)
	if g := mouse.Play(parse(t, open), []byte("moveForward 2\nturnRight\nmoveForwardHalf 5\n")); g.Trips != 0 {
		t.Errorf("a move that ended on the goal's east edge completed %d trips", g.Trips)
	}
}

func TestTranscriptHoldsOnlyChanges(t *testing.T) {
	g := mouse.Play(parse(t, field), []byte(`setText 1 1 héllo,	wide world
setWall 0 0 e
setWall 1 0 w
setWall 4 4 n
setColor 9 9 r
setColor 0 0 G
wallFront
moveForward
clearAllColor
clearAllText
setColor 0 0 G
turnLeft
setColor 0 0 z
clearWall 1 0 w
`))
	want := "setWall 4 4 n\nsetWall 1 0 w\nsetColor 0 0 G\nsetText 1 1 h?llo,?wid\nmoveForward\nclearText 1 1\nturnLeft\nclearWall 1 0 w\n"
	if got := string(g.Transcript()); got != want || g.UnknownLine != 13 {
		t.Errorf("line %d is unknown, and the transcript is\n%s", g.UnknownLine, got)
	}
}

func TestTranscriptIsBounded(t *testing.T) {
	m := maze.NewMouse(64, 64)
	m.SetGoals(m.Centre())
	g := mouse.NewGame(m)
	for i := 0; !g.Over(); i++ {
		for j := range 5 {
			x, y := (5*i+j)%64, (5*i+j)/64%64
			g.Do(fmt.Sprintf("setText %d %d %010d", x, y, i))
			g.Do(fmt.Sprintf("setColor %d %d r", x, y))
			g.Do(fmt.Sprintf("setWall %d %d %c", x, y, "ne"[i/1000%2]))
		}
		g.Do("ackReset")
		g.Do("ackReset")
		g.Do("moveForwardHalf 123456789")
	}
	transcript := g.Transcript()
	if len(transcript) > 2_000_000 || !g.Replay().Cut || !strings.Contains(string(transcript), " 0000019999\n") {
		t.Errorf("a transcript of %d bytes, which must be cut but show the last drawing", len(transcript))
	}
	if !reflect.DeepEqual(mouse.Play(m, transcript).Replay(), g.Replay()) {
		t.Error("the transcript gives another replay")
	}
}

func FuzzGame(f *testing.F) {
	f.Add(trip + "setText 1 1  a\nackReset\nsetWall 0 0 s\n" + trip + home)
	f.Add("moveForwardHalf\nturnRight45\nwallBackLeft 3\nmoveForwardHalf 9\ngetStat score\nsetColor 4 4 V\nclearAllColor\n")
	m := parse(f, field)
	f.Fuzz(func(t *testing.T, lines string) {
		g := mouse.NewGame(m)
		for line := range strings.SplitSeq(lines, "\n") {
			if reply := g.Do(line); strings.ContainsAny(reply, " \n") || m.At(g.At) == maze.Wall {
				t.Fatalf("%q got %q, and left the mouse at %v", line, reply, g.At)
			}
		}
		again := mouse.Play(m, g.Transcript())
		if again.Score() != g.Score() || again.UnknownLine != 0 || !reflect.DeepEqual(again.Replay(), g.Replay()) {
			t.Fatalf("the transcript plays differently:\n%s", g.Transcript())
		}
		if undrawn := mouse.PlayUndrawn(m, g.Transcript()); undrawn.Score() != g.Score() || !slices.Equal(mouse.Walk(m, undrawn.Replay().Steps), mouse.Walk(m, g.Replay().Steps)) {
			t.Fatalf("without its drawing, the mouse moves differently:\n%s", g.Transcript())
		}
	})
}
