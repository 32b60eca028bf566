package kind

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestAStarterIsKnownUntilItsCodeChanges(t *testing.T) {
	for _, kind := range append(All(), newPotm(contest.KindSpec{AnswerOnStdout: true}), gridWith(t, "arguments = '-i {maze}'")) {
		for _, f := range kind.Handout.Starter {
			saved := append([]byte("\uFEFF"), bytes.ReplaceAll(f.Data, []byte("\n"), []byte("\r\n"))...)
			if !kind.IsStarter(f.Data) || !kind.IsStarter(saved) {
				t.Errorf("%s of %s is not recognised", f.Name, kind)
			}
			if kind.IsStarter(slices.Concat(f.Data, []byte("int x;"))) {
				t.Errorf("%s of %s is a starter after a change", f.Name, kind)
			}
		}
	}
}

func gridWith(t *testing.T, settings string) *Kind {
	s, err := contest.Parse("", []byte("kind = 'grid'\n[grid]\n"+settings))
	if err != nil {
		t.Fatal(err)
	}
	k, err := Of(s, maze.Grid)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func TestAHandoutNamesTheArgumentsOnce(t *testing.T) {
	for arguments, opens := range map[string]string{"--file={maze}": `open(sys.argv[1][len("--file="):],`, "-i {maze}": "open(sys.argv[2],", "--fast": "sys.stdin"} {
		h := gridWith(t, "arguments = '"+arguments+"'").Handout
		if n := strings.Count(h.Template[strings.Index(h.Template, `{{define "rules"}}{{"`):], arguments); n != 1 || !bytes.Contains(h.Starter[0].Data, []byte(opens)) {
			t.Errorf("%s is named %d times, and the starter is\n%s", arguments, n, h.Starter[0].Data)
		}
	}
}
