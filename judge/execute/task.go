// Package execute defines the two things that a judge asks of a machine: to build
// a source, and to run what was built on some mazes.
//
// Tasks and their results are values that survive JSON. They hold no path,
// function or database id: sources, artefacts and mazes go by their hash.
package execute

import (
	"context"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/store/record"
)

// An Executor carries out tasks. It is safe for concurrent use. An error is
// never the entry's fault: what is, comes back as a Failure or a Verdict.
type Executor interface {
	Build(context.Context, Build) (Built, error)
	Run(context.Context, Run) (Ran, error)
}

// A Pool is an Executor that knows how many tasks it can use at a time.
type Pool interface {
	Executor
	// WatchSlots calls changed with that number, at once and whenever it changes.
	WatchSlots(changed func(slots int))
	// Missing returns those of some programs that none of its machines has.
	Missing(ctx context.Context, tools []string) []string
	// Close releases the Pool. No task may be under way.
	Close()
}

// Setup is how an entry is to be built and run.
type Setup struct {
	Entry     string // its name, only to show who is doing what
	Contest   string // tells apart the contests of a server, whose entries may read different things
	Kind      contest.KindSpec
	Languages contest.Languages

	// BuildCommand and RunCommand, if set, replace those of the entry's language.
	BuildCommand, RunCommand string
	// Grants stand for host paths that the entry may read. An executor refuses
	// a grant that its own configuration lacks.
	Grants []string
	// Probes are the cases on which a build confirms a script's syntax error, in a kind that cannot make any.
	Probes []record.File

	// Urgent says that someone who has used little awaits the task, so it does not wait for another's repeat.
	Urgent bool
	// Rejudged changes with each rejudge. An executor that has given up on a source then tries it afresh.
	Rejudged int64
}

// A Build asks for a source to be made ready to run.
type Build struct {
	Setup
	Source Hash // of an encoded Source
}

// Built is the result of a Build. It may name the Language even beside an error.
type Built struct {
	Artefact  Artefact // zero if there is a Failure
	Failure   string   // why the source cannot be built, or ""
	Missing   string   // the interpreter whose absence from the machine is the Failure, or ""
	Language  string
	Log       []byte   // the compiler's output
	Notes     []string // what had to be adapted
	Isolation string
}

// An Artefact is a built entry. An executor need not keep it: it builds the Source again if it must.
type Artefact struct {
	Hash     Hash
	Source   Hash // the Blobs must still have it during a Run
	Language string
	Platform string // where it was built, as in "linux/amd64"
	System   string // the operating system and tools that built it, if it may run on other machines
}

// A Run asks for an artefact to be judged on some mazes, in order.
type Run struct {
	Setup
	Artefact Artefact
	Mazes    []Hash // of their clean texts
	Parts    []Hash // of the further files that those name
	Limits   record.Limits
	// Budget is the time after which no further maze is begun, so that a slow
	// entry does not hold a machine. Zero means no limit.
	Budget time.Duration
}

// Ran is the result of a Run. It covers the first maze at least. It stops short
// of the last if the Budget is spent, the context ends or the executor fails.
type Ran struct {
	Results []Result
}
