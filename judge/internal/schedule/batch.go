package schedule

import (
	"context"

	"github.com/mazejudge/mazejudge/judge/internal/folder"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// Judge carries out the jobs of one round on this machine, and returns the number of their runs.
func Judge(ctx context.Context, f folder.Folder, db *store.Store, jobs []Job) (runs int, err error) {
	needsSandbox := false
	for _, job := range jobs {
		runs += len(job.Mazes)
		needsSandbox = needsSandbox || job.Version.Form != record.Answers
	}
	runner, slots := Runner{DB: db, Blobs: new(Blobs)}, 1
	if needsSandbox {
		executor, err := f.NewExecutor(*jobs[0].Round, runner.Blobs)
		if err != nil {
			return 0, err
		}
		defer executor.Close()
		runner.Executor, slots = executor, executor.Slots()
	}
	advance := f.Progress("judging", runs)
	scheduler := New(runner, slots, func(_ Job, runs int) { advance(runs) })
	scheduler.Add(jobs...)
	return runs, scheduler.Drain(ctx)
}
