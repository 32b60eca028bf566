package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render"
	"github.com/mazejudge/mazejudge/judge"
)

func (s *session) initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", ArgsUsage: "[DIR]", Usage: "make a contest, with a handout for the entrants",
		Description: "Writes contest.toml, entries/ and handout/, and overwrites nothing. The handout\n" +
			"follows an existing contest.toml, and reveals nothing of the real mazes. A graded\n" +
			"kind's starter solves nothing; a solution for the organiser goes in solution/.\n\n" +
			examples("mazejudge init spring --kind digits"),
		Flags: []cli.Flag{s.kindFlag(), s.dirFlag()},
		Action: func(c *cli.Context) error {
			s.dir = cmp.Or(c.Args().First(), s.contestDir())
			made, kept, err := judge.Init(s.dir, s.options.Kind)
			if err != nil {
				return err
			}
			return s.print(func(p *render.Printer) {
				for _, name := range kept {
					p.Line("Kept %s as it is.", filepath.Join(s.dir, name))
				}
				p.Line("Wrote %d files. The rules are in %s, which is for you alone; give the entrants %s.",
					len(made), filepath.Join(s.dir, "contest.toml"), filepath.Join(s.dir, "handout")+"/")
				if slices.ContainsFunc(made, func(name string) bool { return filepath.Dir(name) == "solution" }) {
					p.Line("%s/ holds a solution, which is for you alone too.", filepath.Join(s.dir, "solution"))
				}
				p.Line("")
				p.Block(s.nextSteps())
			})
		},
	}
}

// nextSteps says how to go on in a contest that has no entries.
func (s *session) nextSteps() string {
	dir := ""
	if s.contestDir() != "." {
		dir = " --dir " + shellWord(s.dir)
	}
	return fmt.Sprintf("Next, put the entries in %s/ and type:\n  mazejudge run%s\nor judge a download from Canvas or Moodle:\n  mazejudge run%[2]s --entries submissions.zip",
		filepath.Join(s.contestDir(), "entries"), dir)
}
