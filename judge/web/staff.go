package web

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/store/record"
)

func (s *Site) allSubmissions(r *request) (screen, error) {
	all, err := r.contest.Submissions(r.who)
	p := paginate(r, newestFirst(all), func(s *live.Submission) string {
		return strings.Join([]string{s.Entry, s.Language, report.Words(s.Samples.Verdict), report.Words(s.Provisional.Verdict), report.Words(s.Final.Verdict)}, "\n")
	})
	return screen{Page: "submissions", Title: "All submissions", Tab: "/staff/submissions", Data: p, topics: submissionTopic, pace: steadily}, err
}

type entryRow struct {
	live.Team
	Newest live.Submission // zero if there is none
}

func (s *Site) entries(r *request) (screen, error) {
	teams, err := r.contest.Teams(r.who)
	if err != nil {
		return screen{}, err
	}
	all, err := r.contest.Submissions(r.who)
	if err != nil {
		return screen{}, err
	}
	newest := map[string]live.Submission{}
	for _, submission := range all {
		newest[submission.TeamID] = *submission
	}
	var rows []entryRow
	for _, t := range teams {
		rows = append(rows, entryRow{t, newest[t.ID]})
	}
	p := paginate(r, rows, func(e entryRow) string { return e.Name + "\n" + strings.Join(e.Members, "\n") })
	return screen{Page: "entries", Title: "Entries", Tab: "/staff/entries", Data: p}, nil
}

func (s *Site) entry(r *request) (screen, error) {
	p, err := s.teamPage(r, r.PathValue("team"))
	return screen{Page: "entry", Title: p.Team.Name, Tab: "/staff/entries", Data: p, topics: submissionTopic, pace: steadily}, err
}

func entryPath(r *request) string { return r.base + "/staff/entries/" + r.PathValue("team") }

func (s *Site) disqualify(r *request) error {
	err := r.contest.Disqualify(r.who, r.PathValue("team"), r.PostFormValue("reason"))
	return s.done(r, err, entryPath(r), "The entry is disqualified.")
}

func (s *Site) reinstate(r *request) error {
	return s.done(r, r.contest.Reinstate(r.who, r.PathValue("team")), entryPath(r), "The entry competes again.")
}

const rejudging = "Rejudging has begun. The old results stand until new ones replace them."

func (s *Site) rejudge(r *request) error {
	return s.done(r, r.contest.Rejudge(r.who, r.PathValue("id")), s.referringPage(r), rejudging)
}

func askToRejudgeAll(r *request) (question, error) {
	return question{"Rejudge everything?", "Every submission runs again, and its new results replace the old ones.", "Rejudge every submission"},
		r.contest.MayRejudge(r.who, "")
}

func (s *Site) rejudgeAll(r *request) error {
	return s.done(r, r.contest.Rejudge(r.who, ""), r.base+"/staff/queue", rejudging)
}

type queuePage struct {
	listPage[live.Job]
	Jobs, Running, Runs int
	Workers             []record.Worker
	NoWorker            bool // and the server judges nothing itself
}

func (s *Site) queue(r *request) (screen, error) {
	jobs, err := r.contest.Queue(r.who)
	p := queuePage{listPage: paginate(r, jobs, func(j live.Job) string { return j.Submission.Entry }), Jobs: len(jobs),
		NoWorker: slices.Contains(r.contest.Health(), trouble.NoWorker)}
	if err == nil {
		p.Workers, err = r.contest.Workers(r.who)
	}
	for _, job := range jobs {
		p.Runs += job.Left
		if job.Running {
			p.Running++
		}
	}
	return screen{Page: "queue", Title: "Queue", Tab: "/staff/queue", Data: p, topics: submissionTopic, pace: steadily}, err
}

func (s *Site) auditLog(r *request) (screen, error) {
	read := s.registry.AuditLog
	if r.contest != nil {
		read = r.contest.AuditLog
	}
	entries, err := read(r.who)
	p := paginate(r, newestFirst(entries), func(a live.AuditEntry) string {
		return strings.Join([]string{a.Account, a.Action, a.Subject, a.Detail}, "\n")
	})
	return screen{Page: "log", Title: "Log", Tab: "/staff/log", Data: p}, err
}

// controls is given the reason why publishing must wait, or "".
func (s *Site) controls(r *request) (screen, error) {
	sc := screen{Page: "contest", Title: "Contest", Tab: "/staff/contest", Data: "", topics: submissionTopic, pace: steadily}
	err := r.contest.MayPublish(r.who)
	if errors.Is(err, live.ErrConflict) {
		sc.Data, err = err.Error(), nil
	}
	return sc, err
}

func askToThaw(r *request) (question, error) {
	return question{"Thaw the scoreboard?", "Entrants then see all that was submitted during the freeze, with its provisional results.", "Thaw it"},
		r.contest.MayThaw(r.who)
}

func (s *Site) thaw(r *request) error {
	return s.done(r, r.contest.Thaw(r.who), r.base+"/staff/contest", "The scoreboard is thawed.")
}

func (s *Site) timeEntries(r *request) error {
	return s.done(r, r.contest.Time(r.who), r.base+"/staff/contest", "The timing has begun. Publish when it is done.")
}

func askToPublish(r *request) (question, error) {
	return question{"Publish the results?", "Entrants then see the final mazes and their results on them, and nothing that they submit can count.", "Publish them"},
		r.contest.MayPublish(r.who)
}

func (s *Site) publish(r *request) error {
	return s.done(r, r.contest.Publish(r.who), r.base+"/scoreboard", "The final results are published.")
}

// extend reads the time on the contest's clocks, as the form says.
func (s *Site) extend(r *request) error {
	if r.PostForm.Has("withdraw") {
		return s.done(r, r.contest.Extend(r.who, r.PathValue("team"), time.Time{}), entryPath(r), "The extension is taken back.")
	}
	info, err := r.contest.Info(r.who)
	if err != nil {
		return err
	}
	until, err := time.Parse("2006-01-02T15:04", r.PostFormValue("until"))
	if err != nil || until.IsZero() {
		return refusal.New(live.ErrInvalid, "give a date and a time, such as 2027-04-03T18:00")
	}
	return s.done(r, r.contest.Extend(r.who, r.PathValue("team"), contest.OnClocks(until, info.Zone)), entryPath(r), "The entry has its own deadline now.")
}
