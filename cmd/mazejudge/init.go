package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/report"
)

func (s *session) initCommand() *cli.Command {
	var old, problem string
	var site bool
	return &cli.Command{
		Name: "init", ArgsUsage: "[DIR]", Usage: "make a contest, with a handout for the entrants",
		Description: "Writes contest.toml, entries/ and handout/, and overwrites nothing. The handout\n" +
			"follows an existing contest.toml, and reveals nothing of the real mazes. A graded\n" +
			"kind's starter solves nothing; a solution for the organiser goes in solution/.\n\n" +
			examples("mazejudge init spring --kind digits", "mazejudge init spring --package labyrinth.zip", "mazejudge init autumn --from spring",
				"mazejudge init course --site"),
		Flags: []cli.Flag{s.kindFlag(), s.dirFlag(),
			textFlag(s, "from", "start the next edition of the contest in `DIR`: its settings, a new seed, no entries", &old),
			textFlag(s, "package", "judge by the ICPC problem package in the folder or zip `PATH`, which is copied to problem/", &problem),
			switchFlag("site", "make a site, whose contests are the folders in it and share their accounts", &site)},
		Action: func(c *cli.Context) error {
			s.dir = cmp.Or(c.Args().First(), s.contestDir())
			var made, kept, notes []string
			var err error
			switch {
			case site && (old != "" || problem != "" || s.options.Kind != ""):
				return usageError(c, "--site makes no contest; leave out --from, --kind and --package")
			case site:
				return s.initSite()
			case problem != "" && (old != "" || cmp.Or(s.options.Kind, contest.Package) != contest.Package):
				return usageError(c, "--package makes a package contest; leave out --from and --kind")
			case problem != "":
				s.judging.Store(true)
				made, kept, notes, err = judge.InitPackage(c.Context, s.dir, problem, s.judgeOptions())
			case old == "":
				made, kept, err = judge.Init(s.dir, s.options.Kind)
			default:
				made, kept, notes, err = judge.InitFrom(s.dir, old, s.options.Kind)
			}
			if err != nil {
				return err
			}
			if _, err := os.Stat(filepath.Join(s.dir, "mazejudge.db")); err == nil {
				s.warn("this folder still has its earlier entries, results and mazes; to start another term without them, use `mazejudge init NEW --from " + shellWord(s.dir) + "`")
			}
			return s.print(func(p *report.Printer) {
				for _, name := range kept {
					p.Line("Kept %s as it is.", filepath.Join(s.dir, name))
				}
				p.Line("Wrote %d files. The rules are in %s, which is for you alone; give the entrants %s.",
					len(made), filepath.Join(s.dir, "contest.toml"), filepath.Join(s.dir, "handout")+"/")
				if slices.ContainsFunc(made, func(name string) bool { return filepath.Dir(name) == "solution" }) {
					p.Line("%s/ holds a solution, which is for you alone too.", filepath.Join(s.dir, "solution"))
				}
				if slices.Contains(made, "problem/problem.yaml") {
					p.Line("%s/ holds a small assignment to edit: its cases, its validator and its statement.", filepath.Join(s.dir, "problem"))
				}
				for _, note := range notes {
					p.Line("%s", note)
				}
				p.Line("")
				if site := contest.SiteOf(s.dir); site != "" {
					p.Line("It is a contest of the site in %s, whose server shows it within seconds, to every account.", site)
					p.Line("In %s, `start` under [live] hides it until then, and `roster` keeps it to those named.", contest.FileName)
				} else {
					p.Block(s.nextSteps())
				}
			})
		},
	}
}

func (s *session) initSite() error {
	made, err := judge.InitSite(s.dir)
	if err != nil {
		return err
	}
	folders, err := contest.FoldersOf(s.dir)
	if err != nil {
		return err
	}
	return s.print(func(p *report.Printer) {
		if path := filepath.Join(s.dir, contest.SiteFileName); made {
			p.Line("Wrote %s, which has the site's name and says who may sign up.", path)
		} else {
			p.Line("Kept %s as it is.", path)
		}
		if folders != nil {
			p.Line("Its contests are %s. If one was served alone, `mazejudge account import --from` takes over its accounts.", strings.Join(folders, ", "))
		}
		p.Line("")
		p.Block(fmt.Sprintf("Next, make each contest in a folder of the site, and serve them all:\n  mazejudge init %s\n  mazejudge serve --dir %s",
			shellWord(filepath.Join(s.dir, "NAME")), shellWord(s.dir)))
	})
}

// nextSteps says how to go on in a contest that has no entries.
func (s *session) nextSteps() string {
	return fmt.Sprintf("Next, put the entries in %s/ and type:\n  mazejudge run%s\nor name the programs to judge:\n  mazejudge run%[2]s solvers/*\nor judge a download from Canvas or Moodle:\n  mazejudge run%[2]s --entries submissions.zip",
		filepath.Join(s.contestDir(), "entries"), s.dirOption())
}
