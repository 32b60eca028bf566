package entry

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestOpenNames(t *testing.T) {
	dir := tree{
		"bfs.c": cMain, "a=b.c": cMain, "v1.2/main.c": cMain, "solver.zip": tree{"a.c": cMain}.zip(t),
		"one/a.out": elf, "one/solver.py": "", "one/Homework2-1.java": homework, "two/src/Homework2.java": homework,
		"three_103_5003_Homework2.java": homework, "four/x_104_5004_Homework2.java": homework,
	}.write(t, "here")
	t.Chdir(dir)
	for _, test := range []struct{ arg, name, place string }{
		{"bfs.c", "bfs", "bfs.c"},
		{"./one/../bfs.c", "bfs", "bfs.c"},
		{"a=b.c", "a=b", "a=b.c"},
		{"mine=a=b.c", "mine", "a=b.c"},
		{"v1.2/", "v1.2", "v1.2"},
		{"v1.2/main.c", "v1.2", "v1.2/main.c"},
		{"solver.zip", "solver", "solver.zip"},
		{"one/a.out", "one", "one/a.out"},
		{"one/solver.py", "one", "one/solver.py"},
		{"one/Homework2-1.java", "one", "one/Homework2-1.java"},
		{"two/src/Homework2.java", "two", "two/src/Homework2.java"},
		{"three_103_5003_Homework2.java", "three", "canvas:103"},
		{"four", "four", "four"},
	} {
		s, err := Open(t.Context(), test.arg, digits)
		must(t, err)
		place := strings.TrimPrefix(s.Place, dir+"/")
		if s.Name != test.name || place != test.place || s.Named != (test.name == "mine") || s.Problem != "" {
			t.Errorf("%s: got %+v, want %s at %s", test.arg, s, test.name, test.place)
		}
	}
}

func TestOpenErrors(t *testing.T) {
	download := writeFile(t, "all.zip", tree{"one_101_5001_a.c": cMain, "two_102_5002_a.c": cMain}.zip(t))
	for arg, want := range map[string]string{
		"":               "empty",
		"missing.c":      "there is no file or folder",
		"name=missing.c": "missing.c",
		"=" + download:   "NAME=PATH",
		"name=":          "NAME=PATH",
		download:         "--entries",
	} {
		if _, err := Open(t.Context(), arg, potm); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", arg, err, want)
		}
	}
}

func TestGuessExpected(t *testing.T) {
	for _, test := range []struct {
		files      tree
		path, want string
	}{
		{tree{"homework2.java": ""}, "homework2.java", digitsFile},
		{tree{"Main.c": "", "Maze.c": "", "Maze.h": "", "MazeSolver.h": "", "maze.txt": ""}, "", keysFile},
		{tree{"a/src/Homework2.java": "", "a/src/Stack.java": "", "b.zip": tree{"Homework2.java": ""}.zip(t), "c.py": ""}, "", digitsFile},
		{tree{"a/Homework2.java": "", "bfs.c": "", "dfs.py": ""}, "", ""},
		{tree{"a/Homework2.java": "", "b/MazeSolver.h": ""}, "", ""},
		{tree{}, "missing", ""},
	} {
		if got := GuessExpected(t.Context(), filepath.Join(test.files.write(t, "entries"), test.path)); got != test.want {
			t.Errorf("%v: got %q, want %q", test.files, got, test.want)
		}
	}
}
