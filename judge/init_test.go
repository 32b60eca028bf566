package judge

import (
	"testing"

	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestOnlyAnUngradedStarterSolvesItsContest(t *testing.T) {
	need.Slow(t)
	tests := []struct {
		kind           maze.Kind
		source, solver string
	}{
		{maze.Potm, ".c", "handout/starter"},
		{maze.Digits, ".java", "solution"},
		{maze.Keys, ".c", "solution"},
	}
	for _, test := range tests {
		t.Run(string(test.kind), func(t *testing.T) {
			needsToolFor(t, test.source)
			dir := t.TempDir()
			if _, _, err := Init(dir, test.kind); err != nil {
				t.Fatal(err)
			}
			results := judgeAll(t, dir, Options{}, Request{Entries: []string{"solver=" + dir + "/" + test.solver, dir + "/handout/starter"}})
			if s := results["solver"]; s.Solved == 0 || s.Solved != len(s.Runs) {
				t.Errorf("%s: %s", test.solver, s.Reason)
			}
			starter := results["starter"]
			if test.solver == "handout/starter" {
				return
			}
			if starter.Points == nil || *starter.Points != 0 {
				t.Errorf("the starter earns points: %+v", starter.Items)
			}
			for _, run := range starter.Runs {
				if run.Verdict != record.WrongAnswer {
					t.Errorf("the starter got %s on maze %s: %s", run.Verdict, run.Maze, run.Message)
				}
			}
		})
	}
}
