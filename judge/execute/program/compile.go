package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/internal/shell"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// The sources have a folder to themselves, so that it alone is collected.
const (
	sourceFolder = "entry"
	warmFolder   = "warm"
)

// compile returns the first attempt that succeeds, or else the most telling failure.
func (p *Program) compile(ctx context.Context, box *sandbox.Box, files []record.File, urgent bool) (attempt, error) {
	if built, ok := p.compileOnServer(ctx, files); ok {
		return built, nil
	} else if built, ok := p.compileWithHeader(ctx, box, files, urgent); ok {
		return built, nil
	}
	best, err := p.tryCommands(ctx, box, files)
	if err != nil || best.failure == "" || best.final {
		return best, err
	}
	// Corrections wait for a failure: "string.h" beside a String.h may mean the
	// system's, and an _old.go may have been set aside on purpose.
	correct := correctIncludes
	if p.Language.Name == "go" {
		correct = revealGoFiles
	}
	corrected := correct(files)
	if corrected != nil && checkNames(corrected) == "" {
		best, err = p.tryCommands(ctx, box, corrected)
	}
	if best.failure != "" {
		best.failure += p.encodingHint
	}
	return best, err
}

// tryCommands tries the project's own build, if there is one, and then each
// dialect. It reports the project's failure, or that with the fewest errors.
func (p *Program) tryCommands(ctx context.Context, box *sandbox.Box, files []record.File) (best attempt, err error) {
	commands := append([]string{p.Language.Build}, p.Language.Fallbacks...)
	if p.isProject {
		commands = slices.Insert(commands, 0, p.Language.Project)
	}
	fewest := 0
	for i, command := range commands {
		a, err := p.runBuild(ctx, box, command, files, sourceFolder)
		if err != nil {
			return a, err
		}
		if a.failure == "" && p.isProject && i == 0 {
			a.files, a.failure = adoptExecutable(a.files, files, p.Main)
		}
		if a.failure == "" {
			a.failure = cmp.Or(checkNames(a.files), checkProgram(p.manifest, a.files))
		}
		if a.failure == "" && i > 0 {
			words := strings.Fields(command) // the table of languages puts the dialect first
			dialect := strings.Join(words[:min(len(words), 3)], " ")
			a.log = fmt.Appendf(nil, "%s\nIt was therefore built in another dialect: %s\n%s", best.failure, dialect, a.log)
		}
		if a.failure == "" || a.final {
			return a, nil
		}
		if i == 0 || !p.isProject && countErrors(command, a.log) < fewest {
			best, fewest = attempt{failure: a.failure, log: a.log, disturbed: a.disturbed}, countErrors(command, a.log)
		}
	}
	return best, nil
}

// runBuild runs a command on files in the sandbox, and collects a folder.
func (p *Program) runBuild(ctx context.Context, box *sandbox.Box, command string, files []record.File, collect string) (attempt, error) {
	values := shell.Values{
		"{entry}":   {"."},
		"{program}": {"./" + executableName},
		"{main}":    {"./" + p.Main},
		"{project}": {"./" + projectFolder(p.manifest, files)},
		"{warm}":    {sandbox.Dir + "/" + warmFolder},
	}
	job := p.baseJob(values, p.builder.limits)
	job.Collect = collect
	job.Files = []sandbox.File{{Name: warmFolder + "/.keep"}}
	for _, f := range p.warm.Files { // The build gets folders of its own, with a link to each file.
		if f.Name != ".keep" {
			job.Files = append(job.Files, sandbox.File{Name: warmFolder + "/" + f.Name, Link: path.Join(p.warm.Dir, f.Name)})
		}
	}
	for _, f := range files {
		job.Files = append(job.Files, sandbox.File{Name: sourceFolder + "/" + f.Name, Data: f.Data, Executable: true})
	}
	for _, f := range p.sourcesAmong(files) {
		values["{sources}"] = append(values["{sources}"], "./"+f.Name)
		if path.Dir(f.Name) == path.Dir(p.Main) {
			values["{siblings}"] = append(values["{siblings}"], "./"+f.Name)
		}
	}
	job.Argv = []string{"/bin/sh", "-c", "cd " + sourceFolder + " || exit\n" + values.Script(command)}

	result, err := box.Run(ctx, job)
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		return attempt{}, err
	}
	a := attempt{log: slices.Concat(result.StdoutLog, result.StderrLog), final: result.Ending != sandbox.Exited}
	switch {
	case result.StartError == syscall.E2BIG.Error():
		a.failure = "the names of its source files are too long for one command"
	case result.Ending == sandbox.NotStarted:
		return a, errors.New("start the build: " + result.StartError)
	case result.ExitCode != 0 && p.builder.foundDiskFull(a.log):
		return a, fmt.Errorf("the disk that holds %s is full: %w", os.TempDir(), syscall.ENOSPC)
	case a.final || result.ExitCode != 0:
		a.failure, a.disturbed = explainBuild(result, a.log, p.builder.limits), result.Disturbed()
	}
	for _, f := range result.Files {
		a.files = append(a.files, record.File{Name: f.Name, Data: f.Data})
	}
	return a, nil
}

var noSpacePattern = lazy.Regexp(`(?i)no space left on device`)

// foundDiskFull reports whether a build failed for want of room that it was entitled to. The sandbox
// misses that if the compiler has deleted its files, and the log alone could be the entry's invention.
func (b *Builder) foundDiskFull(log []byte) bool {
	return b.level != sandbox.Namespaces && noSpacePattern().Match(log) && disk.Free(os.TempDir()) < b.limits.Output
}

// An attempt is the outcome of one build command.
type attempt struct {
	files     []record.File // the entry's folder afterwards
	log       []byte
	failure   string
	final     bool // it passed a limit or was killed, so no other command is tried
	disturbed bool
}

// checkProgram returns a failure unless a build has left what the run command starts.
func checkProgram(m manifest, files []record.File) string {
	program, found := find(files, executableName)
	_, hasClass := find(files, "classes/"+strings.ReplaceAll(m.Class, ".", "/")+".class")
	switch run := m.Language.Run; {
	case len(files) == 0, strings.HasPrefix(run, "{program}") && !found:
		return "the build left no program"
	case strings.HasPrefix(run, "{program}") && !IsImage(program) && !bytes.HasPrefix(program, []byte("#!")):
		return "the build left a file that is not a program; a library cannot be run"
	case strings.Contains(run, "-cp {entry}/classes {class}") && !hasClass:
		return fmt.Sprintf("the build left no class %.80q", m.Class)
	}
	return ""
}

// projectFolder returns the nearest folder, at or above the main file, that
// has a project file such as a Makefile. It returns "" if there is none.
func projectFolder(m manifest, files []record.File) (nearest string) {
	for _, f := range files {
		dir, name := path.Split(f.Name)
		if slices.Contains(m.Language.ProjectFiles, name) && strings.HasPrefix(m.Main, dir) && len(dir) >= len(nearest) {
			nearest = path.Clean(dir)
		}
	}
	return nearest
}

// adoptExecutable renames the program that a project's build has made to
// executableName. It returns a failure if there is not exactly one.
func adoptExecutable(built, sources []record.File, main string) ([]record.File, string) {
	before := map[string][]byte{}
	for _, f := range sources {
		before[f.Name] = f.Data
	}
	var made []string
	for _, f := range built {
		isPart := slices.Contains([]string{".o", ".obj", ".lo", ".so", ".dylib"}, path.Ext(f.Name))
		if IsImage(f.Data) && !isPart && !bytes.Equal(before[f.Name], f.Data) {
			made = append(made, f.Name)
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(made), func(name string) bool {
		return len(made) > 1 && !slices.Contains([]string{stem(main), "main", "solver"}, path.Base(name))
	})
	if len(chosen) != 1 {
		return nil, fmt.Sprintf("the project's build must make one program, or one named solver, but made %.40q", made[:min(len(made), 5)])
	}
	program, _ := find(built, chosen[0])
	built = slices.DeleteFunc(built, func(f record.File) bool { return f.Name == executableName || f.Name == chosen[0] })
	return append(built, record.File{Name: executableName, Data: program}), ""
}

func explainBuild(result sandbox.Result, log []byte, limits record.Limits) string {
	ending := result.Ending
	if ending == sandbox.Exited && exhaustedPattern().Match(log) {
		ending = sandbox.MemoryLimit
	}
	if limit := ExplainLimit(ending, limits); limit != "" {
		return "the build " + limit
	}
	if ending == sandbox.Signaled {
		return "the compiler was killed by a signal (" + result.Signal.String() + ")"
	}
	if line := TellingLine(log, diagnosticPattern()); line != "" {
		return strings.TrimPrefix(line, "./")
	}
	return fmt.Sprintf("the build ended with status %d and no message", result.ExitCode)
}

var (
	exhaustedPattern  = lazy.Regexp(`(?m)^(cc1\w*: out of memory|virtual memory exhausted)|java\.lang\.OutOfMemoryError`)
	diagnosticPattern = lazy.Regexp(`\berror(\[\w+\])?:|undefined reference|multiple definition|\bld: [^\x60]*$|^\S+:\d+:\d+: [^wn]`)
)

var errorPattern = lazy.Regexp(`\berror(\[\w+\])?:|treated as errors`)

var dialectPattern = lazy.Regexp(`-std=\S+`)

// countErrors returns how badly a build failed. A compiler that is too old for the
// command's dialect has one error, which says nothing of the entry, so that is worst.
func countErrors(command string, log []byte) int {
	first, _, _ := bytes.Cut(log, []byte("\n"))
	if dialect := dialectPattern().FindString(command); dialect != "" && bytes.Contains(first, []byte(dialect)) {
		return math.MaxInt
	}
	return len(errorPattern().FindAllIndex(log, -1))
}

// ExplainLimit says, without a subject, which limit ended a run. It returns "" if none did.
func ExplainLimit(ending sandbox.Ending, limits record.Limits) string {
	switch ending {
	case sandbox.CPULimit:
		return fmt.Sprintf("used more than its %v of CPU time", limits.Time)
	case sandbox.WallLimit:
		return fmt.Sprintf("ran out of its %v on the clock with CPU time to spare, so it was sleeping or waiting", limits.Clock())
	case sandbox.MemoryLimit:
		return fmt.Sprintf("needed more than its %s of memory", contest.FormatSize(limits.Memory))
	case sandbox.OutputLimit:
		return fmt.Sprintf("wrote more than its %s of files and output", contest.FormatSize(limits.Output))
	case sandbox.ProcessLimit:
		return fmt.Sprintf("passed its limit of %d processes and threads", limits.Processes)
	}
	return ""
}

// TellingLine returns the line of a log that best says what went wrong: the
// first that matches and is not indented, as quoted source is, or else the last.
func TellingLine(log []byte, telling *regexp.Regexp) string {
	var chosen string
	for line := range strings.Lines(string(log)) {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			chosen = trimmed
			if strings.HasPrefix(line, trimmed) && telling.MatchString(trimmed) {
				break
			}
		}
	}
	const longest = 240
	if len(chosen) > longest {
		chosen = chosen[:longest] + "..."
	}
	return strings.ToValidUTF8(chosen, "?")
}
