package browser

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/mazejudge/mazejudge/testdata/need"
)

var axeSource = sync.OnceValue(func() string {
	_, here, _, _ := runtime.Caller(0)
	source, _ := os.ReadFile(filepath.Join(here, "../../../.ci/js/node_modules/axe-core/axe.min.js")) // NeedAxe tells.
	return string(source)
})

// NeedAxe skips a test if Audit can check nothing.
func NeedAxe(t *testing.T) {
	if axeSource() == "" {
		need.Missing(t, "axe-core is not installed; run `npm ci --omit=dev --prefix .ci/js`")
	}
}

// Audit describes each serious or critical fault of accessibility that axe-core, if it is installed, finds on the page.
func (t Tab) Audit() string {
	t.Helper()
	if axeSource() == "" {
		return ""
	}
	if t.Eval(`"axe" in window`) == "false" {
		if _, err := chromedp.Run(t.Ctx, chromedp.Evaluate[bool](axeSource()+"\n;true")); err != nil {
			t.Fatal(err)
		}
	}
	return t.Eval(`axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => violations
		.filter(({impact}) => impact === "serious" || impact === "critical")
		.map(({id, nodes}) => id + " at " + nodes[0].target + ": " + nodes[0].failureSummary).join("\n"))`)
}
