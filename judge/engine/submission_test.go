package engine

import (
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

func TestAnUploadIsAdvisedAsAnEntrant(t *testing.T) {
	f, err := LoadFolder(t.TempDir(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	k, err := f.Kind("potm")
	if err != nil {
		t.Fatal(err)
	}
	for names, advice := range map[string]string{
		"report.pdf": "hand in the source as plain text", "Solver.class": "hand in the .java files", "work.rar": "hand in a zip", "a.c b.c": "hand in only that program",
	} {
		var files []record.File
		for name := range strings.FieldsSeq(names) {
			files = append(files, record.File{Name: name, Data: []byte("int main(void) {}")})
		}
		if s, err := NewReader(f, k).Upload(t.Context(), "entrant", files, time.Now()); err != nil || !strings.HasSuffix(s.Version.Problem, advice) {
			t.Errorf("%s: got %q and %v, want the advice %q", names, s.Version.Problem, err, advice)
		}
	}
}
