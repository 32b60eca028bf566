package judge

import (
	"log/slog"

	"github.com/mazejudge/mazejudge/judge/engine"
)

// Borrow returns a server's contest for reading, with a log of its own. It is not closed.
func Borrow(served *engine.Engine, log *slog.Logger) (*Contest, error) {
	e, err := served.Borrow(func(o *Options) { o.Log, o.Progress = log, nil })
	return &Contest{e}, err
}

// Pseudonymous returns the contest for reading, with another Options.Pseudonym. It is not closed.
func (c *Contest) Pseudonymous(pseudonym func(entry string) string) (*Contest, error) {
	e, err := c.engine.Borrow(func(o *Options) { o.Pseudonym = pseudonym })
	return &Contest{e}, err
}

// Dir returns the contest's folder.
func (c *Contest) Dir() string { return c.engine.Folder().Dir }

// Encoding returns that of the contest's files which are not UTF-8, or "".
func (c *Contest) Encoding() string { return c.engine.Folder().Settings.Encoding }
