package program

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/cache"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

func TestThePrecompiledHeaderChangesNoProgram(t *testing.T) {
	needs(t, "c++")
	slow(t)
	j := judgeWithOwnCache(t, sandbox.Namespaces)
	const include = "#include <bits/stdc++.h>\n"
	headers := func() []string {
		return must(filepath.Glob(j.cache.Dir + "/" + cache.ToolPrefix + "*/files/bits/*.gch"))
	}
	for i := range precompileAfter + 1 {
		if headers() != nil {
			t.Fatalf("it was compiled after %d builds", i)
		}
		j.wantSeven(t, j.build(t, "a.cpp", fmt.Sprint(include, "int main() { return 7; } // ", i)))
	}
	if len(headers()) != 1 {
		t.Fatalf("the cache has the headers %v", headers())
	}

	// With -H the compiler's log says "!" before a precompiled header that it uses.
	j.languages[slices.IndexFunc(j.languages, func(l contest.Language) bool { return l.Header != "" })].Build += " -H"
	tests := []struct {
		name, source string
		uses         bool
	}{
		{"twice", include + include + "int main() { return std::vector{7}[0]; }", true},
		{"after a comment", "/* seven */\n" + include + "#define SEVEN_ 7\nint main() { return SEVEN_; }", true},
		{"after a macro that it reads", "#define NDEBUG\n" + include + "int main() { assert(false); return 7; }", false},
		{"with a warning that cites it", include + "int main() { return *std::auto_ptr<int>(new int(7)); }", false},
		{"with a warning in an earlier macro", "#define NARROW_ char c = 263\n" + include + "int main() { NARROW_; return c; }", false},
		{"after a pragma", "#pragma pack(1)\n" + include + "int main() { return sizeof(std::pair<int, short>) + 1; }", false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			j := j
			j.box = must(sandbox.Open(j.level))
			defer j.box.Close()
			p := j.build(t, "a.cpp", test.source)
			if j.wantSeven(t, p); strings.HasPrefix(string(p.Log), "! ") != test.uses {
				t.Errorf("its log is %.200s", p.Log)
			}
		})
	}
}

func TestOnlyCommentsMayPrecedeThePrecompiledHeader(t *testing.T) {
	const include = "#include <h.h>\n"
	tests := []struct {
		first, second string
		want          bool
	}{
		{include, "int other;", true},
		{"\uFEFF// caf\xe9\r\n/** a * b\r\n **/\r\n # include\"h.h\"", include, true},
		{"int main() {}", "", false},
		{"// h.h\nint main() {}", "", false},
		{"#pragma GCC poison a\n" + include, "", false},
		{include, "#define A 1\n" + include, false},
		{"/* a */\n#define A 1 /* b */\n" + include, "", false},
		{"// a\r#define A 1\n" + include, "", false},
		{"// a \\\n" + include + "#define A 1\n" + include, "", false},
		{"/* a *\\\n/\n#define A 1 /* b */\n" + include, "", false},
	}
	for _, test := range tests {
		if got := openWith([]record.File{{Data: []byte(test.first)}, {Data: []byte(test.second)}}, "h.h"); got != test.want {
			t.Errorf("%q and %q: got %v", test.first, test.second, got)
		}
	}
}
