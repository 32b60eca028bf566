package program

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

func newBuilder(t *testing.T) (*Builder, *sandbox.Box) {
	for _, tool := range []string{"cc", "c++"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip("needs " + tool)
		}
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	builder, err := NewBuilder(contest.Settings{}.Languages(), sandbox.None, nil)
	if err != nil {
		t.Fatal(err)
	}
	box, err := sandbox.Open(sandbox.None)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { box.Close() })
	return builder, box
}

// build builds files that are given as name and content in turn, the main one first.
func build(t *testing.T, b *Builder, box *sandbox.Box, files ...string) *Program {
	t.Helper()
	src := Source{Main: files[0]}
	for i := 0; i < len(files); i += 2 {
		src.Files = append(src.Files, record.File{Name: files[i], Data: []byte(files[i+1])})
	}
	p, err := b.Build(t.Context(), box, src)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestCAsPeopleWroteIt(t *testing.T) {
	const seven, callsSeven = "int seven(void) { return 7; }\n", "int seven(void);\nint main(void) { return seven(); }\n"
	b, box := newBuilder(t)
	for name, files := range map[string][]string{
		"falls off the end": {"a.c", "seven() { return 7; }\nstep() { seven(); }\nmain() { exit(step()); }\n"},
		"own errno":         {"a.c", "extern int errno;\nmain() { errno = 7; return errno; }\n"},
		"own getline":       {"a.c", "#include <stdio.h>\n// A later comment.\nint getline(void) { return 7; }\nint main(void) { return getline(); }\n"},
		"saved under DOS":   {"a.c", "main() {\r\nreturn 7; }\r\n\x1a"},
		"includes a source": {"a.c", "#include\"lib/util.c\"\n" + callsSeven, "lib/util.c", seven},
		"did include one":   {"a.c", "// #include \"util.c\"\n" + callsSeven, "util.c", seven},
		"include folder":    {"src/a.c", "#include \"util.h\"\n" + callsSeven, "include/util.h", seven},
		"C beside C++":      {"a.cpp", callsSeven, "util.c", seven},
	} {
		p := build(t, b, box, files...)
		if p.Failure != "" {
			t.Errorf("%s: %s", name, p.Log)
			continue
		}
		if result, err := box.Run(t.Context(), p.Job(Input{}, contest.DefaultLimits())); err != nil || result.ExitCode != 7 {
			t.Errorf("%s: %+v, %v", name, result, err)
		}
	}
}

func TestAFailureNamesTheMistakeAndNotTheDialect(t *testing.T) {
	b, box := newBuilder(t)
	if p := build(t, b, box, "a.c", "main() {\nreturn 0 }\n"); !strings.HasPrefix(p.Failure, "a.c:2:") {
		t.Errorf("failure = %q", p.Failure)
	}
}

func TestABuildIsCachedByContent(t *testing.T) {
	b, box := newBuilder(t)
	first := build(t, b, box, "a.c", "int main(void) { return 0; }")
	if again := build(t, b, nil, "a.c", "int main(void) { return 0; }"); again.files.dir != first.files.dir {
		t.Error("the same source, with no sandbox to build in, is not the same build")
	}
	if other := build(t, b, box, "a.c", "int main(void) { return 1; }"); other.files.dir == first.files.dir {
		t.Error("another source is the same build")
	}
}

func TestABuildThatPassesALimitNamesIt(t *testing.T) {
	const bomb = "#define A 0,0,0,0,0,0,0,0,0,0,\n#define B A A A A A A A A A A\n#define C B B B B B B B B B B\n#define D C C C C C C C C C C\n" +
		"#define E D D D D D D D D D D\n#define F E E E E E E E E E E\nint a[] = {F F F F F F F F F F};\nint main(void) { return a[1]; }\n"
	b, box := newBuilder(t)
	for want, tighten := range map[string]func(){
		"100ms of CPU time": func() { b.limits.Time = 100 * time.Millisecond },
		"64 MiB of memory":  func() { b.limits.Memory = 64 << 20 },
	} {
		b.limits = contest.BuildLimits()
		tighten()
		if p := build(t, b, box, "bomb.c", bomb); !strings.Contains(p.Failure, want) {
			t.Errorf("failure = %q, want it to name %q", p.Failure, want)
		}
	}
}
