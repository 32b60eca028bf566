// Package remote carries out tasks on other machines, over NATS JetStream.
//
// A coordinator is an execute.Pool. It gives each task to a machine that has a free
// slot and has not declined the entry, by publishing an order to that worker's
// subject of one work-queue stream. JetStream delivers the order until it is
// acknowledged, across cut connections and changes of leader.
//
// Everything else is a request from the worker, on subjects that carry its name:
// a heartbeat, which also joins it; a fetch of the blobs that an order names; and
// the report that ends the order.
//
// An order is one attempt at a task, with a random id. Only the first report on
// an open attempt, from the worker that holds it, counts. An attempt whose worker
// falls silent is closed, and the task is ordered again. Nothing here outlives
// the coordinator: its successor finds the missing runs in the database.
package remote

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// The stream, and the prefixes of its subjects. A worker's consumer has the worker's name.
const (
	stream        = "mazejudge"
	orderPrefix   = "mazejudge.order." // then NAME
	inboxPrefix   = "mazejudge.inbox." // then NAME and the client's own tokens
	requestPrefix = "mazejudge.from."  // then NAME and a verb
	coordinatorAt = "mazejudge.coordinator"
)

// The verbs of a worker's requests.
const (
	heartbeatVerb = "heartbeat"
	fetchVerb     = "fetch"
	reportVerb    = "report"
)

// The headers of a piece of a report, and of a reply that refuses a request.
const (
	attemptHeader = "Attempt"
	offsetHeader  = "Offset"
	sizeHeader    = "Size"
	refusalHeader = "Refusal"
)

// requestTimeout is how long either side waits for a reply before it asks again.
const requestTimeout = 5 * time.Second

var namePattern = lazy.Regexp(`^[A-Za-z0-9_-]{1,64}$`)

// checkName accepts what can be one token of a subject.
func checkName(name string) error {
	if !namePattern().MatchString(name) {
		return fmt.Errorf("%.80q cannot name a worker: use up to 64 of A-Z, a-z, 0-9, _ and -", name)
	}
	return nil
}

// encode and decode carry orders and reports, at a fraction of the cost of JSON. The rest is JSON.
func encode[T order | report](message T) ([]byte, error) {
	if r, isReport := any(&message).(*report); isReport {
		for _, result := range r.Results {
			r.Scored = append(r.Scored, result.Score != nil)
		}
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(message)
	return data.Bytes(), err
}

func decode[T order | report](data []byte) (message T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&message)
	if r, isReport := any(&message).(*report); isReport {
		for i := range min(len(r.Scored), len(r.Results)) {
			if r.Scored[i] && r.Results[i].Score == nil {
				r.Results[i].Score = new(0.0)
			}
		}
		r.Scored = nil
	}
	return message, err
}

// A heartbeat says who a worker is and what it holds.
type heartbeat struct {
	Process string // new each time that the worker starts
	Session string // from the last welcome
	Version string

	Platform, Isolation string
	Speed               float64
	Slots               int

	Missing []string // those of the last welcome's Tools that it lacks

	Attempts []string
	Leaving  bool
}

// A welcome answers a heartbeat.
type welcome struct {
	Session  string // new each time that the worker's consumer is set up
	Limits   record.Limits
	Interval time.Duration // between heartbeats
	Tools    []string      // that the contest's languages need
	Closed   []string      // those of its attempts that are no longer wanted
}

// An order is one attempt at a task.
type order struct {
	Attempt string
	Process string // of the worker that it is meant for
	// Withdrawn are earlier attempts that must give up their slots now, rather than at the next heartbeat.
	Withdrawn []string
	Alone     bool // nothing else may run beside it, since it may be what kills workers

	// Build is the task, or else how the artefact of Run was made.
	Build    execute.Build
	Run      *execute.Run // without its Setup, which is Build's
	Platform string       // the coordinator's, for which prebuilt entries are meant
}

// blobs returns what a machine may need for the order.
func (o order) blobs() []execute.Hash {
	if o.Run == nil {
		return []execute.Hash{o.Build.Source}
	}
	return slices.Concat([]execute.Hash{o.Build.Source, o.Run.Artefact.Hash}, o.Run.Mazes, o.Run.Parts)
}

// parts returns what the order is about: its mazes, or else its source.
func (o order) parts() []execute.Hash {
	if o.Run == nil {
		return []execute.Hash{o.Build.Source}
	}
	return o.Run.Mazes
}

// A report ends an attempt.
type report struct {
	Built   execute.Built
	Archive []byte // the artefact
	Results []execute.Result
	Scored  []bool // for each result, on the wire only, since gob drops a pointer to 0

	Problem problem
	Reason  string
}

// A problem says why an attempt has no result.
type problem string

const (
	noProblem problem = ""
	noBlob    problem = "no blob" // the coordinator lacks a blob, so no machine can do better
	failed    problem = "failed"  // the machine may do better later
	full      problem = "full"    // likewise, once its disk has room
	unable    problem = "unable"  // the machine lacks a toolchain, or has the wrong platform

	// Only the coordinator finds these.
	lost      problem = "lost"      // the worker died or hung, perhaps of this task
	withdrawn problem = "withdrawn" // for a reason that has nothing to do with the task
)

// A fetch asks for a blob from some offset, and for as many of the next ones as fit into the reply.
type fetch struct {
	Attempt string
	Hashes  []execute.Hash
	Offset  int
}

// fetched answers a fetch.
type fetched struct {
	Parts [][]byte // in the order of the hashes; none if the first blob is missing
	More  bool     // the only part stops short of its blob's end
}

// A refusal is the coordinator's answer to a request that it will never accept.
type refusal string

func (r refusal) Error() string { return string(r) }

// retry calls try, each time with a time limit, until it succeeds or ctx ends. It returns the last error.
func retry(ctx context.Context, limit time.Duration, try func(context.Context) error) error {
	for {
		once, cancel := context.WithTimeout(ctx, limit)
		err := try(once)
		cancel()
		if err == nil || errors.As(err, new(refusal)) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// pieceSize returns how many bytes fit into one message, even as base64 in JSON.
func pieceSize(conn *nats.Conn) int { return int(min(conn.MaxPayload(), 1<<20) / 2) }
