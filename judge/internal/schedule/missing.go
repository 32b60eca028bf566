package schedule

import (
	"slices"

	"github.com/mazejudge/mazejudge/store/record"
)

// A Job is the runs that one candidate lacks in one round.
type Job struct {
	Candidate
	Round    *record.Round
	Mazes    []int // positions in the round
	Priority int   // the highest goes first
}

// Missing returns a job for each candidate that lacks a result on some maze of
// the round. A judge_error is no result, nor is a run made by another recipe.
func Missing(round *record.Round, stored []record.Run, candidates []Candidate) []Job {
	byVersion := map[int64][]*record.Run{}
	for i, run := range stored {
		byVersion[run.VersionID] = append(byVersion[run.VersionID], &stored[i])
	}
	var jobs []Job
	listed := map[int64]bool{}
	for _, c := range candidates {
		if listed[c.Version.ID] {
			continue
		}
		listed[c.Version.ID] = true
		covered := map[int64]bool{}
		for _, run := range byVersion[c.Version.ID] {
			covered[run.MazeID] = run.Recipe == c.Recipe && run.Verdict != record.JudgeError
		}
		job := Job{Candidate: c, Round: round}
		for position, m := range round.Mazes {
			if !covered[m.ID] {
				job.Mazes = append(job.Mazes, position)
				covered[m.ID] = true // copies of one maze share a run
			}
		}
		jobs = append(jobs, job)
	}
	return slices.DeleteFunc(jobs, func(j Job) bool { return len(j.Mazes) == 0 })
}
