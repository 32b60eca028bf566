// Mazejudge is a contest judge and benchmarking system for maze solvers.
// Run "mazejudge help" for its commands.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	s := &session{stdin: os.Stdin, destination: destination{stdout: os.Stdout}, messages: messages{stderr: os.Stderr}}
	done := make(chan int)
	go func() { done <- s.main(ctx, os.Args[1:]) }()

	select {
	case code := <-done:
		os.Exit(code)
	case <-ctx.Done():
	}
	// A signal is how a server or a worker is meant to end.
	if s.serving.Load() {
		stop() // A second signal ends it at once.
		os.Exit(<-done)
	}
	// Wait briefly for the last runs to be stored. Nothing depends on that:
	// the database and the sandbox both survive a sudden end.
	if s.judging.Load() {
		select {
		case <-done:
		case <-time.After(2 * time.Second):
		}
	}
	os.Exit(statusInterrupted)
}

// main runs one command line and returns its exit status.
func (s *session) main(ctx context.Context, args []string) int {
	app := s.app()
	ordered, err := reorder(app, args)
	if err == nil {
		err = app.RunContext(ctx, append([]string{app.Name}, ordered...))
	}
	s.clearProgress()

	var code status
	switch {
	case ctx.Err() != nil && !s.serving.Load():
		s.notify("interrupted")
		return statusInterrupted
	case err == nil:
		return statusDone
	case errors.As(err, &code):
		return int(code)
	}
	s.notify(err.Error())
	if callsTestlib().MatchString(strings.Join(args, " ")) {
		return int(checkerFailed.testlib)
	}
	return statusFailed
}

func (s *session) app() *cli.App {
	app := &cli.App{
		Name:    "mazejudge",
		Usage:   "judge and benchmark maze solvers",
		Version: version(),
		Description: "To generate mazes, judge some solver programs on them and print a leaderboard, type the\n" +
			"first two examples. The third says what a solver reads and writes.\n\n" + examples(
			"mazejudge generate --count 5 --out mazes", "mazejudge run solvers/*", "mazejudge help run"),
		UsageText: "mazejudge COMMAND [options] [arguments]",
		Commands: slices.Concat(
			forUsers("To begin", s.generateCommand(), s.withWorkers(s.runCommand()), s.leaderboardCommand(), s.showCommand()),
			forUsers("For entrants and authors of solvers", s.tryCommand(), s.benchCommand(), s.submitCommand()),
			forUsers("For organisers", s.initCommand(), s.reportCommand(), s.removeCommand(), s.exportCommand(), s.seasonCommand()),
			forUsers("For teachers", s.gradesCommand(), s.feedbackCommand(), s.similarCommand()),
			forUsers("For authors of mazes", s.solveCommand(), s.validateCommand(), s.convertCommand()),
			forUsers("For those who run the web site", s.withWorkers(s.serveCommand()),
				s.accountAddCommand(), s.accountImportCommand(), s.accountListCommand(), s.accountEditCommand(),
				s.accountResetCommand(), s.accountDisableCommand(), s.accountEnableCommand(), s.backupCommand()),
			forUsers("For those who judge on several machines", s.workerAddCommand(), s.workerJoinCommand(), s.workerListCommand(), s.workerRemoveCommand()),
			forUsers("For those who install it", s.doctorCommand(), s.completionCommand(), s.manCommand())),
		CustomAppHelpTemplate: overview,
		Reader:                s.stdin, Writer: s.stdout, ErrWriter: s.stderr,
		ExitErrHandler: func(*cli.Context, error) {},
	}
	for _, command := range app.Commands {
		if command.Name == "run" || command.Name == "try" {
			command.Description = strings.Replace(command.Description, "Examples:", conventions+"\n\nExamples:", 1)
		}
		command.HideHelpCommand = true // an entry may be called "help"
		command.UsageText = strings.TrimSpace("mazejudge " + command.Name + " [options] " + command.ArgsUsage)
		command.Before = func(c *cli.Context) error {
			if err := s.checkArguments(c); err != nil {
				return err
			}
			return s.chooseFormat(c)
		}
		command.OnUsageError = func(c *cli.Context, err error, _ bool) error {
			return usageError(c, "%v", cmp.Or(s.badValue, err))
		}
	}
	return app
}

// checkArguments counts a command's arguments against its usage, such as "ENTRY [MAZE]" or "[ENTRY...]".
func (s *session) checkArguments(c *cli.Context) error {
	usage := c.Command.ArgsUsage
	most := len(strings.Fields(usage))
	switch {
	case s.checker != "": // the other judge defines the arguments
	case c.NArg() < most-strings.Count(usage, "["):
		return usageError(c, "an argument is missing: %s", strings.TrimSuffix(strings.Fields(usage)[c.NArg()], "..."))
	case c.NArg() > most && !strings.Contains(usage, "..."):
		return usageError(c, "unexpected argument %q", c.Args().Get(most))
	}
	return nil
}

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

func usageError(c *cli.Context, format string, args ...any) error {
	return fmt.Errorf("%s\nusage: %s (see `mazejudge help %s`)", fmt.Sprintf(format, args...), c.Command.UsageText, c.Command.Name)
}

// release is set by the linker when a release is built.
var release string

// version returns the release, or else what Go knows of the commit.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Version != "(devel)" {
		return cmp.Or(release, info.Main.Version, "0.1.0-dev")
	}
	return cmp.Or(release, "0.1.0-dev")
}

// reorder rewrites a command line as COMMAND FLAGS -- ARGUMENTS. The cli
// package would take a flag that follows an argument for another argument.
// For the help of a group, it also narrows app to that group.
func reorder(app *cli.App, args []string) ([]string, error) {
	takesValue := map[string]bool{}
	for _, command := range app.Commands {
		for _, o := range optionsOf(command) {
			takesValue[o.Name] = o.Value != ""
		}
	}

	var flags, names, words []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case arg == "--":
			words, i = append(words, args[i+1:]...), len(args)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			words = append(words, arg)
		case takesValue[name] && !hasValue && i+1 == len(args):
			return nil, fmt.Errorf("--%s needs a value", name)
		case takesValue[name] && !hasValue:
			flags, names = append(flags, arg, args[i+1]), append(names, name)
			i++
		default:
			flags, names = append(flags, arg), append(names, name)
		}
	}

	help := slices.Contains(names, "help") || slices.Contains(names, "h")
	switch {
	case slices.Contains(names, "version") || slices.Equal(names, []string{"v"}) || slices.Equal(words, []string{"version"}):
		return []string{"--version"}, nil
	case len(words) > 1 && words[0] == "help":
		words, help = words[1:], true
	case len(words) == 0 && len(args) > 0 && !help:
		return nil, errors.New("a command is missing; `mazejudge help` lists them")
	case len(words) == 0 || words[0] == "help":
		return []string{"--help"}, nil
	}
	// A command such as "worker add" has a name of two words.
	if len(words) > 1 && app.Command(words[0]+" "+words[1]) != nil {
		words = append([]string{words[0] + " " + words[1]}, words[2:]...)
	}
	command := app.Command(words[0])
	group := groupsOf(app.Commands)[words[0]]
	switch {
	case group != nil && help:
		showOnlyGroup(app, words[0])
		return []string{"--help"}, nil
	case group != nil:
		return nil, fmt.Errorf("%s needs one of these after it: %s", words[0], strings.Join(group, ", "))
	case command == nil:
		return nil, fmt.Errorf("unknown command %q; %s", words[0], suggestCommand(app, words[0]))
	}
	if help {
		return []string{command.Name, "--help"}, nil
	}
	known := []string{"help"}
	for _, flag := range command.Flags {
		known = append(known, flag.Names()...)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s has no flag --%s; %s", command.Name, name, suggestFlag(command.Name, known, name))
		}
	}
	return slices.Concat(words[:1], flags, []string{"--"}, words[1:]), nil
}
