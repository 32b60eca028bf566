package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

const (
	seven      = "int seven(void) { return 7; }\n"
	callsSeven = "int seven(void);\nint main(void) { return seven(); }\n"
	returnsN   = "int main(void) { return N; }\n"
)

func TestProgramsAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	slow(t)
	const cargo = "[package]\nname = 'my-solver'\nversion = '0.1.0'\nedition = '2021'\n"
	const goMain = "package main\nimport \"os\"\nfunc main() { os.Exit(n) }\n"
	j := newJudge(t, sandbox.Namespaces, t.TempDir())
	for i, language := range j.languages {
		if language.Name == "go" {
			j.languages[i].Sample = goMain + "const n = 0\n" // warms no more of the library than is needed
		}
	}
	for tool, cases := range map[string]map[string][]string{
		"cc": {
			"falls off the end": {"a.c", "seven() { return 7; }\nstep() { seven(); }\nmain() { exit(step()); }\n"},
			"own errno":         {"a.c", "extern int errno;\nmain() { errno = 7; return errno; }\n"},
			"own getline":       {"a.c", "#include <stdio.h>\n// A later comment.\nint getline(void) { return 7; }\nint main(void) { return getline(); }\n"},
			"saved under DOS":   {"a.c", "main() {\r\nreturn 7; }\r\n\x1a"},
			"includes a source": {"a.c", "#include\"lib/util.c\"\n" + callsSeven, "lib/util.c", seven},
			"did include one":   {"a.c", "// #include \"util.c\"\n" + callsSeven, "util.c", seven},
			"include folder":    {"src/a.c", "#include \"util.h\"\n" + callsSeven, "include/util.h", seven},
			"letter case":       {"a.c", "#include \"maze.h\"\n#include \"LIB\\Util.c\"\n" + callsSeven, "Maze.h", "", "lib/util.c", seven},
			"system's namesake": {"a.c", "#include \"stdlib.h\"\n" + callsSeven, "Stdlib.h", "#error", "b.c", seven},
			"odd names":         {"-o $(x) '.c", "#include \"utf-8.h\"\n" + callsSeven, "utf-8.h", "", "@{main}.c", seven},
		},
		"c++": {"C beside C++": {"a.cpp", callsSeven, "util.c", seven}},
		"make": {
			"flags":            {"src/a.c", returnsN, "Makefile", "bfs: src/a.o\r\n\t$(CC) -o $@ $^\r\nCFLAGS = -DN=7\r\n"},
			"several programs": {"a.c", returnsN, "gen.c", returnsN, "makefile", "solver: gen\n\tcc -DN=7 -o $@ a.c\ngen: CFLAGS = -DN=1\n"},
			"broken":           {"a.c", callsSeven, "b.c", seven, "Makefile", "all:\n\tcl.exe a.c\n"},
		},
		"cargo": {"library": {"src/main.rs", "fn main() { std::process::exit(my_solver::N) }", "src/lib.rs", "pub const N: i32 = 7;", "Cargo.toml", cargo}},
		"go": {
			"underscore":        {"_g.go", goMain, "_n.go", "package main\nconst n = 7\n"},
			"underscore helper": {"g.go", goMain, "_n.go", "package main\nconst n = 7\n"},
			"set aside":         {"g.go", goMain + "const n = 7\n", "_old.go", goMain},
		},
		"python3": {
			"relative import":  {"bfs/__main__.py", "from .grid import N\nexit(N)", "bfs/grid.py", "N = 7"},
			"absolute import":  {"src/bfs/__main__.py", "from bfs.bfs import N\nexit(N)", "src/bfs/bfs.py", "N = 7", "src/bfs/__init__.py", ""},
			"nameless package": {"__main__.py", "from . import grid\nexit(grid.N)", "grid.py", "N = 7"},
			"script in folder": {"bfs/__main__.py", "import bfs\nexit(bfs.N)", "bfs/bfs.py", "N = 7"},
		},
	} {
		for name, files := range cases {
			t.Run(tool+"/"+name, func(t *testing.T) {
				needs(t, tool)
				p := j.build(t, files...)
				j.wantSeven(t, p)
				check(j.Check(t.Context(), j.box, p.Language))
			})
		}
	}
}

func TestWhatCannotBeBuiltIsTheEntrysFailure(t *testing.T) {
	t.Parallel()
	slow(t)
	needs(t, "cc", "make", "javac")
	j := newJudge(t, sandbox.None, t.TempDir())
	manySources := []string{"a.c", returnsN}
	for i := range 600 {
		manySources = append(manySources, fmt.Sprintf("%0250d.c", i), "")
	}
	for want, files := range map[string][]string{
		"a.c:2:":                   {"a.c", "main() {\nreturn 0 }\n"},
		"is too long":              {"A.java", "public class " + strings.Repeat("A", 300) + " {}"},
		"two files or folders":     {"A.java", "public class B {}", "B.java/x", ""},
		`left no class "A"`:        {"A.java", ""},
		`encoding = "gbk"`:         {"A.java", "// caf\xe9\nclass {"},
		"must make one program":    {"a.c", returnsN, "Makefile", "all:\n\trm a.c Makefile\n"},
		"too long for one command": manySources,
	} {
		wantFailure(t, j.build(t, files...), want)
	}
	for command, want := range map[string]string{"true": "left no program", "rm {main}": "left no program", "mkdir {program}": "left no program", "cp {main} {program}": "not a program"} {
		src := source("a.c", returnsN)
		src.Own.Build = command
		wantFailure(t, must(j.Build(t.Context(), j.box, src)), want)
	}
}

func TestAProgramThatCannotStartIsTheEntrysFault(t *testing.T) {
	needs(t, "cc")
	j := newJudge(t, sandbox.Namespaces, t.TempDir())
	withLoader := func(path string) *Program {
		return j.build(t, "a.c", `const char loader[] __attribute__((section(".interp"))) = "`+path+"\";\n"+seven+callsSeven,
			"Makefile", "a:\n\tcc -shared -fPIC -o a a.c\n")
	}
	for name, p := range map[string]*Program{"ENOEXEC": j.build(t, "a", "\x7fELF"), "ENOENT": withLoader("/no/such"), "EACCES": withLoader("/usr")} {
		if result := j.run(t, p); result.Ending != sandbox.NotStarted || !p.CausedStartFailure() {
			t.Errorf("%s: %v, and the entry's fault: %v", name, result.Ending, p.CausedStartFailure())
		}
		if j.cache.Remove(p.files.Key); p.CausedStartFailure() {
			t.Errorf("%s: blamed for a lost cache", name)
		}
	}
	if j.build(t, "a.sh", "").CausedStartFailure() {
		t.Error("a script is blamed for its interpreter")
	}
}

func TestAStatedEncodingIsUsed(t *testing.T) {
	needs(t, "python3")
	j := newJudge(t, sandbox.None, folderWith(t, contest.FileName, `encoding = "gbk"`))
	const script = "exit(7 * ('\xc3\xd4' == '\\u8ff7'))\n"
	j.wantSeven(t, j.build(t, "a.py", script))
	j.wantSeven(t, j.build(t, "a.py", "# coding: gbk\n"+script))
	if CommandsHash(j.languages, "a.py", contest.Entry{}) == "" {
		t.Error("stating an encoding judges nothing again")
	}
}

func TestABuildThatPassesALimitNamesIt(t *testing.T) {
	slow(t)
	const bomb = "#define A 0,0,0,0,0,0,0,0,0,0,\n#define B A A A A A A A A A A\n#define C B B B B B B B B B B\n#define D C C C C C C C C C C\n" +
		"#define E D D D D D D D D D D\n#define F E E E E E E E E E E\nint a[] = {F F F F F F F F F F};\nint main(void) { return a[1]; }\n"
	needs(t, "cc")
	j := newJudge(t, sandbox.None, t.TempDir())
	for want, tighten := range map[string]func(){
		"100ms of CPU time": func() { j.limits.Time = 100 * time.Millisecond },
		"64 MiB of memory":  func() { j.limits.Memory = 64 << 20 },
	} {
		j.limits = contest.BuildLimits()
		tighten()
		p := j.build(t, "bomb.c", bomb)
		for tries := 0; p.Disturbed && tries < 20; tries++ {
			p = j.build(t, "bomb.c", bomb)
		}
		wantFailure(t, p, want)
	}
}

func TestDigestNeverChanges(t *testing.T) {
	if got := Digest([]record.File{{Name: "a.c", Data: []byte("x")}}, "a.c", ""); got != "94bf2242a61e157ecb935137b2ebf631" {
		t.Errorf("got %s", got)
	}
}

// worstSources returns entries of about size bytes that could make the work before the compiler slow or large.
func worstSources(size int) map[string]Source {
	fill := func(piece string) string { return strings.Repeat(piece, size/len(piece)) }
	var chain, includers []string
	for i := range size >> 10 {
		padding := strings.Repeat(" ", 1000)
		chain = append(chain, fmt.Sprintf("A%d.java", i), fmt.Sprintf("class A%d { A%d next; }%s", i, i+1, padding))
		includers = append(includers, fmt.Sprintf("a%d.c", i), fmt.Sprintf("#include \"A%d.c\"\n%s", i+1, padding))
	}
	return map[string]Source{
		"braces":     source("A.java", "class A"+fill("{    ")+"void "),
		"semicolons": source("A.java", fill(";")),
		"chain":      source(chain...),
		"includers":  source(includers...),
		"includes":   source("a.c", fill("#include \"A.c\"\n")),
		"imports":    source("a/a.py", fill("import ")),
	}
}

// prepare does all that is done to an entry outside the sandbox.
func prepare(languages contest.Languages, src Source) {
	src.Files = normaliseSources(languages, src.Files)
	p := &Program{}
	p.manifest, _ = describe(languages, src)
	files := p.arrange(src)
	checkNames(files)
	includedNames(files)
	correctIncludes(files)
}

func TestSourcesAreReadInLittleMemory(t *testing.T) {
	const size = 4 << 20
	limit := uint64(8 * size)
	if need.Race {
		limit *= 4 // its sync.Pool drops buffers at random
	}
	languages := contest.Settings{}.Languages()
	for name, src := range worstSources(size) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		prepare(languages, src)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > limit {
			t.Errorf("%s: allocated %d times its size", name, allocated/size)
		}
	}
}

// The speed in MB/s stays the same at both sizes.
func BenchmarkPrepare(b *testing.B) {
	languages := contest.Settings{}.Languages()
	for _, size := range []int{1 << 19, 1 << 22} {
		for name, src := range worstSources(size) {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					prepare(languages, src)
				}
			})
		}
	}
}

func TestACancelledCheckIsNotRemembered(t *testing.T) {
	j := newJudge(t, sandbox.None, t.TempDir())
	language, _ := j.languages.Named("shell")
	var m memo[int]
	if _, err := m.get(t.Context(), "", func() (int, error) { return 0, os.ErrClosed }); err != os.ErrClosed {
		t.Errorf("got %v", err)
	}
	values := []int{must(m.get(t.Context(), "", func() (int, error) { return 1, nil })), must(m.get(t.Context(), "", nil))}
	if !slices.Equal(values, []int{1, 1}) {
		t.Errorf("after an error the memo gives %v", values)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := j.Check(cancelled, j.box, language); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled check: %v", err)
	}
	check(j.Check(t.Context(), j.box, language))
}

func TestTheNewestDialectChangesNoOlderProgram(t *testing.T) {
	slow(t)
	needs(t, "c++")
	j := newJudge(t, sandbox.None, t.TempDir())
	j.wantSeven(t, j.build(t, "a.cpp", "int main() { return auto(7); }"))
	j.wantSeven(t, j.build(t, "a.cpp", "int main() { return __cplusplus / 100 == 2020 ? 7 : 1; }"))
	j.wantSeven(t, j.build(t, "a.cpp", "int concept = 7; int main() { return concept; }"))

	// A compiler that lacks a dialect still reports the entry's errors.
	i := slices.IndexFunc(j.languages, func(l contest.Language) bool { return l.Name == "c++" })
	j.languages[i].Fallbacks = []string{"c++ -std=gnu++99 {sources}"}
	wantFailure(t, j.build(t, "a.cpp", "int main() { one(); two(); }"), "a.cpp:1:")
}
