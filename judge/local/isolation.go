package local

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
)

// levels lists the levels of isolation, strongest first.
var levels = []sandbox.Level{sandbox.Namespaces, sandbox.Landlock, sandbox.None}

// chooseLevel returns the level that was asked for, or the strongest that works.
func chooseLevel(asked string, trusted bool) (sandbox.Level, error) {
	candidates := levels
	if slices.Contains(levels, sandbox.Level(asked)) {
		candidates = []sandbox.Level{sandbox.Level(asked)}
	} else if asked != "" {
		return "", fmt.Errorf("unknown isolation %q; allowed: namespaces, landlock, none", asked)
	}

	var refusals error
	for _, level := range candidates {
		if level == sandbox.None && asked == "" && !trusted {
			return "", fmt.Errorf("%w\nto run entries that you trust without isolation, pass --isolation none, or set trusted = true in contest.toml", refusals)
		}
		_, err := sandbox.Probe(level)
		if err == nil {
			return level, nil
		}
		refusals = errors.Join(refusals, fmt.Errorf("isolation %s does not work here: %w", level, err))
	}
	return "", refusals
}
