package page

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// inView is an expression for the run that is open, if any, and the tab's title.
const inView = `[texts("#viewer-title"), document.title]`

func (t tab) expectRun(run string) {
	t.Helper()
	t.expect(inView, run+","+run+" · Spring maze project")
}

func (t tab) expectNoRun() {
	t.Helper()
	t.expect(inView, ",Spring maze project")
}

func testHistory(t *testing.T, page tab) {
	page.open(keysContest(t))
	page.click("#standings tbody button")
	page.expectRun("shortest on maze 01")
	page.eval(`history.back()`)
	page.expectNoRun()
	page.eval(`history.forward()`)
	page.expectRun("shortest on maze 01")

	page.click("#next-maze")
	page.expectRun("shortest on maze 02")
	page.click("#next-entry")
	page.expectRun("depth-first on maze 02")
	page.press(kb.Escape)
	page.expectNoRun()
	for _, run := range []string{"depth-first on maze 02", "shortest on maze 02", "shortest on maze 01"} {
		page.eval(`history.back()`)
		page.expectRun(run)
	}
	page.eval(`history.back()`)
	page.expectNoRun()
	page.eval(`history.go(3)`)
	page.expectRun("depth-first on maze 02")
}

func testUnknownAddress(t *testing.T, page tab) {
	page.do(chromedp.Navigate(save(t, written(t, keysContest(t), maxBytes)) + "#entry=shortest&maze=99"))
	page.expect(`texts("#missing span, #viewer-title")`, "There is no maze “99” here.")
	for address, want := range map[string]string{
		"entry=<b>&maze=01": "There is no entry “<b>” here.", "maze=01": "The address names no entry.", "runs": "",
	} {
		page.view("shortest", "01")
		page.expect(`texts("#missing")`, "")
		page.eval(fmt.Sprintf("location.hash = %q", address))
		page.expectNoRun()
		page.expect(`texts("#missing span")`, want)
	}
}

func testAlone(t *testing.T, page tab) {
	board := keysContest(t).Board
	board.Standings = board.Standings[:1]
	css, script := ViewerAssets()
	viewer := must(Viewer(Report{Board: board, EachOutput: oneByOne(func(int64) record.Output { return record.Output{} })}))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><title>Spring maze project</title><link rel="icon" href="data:,">`)
		if r.URL.Path == "/viewer" {
			fmt.Fprintf(w, `<style>%s</style><a id="back" href="/submission"></a>%s<script type="module">%s</script>`, css, viewer, script)
		} else {
			fmt.Fprint(w, `<p id="submission">The submission</p>`)
		}
	}))
	defer server.Close()
	page.do(chromedp.Navigate(server.URL + "/viewer#maze=99"))
	page.expect(`texts("#missing span, #viewer-title")`, "There is no maze “99” here.")
	page.eval(`location.hash = "maze=02"`)
	page.expectRun("shortest on maze 02")
	page.click("#next-maze")
	page.expectRun("shortest on maze 03")
	page.eval(`history.back()`)
	page.expectRun("shortest on maze 02")
	page.click("#close")
	page.do(chromedp.WaitVisible(chromedp.CSS("#submission")))
}

// A browser that puts a reader's choices back tells no script of it.
func testChoosersAfterBack(t *testing.T, page tab) {
	r := judged(t, generator.Spec{Kind: maze.Digits, Rows: 6}, 14, field()[:2])
	r.Benches = []score.Bench{ladder("a", "b")}
	page.open(r)
	const agree = `[$("#runs select").value.startsWith(texts("#grid thead bdi")[0]), $$(".choices :checked").length == $$(".growth polyline").length]`
	page.click(".choices input")
	page.do(chromedp.Focus(chromedp.CSS("#runs select")))
	page.press(kb.End)
	page.expect(`texts("#grid thead bdi")`, "13,14")
	page.do(chromedp.Navigate(save(t, []byte("<p id=elsewhere>"))))
	page.eval(`setTimeout(() => history.back())`)
	page.expect(`[document.readyState, $$(".growth").length]`, "complete,1")
	page.expect(`new Promise((done) => setTimeout(() => done(`+agree+`), 200))`, "true,true")

	page.view("shortest", "01")
	page.click("#close")
	page.expectNoRun()
	page.do(chromedp.Focus(chromedp.CSS("#runs select")))
	page.press(kb.End)
	page.eval(`history.back()`)
	page.expectRun("shortest on maze 01")
	page.expect(agree, "true,true")
}
