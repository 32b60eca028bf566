package judge

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Each entry lies in a folder named for its verdict, and may say in a comment
// what its message must hold. They are judged together, as a contest would.
func TestEntriesGetTheVerdictsTheyAreFiledUnder(t *testing.T) {
	need.Slow(t)
	expectation := regexp.MustCompile(`expect: (.*?)( \*/)?\n`)
	files := must(filepath.Glob("../testdata/verdicts/*/*"))
	atBothLevels(t, func(t *testing.T, options Options) {
		// Only the entries that wait for a limit get a tight one, so that a slow
		// machine fails no other. Cheating needs a keys contest.
		options.Limits.Memory = 160 << 20
		tight, keys := options, options
		tight.Limits.Time, keys.Kind = 200*time.Millisecond, maze.Keys
		contests := map[record.Verdict]*Options{record.TimeLimit: &tight, record.Cheated: &keys}
		entries := map[*Options][]string{}
		for _, file := range files {
			contest := cmp.Or(contests[filedUnder(file)], &options)
			entries[contest] = append(entries[contest], file)
		}
		results := map[string]score.Standing{}
		for contest, files := range entries {
			maps.Copy(results, judgeAll(t, t.TempDir(), *contest, Request{Entries: files}))
		}

		for _, file := range files {
			t.Run(disk.Stem(file), func(t *testing.T) {
				source := file
				if filedUnder(file) == record.Cheated {
					source += "/MazeSolver.h"
				}
				needsToolFor(t, source)
				var message string
				if found := expectation.FindSubmatch(must(os.ReadFile(source))); found != nil {
					message = string(found[1])
				}
				wantRun(t, results[disk.Stem(file)], filedUnder(file), message)
			})
		}
	})
}

func filedUnder(file string) record.Verdict { return record.Verdict(filepath.Base(filepath.Dir(file))) }

func TestEveryLanguageFindsTheOptimum(t *testing.T) {
	t.Parallel()
	need.Slow(t)
	atBothLevels(t, func(t *testing.T, options Options) {
		options.Plan = record.Plan{Path: "../testdata/mazes/potm.txt"}
		results := judgeAll(t, t.TempDir(), options, Request{From: "../testdata/languages"})
		for _, file := range must(filepath.Glob("../testdata/languages/*")) {
			t.Run(disk.Stem(file), func(t *testing.T) {
				needsToolFor(t, file)
				s := results[disk.Stem(file)]
				if wantRun(t, s, record.Accepted, ""); s.Length != 85 || s.Runs[0].Isolation != options.Isolation {
					t.Errorf("length %d at isolation %s, want 85 at %s", s.Length, s.Runs[0].Isolation, options.Isolation)
				}
			})
		}
	})
}

func TestASyntaxErrorIsACompileErrorOnlyIfItStopsTheScript(t *testing.T) {
	t.Parallel()
	need.Slow(t)
	for _, tool := range []string{"python3", "node", "perl", "bash", "dash", "awk"} {
		need.Tool(t, tool)
	}
	read := func(name string) string { return string(must(os.ReadFile("../testdata/languages/" + name))) }
	bash, python, perl := read("in-bash"), read("in-python.py"), read("in-perl.pl")
	tests := map[string]struct {
		verdict record.Verdict
		message string
		files   []string // names and contents in turn
	}{
		"python":        {record.CompileError, "SyntaxError", []string{"a.py", "print("}},
		"indentation":   {record.CompileError, "IndentationError", []string{"a.py", "if 1:\npass"}},
		"latin-1":       {record.CompileError, "SyntaxError", []string{"a.py", "print('caf\xe9')"}},
		"module":        {record.CompileError, "SyntaxError", []string{"main.py", "import grid", "a.py", "(", "grid.py", "def"}},
		"package":       {record.CompileError, "SyntaxError", []string{"__main__.py", "from . import grid\ndef", "grid.py", ""}},
		"python-by-#!":  {record.CompileError, "SyntaxError", []string{"a", "#!/usr/bin/env python3\nprint("}},
		"javascript":    {record.CompileError, "SyntaxError", []string{"a.js", "a = {"}},
		"es-module":     {record.CompileError, "SyntaxError", []string{"a.mjs", "import fs from 'fs'\na = {"}},
		"perl":          {record.CompileError, "a.pl line 1", []string{"a.pl", "if (1) {"}},
		"strict":        {record.CompileError, "Global symbol", []string{"a.pl", "use strict; $n = 1;"}},
		"shell":         {record.CompileError, "a.sh: ", []string{"a.sh", "set -e\necho start >&2\nif true"}},
		"bash":          {record.CompileError, "line 2", []string{"a.sh", "#!/bin/bash\necho 'a"}},
		"dash":          {record.CompileError, "Syntax error", []string{"a", "#!/bin/dash -e\nif true"}},
		"awk":           {record.CompileError, "a.awk", []string{"a.awk", "BEGIN { x = = 1 }"}},
		"open-awk":      {record.CompileError, "awk: a", []string{"a", "#!/usr/bin/awk -f\nBEGIN {"}},
		"sed":           {record.CompileError, "a.sed line 1", []string{"a.sed", "s/a"}},
		"extended-sed":  {record.CompileError, "line 3", []string{"a", "#!/bin/sed -Ef\ns/(a)/\\1/\ns/(b/c/"}},
		"unused-file":   {record.Accepted, "", []string{"main.py", python, "old.py", "print("}},
		"optional-file": {record.Accepted, "", []string{"main.py", "try: import old\nexcept SyntaxError: pass\n" + python, "old.py", "print("}},
		"extglob":       {record.Accepted, "", []string{"a.bash", "shopt -s extglob\ncase a in @(a|b)) ;; esac\n" + bash}},
		"data":          {record.Accepted, "", []string{"a.bash", bash + "exit\n)( '"}},
		"stray-end":     {record.Accepted, "", []string{"a.bash", bash + "fi\n"}},
		"begin":         {record.Accepted, "", []string{"a.pl", "BEGIN { @ARGV or die 'no maze' }\n" + perl}},
		"wrong":         {record.WrongAnswer, "", []string{"a.sh", "exit 0\n)("}},
		"half-a-path":   {record.RuntimeError, "status 2", []string{"a.sh", "sed -i '2s/ /*/g' \"$1\"\nfi"}},
		"crash":         {record.RuntimeError, "status 2", []string{"a.sh", "echo syntax error >&2; exit 2\n)("}},
		"eval":          {record.RuntimeError, "SyntaxError", []string{"a.py", "eval('(')"}},
	}
	entries := t.TempDir()
	for name, test := range tests {
		check(os.Mkdir(filepath.Join(entries, name), 0o777))
		for file := range slices.Chunk(test.files, 2) {
			check(os.WriteFile(filepath.Join(entries, name, file[0]), []byte(file[1]), 0o666))
		}
	}
	atBothLevels(t, func(t *testing.T, options Options) {
		options.Plan = record.Plan{Path: "../testdata/mazes/potm.txt"}
		results := judgeAll(t, t.TempDir(), options, Request{From: entries})
		for name, test := range tests {
			t.Run(name, func(t *testing.T) { wantRun(t, results[name], test.verdict, test.message) })
		}
	})
}
