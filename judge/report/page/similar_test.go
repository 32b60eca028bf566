package page

import (
	"bytes"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/mazejudge/mazejudge/judge/score/similarity"
)

func similarPage(t *testing.T, sources map[string]string) []byte {
	t.Helper()
	var entries []similarity.Entry
	for name, source := range sources {
		entries = append(entries, similarity.Entry{Name: name, Language: "c", Files: []similarity.File{{Name: name + ".c", Text: source}}})
	}
	c, err := similarity.Compare(t.Context(), entries, nil)
	if err != nil {
		t.Fatal(err)
	}
	var page bytes.Buffer
	if err := WriteSimilar(&page, c, 0); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

func TestSimilarPageInChromium(t *testing.T) {
	const (
		markup = `<img src=x onerror=alert(1)>`
		shared = "if (row < 0 ||\n    row >= 75) return puts(\"</pre>" + markup + "\");"
	)
	tab := newTab(t, startChromium(t))
	tab.do(chromedp.Navigate(save(t, similarPage(t, map[string]string{
		markup:  "// \u202e mine\n" + shared,
		"far":   strings.Repeat("\n", 500) + strings.ReplaceAll(shared, "row", "y") + "\n" + strings.Repeat("z", 500) + strings.Repeat("\n", 100),
		"other": "int main(void) { for (;;); }",
	}))))
	tab.expect(`texts("#pair-1 h3")`, markup+",far")
	tab.expect(`$$("img").length`, 0)
	tab.expect(`$$("#pair-1 .pane:first-child pre code").map((line) => line.textContent).join("\n")`, `// \u202e mine`+"\n"+shared)
	tab.expect(`texts("#pair-1 .pane:first-child mark").join("\n")`, shared)
	tab.expect(`texts(".place")`, "The highest of 3 pairs.,Of 3 pairs, 2 others score as high.,Of 3 pairs, 2 others score as high.")
	tab.expect(`$$("#pair-1 .pane").map((pane) => pane.offsetTop).reduce((a, b) => a == b)`, true)

	for _, match := range []string{"#a1-1", "#pair-1 mark"} {
		tab.eval(`($("#pair-1 .panes").scrollIntoView({block: "center"}), $("#b1-1").closest(".source").scrollTop = 0)`)
		page := tab.eval(`scrollY`)
		tab.click(match)
		tab.expect(`$$("#a1-1, #b1-1").map((a) => { const { x, y } = a.getBoundingClientRect(); return document.elementFromPoint(x + 5, y + 5) == a; })`, "true,true")
		tab.expect(`[scrollY, $("#b1-1").closest(".source").scrollTop > 1000]`, page+",true")
	}

	tab.do(chromedp.EmulateViewport(360, 700))
	tab.expect(`document.documentElement.scrollWidth`, 360)
}

func TestSimilarPageStaysSmall(t *testing.T) {
	page := similarPage(t, map[string]string{"a": strings.Repeat("\n", 1<<20), "b": "int x;"})
	if len(page) > 200_000 || !bytes.Contains(page, []byte("The rest is left out")) {
		t.Errorf("a source of a million lines gives a page of %d bytes", len(page))
	}
}
