package page

import (
	"bytes"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestAPointOfAComparisonOpensBothReplays(t *testing.T) {
	page := newTab(t, startChromium(t))
	const name = "<b>new</b>"
	failsTheLargest := func(m *maze.Maze, best maze.Route) maze.Route {
		if m.Rows > 40 {
			return halfway(m, best)
		}
		return depthFirst(1, false)(m, best)
	}
	r := judged(t, generator.Spec{Kind: maze.Keys}, 7, []player{{name: name, play: failsTheLargest}, {name: "old", play: perfect}})
	trials := map[string]judge.Trial{}
	for i, s := range r.Board.Standings {
		trial := judge.Trial{Board: r.Board}
		trial.Board.Standings = r.Board.Standings[i : i+1]
		for _, run := range s.Runs {
			trial.Outputs = append(trial.Outputs, outputOf(r, run.ID))
		}
		trials[s.Entry] = trial
	}
	var file bytes.Buffer
	must(0, WriteComparison(&file, report.Compare(trials[name], trials["old"], nil)))
	page.do(chromedp.Navigate(save(t, file.Bytes())))
	page.expect(`texts("#conclusion p")`, name+" is worse than old: it fails 1 maze that old solves; where both solve, it is worse, by about 470%.")
	page.expect(`[$$("#scatter a").length, $$("#scatter .unsolved").length, $$("#scatter .better").length]`, "7,1,0")

	both := func(expression string) string {
		return `$$(".side").map(({ shadowRoot }) => (id) => shadowRoot.getElementById(id)).map((part) => ` + expression + `)`
	}
	page.click(`#scatter .unsolved .marker`)
	page.expect(`texts("#pair-title, #sides h3")`, "Maze 07,"+name+",old")
	page.expect(both(`part("verdict").className`), "failed,best")
	page.expect(both(`part("canvas").width > 400 && part("step").value === part("step").max`), "true,true")
	page.click("#play-both")
	page.expect(both(`part("play").textContent`), "Pause,Pause")
	page.click("#previous-maze")
	page.expect(both(`part("verdict").className + part("play").textContent`), "solvedPlay,bestPlay")
	page.click("#close")
	page.expect(`[$("#pair").open, location.hash]`, "false,")

	page.do(chromedp.EmulateViewport(375, 700))
	page.expect(`document.documentElement.scrollWidth`, 375)
	page.click("#regressions a")
	page.expect(`[texts("#pair-title"), $("#sides").scrollWidth]`, "Maze 07,375")

	// A score below 0 is not a failure.
	trials[name].Board.Standings[0].Runs[0].Score = new(-1.0)
	file.Reset()
	must(0, WriteComparison(&file, report.Compare(trials[name], trials["old"], nil)))
	page.do(chromedp.Navigate(save(t, file.Bytes())))
	page.expect(`[$$("#scatter .unsolved").length, $$("#scatter .better").length]`, "1,1")
}
