package web

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/mazejudge/mazejudge/testdata/browser"
)

var screenshots = flag.String("screenshots", "", "save a picture of each screen in this folder")

// A tab is someone at a browser.
type tab struct {
	browser.Tab
	url string
}

func (f *fixture) openTab(chromium context.Context) tab {
	return tab{browser.NewTab(f.T, chromium), f.url}
}

// loading runs steps that lead to another page, and waits for that.
func (t tab) loading(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if _, err := chromedp.RunResponse(t.Ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

func (t tab) open(path string) { t.Helper(); t.Do(chromedp.Navigate(t.url + path)) }

// control waits for the first visible link, button or summary whose text begins so.
func (t tab) control(text string) chromedp.JSPath {
	t.Helper()
	path := fmt.Sprintf(`[...document.querySelectorAll("a, button, summary")].find((e) => e.checkVisibility() && e.textContent.trim().startsWith(%q))`, text)
	t.Expect("!!"+path, true)
	return chromedp.JSPath(path)
}

// follow clicks a link or a form's button.
func (t tab) follow(text string) { t.Helper(); t.loading(chromedp.Click(t.control(text))) }

func (t tab) click(text string) { t.Helper(); t.Do(chromedp.Click(t.control(text))) }

// fill sets fields, given as names and values.
func (t tab) fill(fields ...string) {
	t.Helper()
	for i := 0; i < len(fields); i += 2 {
		t.Eval(fmt.Sprintf(`$$("[name=%s]").find((e) => e.checkVisibility()).value = %q`, fields[i], fields[i+1]))
	}
}

// attach chooses a file for the page's file input.
func (t tab) attach(name, content string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(os.WriteFile(path, []byte(content), 0o600))
	t.Do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{path}))
}

// sees waits until an element's visible text holds a text.
func (t tab) sees(selector, text string) {
	t.Helper()
	t.Expect(fmt.Sprintf(`((shown) => shown.includes(%q) || shown)($$(%q).map((e) => e.innerText).join(" ").replace(/\s+/g, " "))`, text, selector), true)
}

// splitWords lists the short words that a page breaks, and the figures that it parts from their "points".
const splitWords = `$$("main :is(bdi, strong, small, span, td, th)").flatMap((e) => [...e.childNodes]).filter((node) => node instanceof Text)
	.flatMap((node) => [...node.data.matchAll(/^[\d.]+ points$|\b[a-z]{2,12}\b/gi)].filter((word) => {
		const range = new Range();
		range.setStart(node, word.index);
		range.setEnd(node, word.index + word[0].length);
		return new Set([...range.getClientRects()].map((box) => box.top)).size > 1 && !node.parentElement.closest("pre, .password");
	}).map((word) => word[0]))`

// inspect checks what must hold of every screen: its links and pictures
// work, its fields have labels, it fits a desktop and a phone, and axe-core finds nothing serious on either.
func (t tab) inspect(name string) {
	t.Helper()
	t.Expect(`$$("input:not([type=hidden], [hidden]), textarea, select").filter((e) => !e.labels.length && !e.ariaLabel).map((e) => e.name)`, "")
	t.Expect(`$$("details[open] img").every((e) => (e.loading = "eager") && e.naturalWidth > 0)`, true)
	broken := t.Eval(`Promise.all($$("a[href^='/'], a[href^='?']").map(async ({href}) => {
		if (sessionStorage[href]) return "";
		sessionStorage[href] = "checked";
		return (await fetch(href, {method: "HEAD"})).ok ? "" : href;
	}))`)
	if strings.Trim(broken, ",") != "" {
		t.Errorf("%s has broken links: %s", name, broken)
	}
	for _, device := range []struct {
		width  int64
		scheme string
	}{{390, "dark"}, {1280, "light"}} {
		t.Do(chromedp.EmulateViewport(device.width, 800))
		if t.Eval(`document.documentElement.scrollWidth <= innerWidth`) != "true" {
			t.Errorf("%s is wider than %d pixels", name, device.width)
		}
		if split := t.Eval(splitWords); split != "" {
			t.Errorf("%s at %d pixels breaks %s", name, device.width, split)
		}
		must(chromedp.Call(t.Ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: device.scheme}}}))
		if faults := t.Audit(); faults != "" {
			t.Errorf("axe-core finds on %s at %d pixels:\n%s", name, device.width, faults)
		}
		if *screenshots != "" {
			picture := must(chromedp.Run(t.Ctx, chromedp.FullScreenshot(100)))
			check(os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", name, device.width)), picture, 0o600))
		}
	}
}

// The journeys run without axe-core too, but then check less.
func TestAxeFindsAFault(t *testing.T) {
	browser.NeedAxe(t)
	tab := serveWithoutJudging(t, small).openTab(browser.Start(t))
	tab.open("/login")
	tab.Eval(`$("main button").textContent = ""`)
	if faults := tab.Audit(); !strings.Contains(faults, "button-name") {
		t.Errorf("a button without a name gives %q", faults)
	}
}
