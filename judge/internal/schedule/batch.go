package schedule

import (
	"context"

	"github.com/mazejudge/mazejudge/judge/internal/folder"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// Judge carries out the jobs of one round, and returns the number of their runs.
func Judge(ctx context.Context, f folder.Folder, db *store.Store, jobs []Job) (runs int, err error) {
	needsSandbox := false
	for _, job := range jobs {
		runs += len(job.Mazes)
		needsSandbox = needsSandbox || job.Version.Form != record.Answers
	}
	var advance func(runs int)
	scheduler := New(Runner{DB: db, Blobs: new(Blobs)}, 1, func(_ Job, runs int) { advance(runs) })
	if needsSandbox {
		pool, err := f.NewPool(db, *jobs[0].Round, scheduler.runner.Blobs)
		if err != nil {
			return 0, err
		}
		defer pool.Close()
		scheduler.runner.Executor = pool
		pool.WatchSlots(scheduler.SetSlots)
	}
	advance = f.Progress("judging", runs)
	scheduler.Add(jobs...)
	return runs, scheduler.Drain(ctx)
}
