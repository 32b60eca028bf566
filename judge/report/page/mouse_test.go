package page

import (
	"testing"

	"github.com/mazejudge/mazejudge/testdata/results"

	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// mouseContest has one run, in which the mouse draws a true wall, a false one and a text, and crashes.
func mouseContest() Report {
	return mousePlaying([]byte("setWall 0 0 e\nmoveForward\nsetWall 2 2 s\nsetText 2 0 <b>\nturnRight45\nclearWall 2 2 s\nturnRight45\nmoveForward 2\n"))
}

func mousePlaying(answer []byte) Report {
	const text = "o---o---o---o\n|           |\no   o---o   o\n|     G |   |\no   o---o   o\n| S |       |\no---o---o---o\n"
	m := must(maze.Parse("", []byte(text), maze.Mouse))
	best := must(solver.Solve(m))
	board := must(results.Board(score.Facts{
		Rules: kindOf(maze.Mouse).Rules,
		Round: record.Round{Kind: "mouse", Mazes: []record.Case{{ID: 1, Name: "01", Text: []byte(text), Rows: 3, Cols: 3,
			Route: best.Route.String(), Best: best.Length, Proven: true, BestScore: best.OptimalTrip}}},
		Entries: []record.Entry{{ID: 1, Name: "draws", Status: record.Competing, Versions: []record.Version{{ID: 1, Number: 1}}}},
	}, []record.Run{{ID: 1, VersionID: 1, MazeID: 1, Verdict: record.Accepted, Measures: must(kindOf(maze.Mouse).Open(record.Case{Text: m.Bytes()})).Check(answer).Measures}}))
	return Report{Board: board, EachOutput: oneByOne(func(int64) record.Output { return record.Output{Answer: answer} })}
}

// The last reset costs nothing, since no trip follows it.
func testResets(t *testing.T, page tab) {
	const fact = `$$("#facts dt").find((e) => e.textContent == "Reset penalty")?.nextSibling.textContent`
	const trip = "moveForward\nturnRight\nmoveForward\n"
	for answer, want := range map[string]string{
		trip + "ackReset\n":                       "undefined",
		trip + "ackReset\nackReset\n" + trip:      "15 in all",
		"ackReset\n" + trip + "ackReset\n" + trip: "30 in all, 15 in the best trip",
	} {
		page.open(mousePlaying([]byte(answer)))
		page.view("draws", "01")
		page.expect(fact, want)
	}
}

func testMouseReplay(t *testing.T, page tab) {
	const drawnWallInk, mouseInk = "0xff, 0xc9, 0x33", "0x8a, 0x35, 0xd6"
	page.open(mouseContest())
	page.expect(`texts("#standings tbody td:nth-child(4)")`, "4.4")
	page.view("draws", "01")
	page.expect(`texts("#verdict, #remarks p")`, "✓ Accepted, with a score of 4.4,Its best trip runs from step 0 to step 4.,Its first crash is at step 4.")
	page.expect(`texts("#progress")`, "Step 4 of 4 · moveForward 2: crash · cell (1, 1), facing east")

	// The false wall is there at step 1 alone. Where it is not, only the crash has its ink.
	seek := func(step string) {
		page.eval(`($("#step").value = ` + step + `, $("#step").dispatchEvent(new Event("input")))`)
	}
	drawn := "[" + inked(drawnWallInk) + ", " + inked(faultInk) + ", " + inked(mouseInk) + "].map(Boolean)"
	seek("2")
	page.expect(`texts("#progress")`, "Step 2 of 4 · turnRight45 · cell (0, 1), facing north-east")
	page.expect(drawn, "true,false,true")
	seek("1")
	page.expect(drawn, "true,true,true")
	page.click("#step-forward")
	page.expect(`$("#step").value`, 2)
	page.click("#step-back")
	page.click("#show-drawing")
	page.expect(drawn, "false,false,true")

	// The walk stands out from the floor in both themes.
	const contrast = `(() => {
		const light = (name) => {
			document.body.style.color = "var(--" + name + ")";
			const [r, g, b] = getComputedStyle(document.body).color.match(/\d+/g).map((c) => (c / 255) ** 2.2);
			return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
		};
		return Math.max(light("trail") / light("floor"), light("floor") / light("trail"));
	})()`
	for _, theme := range []string{"light", "dark"} {
		page.eval(`document.documentElement.dataset.theme = "` + theme + `"`)
		page.expect(contrast+" > 2", true)
	}
}
