package page

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// inked is an expression for the number of the canvas's pixels that have a colour.
func inked(rgb string) string {
	return `(() => {
		const c = $("#canvas"), copy = new OffscreenCanvas(c.width, c.height).getContext("2d");
		copy.drawImage(c, 0, 0);
		const { data } = copy.getImageData(0, 0, c.width, c.height);
		const ink = new Uint32Array(Uint8Array.of(` + rgb + `, 255).buffer)[0];
		return new Uint32Array(data.buffer).reduce((n, pixel) => n + (pixel === ink), 0);
	})()`
}

// Some inks of the light theme.
const (
	pathInk  = "0x6f, 0xb1, 0xf5"
	bestInk  = "0xb9, 0x3c, 0x00"
	faultInk = "0xd6, 0x18, 0x2f"
	floorInk = "0xfc, 0xfb, 0xf7"
	twiceInk = "0xff, 0xd9, 0x8a"
)

func testPicture(t *testing.T, page tab) {
	r := judged(t, generator.Spec{Kind: maze.Potm}, 2, field())
	page.open(r)
	drawn := fmt.Sprintf("[%s, %s, %s].map(Boolean)", inked(pathInk), inked(bestInk), inked(faultInk))

	page.view("shortest", "02")
	page.expect(`texts("#verdict, #remarks p, #play")`, "★ Accepted, optimal")
	page.expect(drawn, "true,true,false")
	page.view("wanderer", "02")
	page.expect(`texts("#remarks p")[0].split(" at ")[0]`, "The path leaves the optimal route")

	page.view("gives-up", "02")
	run := r.Board.Standings[3].Runs[1]
	page.expect(`texts("#message, #remarks p")`, fmt.Sprintf("%s,The fault is at line %d, column %d.", run.Message, run.Line, run.Column))
	page.expect(drawn, "true,true,true")
	page.click("#show-best")
	page.expect(drawn, "true,false,true")
	small := page.eval(inked(faultInk))
	page.click("#zoom-in")
	page.click("#remarks button")
	page.expect(inked(faultInk)+" > 2 * "+small, true)
}

// testMarks runs the scripts on a blank page, since a report's own are out of a test's reach.
func testMarks(t *testing.T, page tab) {
	for _, kind := range []maze.Kind{maze.Potm, maze.Digits} {
		r := judged(t, generator.Spec{Kind: kind, Rows: 35}, 1, field())
		c := must(newContent(r))
		must(0, c.attach(maxBytes))
		m := must(maze.Parse("", r.Board.Mazes[0].Text, kind))
		var want []string
		for _, s := range r.Board.Standings {
			var cells []int
			for _, p := range validator.Marked(m, outputOf(r, s.Runs[0].ID).Answer) {
				cells = append(cells, m.Index(p))
			}
			slices.Sort(cells)
			want = append(want, fmt.Sprint(cells))
		}
		page.eval(fmt.Sprintf(`Object.assign(document.body, {id: "data", textContent: %q})`, bytes.Join(must(c.json()), nil)))
		page.expect(`(() => {`+joinAssets("assets/*.js")+`
			return Promise.all(contest.entries.map(async (entry) => {
				const { path } = await loadScene(contest.mazes[0], (await unpackJSON(entry.runs))[0].drawing);
				return "[" + [...path.keys()].filter((cell) => path[cell]).join(" ") + "]";
			}));
		})()`, strings.Join(want, ","))
	}
}

func testReplay(t *testing.T, page tab) {
	r := keysContest(t)
	page.open(r)
	seek := func(step int) {
		page.eval(fmt.Sprintf(`($("#step").value = %d, $("#step").dispatchEvent(new Event("input")))`, step))
	}

	// The browser must walk where the game did, forwards and backwards.
	m := must(maze.Parse("", r.Board.Mazes[3].Text, maze.Keys))
	for _, s := range r.Board.Standings {
		page.view(s.Entry, "04")
		walk := validator.Marked(m, outputOf(r, s.Runs[3].ID).Answer)
		for _, step := range []int{len(walk) / 2, 1, len(walk) - 1} {
			game, cells := validator.NewGame(m), map[maze.Point]bool{}
			for _, p := range walk[:step+1] {
				game.Move(p)
				cells[p] = true
			}
			held, total := game.Keys()
			seek(step)
			page.expect(`texts("#progress")`, fmt.Sprintf("Step %s of %s · keys %d of %d · revisits %s",
				number(step), number(len(walk)-1), held, total, number(step+1-len(cells))))
		}
	}

	page.view("wanderer", "04")
	cleared := page.eval(inked(floorInk))
	page.expect(inked(twiceInk), 0)
	page.click("#show-heat")
	page.expect(inked(twiceInk)+" > 0", true)
	page.click("#show-heat")
	seek(0)
	page.expect(inked(floorInk)+" < "+cleared+" / 10", true)

	for _, button := range []string{"#step-back", "#step-forward", "#step-forward", "#step-back"} {
		page.click(button)
	}
	page.expect(`[$("#step").value, $("#speed").options[0].text]`, "1,1 step/s")
	seek(0)

	page.click("#play")
	page.expect(`[$("#step").value > 0, texts("#play")]`, "true,Pause")
	page.click("#play")
	paused := page.eval(`$("#step").value`)
	page.expect(`new Promise((done) => setTimeout(() => done([$("#step").value, texts("#play")]), 150))`, paused+",Play")
}

func testCutWalk(t *testing.T, page tab) {
	r := keysContest(t)
	whole := r
	r.EachOutput = oneByOne(func(id int64) record.Output {
		out := outputOf(whole, id)
		out.Answer = out.Answer[:min(len(out.Answer), 5)]
		return out
	})
	page.open(r)
	page.view("gives-up", "04")
	page.expect(`[texts("#remarks p"), texts("#progress")[0].split(" · ")[0]]`,
		"The walk is cut: only its first 5 steps were stored.,Step 5 of the first 5")
	page.expect(inked(faultInk), 0)
}

func testSmallScreens(t *testing.T, page tab) {
	page.open(keysContest(t))
	const scrolled = `$$("dialog, dialog *").some((e) => e.scrollTop > 0)`
	for _, screen := range [][2]int64{{844, 390}, {667, 375}, {390, 844}} {
		page.do(chromedp.EmulateViewport(screen[0], screen[1]))
		page.view("gives-up", "04")
		page.expect(`$("#canvas").clientHeight >= 290`, true)
		page.expect(`$$("#canvas, #play, #step").every((e) => e.getBoundingClientRect().bottom <= innerHeight)`, true)
		page.expect(`$(".panes").scrollWidth <= innerWidth`, true)

		page.eval(`$("#logs").scrollIntoView()`)
		page.expect(scrolled, true)
		page.click("#close")
		page.expectNoRun()
		page.view("gives-up", "03")
		page.expect(scrolled, false)
	}
}

func testShortRow(t *testing.T, page tab) {
	r := judged(t, generator.Spec{Kind: maze.Potm}, 1, field()[:1])
	m, run := must(maze.Parse("", r.Board.Mazes[0].Text, maze.Potm)), &r.Board.Standings[0].Runs[0]
	for _, whole := range [][]byte{outputOf(r, run.ID).Answer, r.Board.Mazes[0].Text} { // with a path, and without
		answer := slices.Delete(slices.Clone(whole), 3*(m.Cols+1)-3, 3*(m.Cols+1)-1)
		run.Verdict, run.Length, run.Fault = record.WrongAnswer, nil, string(validator.Check(m, answer, validator.Options{}).Fault)
		r.EachOutput = oneByOne(func(int64) record.Output { return record.Output{Answer: answer, Stderr: []byte("a log")} })
		page.open(r)
		page.view("shortest", "01")
		page.expect(`texts("#remarks p")[0]`, fmt.Sprintf("The fault is at line 3, column %d.", m.Cols-1))
		page.expect(inked(faultInk)+" > 0", true)
	}
}

func testCompilerOutput(t *testing.T, page tab) {
	const name, line = "a&b #1+é", "main.c:1: error\n"
	r := keysContest(t, player{name: name, play: halfway, log: strings.Repeat(line, 1000)}, player{name: "talks", play: perfect, log: strings.Repeat("three é\n", 1000)})
	s := &r.Board.Standings[slices.IndexFunc(r.Board.Standings, func(s score.Standing) bool { return s.Entry == name })]
	for i := range s.Runs {
		s.Runs[i].Verdict, s.Runs[i].Fault = record.CompileError, ""
		s.Results[i] = score.ResultOf(&record.Run{Verdict: record.CompileError})
	}
	r.Board.Standings[4].Runs[1].Fault = string(validator.EndUnmarked)
	r.Board.Standings[4].Runs[2].Verdict = record.RuntimeError
	page.open(r)
	page.do(chromedp.SendKeys(chromedp.CSS("#search"), "compile"))
	page.expect(`texts("#standings .name")`, name)
	page.click("#standings a")
	page.expect(`texts("#stage, #remarks *, #logs summary, #logs pre")`, "Compiler output,"+strings.Repeat(line, 1000))
	page.expect(`$("#logs pre").clientWidth > 1000`, true)

	page.view("talks", "01")
	page.expect(`[...new Set($("#logs pre").textContent.trim().split("\n"))]`, "three é,[... cut here; mazejudge show prints more ...]")

	page.view("gives-up", "02")
	page.expect(`texts("#verdict, #logs pre")`, "✗ Wrong answer: did not end at the exit,out of ideas\n")
	page.view("gives-up", "03")
	page.expect(`texts("#verdict")`, "✗ Runtime error")
}

func testLeftOut(t *testing.T, page tab) {
	r := crowded(t)
	page.do(chromedp.Navigate(save(t, written(t, r, len(written(t, r, maxBytes))-30_000))))
	page.click("#omissions summary")
	entry, mazes, _ := strings.Cut(page.eval(`texts("#omissions li")[0]`), ": no replay on ")
	page.view(entry, mazes[:2])
	page.expect(`[texts("#remarks p")[0].split(",")[0], texts("#play")]`, "This run's replay was left out,")
}

var number = report.Functions["number"].(func(int) string)
