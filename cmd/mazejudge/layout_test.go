package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/mazejudge/mazejudge/"

// Every package is listed here, and may import only those that come after it.
var layers = []string{
	"cmd/mazejudge",
	"cmd/mazejudge/internal/site",
	"cmd/mazejudge/internal/clics",
	"cmd/mazejudge/internal/refusal",
	"cmd/mazejudge/internal/render/page",
	"cmd/mazejudge/internal/render",
	"judge/live",
	"judge/remote",
	"judge",
	"judge/internal/copying",
	"judge/internal/batch",
	"judge/internal/bench",
	"judge/internal/trial",
	"judge/internal/schedule",
	"judge/internal/intake",
	"judge/internal/round",
	"judge/internal/handout",
	"judge/internal/results",
	"judge/internal/folder",
	"judge/local",
	"judge/internal/kind",
	"judge/task",
	"judge/similarity",
	"judge/standings",
	"judge/course",
	"judge/internal/entry",
	"judge/internal/program",
	"judge/internal/java",
	"judge/internal/referee",
	"judge/contest",
	"judge/internal/sandbox",
	"judge/internal/identity",
	"judge/internal/shell",
	"judge/internal/text",
	"generator",
	"validator/convert",
	"validator/picture",
	"validator",
	"validator/solver",
	"validator/solver/internal/tour",
	"validator/mouse",
	"validator/internal/graph",
	"validator/maze",
	"store",
	"store/record",
}

func TestImportsPointDown(t *testing.T) {
	layer := func(path string) int { return slices.Index(layers, path) }
	listing := must(exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output())
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		from := strings.TrimPrefix(fields[0], module)
		if layer(from) < 0 {
			t.Errorf("%s belongs to no layer", from)
		}
		for _, imported := range fields[1:] {
			if to, own := strings.CutPrefix(imported, module); own && layer(to) < layer(from) {
				t.Errorf("%s imports %s, which lies above it", from, to)
			}
			if strings.HasPrefix(imported, "github.com/nats-io/") && from != "judge/remote" {
				t.Errorf("%s imports NATS, which belongs in judge/remote", from)
			}
			if imported == "database/sql" && from != "store" {
				t.Errorf("%s has SQL, which belongs in store", from)
			}
		}
	}
}

func TestImportingJudgeLinksNoNATS(t *testing.T) {
	for path, want := range map[string]bool{"../../judge": false, "../../judge/remote": true} {
		linked := string(must(exec.Command("go", "list", "-deps", path).Output()))
		if got := strings.Contains(linked, "nats-io"); got != want {
			t.Errorf("%s links NATS: %v, want %v", path, got, want)
		}
	}
}
