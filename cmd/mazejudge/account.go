package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/report"
)

// withRegistry returns an action that has the contest's accounts open while do runs.
func (s *session) withRegistry(create bool, do func(*cli.Context, *live.Registry) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		registry, err := live.OpenRegistry(s.contestDir(), s.judgeOptions(), create)
		if err != nil {
			return err
		}
		defer registry.Close()
		return do(c, registry)
	}
}

func (s *session) accountAddCommand() *cli.Command {
	var role live.Role
	var entry string
	return &cli.Command{
		Name: "account add", ArgsUsage: "NAME", Usage: "make an account for the live site",
		Description: "Its password, for the site, and its token, for submit and the API, are shown only once.\n" +
			"An entrant gets the entry that the roster gives them, or else the one of their own name.\n\n" +
			examples("mazejudge account add assistant --role staff", "mazejudge account add partner --entry group-1"),
		Flags: []cli.Flag{choiceFlag(s, "role", "the account's `ROLE` (default: entrant)", &role, live.Entrant, live.Staff, live.Organiser),
			textFlag(s, "entry", "the `ENTRY` that an entrant submits to, which may exist", &entry), s.dirFlag(), s.tableFormatFlag()},
		Action: s.withRegistry(true, func(c *cli.Context, registry *live.Registry) error {
			made, err := registry.AddAccount(live.Operator(), c.Args().First(), cmp.Or(role, live.Entrant), entry)
			if err != nil {
				return err
			}
			return s.print(func(p *report.Printer) { p.Credentials(made) })
		}),
	}
}

func (s *session) accountImportCommand() *cli.Command {
	var from string
	var roster live.Roster
	var dryRun bool
	return &cli.Command{
		Name: "account import", ArgsUsage: "[ROSTER]", Usage: "make an account for each student of a roster",
		Description: "The ROSTER has the column student, and may have entry, or is an export of Canvas or Moodle. Its students are\n" +
			"written into the contest's roster. A corrected one moves them, and shows the changes first; a terminal asks.\n" +
			"For a site's own folder it only makes accounts. The CSV of `account list` keeps its roles, and who is disabled.\n" +
			"The new passwords and tokens are shown only once.\n\n" +
			examples("mazejudge account import roster.csv --format csv > passwords.csv", "mazejudge account import --from january --dir site"),
		Flags: []cli.Flag{textFlag(s, "from", "take over the accounts of a `CONTEST` that was served alone, with their passwords", &from),
			switchFlag("replace", "take those whom the list leaves out off the roster", &roster.Replace),
			switchFlag("dry-run", "only show the changes", &dryRun), s.dirFlag(), s.tableFormatFlag()},
		Action: func(c *cli.Context) error {
			if c.Args().Present() == (from != "") || from != "" && (dryRun || roster.Replace) {
				return usageError(c, "give either a roster, or --from alone")
			}
			return s.withRegistry(!dryRun, func(c *cli.Context, registry *live.Registry) (err error) {
				if from != "" {
					return s.takeOver(registry, from)
				} else if roster.File, roster.Data, err = s.read(c.Args().First()); err != nil {
					return err
				}
				return s.importRoster(c.Context, registry, roster, dryRun)
			})(c)
		},
	}
}

func (s *session) takeOver(registry *live.Registry, dir string) error {
	taken, err := registry.TakeOver(dir)
	if err != nil {
		return err
	}
	s.warn(taken.Notes...)
	return s.print(func(p *report.Printer) { p.TakenOver(taken) })
}

func (s *session) importRoster(ctx context.Context, registry *live.Registry, roster live.Roster, dryRun bool) error {
	changes, err := registry.PreviewRoster(live.Operator(), roster)
	if err != nil {
		return err
	}
	if changes.NeedsConsent() || dryRun {
		for _, line := range report.RosterChanges(changes) {
			s.notify(line)
		}
	}
	if dryRun {
		return s.print(func(p *report.Printer) { p.Imported(nil, changes) })
	} else if changes.NeedsConsent() && !s.agrees("Make these changes?") {
		return errors.New("nothing was changed")
	}
	made, err := registry.ImportRoster(ctx, live.Operator(), roster, changes.Digest())
	if err != nil {
		return err
	}
	return s.print(func(p *report.Printer) { p.Imported(made, changes) })
}

// agrees asks whoever sits at the terminal. A script is taken to mean what it runs.
func (s *session) agrees(question string) bool {
	if !term.IsTerminal(int(s.stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return true
	}
	fmt.Fprint(os.Stderr, question, " [y/N] ")
	answer, _ := bufio.NewReader(s.stdin).ReadString('\n') // No answer is no.
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
}

func (s *session) accountEditCommand() *cli.Command {
	var edit live.Edit
	return &cli.Command{
		Name: "account edit", ArgsUsage: "NAME", Usage: "rename an account, or give it another role or entry",
		Description: "It keeps its password and token. Under a new name it keeps its entry, and rosters and marks may use either name.\n" +
			"If the contest's roster lists it, a new entry is written there. Submissions stay with their entry.\n\n" +
			examples("mazejudge account edit assistant --role organiser", "mazejudge account edit partner --entry group-2"),
		Flags: []cli.Flag{textFlag(s, "name", "its new `NAME`", &edit.Name),
			choiceFlag(s, "role", "its new `ROLE`", &edit.Role, live.Entrant, live.Staff, live.Organiser),
			textFlag(s, "entry", "the `ENTRY` that it submits to from now on", &edit.Entry),
			switchFlag("verified", "someone who signed up is who their name says, so rosters may list them", &edit.Verified), s.dirFlag(), s.tableFormatFlag()},
		Action: s.withRegistry(false, func(c *cli.Context, registry *live.Registry) error {
			if edit == (live.Edit{}) {
				return usageError(c, "say what to change, with --name, --role, --entry or --verified")
			}
			account, note, err := registry.EditAccount(c.Context, live.Operator(), c.Args().First(), edit)
			if errors.Is(err, live.ErrUnchanged) {
				note = err.Error()
				account, err = registry.Account(live.Operator(), c.Args().First())
			}
			if err != nil {
				return err
			} else if note != "" {
				s.notify(note)
			}
			return s.print(func(p *report.Printer) { p.Account(account) })
		}),
	}
}

func (s *session) accountListCommand() *cli.Command {
	return &cli.Command{
		Name: "account list", Usage: "show the accounts",
		Description: examples("mazejudge account list", "mazejudge account list --format json"),
		Flags:       []cli.Flag{s.dirFlag(), s.tableFormatFlag()},
		Action: s.withRegistry(false, func(_ *cli.Context, registry *live.Registry) error {
			accounts, err := registry.Accounts(live.Operator())
			if err != nil {
				return err
			}
			return s.print(func(p *report.Printer) { p.Accounts(accounts) })
		}),
	}
}

func (s *session) accountResetCommand() *cli.Command {
	var unused bool
	return &cli.Command{
		Name: "account reset", ArgsUsage: "[NAME]", Usage: "give an account a new password and token",
		Description: "Its logins end. If it was disabled, it works again.\n\n" +
			examples("mazejudge account reset assistant", "mazejudge account reset --unused --format csv > passwords.csv"),
		Flags: []cli.Flag{switchFlag("unused", "all that have never logged in or used their token, and are not disabled", &unused), s.dirFlag(), s.tableFormatFlag()},
		Action: s.withRegistry(false, func(c *cli.Context, registry *live.Registry) error {
			if c.Args().Present() == unused {
				return usageError(c, "give either a name, or --unused")
			} else if unused {
				made, err := registry.ResetUnused(live.Operator())
				if err != nil {
					return err
				}
				return s.print(func(p *report.Printer) { p.Reissued(made) })
			}
			made, err := registry.ResetAccount(live.Operator(), c.Args().First())
			if err != nil {
				return err
			}
			return s.print(func(p *report.Printer) { p.Credentials(made) })
		}),
	}
}

func (s *session) accountDisableCommand() *cli.Command {
	return &cli.Command{
		Name: "account disable", ArgsUsage: "NAME", Usage: "lock an account out",
		Description: "This holds from its next request. Its entry goes on competing.\n\n" + examples("mazejudge account disable assistant"),
		Flags:       []cli.Flag{s.dirFlag(), s.tableFormatFlag()},
		Action:      s.switchAccount((*live.Registry).DisableAccount, true),
	}
}

func (s *session) accountEnableCommand() *cli.Command {
	return &cli.Command{
		Name: "account enable", ArgsUsage: "NAME", Usage: "let a disabled account in again",
		Description: "Its password and token are those that it had.\n\n" + examples("mazejudge account enable assistant"),
		Flags:       []cli.Flag{s.dirFlag(), s.tableFormatFlag()},
		Action:      s.switchAccount((*live.Registry).EnableAccount, false),
	}
}

// switchAccount returns the action that disables or enables an account. A script may ask for what is so already.
func (s *session) switchAccount(change func(*live.Registry, live.Actor, string) error, disabled bool) cli.ActionFunc {
	return s.withRegistry(false, func(c *cli.Context, registry *live.Registry) error {
		if err := change(registry, live.Operator(), c.Args().First()); errors.Is(err, live.ErrUnchanged) {
			s.notify(err.Error())
		} else if err != nil {
			return err
		}
		return s.print(func(p *report.Printer) { p.Disabled(c.Args().First(), disabled) })
	})
}

func (s *session) backupCommand() *cli.Command {
	return &cli.Command{
		Name: "backup", ArgsUsage: "OUT", Usage: "copy a contest's database, or a whole site, even while it is in use",
		Description: "OUT must be new. To restore a contest, name the file mazejudge.db in a folder with its other files.\n" +
			"The copy of a site is a folder that can be served as it is.\n\n" +
			examples("mazejudge backup /var/backups/contest-monday.db", "mazejudge backup --dir course /var/backups/course-monday"),
		Flags: []cli.Flag{s.dirFlag()},
		Action: func(c *cli.Context) error {
			const private = "It holds the mazes and everyone's work, so keep it private."
			out := c.Args().First()
			if contest.IsSite(s.contestDir()) {
				warnings, err := judge.BackUpSite(s.contestDir(), out)
				if s.warn(warnings...); err != nil {
					return err
				}
				return s.say("Copied the site to %s, which `mazejudge serve --dir` can serve. %s", out, private)
			}
			return s.withRegistry(false, func(_ *cli.Context, registry *live.Registry) error {
				if err := registry.Backup(live.Operator(), out); err != nil {
					return err
				}
				return s.say("Copied the database to %s. %s", out, private)
			})(c)
		},
	}
}
