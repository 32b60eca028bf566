package deliver

import (
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge/score"
)

func TestSheetNamesAreSafeAndDistinct(t *testing.T) {
	var sheets []score.Recipient
	var want []string
	for _, c := range [][2]string{{"a/b", "a_b (2)"}, {"a_b", "a_b"}, {"Zoë", "Zoë"}, {"zoe\u0308", "zoe\u0308 (2)"}, {"..", "__"}, {"../x", "_._x"},
		{"-rf", "_rf"}, {"nul", "_nul"}, {"<b>\x1b", "_b__"}, {"x" + strings.Repeat("é", 200), "x" + strings.Repeat("é", 99)}} {
		var s score.Recipient
		s.Entry = c[0]
		sheets, want = append(sheets, s), append(want, c[1])
	}
	if got := sheetNames(sheets); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
