// Package program turns an entry's files into something that can run.
//
// It finds the toolchain, mends what editors do to source files, compiles in
// the sandbox and caches the outcome by content. What is wrong with an entry is
// a Program's Failure; what is wrong with the machine is an error.
package program

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Program is a built entry.
type Program struct {
	Language contest.Language
	Failure  string   // why it cannot be built, or ""
	Log      []byte   // the compiler's output
	Notes    []string // what had to be adapted
	// Disturbed means that the Failure may be due to the machine's load.
	Disturbed bool

	dir        string   // holds its files, read-only to it
	names      []string // of what lies directly in dir
	data       []string // those that are small data files
	main       string
	class      string // Java's main class
	tools      toolchain
	warm       item
	read, hide []string
}

// executableName is what {program} is called.
const executableName = "program.out"

// An Input says how a run receives its maze.
type Input struct {
	File        string // the maze's name in the working folder; "" if it gets none
	Text        []byte
	Argument    bool // the maze's path is an argument, even if the command has no {maze}
	InPlace     bool // the answer replaces the maze
	Interactive bool // the maze is played over a pipe, a line at a time
}

// Job returns the job that runs p once. Beside the maze, its working folder
// has the entry's files, so that relative paths work.
func (p *Program) Job(in Input, limits record.Limits) sandbox.Job {
	words := placeholders{
		"{entry}":    {p.dir},
		"{program}":  {filepath.Join(p.dir, executableName)},
		"{main}":     {filepath.Join(p.dir, p.main)},
		"{class}":    {p.class},
		"{warm}":     {p.warm.dir},
		"{heap}":     {heapMiB(limits.Memory)},
		"{maze}":     nil,
		"{in_place}": nil,
	}
	var files []sandbox.File
	if in.File != "" {
		files = append(files, sandbox.File{Name: in.File, Data: in.Text})
		words["{maze}"] = []string{sandbox.Dir + "/" + in.File}
	}
	if in.InPlace {
		words["{in_place}"] = []string{inPlaceFlag}
	}
	for _, name := range p.names {
		if name != in.File && !(name == executableName && p.Language.Run == "{program}") {
			files = append(files, p.lend(name))
		}
	}
	run := p.Language.Run
	if in.Argument && !strings.Contains(run, "{maze}") {
		run += " {maze}"
	}

	job := sandbox.Job{Argv: p.tools.argv(run, words), Env: p.tools.env(p.Language, words), Files: files,
		Read: append(slices.Clip(p.read), p.dir), Private: p.hide, Limits: sandboxLimits(limits)}
	if in.Interactive && isMawk(job.Argv[0]) {
		job.Argv = slices.Insert(job.Argv, 1, "-W", "interactive") // or it waits to fill its buffer
	}
	job.Limits.Stack = 64 << 20
	if p.Language.DeepStack {
		job.Limits.Stack = limits.Memory
	}
	return job
}

// lend returns a link to one of the entry's files. Of a small data file it
// returns a copy, since that may be yesterday's output, which the entry writes again.
func (p *Program) lend(name string) sandbox.File {
	path := filepath.Join(p.dir, name)
	if slices.Contains(p.data, name) {
		if data, err := os.ReadFile(path); err == nil {
			return sandbox.File{Name: name, Data: data, Executable: true}
		}
	}
	return sandbox.File{Name: name, Link: path}
}

func isMawk(path string) bool {
	real, _ := filepath.EvalSymlinks(path)
	return filepath.Base(real) == "mawk"
}

// AnswersForStart reports whether it can be the entry's own fault that its
// program could not be started, and not that of an interpreter or of the disk that it lies on.
func (p *Program) AnswersForStart(cause string) bool {
	return len(toolsOf(p.Language.Run)) == 0 && !strings.Contains(cause, syscall.EACCES.Error())
}

// inPlaceFlag carries a suffix because BSD's sed insists on one.
const inPlaceFlag = "-i.orig"

// heapMiB leaves a collected runtime room for itself, so that it collects its
// garbage before the garbage passes the memory limit.
func heapMiB(memory int64) string {
	return strconv.FormatInt(max(16, (memory>>20-64)*7/8), 10)
}

func sandboxLimits(l record.Limits) sandbox.Limits {
	return sandbox.Limits{CPU: l.Time, Wall: l.Clock(), Memory: l.Memory, Output: l.Output, Processes: l.Processes}
}

// OutOfMemory reports whether error output shows that the runtime ran out of memory.
func (p *Program) OutOfMemory(stderr []byte) bool {
	return slices.ContainsFunc(p.Language.OutOfMemory, func(sign string) bool { return bytes.Contains(stderr, []byte(sign)) })
}

// Tidy removes the cache's path from a program's output, leaving the names that its author knows.
func (p *Program) Tidy(output []byte) []byte {
	if len(output) == 0 {
		return nil
	}
	return bytes.ReplaceAll(output, []byte(p.dir+"/"), nil)
}
