package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

// openToOthers lets root's entries, which run as another user, into a folder from t.TempDir.
func openToOthers(t *testing.T, dir string, mode os.FileMode) {
	t.Helper()
	if err := errors.Join(os.Chmod(filepath.Dir(dir), 0o755), os.Chmod(dir, mode)); err != nil {
		t.Fatal(err)
	}
}

func TestAnEntryAndItsCompilerSeeNothingOfTheContest(t *testing.T) {
	needsToolFor(t, ".c")
	spy := func(t *testing.T, options Options) (script, compiler, borrower record.Verdict) {
		t.Setenv("ORGANISER_SECRET", "x")
		lent := folderWith(t, "table", "x")
		dir := folderWith(t, "secret.h", "int main(void) { return 0; }\n", contest.FileName, fmt.Sprintf("[entry.borrower]\nread_paths = [%q]", lent))
		openToOthers(t, dir, 0o755)
		check(os.Chmod(dir+"/secret.h", 0o644))
		check(os.CopyFS(filepath.Join(dir, "entries"), os.DirFS(folderWith(t,
			"script.sh", fmt.Sprintf(`{ cat %q || [ "$ORGANISER_SECRET" ]; } && `, dir+"/secret.h")+paint,
			"compiler.c", fmt.Sprintf("#include %q\n", dir+"/secret.h"),
			"borrower.sh", fmt.Sprintf("cat %q && ", lent+"/table")+paint))))
		results := judgeAll(t, dir, options, Request{})
		return results["script"].Runs[0].Verdict, results["compiler"].Runs[0].Verdict, results["borrower"].Runs[0].Verdict
	}
	atBothLevels(t, func(t *testing.T, options Options) {
		if script, compiler, borrower := spy(t, options); script != record.RuntimeError || compiler != record.CompileError || borrower != record.Accepted {
			t.Errorf("got %s, %s and %s", script, compiler, borrower)
		}
	})
	t.Run("control", func(t *testing.T) {
		options := oneMaze()
		options.Isolation = "none"
		if script, compiler, _ := spy(t, options); script != record.Accepted || compiler != record.WrongAnswer {
			t.Errorf("with nothing to stop them, the spies got %s and %s", script, compiler)
		}
	})
}

func TestAToolchainInTheHomeFolderExposesNothingElse(t *testing.T) {
	atBothLevels(t, func(t *testing.T, options Options) {
		home := folderWith(t, "diary", "private",
			".toolenv/shims/tool", "#!/bin/sh\nexit 1\n",
			".toolenv/bin/toolenv", "#!/bin/sh\necho $HOME/.toolenv/versions/1/bin/$2\n",
			".toolenv/versions/1/bin/tool", "#!/bin/sh\n. \"${0%/bin/tool}/lib/paint\"; exec sh \"$@\"\n",
			".toolenv/versions/1/lib/paint", "")
		t.Setenv("HOME", home)
		t.Setenv("PATH", home+"/.toolenv/shims:"+os.Getenv("PATH"))
		dir := folderWith(t, contest.FileName, "[language.tool]\nextensions = ['tool']\nrun = 'tool {main}'", "entries/honest", "#!/usr/bin/env tool\n"+paint,
			"entries/nosy", "#!/usr/bin/env tool\ncat "+home+"/diary && "+paint)
		results := judgeAll(t, dir, options, Request{})
		wantRun(t, results["honest"], record.Accepted, "")
		wantRun(t, results["nosy"], record.RuntimeError, "diary")
	})
}

func TestARunThatSomeoneElseKilledIsRepeated(t *testing.T) {
	// Without isolation the entry can tell the test who it is, and remember that it did.
	meeting := t.TempDir()
	openToOthers(t, meeting, 0o777)
	dir := folderWith(t, "entries/victim.sh", fmt.Sprintf("[ -e %[1]s/pid ] || { echo $$ >%[1]s/new; mv %[1]s/new %[1]s/pid; exec sleep 20; }\n", meeting)+paint)
	go func() {
		for range 2000 {
			var pid int
			if text, err := os.ReadFile(meeting + "/pid"); err == nil {
				must(fmt.Sscan(string(text), &pid))
				must(os.FindProcess(pid)).Kill()
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
	}()
	options := oneMaze()
	options.Isolation = "none"
	wantRun(t, judgeAll(t, dir, options, Request{})["victim"], record.Accepted, "")
}

func TestOneRunAtATimeAndALeaderboardMeanwhile(t *testing.T) {
	dir := folderWith(t, contest.FileName, "trusted = true", "entries/a.sh", paint, "entries/b.sh", paint)
	ctx, interrupt := context.WithCancel(t.Context())
	options := oneMaze()
	options.Progress = func(stage string, done, _ int) {
		if stage != "judging" || done > 0 {
			return
		}
		other := must(Open(dir, Options{}))
		defer other.Close()
		if _, err := other.Run(ctx, Request{}); err == nil || !strings.Contains(err.Error(), "already running") {
			t.Errorf("a second run: %v", err)
		}
		if board := must(other.Leaderboard()); board.Complete || len(board.Standings) != 2 {
			t.Errorf("a leaderboard during the run: %+v", board)
		}
		interrupt()
	}
	c := must(Open(dir, options))
	if _, err := c.Run(ctx, Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted run: %v", err)
	}
	check(c.Close())
	wantRun(t, judgeAll(t, dir, Options{}, Request{})["b"], record.Accepted, "")
}

func TestResubmissionsAreTakenOnce(t *testing.T) {
	dir := folderWith(t, "entries/first/one_7_1_a.sh", "true", "entries/second/one_7_2_a.sh", paint, "entries/first/two_8_3_a.sh", paint, "entries/second/two_8_3_a.sh", paint)
	for range 2 {
		results := judgeAll(t, dir, oneMaze(), Request{})
		if one, two := results["one"], results["two"]; one.Version != 2 || one.Solved != 1 || two.Version != 1 {
			t.Errorf("one: %+v\ntwo: %+v", one, two)
		}
	}
	// Going back to earlier bytes is a version like any other.
	check(os.RemoveAll(dir + "/entries/second"))
	if one := judgeAll(t, dir, oneMaze(), Request{})["one"]; one.Version != 3 || one.Solved != 0 {
		t.Errorf("one: %+v", one)
	}
}

func TestJavaAsStudentsWriteIt(t *testing.T) {
	t.Parallel()
	need.Slow(t)
	needsToolFor(t, ".java")
	const answer = `System.out.println("011\n031\n011");`
	const main = `public static void main(String[] args) { ` + answer + ` }`
	dir := folderWith(t, "mazes/1.txt", "3\n011\n131\n211\n",
		"entries/bom/Homework2.java", "\ufeffpublic class Homework2 {\r\n"+main+"\r\n}\r\n",
		"entries/windows-1252/Homework2.java", "// caf\xe9\npublic class Homework2 { int gr\xf6\xdfe; /* \x93quoted\x94 */"+main+"}",
		// The second byte of these characters is a backslash.
		"entries/gbk/Homework2.java", "// \xc3\xd4\xb9\xac \x95\x5cu\npublic class Homework2 { String s = \"\xc3\xd4\xb9\xac\x95\x5c\"; int \x96|, \x96}, \xd4\\; char c = '\x96|'; "+main+"}",
		"entries/renamed/Homework2.java", "package edu.school.hw;\n// class Decoy { void main() {} }\nclass Cell { String s = \"class X {\"; }\npublic final class Maze {"+main+"}",
		"entries/nested/Homework2.java", "public class Homework2 { Object o = Homework2.class; static class Runner {"+main+"} }",
		"entries/files/src/hw/Homework2.java", "package hw; public class Homework2 { public static void main(String[] a) { new Printer().print(); } }",
		"entries/files/src/hw/Helpers.java", "package hw; class Printer { void print() {"+answer+"} }",
		"entries/files/src/hw/Homework1.java", "package hw; public class Homework1 { does not compile }",
		"entries/annotated/Homework2.java", `public @SuppressWarnings({"all"}) class Maze {`+main+"}",
		"entries/logs/Homework2.java", `public class Homework2 { public static void main(String[] a) throws Exception { new java.io.PrintWriter("solution.txt").close();`+answer+"} }",
		"entries/logs/solution.txt", "yesterday's",
		"entries/catches/Homework2.java", `public class Homework2 { public static void main(String[] a) {
			try { new java.io.FileReader("maze.txt"); } catch (Exception e) { System.out.println(e); } } }`)
	results := judgeAll(t, dir, Options{}, Request{})
	for _, name := range []string{"bom", "windows-1252", "gbk", "renamed", "nested", "files", "annotated", "logs"} {
		wantRun(t, results[name], record.Accepted, "")
	}
	wantRun(t, results["catches"], record.WrongAnswer, `FileNotFoundException: maze.txt (No such file or directory)"; the maze is the file in.txt`)
}

func TestDoctorTellsAMissingToolchainFromABrokenOne(t *testing.T) {
	dir := folderWith(t, contest.FileName, "[language.perl]\nrun = 'no-such-perl {main}'\n[language.awk]\nrun = 'false {main}'")
	t.Setenv("PATH", folderWith(t)) // nothing but these, so that no compiler is tried
	for _, tool := range []string{"sh", "false"} {
		check(os.Symlink("/bin/"+tool, filepath.Join(os.Getenv("PATH"), tool)))
	}
	want := map[string]string{"shell": "", "perl": "no-such-perl is not installed", "awk": "even for the judge's own sample"}
	for _, f := range must(Doctor(t.Context(), dir, Options{})).Languages {
		if problem, ok := want[f.Name]; ok && (f.Works != (problem == "") || !strings.Contains(f.Problem, problem)) {
			t.Errorf("%+v, want the problem %q", f, problem)
		}
		delete(want, f.Name)
	}
	if len(want) > 0 {
		t.Errorf("not tried: %v", want)
	}
}

func TestShowHoldsAnEntrysVersions(t *testing.T) {
	dir := folderWith(t, "entries/a.sh", paint)
	judgeAll(t, dir, oneMaze(), Request{})
	c := must(Open(dir, Options{}))
	defer c.Close()
	if d := must(c.Explain("a")); d.Solved != 1 || len(d.Mazes) != 1 || len(d.Versions) != 1 || !d.Versions[0].Counts || d.Versions[0].Received.IsZero() {
		t.Errorf("got %+v", d)
	}
}
