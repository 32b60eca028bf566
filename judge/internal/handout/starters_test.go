package handout

import (
	"bytes"
	"slices"
	"testing"

	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestAStarterIsKnownUntilItsCodeChanges(t *testing.T) {
	for _, kind := range maze.Kinds() {
		for _, f := range kits.Must(kind).starter {
			saved := append([]byte("\uFEFF"), bytes.ReplaceAll(f.Data, []byte("\n"), []byte("\r\n"))...)
			if !IsStarter(f.Data) || !IsStarter(saved) || !IsStarter(answerOnStdout(f.Data)) {
				t.Errorf("%s of %s is not recognised", f.Name, kind)
			}
			if IsStarter(slices.Concat(f.Data, []byte("int x;"))) {
				t.Errorf("%s of %s is a starter after a change", f.Name, kind)
			}
		}
	}
}
