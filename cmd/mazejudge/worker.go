package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/judge/execute/remote"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

func (s *session) workerAddCommand() *cli.Command {
	var address string
	return &cli.Command{
		Name: "worker add", ArgsUsage: "NAME", Usage: "admit another machine, and print its join file",
		Description: "The file holds the worker's secret, which is shown only once. Workers see the hidden mazes.\n\n" +
			examples("mazejudge worker add lab1 --address judge.example.org:4222 > lab1.json"),
		Flags: []cli.Flag{textFlag(s, "address", "the `HOST:PORT` at which the worker reaches this machine", &address),
			s.dirFlag(), s.formatFlag(report.JSON)},
		Action: func(c *cli.Context) error {
			if address == "" {
				return usageError(c, "--address is missing; give the HOST:PORT at which the worker will reach this machine, such as judge.example.org:4222")
			}
			file, err := remote.Add(s.contestDir(), c.Args().First(), address)
			if err != nil {
				return err
			}
			s.format = report.JSON
			return s.print(func(p *report.Printer) { p.JoinFile(file) })
		},
	}
}

func (s *session) workerJoinCommand() *cli.Command {
	w := remote.Worker{Version: version(), Log: s.logger()}
	return &cli.Command{
		Name: "worker join", ArgsUsage: "[FILE]", Usage: "judge for a contest on another machine, until stopped",
		Description: "FILE is what `worker add` printed. With --queue it gives only the worker's name, and may be left out.\n\n" + examples(
			"mazejudge worker join lab1.json",
			"mazejudge worker join --queue nats://nats.example.org --queue-creds lab1.creds --name lab1"),
		Flags: append(s.queueFlags(&w.Cluster),
			textFlag(s, "name", "the worker's `NAME`, without a FILE (default: the host's)", &w.Name),
			valueFlag(s, "jobs", "the `NUMBER` of runs at a time (default: what cores and memory allow)", &w.Jobs, between(1, 1024)),
			s.cacheSizeFlag(),
			s.isolationFlag()),
		Action: func(c *cli.Context) error {
			w.JoinFile, w.Isolation, w.CacheSize = c.Args().First(), s.options.Isolation, s.options.CacheSize
			switch {
			case w.JoinFile == "" && w.Cluster.URL == "":
				return usageError(c, "the join file is missing; `mazejudge worker add NAME`, on the machine with the contest, prints one")
			case w.JoinFile != "" && w.Name != "":
				return usageError(c, "the join file names the worker already; leave out --name")
			case lacksQueue(w.Cluster):
				return errNeedsQueue
			}
			s.serving.Store(true)
			err := w.Join(c.Context)
			if c.Context.Err() != nil {
				return nil
			}
			return err
		},
	}
}

func (s *session) workerListCommand() *cli.Command {
	return &cli.Command{
		Name: "worker list", Usage: "show the workers, and what each is doing",
		Description: examples("mazejudge worker list", "mazejudge worker list --format json"),
		Flags:       []cli.Flag{s.dirFlag(), s.tableFormatFlag()},
		Action: func(*cli.Context) error {
			workers, err := remote.List(s.contestDir())
			if err != nil {
				return err
			}
			return s.print(func(p *report.Printer) { p.Workers(workers) })
		},
	}
}

func (s *session) workerRemoveCommand() *cli.Command {
	return &cli.Command{
		Name: "worker remove", ArgsUsage: "NAME", Usage: "cut a worker off",
		Description: "Its join file stops working, and its tasks go to others. The runs that it made stay.\n\n" +
			examples("mazejudge worker remove lab1"),
		Flags: []cli.Flag{s.dirFlag()},
		Action: func(c *cli.Context) error {
			if err := remote.Remove(s.contestDir(), c.Args().First()); err != nil {
				return err
			}
			return s.say("Removed worker %s.", c.Args().First())
		},
	}
}

func (s *session) queueFlags(cluster *remote.Cluster) []cli.Flag {
	return []cli.Flag{
		textFlag(s, "queue", "the `URL` of an existing NATS cluster, such as nats://host:4222", &cluster.URL),
		textFlag(s, "queue-creds", "a `FILE` of credentials for that cluster", &cluster.Credentials),
		textFlag(s, "queue-ca", "a `FILE` of the certificates to trust for that cluster", &cluster.CA),
	}
}

var errNeedsQueue = errors.New("--queue-creds and --queue-ca need --queue")

func lacksQueue(c remote.Cluster) bool { return c.URL == "" && c != remote.Cluster{} }

// withWorkers gives a command that judges the flags that hand its tasks to workers.
func (s *session) withWorkers(command *cli.Command) *cli.Command {
	config := remote.Config{Version: version(), Watch: s.showWorkers}
	command.Flags = append(command.Flags,
		textFlag(s, "workers", "also hand tasks to workers, which dial this `HOST:PORT`", &config.Listen),
		switchFlag("no-local", "with workers, judge nothing on this machine", &config.NoLocal))
	command.Flags = append(command.Flags, s.queueFlags(&config.Cluster)...)
	action := command.Action
	command.Action = func(c *cli.Context) error {
		switch {
		case lacksQueue(config.Cluster):
			return errNeedsQueue
		case config.Listen != "" || config.Cluster.URL != "":
			if err := config.Check(); err != nil {
				return usageError(c, "%v", err)
			}
			s.options.Executor = func(db *store.Store, limits record.Limits, machine local.Config) (execute.Pool, error) {
				config.Log = cmp.Or(s.options.Log, s.logger()) // serve sets its own after this action has begun
				return config.Open(db, limits, machine)
			}
		case config.NoLocal:
			return usageError(c, "--no-local needs --workers or --queue, or no machine would judge")
		}
		return action(c)
	}
	return command
}

// showWorkers puts beside the progress bar what the first few workers are doing.
func (s *session) showWorkers(workers []record.Worker) {
	const shown = 2
	var parts []string
	for _, w := range workers[:min(shown, len(workers))] {
		doing := "idle"
		if len(w.Doing) > 0 {
			doing = w.Doing[0]
		}
		parts = append(parts, fmt.Sprintf("%.12s %.20s", w.Name, report.PlainLines(doing)))
	}
	if len(workers) > shown {
		parts = append(parts, fmt.Sprintf("%d more", len(workers)-shown))
	}
	s.describeProgress(strings.Join(parts, ", "))
}
