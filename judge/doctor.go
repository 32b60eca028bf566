package judge

import (
	"context"
	"errors"
	"fmt"

	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Diagnosis says what works on this machine.
type Diagnosis struct {
	Database  Finding   `json:"database"`
	Isolation []Finding `json:"isolation"` // strongest first
	Level     string    `json:"level"`     // the one at which the languages were tried
	Languages []Finding `json:"languages"`
}

// A Finding is the result of trying one thing.
type Finding struct {
	Name    string   `json:"name"`
	Works   bool     `json:"works"`
	Problem string   `json:"problem,omitempty"` // why not, and what to do
	Gaps    []string `json:"gaps,omitempty"`    // promises that this kernel cannot keep
}

// Doctor really tries the database, each level of isolation and each language
// of the contest in dir. It changes nothing there, and needs no contest.
func Doctor(ctx context.Context, dir string, options Options) (d Diagnosis, err error) {
	c := &Contest{options: options}
	if err := c.loadSettings(dir); err != nil {
		return d, err
	}
	db, err := store.OpenMemory()
	if d.Database = finding("database", err); err == nil {
		db.Close()
	}
	for _, level := range levels() {
		gaps, err := sandbox.Probe(level)
		f := finding(string(level), err)
		f.Gaps = gaps
		if d.Isolation = append(d.Isolation, f); f.Works && c.options.Isolation == "" {
			c.options.Isolation = f.Name // even none will do: only the judge's own samples run
		}
	}

	c.options.Notify = nil
	round := record.Round{Kind: string(maze.Keys), Limits: record.Limits{Memory: 1 << 30}}
	languages := c.languages(round)
	w, err := c.hire(round, len(languages))
	if err != nil {
		return d, err
	}
	defer w.dismiss()
	d.Level, d.Languages = string(w.level), make([]Finding, len(languages))
	err = w.each(ctx, "trying", len(languages), func(ctx context.Context, box *sandbox.Box, i int) error {
		err := w.builder.Check(ctx, box, languages[i])
		if missing := new(*program.MissingError); errors.As(err, missing) {
			err = fmt.Errorf("%w; install it to judge %s entries", err, languages[i].Name)
		} else if err != nil {
			err = fmt.Errorf("%w; repair it, or give other commands under [language.%q] in contest.toml", err, languages[i].Name)
		}
		d.Languages[i] = finding(languages[i].Name, err)
		if err == nil && languages[i].Sample == "" {
			d.Languages[i].Gaps = []string{"its programs are installed, but the judge has no sample to try them on"}
		}
		return nil
	})
	return d, err
}

func finding(name string, err error) Finding {
	if err != nil {
		return Finding{Name: name, Problem: err.Error()}
	}
	return Finding{Name: name, Works: true}
}
