package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestInBrowser(t *testing.T) {
	browser := startChromium(t)
	for name, test := range map[string]func(*testing.T, tab){
		"leaderboard": testLeaderboard, "keyboard": testKeyboard, "text stays text": testTextStaysText,
		"theme": testTheme, "phone": testPhone, "benchmarks": testBenchmarks, "public": testPublic,
		"no entries": testNoEntries, "many mazes": testManyMazes, "no scripts": testNoScripts,
		"picture": testPicture, "replay": testReplay, "cut walk": testCutWalk, "left out": testLeftOut,
		"mouse": testMouseReplay, "history": testHistory, "unknown address": testUnknownAddress, "alone": testAlone,
		"compiler output": testCompilerOutput, "failures": testFailures, "search": testSearch, "marks": testMarks,
		"small screens": testSmallScreens, "short row": testShortRow, "resets": testResets, "choosers after Back": testChoosersAfterBack,
	} {
		t.Run(name, func(t *testing.T) { test(t, newTab(t, browser)) })
	}
}

func keysContest(t *testing.T, more ...player) Report {
	return judged(t, generator.Spec{Kind: maze.Keys, Seed: 3}, 5, append(field(), more...))
}

func testLeaderboard(t *testing.T, page tab) {
	r := keysContest(t, player{name: "Élan"})
	page.open(r)
	const names = `texts("#standings .name")`
	page.expect(names, "shortest,depth-first,wanderer,gives-up,Élan")
	best, _ := r.Board.Best()
	page.expect(`texts(".optimum > :is(th, :nth-child(5))")`, fmt.Sprint("Optimum,", best))
	page.expect(`/Incomplete/.test(texts("#warnings")) && /namespaces/.test(texts(".masthead"))`, true)
	page.expect(`texts("#leaderboard .lead")`, r.Board.Rule)
	page.expect(`texts("#standings tbody .points, #standings summary").slice(0, 2)`, "90,Points, item by item")
	page.click("#standings summary")
	page.expect(`texts(".items dt")`, "+75,+3,+3,+3,+3,+3")

	page.click("#standings th:nth-child(2) button")
	page.expect(names, "depth-first,Élan,gives-up,shortest,wanderer")
	page.click("#standings th:nth-child(5) button")
	page.click("#standings th:nth-child(5) button")
	page.expect(names, "wanderer,depth-first,shortest,gives-up,Élan") // Those without steps stay last.
	page.expect(`texts("#grid tbody th")`, page.eval(names))

	page.do(chromedp.SendKeys(chromedp.CSS("#search"), "ELA"))
	page.expect(`[`+names+`, texts("#grid tbody th"), texts("#matches")]`, "Élan,Élan,1 of 5 match")
}

func testFailures(t *testing.T, page tab) {
	calls := 0
	once := func(m *maze.Maze, best maze.Route) maze.Route {
		if calls++; calls > 1 {
			return halfway(m, best)
		}
		return best
	}
	page.do(chromedp.EmulateViewport(1280, 300))
	page.open(judged(t, generator.Spec{Kind: maze.Potm}, 5, append(field()[:1], player{name: "solves-one", play: once})))
	page.click("#standings th:nth-child(4) button")
	page.expect(`texts("#standings .name, #standings tbody .why")`, "shortest,Length: optimal,solves-one,wrong answer on 4 mazes")
	page.expect(`$$("#leaderboard div").filter((e) => e.scrollHeight > e.clientHeight).length`, 0)
	page.do(chromedp.SendKeys(chromedp.CSS("#search"), "Wrong_answer"))
	page.expect(`texts("#standings .name")`, "solves-one")
}

func testSearch(t *testing.T, page tab) {
	r := keysContest(t)
	r.Board.Standings[1].Runs[0] = score.Run{Maze: "01", Verdict: record.RuntimeError}
	r.Board.Standings[2].Runs[0] = score.Run{Maze: "01", Verdict: record.TimeLimit}
	page.open(r)
	for query, want := range map[string]string{"time": "wanderer", "RUNTIME err": "depth-first", "ortes": "shortest", "wrong gives": "gives-up"} {
		page.eval(fmt.Sprintf(`($("#search").value = %q, $("#search").dispatchEvent(new Event("input")))`, query))
		page.expect(`texts("#standings .name")`, want)
	}
}

func testKeyboard(t *testing.T, page tab) {
	page.open(keysContest(t))
	page.eval(`$$("#standings summary").at(-1).focus()`)
	page.press(kb.Tab + kb.ArrowDown + kb.ArrowRight + kb.ArrowRight + kb.Enter)
	page.expect(`texts("#viewer-title")`, "depth-first on maze 03")
	page.expect(`location.hash`, "#entry=depth-first&maze=03")

	page.do(chromedp.Focus(chromedp.CSS("#next-entry")))
	page.press(kb.Enter)
	page.expect(`texts("#viewer-title")`, "wanderer on maze 03")
	page.do(chromedp.Focus(chromedp.CSS("#step")))
	page.press(kb.Home + kb.ArrowRight)
	page.expect(`texts("#progress")[0].split(" of")[0]`, "Step 1")

	page.press(kb.Escape)
	page.expect(`[$("dialog").open, document.activeElement.closest("td")?.cellIndex, location.hash]`, "false,3,")
}

func testTextStaysText(t *testing.T, page tab) {
	const markup = `</script><!--<img src=x onerror="document.title='run'">&amp;{{.}}` + "`${1}`"
	r := keysContest(t, player{name: markup, play: halfway, log: markup + "\x1b[31m\x00\xff"})
	r.Board.Name, r.Board.Warnings = markup, []string{markup}
	r.Benches = []score.Bench{ladder(markup)}
	s := &r.Board.Standings[slices.IndexFunc(r.Board.Standings, func(s score.Standing) bool { return s.Entry == markup })]
	s.Reason, s.Language, s.Notes, s.Items[0].Reason, s.Runs[0].Message = markup, markup, []string{markup}, markup, markup
	page.open(r)
	page.expect(`texts(".choices bdi")`, markup)
	page.view(markup, "01")
	page.expect(`[document.title, texts("#message"), $("#logs pre").textContent]`, markup+" on maze 01 · "+markup+","+markup+","+markup+"␀\ufffd")
	page.expect(`[$$("img").length, document.scripts.length, performance.getEntriesByType("resource").length]`, "0,2,0")
	page.expect(`/^default-src 'none'/.test($("[http-equiv=Content-Security-Policy]").content)`, true)
}

func testTheme(t *testing.T, page tab) {
	page.open(keysContest(t))
	const isDark = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`
	page.expect(isDark, false)
	must(chromedp.Call(page.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}))
	page.expect(`[`+isDark+`, texts("#theme")]`, "true,Light")
	page.click("#theme")
	page.expect(isDark, false)
	page.do(chromedp.Reload())
	page.expect(`[`+isDark+`, texts("#theme")]`, "false,Dark")
	page.eval(`localStorage.clear()`)
}

func testPhone(t *testing.T, page tab) {
	long := strings.Repeat("long", 30)
	const student = "Alexandria_Featherstonehaugh_Montgomery_1234567"
	r := keysContest(t, player{name: long, play: perfect}, player{name: student, play: halfway})
	r.Benches = []score.Bench{ladder("shortest", long)}
	page.do(chromedp.EmulateViewport(360, 700))
	page.open(r)
	page.expect(`$$(".growth").length`, 1)
	const overflowing = `$$("html, #leaderboard .card, .bench .card, dialog, .panes").filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.tagName)`
	page.expect(overflowing, "")
	const lefts = `new Set($$("#standings tr").map((row) => [...row.querySelectorAll(".figure")].map((e) => e.offsetLeft).join())).size`
	page.expect(lefts, 1)
	const brokenWords = `$$("#standings .name").flatMap((e) => [...e.childNodes]).filter((node) => {
		const range = new Range();
		range.selectNodeContents(node);
		return range.getClientRects().length > 1;
	}).map((node) => node.textContent)`
	page.expect(brokenWords, long)
	const small = `$$("button, select, summary, a, label, #search, #step").filter((e) => e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 44).map((e) => e.outerHTML)`
	page.expect(small, "")
	page.view(long, "05")
	page.expect(small, "")
	page.expect(overflowing, "")
	page.expect(`$("#play").getBoundingClientRect().bottom < innerHeight`, true)
}

func testBenchmarks(t *testing.T, page tab) {
	b := ladder("a", "b", "c", "d", "e", "f", "g")
	b.Entries[1].Cases[3] = score.Case{Maze: "301x301", Algorithm: "backtracker", Verdict: record.TimeLimit}
	b.Entries[2].Cases[3].Low, b.Entries[2].Cases[3].High = nil, nil
	page.open(Report{Benches: []score.Bench{b}})
	page.expect(`[$$(".median").length, $$(".interval").length / 3, texts(".intervals small")[1]]`, "6,5,time limit")
	page.expect(`$$(".median").map((e) => parseFloat(e.getAttribute("cx"))).every((x, i, all) => x > (all[i - 1] ?? 0) && x < 100)`, true)
	page.expect(`$$(".growth polyline").map((e) => e.points.length)`, "4,3,4,4,4,4")
	page.expect(`new Set($$(".growth .marker").map((e) => e.getAttribute("d"))).size`, 6)
	page.click(".choices label:nth-child(2) input")
	page.click(".choices label:nth-child(7) input")
	page.expect(`$$(".growth polyline").map((e) => e.points.length)`, "4,4,4,4,4,4")
}

func testPublic(t *testing.T, page tab) {
	r := keysContest(t)
	r.Public = true
	page.open(r)
	page.view("gives-up", "05")
	page.expect(`texts("#verdict, #stage, #remarks *, #logs *")`, "✗ Wrong answer: keys missing")
}

func testNoEntries(t *testing.T, page tab) {
	page.open(judged(t, generator.Spec{Kind: maze.Digits}, 1, nil))
	page.expect(`texts(".notice, #runs, nav a")`, "Leaderboard,No entry has been judged yet.")
}

func testManyMazes(t *testing.T, page tab) {
	page.open(judged(t, generator.Spec{Kind: maze.Digits, Rows: 6}, 2000, field()[:2]))
	page.expect(`$$("#grid td").length`, 2*12)
	page.do(chromedp.Focus(chromedp.CSS("#runs select")))
	page.press(kb.End)
	page.click("#grid td:last-child button")
	page.expect(`[texts("#viewer-title"), $("#canvas").checkVisibility()]`, "shortest on maze 2000,true")
}

func testNoScripts(t *testing.T, page tab) {
	must(chromedp.Call(page.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
	page.open(keysContest(t))
	page.expect(`texts("#standings .name, #runs")`, "shortest,depth-first,wanderer,gives-up")
}
