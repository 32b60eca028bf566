// Package browser drives Chromium for the tests of pages.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/mazejudge/mazejudge/testdata/need"
)

// Start starts a browser for the length of a test.
func Start(t testing.TB) context.Context {
	t.Helper()
	need.Slow(t)
	var path string
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if found, err := exec.LookPath(name); err == nil {
			path = found
		}
	}
	if path == "" {
		need.Missing(t, "chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.DisableGPU,
		// Even without a window, the browser's own toolbar is a page, which takes seconds to load.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"+
			"PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess"))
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

// A Tab shows one page. Anything in its console, such as an exception or a
// breach of the page's policy, fails the test. A server's refusal does not.
type Tab struct {
	testing.TB
	Ctx context.Context
}

// NewTab opens a tab of a desktop's size.
func NewTab(t testing.TB, browser context.Context) Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, 9*time.Minute)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil {
				return
			}
			if !strings.Contains(m.Text, "the server responded with a status of 4") {
				t.Errorf("console: %v", m)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); cancel(); <-done })
	tab := Tab{t, ctx}
	tab.Do(chromedp.EmulateViewport(1280, 860))
	return tab
}

// Do runs steps, and ends the test if one fails.
func (t Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.Ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// Eval returns the value of an expression as text. In it, $ finds an element,
// $$ all of them, and texts their text.
func (t Tab) Eval(expression string) string {
	t.Helper()
	value, err := t.evaluate(expression)
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (t Tab) evaluate(expression string) (string, error) {
	return chromedp.Run(t.Ctx, chromedp.Evaluate[string](`(async () => {
		const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];
		const texts = (s) => $$(s).filter((e) => e.checkVisibility()).map((e) => e.textContent);
		return String(await (`+expression+`));
	})()`, chromedp.EvalAwaitPromise))
}

// Expect waits for an expression to have a value. Meanwhile it may fail, as while another page loads.
func (t Tab) Expect(expression string, want any) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		got, err := t.evaluate(expression)
		if err == nil && got == fmt.Sprint(want) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s is %q (error: %v), want %q", expression, got, err, fmt.Sprint(want))
		}
	}
}
