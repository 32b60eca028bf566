package record

import (
	"slices"
	"strings"
	"time"
)

// The other sets of mazes of a served contest.
const (
	SampleMazes      MazeSet = "samples"     // open to entrants; they give the system test
	ProvisionalMazes MazeSet = "provisional" // hidden; they give the live scoreboard
)

// A Site is the state of a served contest. A zero time means "not yet".
type Site struct {
	Opened            time.Time // when the folder was first served
	Secret            []byte    // encrypts the positions in the event feed
	Salt, Hash        string    // the commitment to the final mazes
	Thawed, Published time.Time
}

// An Account is one person's login.
type Account struct {
	ID                      int64
	Name                    string
	FoldedName              string // the form in which names are compared
	Role                    string
	Entry                   string // its own, which a roster overrules; "" if it has never been an entrant
	PasswordHash, TokenHash string
	SignedUp                bool // its holder chose the name
	Disabled                bool
	Generation              int // logins of an earlier generation have ended
	Created                 time.Time
	Unused                  bool            // it is known never to have logged in or used its token
	KeepsEntry              bool            // format 2 stored its entry, which holds even against the roster
	Rostered                string          // the entry that an import gave it in a contest that is served alone; it holds if the roster is gone
	Former                  []FormerAccount // one for each edit, oldest first
}

// A FormerAccount is what an account was before an edit.
type FormerAccount struct {
	Name  string    `json:"name"`
	Entry string    `json:"entry,omitempty"`
	Until time.Time `json:"until,omitzero"`
}

// Names returns the account's name, and then those that it had, newest first.
func (a Account) Names() []string {
	names := []string{a.Name}
	for _, f := range slices.Backward(a.Former) {
		names = append(names, f.Name)
	}
	return names
}

// EntryAt returns the account's own entry at some time, or for zero its present one.
func (a Account) EntryAt(t time.Time) string {
	for _, f := range a.Former {
		if !t.IsZero() && f.Until.After(t) && f.Entry != "" {
			return f.Entry
		}
	}
	return a.Entry
}

// A Choice says which of an entry's versions counts from some time on.
type Choice struct {
	Entry   string
	Version int // its number; 0 for the newest that built
	Time    time.Time
}

// An Extension is one entry's own deadline.
type Extension struct {
	Entry    string
	Deadline time.Time
}

// A Message is a question, an answer or an announcement.
type Message struct {
	ID       int64
	Time     time.Time
	Author   string // an account's name
	From, To string // entries; both are "" in what staff write to everyone
	ReplyTo  int64  // 0 unless it is an answer
	Text     string

	Question  string    // in an answer to everyone, as staff have worded it
	Corrected time.Time // zero unless it has been
}

// An AuditEntry is one line of the log of what staff did.
type AuditEntry struct {
	Time    time.Time
	Account string // "" for a command that was run in the folder
	Action  string
	Subject string
	Detail  string
}

// An Event says that an object changed.
type Event struct {
	ID          int64
	Public      bool // it changed for the public, and not for its owner and staff
	Type        string
	Subject     string // the object's id
	Fingerprint string // of what the object became
}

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
