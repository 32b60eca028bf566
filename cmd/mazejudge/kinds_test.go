package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/testdata/need"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A kind that some package's table lacks fails here.
func TestEveryKindGoesFromSeedToPicture(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	needs(t, "cc", "javac", "python3")
	for _, kind := range contest.Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "contest")
			check(copyContest(filepath.Join(testdata, string(kind)), dir))
			mazejudge := func(want string, args ...string) []byte {
				t.Helper()
				var stderr strings.Builder
				command := exec.Command("mazejudge", args...)
				command.Dir, command.Stderr = dir, &stderr
				output, err := command.Output()
				if err != nil || !strings.Contains(string(output), want) {
					t.Fatalf("%q: %v, without %q in\n%s%s", args, err, want, output, &stderr)
				}
				return output
			}

			run := []string{"run", "--format", "json"}
			if kind != contest.Package { // whose cases are its own
				text := mazejudge("", "generate", "--kind", string(kind), "--seed", "1")
				plain := mazejudge("", "generate", "--kind", string(kind), "--dir", t.TempDir()) // without the example's own format
				if m := must(maze.Parse("generated", plain, "")); m.Kind != kind {
					t.Errorf("the maze was read as %s", m.Kind)
				}
				check(os.WriteFile(dir+"/maze.txt", text, 0o666))
				check(os.WriteFile(dir+"/answer.txt", mazejudge("", "solve", "maze.txt"), 0o666))
				mazejudge(`"valid": true`, "validate", "maze.txt", "answer.txt", "--format", "json")
				run = append(run, "--mazes", "maze.txt")
			}

			var board score.Board
			check(json.Unmarshal(mazejudge("", run...), &board))
			first := board.Standings[0]
			if board.Kind.Spec.Name != kind || first.Rank == nil || first.Solved != len(board.Mazes) {
				t.Errorf("first on a board of %s: %+v", board.Kind, first)
			}
			mazejudge("<svg", "show", first.Entry, board.Mazes[0].Name, "--format", "svg")
			if kind != contest.Package { // whose validator chooses the format
				mazejudge("PNG", "show", first.Entry, "maze", "--format", "png")
			}
			best := must(filepath.Glob(dir + "/entries/" + first.Entry + "*"))[0]
			compare := []string{"try", best, "--against", best, "--count", "2", "--fail-above", "0%"}
			mazejudge("on every maze.\nGate passed", compare...)
			mazejudge(`id="scatter"`, append(compare, "--format", "html")...)
			mazejudge("", "report", "--out", "report.html")
			mazejudge("", "feedback", "--out", "feedback")
			mazejudge("", "similar")
			mazejudge("", "export", "--out", "export")
			mazejudge("handout", "init")
		})
	}
}
