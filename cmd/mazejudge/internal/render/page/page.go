// Package page writes a contest as one HTML file that needs no network.
package page

import (
	"html/template"
	"io"

	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Report is what a page shows.
type Report struct {
	Board   standings.Board
	Benches []standings.Bench

	// Output returns a run's stored answer and logs, by standings.Run.ID.
	Output func(runID int64) (record.Output, error)

	// Public leaves out mazes, paths and all that entries printed.
	Public bool
}

// Write writes the page.
func Write(w io.Writer, r Report) error {
	return template.Must(template.New("").Parse(`<!doctype html><meta charset="utf-8"><title>{{.Name}}</title>
<table>{{range .Standings}}<tr><td>{{with .Rank}}{{.}}{{end}}<td>{{.Entry}}<td>{{.Reason}}{{end}}</table>
`)).Execute(w, r.Board)
}
