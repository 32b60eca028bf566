package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A Level is a way of isolating an entry.
type Level string

// The levels, strongest first.
const (
	Namespaces Level = "namespaces"
	Landlock   Level = "landlock"
	None       Level = "none"
)

// Dir stands for the scratch folder's absolute path in a Job's Argv and Env.
// The scratch folder is also the working folder.
const Dir = "{dir}"

// A Job is one program to run.
type Job struct {
	Argv []string // Argv[0] is absolute, or starts with Dir.
	Env  []string // The whole environment; HOME and TMPDIR are added unless given.

	// Read lists host files and folders that the entry may read and execute,
	// beside the system's own. Those that do not exist are left out.
	Read []string
	// Private lists folders that are unreadable, except for Read paths strictly inside them.
	Private []string
	// Hide lists files and folders that are unreadable, whatever Read says.
	Hide []string
	// Files are put in the scratch folder first. They are writable, and do not
	// count against Limits.Output.
	Files []File

	Stdin  *os.File   // A pipe, or nil for no input.
	Stdout *os.File   // A pipe, or nil to capture the output.
	Extra  []*os.File // Pipes that become descriptors 3 and 4; at most two.

	ClosesStdout   bool // Whether Run closes Stdout once the entry has it, so that the reader learns when the entry does.
	KeepStdout     int  // Bytes from the end of standard output to keep in Result.Stdout.
	StdoutIsAnswer bool // Whether Limits.Output applies to standard output.

	// SkipSleeps makes clock_nanosleep, which the C library's sleeps call, return
	// at once. The level None cannot do that.
	SkipSleeps bool
	// Processors, if any, are those on which the entry starts. It is free to leave them.
	Processors []int

	// Collect names a file or folder in the scratch folder to bring back once
	// the entry is dead. Only regular files come back, and no link is followed.
	Collect string
	Limits  Limits
}

// A File goes into the scratch folder or comes out of it.
type File struct {
	Name       string // Relative, with slashes; parents are made.
	Data       []byte
	Executable bool
	Link       string // If set, the file is a symbolic link to this path.
}

// Limits hold for all of an entry's processes together. Zero never means unlimited.
type Limits struct {
	CPU, Wall time.Duration
	Memory    int64 // Resident bytes.
	Output    int64 // Bytes of files, and of standard output if that is the answer.
	Stack     int64 // Bytes; 0 means 8 MiB.
	Processes int   // Processes and threads at one time.
}

// An Ending says why a run is over. A run that ends by itself past a limit has
// that limit's Ending.
type Ending int

const (
	Exited   Ending = iota // See Result.ExitCode.
	Signaled               // See Result.Signal.
	CPULimit
	WallLimit
	MemoryLimit
	OutputLimit
	ProcessLimit
	Stopped    // The context was cancelled.
	NotStarted // The program could not be executed; see Result.StartError.
)

func (e Ending) String() string {
	return [...]string{"exited", "signaled", "CPU limit", "wall limit", "memory limit",
		"output limit", "process limit", "stopped", "not started"}[e]
}

// A Result is what became of a Job.
type Result struct {
	Ending     Ending
	ExitCode   int            // Of the first process.
	Signal     syscall.Signal // What killed the first process, or 0.
	StartError string

	CPU, Wall time.Duration
	Memory    int64 // Peak bytes.
	Forked    bool  // More than one process was seen.
	// StackOverflow means that a process died after a fault at the end of its
	// stack. At level None, any segmentation fault counts.
	StackOverflow bool
	// Refused is the size in bytes of the largest allocation that the kernel
	// refused, or 0. Those under 256 MiB, and all at level None, go unnoticed.
	Refused int64
	// Waited is the part of Wall in which the entry wanted a CPU that others had,
	// or the helper was suspended. It errs on the low side, and is 0 for a brief run.
	Waited time.Duration
	// Partners has the helper and the reader of the output. The caller adds any of its own.
	Partners    []Partner
	Interrupted bool // Someone else signalled it.

	Stdout     []byte // The last Job.KeepStdout bytes.
	StdoutSize int64
	// The logs hold head and tail, 32 KiB in all, with a line that marks a cut.
	StdoutLog, StderrLog []byte

	Files          []File // Named relative to Job.Collect, or by its base name if it is a file.
	CollectProblem string // Why Job.Collect gave nothing, such as "it is missing".

	mostTasks int // Processes and threads at one time. Only the helper knows it.
	// suspended is for how long the judge was. An entry may have waited on its pipes meanwhile.
	suspended time.Duration
}

// Lost estimates the part of Wall that other programs took from the entry and its
// partners. What those waited for each other is the entry's doing, and does not count.
// Where several waited at once it errs high, which spares the entry.
func (r Result) Lost() time.Duration {
	parties := append([]Partner{{r.CPU, r.Waited}}, r.Partners...)
	var used, lost time.Duration
	for _, p := range parties {
		used += p.CPU
	}
	for _, p := range parties {
		lost += max(0, p.Waited-(used-p.CPU))
	}
	return min(max(lost, r.suspended), r.Wall)
}

// Disturbed reports whether someone else signalled the run, or it passed its wall limit having lost over a tenth of that.
func (r Result) Disturbed() bool {
	return r.Interrupted || r.Ending == WallLimit && r.Lost() > r.Wall/10
}

const (
	defaultStack = 8 << 20
	maxExtra     = 2
)

// check rejects a job that only a mistake in the judge could have made.
func (j *Job) check() error {
	if len(j.Argv) == 0 || !filepath.IsAbs(j.Argv[0]) && !strings.HasPrefix(j.Argv[0], Dir) {
		return fmt.Errorf("command %q does not start with an absolute path", j.Argv)
	}
	if l := j.Limits; l.CPU <= 0 || l.Wall <= 0 || l.Memory <= 0 || l.Output <= 0 || l.Processes <= 0 || l.Stack < 0 {
		return fmt.Errorf("limits must be positive: %+v", l)
	}
	if len(j.Extra) > maxExtra {
		return errors.New("too many extra files")
	}
	for _, path := range slices.Concat(j.Read, j.Private, j.Hide) {
		if !filepath.IsAbs(path) {
			return fmt.Errorf("path %q is not absolute", path)
		}
	}
	for _, f := range j.Files {
		if !filepath.IsLocal(f.Name) {
			return fmt.Errorf("file %q is outside the scratch folder", f.Name)
		}
	}
	if j.Collect != "" && !filepath.IsLocal(j.Collect) {
		return fmt.Errorf("cannot collect %q from outside the scratch folder", j.Collect)
	}
	return nil
}
