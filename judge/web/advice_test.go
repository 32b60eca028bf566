package web

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The warnings are in other packages' source, and most take a whole course to bring about.
func TestWarningsOnTheSiteAdviseWhatCanBeDoneThere(t *testing.T) {
	t.Parallel()
	var source string
	for _, pattern := range []string{"deliver/*.go", "score/board.go", "score/bonus.go", "score/directory.go", "score/course/*.go"} {
		for _, name := range must(filepath.Glob("../" + pattern)) {
			if !strings.HasSuffix(name, "_test.go") {
				source += string(must(os.ReadFile(name)))
			}
		}
	}
	for i := 0; i < len(siteAdvice); i += 2 {
		if !strings.Contains(source, siteAdvice[i]) {
			t.Errorf("no warning says %q any more", siteAdvice[i])
		}
	}
	// The site writes into no folder, and has no button that removes an entry or a version.
	onlyByCommand := regexp.MustCompile("--out|`mazejudge remove")
	for _, line := range regexp.MustCompile("(?m)^\t[^/\n]*\".*( --[a-z]|`mazejudge ).*").FindAllString(forTheSite(source), -1) {
		if !onlyByCommand.MatchString(line) {
			t.Errorf("the site would name a command or a flag:\n%s", line)
		}
	}
}
