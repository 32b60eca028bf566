package judge

import (
	"cmp"
	"fmt"
	"os"

	"github.com/mazejudge/mazejudge/judge/internal/handout"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Init makes dir a contest of the given kind, with a folder handout/ for the
// entrants and, for a graded kind, solution/ for the organiser. It overwrites
// nothing: an existing contest.toml is kept, and shapes the handout. Init
// returns the files that it wrote and those it kept.
func Init(dir string, kind maze.Kind) (made, kept []string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, err
	}
	c, err := Open(dir, Options{})
	if err != nil {
		return nil, nil, err
	}
	defer c.Close()
	rules, err := c.handoutRules(dir, kind)
	if err != nil {
		return nil, nil, err
	}
	made, kept, err = handout.Init(c.dir, rules)
	if err != nil {
		return made, kept, err
	}
	return made, kept, os.MkdirAll(c.path(entriesFolder), 0o777)
}

func (c *Contest) handoutRules(dir string, kind maze.Kind) (handout.Rules, error) {
	last, err := c.db.Round()
	if err != nil {
		return handout.Rules{}, err
	}
	stated := cmp.Or(c.settings.Kind, maze.Kind(last.Kind))
	if kind != "" && stated != "" && kind != stated {
		return handout.Rules{}, fmt.Errorf("%s is already a %s contest; choose another folder for a %s one", dir, stated, kind)
	}
	c.settings.Kind = cmp.Or(kind, c.settings.Kind)
	samples := c.sampleTerms(last, []string{c.path(entriesFolder)})

	rules := handout.Rules{Settings: c.settings, Count: samples.Plan.Count, Seed: DrawSeed()}
	rules.Kind, rules.Limits = maze.Kind(samples.Kind), samples.Limits
	if last.Plan.Seed != nil {
		rules.Seed = *last.Plan.Seed
	}
	own, _ := mazeFiles(c.path(cmp.Or(c.settings.Plan.Path, mazesFolder)))
	rules.Count = cmp.Or(len(own), rules.Count)
	rules.Samples, err = specOf(rules.Kind, samples.Plan)
	return rules, err
}
