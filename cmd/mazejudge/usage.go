package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

// The exit statuses.
const (
	statusDone        = 0
	statusWrong       = 1 // what validate, try or a gate of bench checked is wrong
	statusFailed      = 2 // bad usage, unreadable input, or the judge's own failure
	statusInterrupted = 130
)

// A status is an error that ends a command without a further message.
type status int

func (s status) Error() string { return fmt.Sprint("exit status ", int(s)) }

func examples(lines ...string) string { return "Examples:\n  " + strings.Join(lines, "\n  ") }

func usageError(c *cli.Context, format string, args ...any) error {
	return fmt.Errorf("%s\nusage: %s (see `mazejudge help %s`)", fmt.Sprintf(format, args...), c.Command.UsageText, c.Command.Name)
}
