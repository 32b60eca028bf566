package program

import (
	"debug/elf"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/cache"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
)

func isStatic(p *Program) bool {
	file := must(elf.Open(filepath.Join(p.files.Dir, executableName)))
	defer file.Close()
	return !slices.ContainsFunc(file.Progs, func(part *elf.Prog) bool { return part.Type == elf.PT_INTERP })
}

func TestStaticLinkingChangesWhatNoProgramDoes(t *testing.T) {
	t.Parallel()
	needs(t, "cc", "c++")
	slow(t)
	j := newJudge(t, sandbox.Landlock, t.TempDir())
	tests := []struct {
		name, source string
		static       bool
	}{
		{"plain.c", "#include <stdio.h>\n#include <math.h>\nint main(int n, char **v) { printf(\"%f\", sqrt(n)); return 7; }", true},
		{"locale.c", "#include <locale.h>\n#include <stdlib.h>\nint main(void) { setlocale(LC_ALL, \"\"); return 4 + mblen(\"█\", 3); }", true},
		{"high-heap.c", "#include <stdlib.h>\nint main(void) { return (long)malloc(1) >> 32 ? 7 : 0; }", true},
		{"overflow.c", "#include <stdio.h>\nstatic char row[100];\nint main(int n, char **v) { for (int i = 0; i < 900 * n; i++) row[i] = 1; return 5 + row[n] + (puts(\"\") > 0); }", true},
		{"overflow.cpp", "#include <iostream>\nchar row[100];\nint main(int n, char **) { for (int i = 0; i < 900 * n; i++) row[i] = 1; return 6 + !!(std::cout << 1.5); }", true},
		{"throws.cpp", "#include <stdexcept>\n#include <vector>\nint main() { try { return std::vector<int>().at(1); } catch (std::exception &) { return 7; } }", true},
		{"own-new.cpp", "#include <cstdlib>\n#include <stdexcept>\nint n;\nvoid *operator new(size_t size) { n = 7; return malloc(size); }\nint main() { std::runtime_error e(\"x\"); return n; }", true},
		{"unset-array.c", "int sum(char *p, int n) { int s = 0; while (n--) s |= p[n]; return s; }\nint main(void) { char seen[30000]; return 7 + !!sum(seen, sizeof seen); }", true},
		{"unset-array.cpp", "#include <iostream>\nint main() { char seen[30000], *volatile p = seen; int sum = 0; for (int i = 0; i < 30000; i++) sum |= p[i]; return 7 + !!sum; }", true},
		{"unset-count.c", "int main(int n, char **v) { int count; while (n--) count++; volatile int steps = count; return 7; }", false},
		{"variable-exit.c", "int exit[2] = {3, 4};\nint main(void) { return exit[0] + exit[1]; }", false},
		{"variable-calloc.c", "int calloc;\nint main(int n, char **v) { calloc += n; return 6 + calloc; }", false},
		{"own-strlen.c", "#include <stdio.h>\nunsigned long strlen(const char *s) { return 0; }\nint main(int n, char **v) { return printf(\"%.1s/////\\n\", v[0]); }", false},
		{"own-qsort.c", "int qsort(int n) { return n; }\nint main(void) { return qsort(7); }", false},
		{"dlsym.c", "#define _GNU_SOURCE\n#include <dlfcn.h>\nint main(void) { return dlsym(RTLD_DEFAULT, \"puts\") ? 7 : 0; }", false},
		{"users.c", "#include <pwd.h>\nint main(void) { getpwuid(0); return 7; }", false},
		{"threads.cpp", "#include <thread>\nint main() { int n; std::thread([&] { n = 7; }).join(); return n; }", false},
		{"1993.c", "main() { exit(7); }", false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			src := source(test.name, test.source)
			src.ManyRuns = true
			p := must(j.Build(t.Context(), j.box, src))
			if j.wantSeven(t, p); isStatic(p) != test.static || len(p.files.Files) != 2 {
				t.Errorf("static: %v, with the files %v", isStatic(p), p.files.Files)
			}
		})
	}
	// What an index just past an array finds must not depend on the number of mazes.
	for _, storage := range []string{"", "static "} {
		src := source("order.c", storage+`char maze[16], seen[16], dist[16], queue[16], from[16];
int main(void) { char *volatile all[] = {maze, seen, dist, queue, from}; int sum = 0; for (int i = 1; i < 5; i++) sum = 3*sum + (all[i]-all[0])/16; return sum; }`)
		var codes [2]int
		for i := range codes {
			src.ManyRuns = i == 1
			codes[i] = must(j.box.Run(t.Context(), must(j.Build(t.Context(), j.box, src)).Job(Input{File: "in.txt", Text: []byte("\n")}, contest.DefaultLimits()))).ExitCode
		}
		if codes[0] != codes[1] {
			t.Errorf("%svariables lie in another order: %v", storage, codes)
		}
	}
	if isStatic(j.build(t, tests[0].name, tests[0].source)) {
		t.Error("a program for a few runs took the time for static linking")
	}
}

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
		j.wantSeven(t, j.build(t, "a.cpp", fmt.Sprint("int main() { return 7; } // bits/stdc++.h ", i)))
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
		{"after an unrelated macro", "#define SEVEN_ 7\n" + include + "int main() { return SEVEN_; }", true},
		{"after a macro that it reads", "#define NDEBUG\n" + include + "int main() { assert(false); return 7; }", false},
		{"with a warning that cites it", include + "int main() { return *std::auto_ptr<int>(new int(7)); }", false},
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
