package page

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// startChromium starts a browser for the length of a test.
func startChromium(t testing.TB) context.Context {
	t.Helper()
	var path string
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if found, err := exec.LookPath(name); err == nil {
			path = found
		}
	}
	if path == "" && os.Getenv("MAZEJUDGE_REQUIRE_ALL") == "1" {
		t.Fatal("chromium is not installed, and MAZEJUDGE_REQUIRE_ALL is set")
	} else if path == "" {
		t.Skip("chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.DisableGPU)
	for _, flag := range []string{"disable-background-networking", "disable-component-update", "disable-sync", "disable-quic", "no-first-run"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("start %s: %v", path, err)
	}
	return ctx
}

// A tab shows one page. Anything in its console, such as an exception or a
// breach of the page's policy, fails the test.
type tab struct {
	testing.TB
	ctx context.Context
}

func newTab(t testing.TB, browser context.Context) tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil {
				return
			}
			t.Errorf("console: %v", m)
		}
	}()
	t.Cleanup(func() { closeTab(); cancel(); <-done })
	tab := tab{t, ctx}
	tab.do(chromedp.EmulateViewport(1280, 860))
	return tab
}

func written(t testing.TB, r Report, limit int) []byte {
	t.Helper()
	var page bytes.Buffer
	if err := write(&page, r, limit); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

// save returns the address of a file that holds page.
func save(t testing.TB, page []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, page, 0o600); err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: path}).String()
}

func (t tab) open(r Report) { t.do(chromedp.Navigate(save(t, written(t, r, maxBytes)))) }

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// eval returns the value of an expression as text. In it, $ finds an element,
// $$ all of them, and texts their text.
func (t tab) eval(expression string) string {
	t.Helper()
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[string](`(async () => {
		const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];
		const texts = (s) => $$(s).filter((e) => e.checkVisibility()).map((e) => e.textContent);
		return String(await (`+expression+`));
	})()`, chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// expect waits for an expression to have a value.
func (t tab) expect(expression string, want any) {
	t.Helper()
	for deadline := time.Now().Add(15 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		got := t.eval(expression)
		if got == fmt.Sprint(want) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s is %q, want %q", expression, got, fmt.Sprint(want))
		}
	}
}

func (t tab) click(selector string) {
	t.Helper()
	t.do(chromedp.Click(chromedp.CSS(selector)))
}

func (t tab) press(keys string) {
	t.Helper()
	t.do(chromedp.KeyEvent(keys))
}

// view opens a run by its address.
func (t tab) view(entry, maze string) {
	t.Helper()
	t.eval(fmt.Sprintf("location.hash = %q", url.Values{"entry": {entry}, "maze": {maze}}.Encode()))
	t.expect(`texts("#viewer-title")`, entry+" on maze "+maze)
}
