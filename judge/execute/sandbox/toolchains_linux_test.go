package sandbox

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/testdata/need"
)

// TestToolchains builds and runs a program in each language, at each guarded level.
func TestToolchains(t *testing.T) {
	slow(t)
	for _, c := range []struct {
		tool, file, source, script string
		home                       string // A command that prints where the toolchain is.
		stack                      int64
	}{
		{tool: "gcc", file: "a.c", source: `int puts(const char *); int main() { puts("ok"); }`, script: "gcc -O2 a.c && ./a.out", stack: 512 << 20},
		{tool: "g++", file: "a.cc", source: "#include <cstdio>\nint main() { try { throw 1; } catch (int) { puts(\"ok\"); } }", script: "g++ a.cc && ./a.out"},
		{tool: "rustc", file: "a.rs", source: `fn main() { println!("ok"); }`, script: "rustc a.rs && ./a", home: "rustc --print sysroot"},
		{tool: "javac", file: "A.java", source: `class A { public static void main(String[] a) throws Exception {
			java.nio.file.Files.createTempFile(java.nio.file.Path.of("."), "t", ""); System.out.println("ok"); } }`,
			script: "javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 A.java && java -XX:+UseSerialGC A", home: `dirname "$(dirname "$(realpath "$(which javac)")")"`},
		{tool: "node", file: "a.js", source: `process.memoryUsage(); process.stdout.write(require("child_process").execSync("echo ok"))`, script: "exec node a.js",
			home: `node -p 'path.resolve(process.execPath, "../..")'`},
		{tool: "python3", file: "a.py", source: "import subprocess, tempfile\ntempfile.TemporaryFile()\nsubprocess.run(['echo', 'ok'])", script: "python3 a.py",
			home: "python3 -c 'import sys; print(sys.base_prefix)'"},
		{tool: "perl", file: "a.pl", source: `use strict; use List::Util; print "ok\n"`, script: "perl a.pl"},
		{tool: "awk", file: "a", source: "no\n", script: "sed -i s/no/ok/ a && awk '{ print }' a"},
	} {
		t.Run(c.tool, func(t *testing.T) {
			t.Parallel()
			need.Tool(t, c.tool)
			job := shell(c.script)
			job.Files = []File{{Name: c.file, Data: []byte(c.source)}}
			job.Limits.Stack, job.Limits.Processes = c.stack, 256
			if c.home != "" {
				out, err := exec.Command("/bin/sh", "-c", c.home).Output()
				if err != nil {
					need.Missing(t, c.tool+" does not work for this user: "+err.Error())
				}
				job.Read = []string{strings.TrimSpace(string(out))}
				job.Env = []string{"PATH=" + job.Read[0] + "/bin:/usr/bin:/bin"}
			}
			at(t, guardedLevels, func(t *testing.T, box *Box) {
				if r := prints(t, box, job, "ok\n"); len(r.StderrLog) > 0 || r.Disturbed() {
					t.Error(describe(r))
				}
			})
		})
	}
}
