package record

import (
	"slices"
	"strings"
	"time"
)

// A Worker is another machine that judges for the contest.
type Worker struct {
	Name       string `json:"name"`
	SecretHash []byte `json:"-"` // nil if it came through an existing cluster
	Removed    bool   `json:"-"`

	// The rest is what the coordinator last knew of it.
	Platform  string    `json:"platform"`
	Isolation string    `json:"isolation"`
	Slots     int       `json:"jobs"`  // 0 once it has left
	Speed     float64   `json:"speed"` // million steps of a fixed loop in a second of CPU
	Runs      int       `json:"runs"`  // since it joined
	Doing     []string  `json:"doing"` // one for each task, as in "building bfs"
	Seen      time.Time `json:"seen,omitzero"`
}

// WorkerRefresh is the longest that a coordinator leaves the record of a connected worker unwritten.
const WorkerRefresh = 10 * time.Second

// State returns "removed", "new", "away", "idle" or "busy".
func (w Worker) State() string {
	switch {
	case w.Removed:
		return "removed"
	case w.Seen.IsZero():
		return "new"
	case w.Slots == 0 || time.Since(w.Seen) > 2*WorkerRefresh: // a coordinator that was killed wrote no last record
		return "away"
	case len(w.Doing) == 0:
		return "idle"
	}
	return "busy"
}

// Activity returns what a busy worker is doing, each thing once.
func (w Worker) Activity() string {
	if w.State() != "busy" {
		return ""
	}
	return strings.Join(slices.Compact(slices.Clone(w.Doing)), ", ")
}

// A KeyPair is a certificate and its private key, in PEM.
type KeyPair struct{ Certificate, Key []byte }
