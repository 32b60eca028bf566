// Package deliver makes what staff take away from a contest: grades, feedback, the report
// and the export. The commands and the site both call it, and so give the same bytes and notes.
package deliver

import (
	"context"
	"fmt"
	"io"
)

// A File is ready to be written, for as long as its contest is open.
type File struct {
	Notes Notes
	// Write stops when ctx ends.
	Write func(ctx context.Context, w io.Writer) error
}

// A Note is something that whoever takes a file should know.
type Note struct {
	Text    string
	Warning bool // it is probably a mistake
}

// Notes are in the order in which they are told.
type Notes []Note

func (n *Notes) tell(format string, args ...any) {
	*n = append(*n, Note{Text: fmt.Sprintf(format, args...)})
}

func (n *Notes) warn(warnings ...string) {
	for _, text := range warnings {
		*n = append(*n, Note{text, true})
	}
}
