package program

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/shell"
	"github.com/mazejudge/mazejudge/store/record"
)

// compileServed builds a plain Java entry without starting javac, if it can.
func (p *Program) compileServed(ctx context.Context, files []record.File) (a attempt, ok bool) {
	if !p.canBeServed(files) {
		return a, false
	}
	// Its stack and heap are smaller than javac's, so that it accepts nothing that javac could not.
	job := p.baseJob(shell.Values{}, record.Limits{Time: time.Hour, Memory: 1 << 30, Output: 1 << 20, Processes: 64})
	job.Argv = []string{p.tools.paths["java"], "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xlog:disable",
		"-Xmx192m", "-Xss256k", "CompileServer.java"}
	sources := slices.DeleteFunc(slices.Clone(files), func(f record.File) bool { return !p.Language.Compiles(f.Name) })
	classes, log := p.builder.javac.compile(ctx, p.builder.level, job, sources)
	a = attempt{files: slices.Concat(files, classes), log: log}
	return a, len(classes) > 0 && cmp.Or(checkNames(a.files), checkProgram(p.manifest, a.files)) == ""
}

// canBeServed reports whether the server would do just what the build command does.
func (p *Program) canBeServed(files []record.File) bool {
	size := 0
	for _, f := range files {
		// The command has the entry's folder on its class path, and makes classes/ there.
		if path.Ext(f.Name) == ".class" || path.Base(f.Name) == "module-info.java" || contains("classes", f.Name) {
			return false
		}
		size += len(f.Data)
	}
	oneJDK := filepath.Dir(realPath(p.tools.paths["java"])) == filepath.Dir(realPath(p.tools.paths["javac"]))
	builtIn := p.Language.Name == "java" && p.Language.Changes == p.Language.Encoding
	return builtIn && oneJDK && !p.isSample && p.Language.Compiles(p.Main) && size <= maxServed
}
