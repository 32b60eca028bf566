package engine

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine/schedule"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// PollInterval is how soon a change by another process is noticed.
const PollInterval = 100 * time.Millisecond

// A server is what an Engine needs only while it is served.
type server struct {
	host       *Host
	wake       chan struct{}
	planner    atomic.Pointer[planner]
	progressed func(entry string) // is set before any task starts
	handout    atomic.Pointer[[]record.File]
	faults     atomic.Pointer[[]string] // why each file of settings that is not in force is not
	promised   atomic.Bool              // one of those is errPromised
	reloading  sync.Mutex
	postponed  bool // the start could not store the rounds and entries/
	failures   failures
	made       tally
	backingUp  sync.Mutex

	timingAsked atomic.Bool
}

// Prepare makes the contest ready to be served: it locks the folder, makes the mazes and
// takes in entries/. It refuses a machine without isolation. Nothing is judged until it and the host are served.
func (e *Engine) Prepare(ctx context.Context, host *Host) (err error) {
	e.folder.served, e.folder.Settings.Trusted = true, false
	if e.lock, err = e.folder.lock(false); err != nil {
		return err
	}
	if e.folder.refusal != nil { // It was opened beside a server that has stopped since.
		if e.folder, err = e.folder.loaded(); err != nil {
			return err
		}
	}
	if err := e.Create(); err != nil {
		return err
	}
	e.server = &server{host: host, wake: make(chan struct{}, 1),
		failures: failures{troubles: e.Troubles, byEntry: map[string]map[attempt]failure{}}, made: tally{runs: map[record.Verdict]int{}}}
	e.server.faults.Store(new([]string))
	f := e.folder
	rounds, err := e.servedRounds(ctx, f, false)
	if err != nil {
		return err
	}
	host.fit(f, rounds.final.Limits)
	if err := host.Start(); err != nil {
		return err
	}
	e.retryUpTo, e.state = math.MaxInt64, nil
	if err := e.takeInOrPostpone(ctx, rounds); err != nil {
		return err
	}
	if _, err := e.State(); err != nil {
		return err
	}
	e.startPlanner(schedule.New())
	if err := e.Folder().leaveNote(nil, nil); err != nil { // Commands then wait for one, and go by the saved settings.
		f.Warn("%v", err)
	}
	e.lock.share()
	return nil
}

// addFolderEntries takes in what is new in entries/.
func (e *Engine) addFolderEntries(ctx context.Context, final record.Round) error {
	f := e.Folder()
	path := f.Path(EntriesFolder)
	if disk.IsEmpty(path) {
		return nil
	}
	k, err := f.Kind(final.Kind)
	if err != nil {
		return err
	}
	registry, err := e.Registry()
	if err != nil {
		return err
	}
	clashes, err := registry.AddAll(NewReader(f, k).Remembering(registry.Members).Scan(ctx, path))
	for _, clash := range clashes {
		f.Warn("%v", clash)
	}
	return err
}

// servedRounds are the rounds that some settings ask a server for, with the handout that holds their samples.
type servedRounds struct {
	final, provisional, samples record.Round
	handout                     []record.File
}

// servedRounds works them out, and changes nothing. Promised says that entrants have already been told of the final round.
func (e *Engine) servedRounds(ctx context.Context, f Folder, promised bool) (r servedRounds, err error) {
	last, err := e.db.Round()
	if err != nil {
		return r, err
	}
	r.final = f.NextRound(ctx, last, []string{f.Path(EntriesFolder)})
	if err := f.LoadCases(Final, &r.final, last); err != nil {
		return r, err
	}
	if _, err := e.placeRound(f, &r.final, last, Request{}, promised); err != nil {
		return r, err
	}

	// These are generated like the final ones, from a seed that is drawn once and has nothing to do with theirs.
	if last, err = e.db.RoundOn(Provisional); err != nil {
		return r, err
	}
	r.provisional = record.Round{Set: Provisional, Kind: r.final.Kind, Plan: r.final.Plan, Limits: r.final.Limits}
	plan := &r.provisional.Plan
	plan.Path, plan.Seed, plan.Count = "", last.Plan.Seed, f.Settings.Live.WithDefaults(false).Provisional
	if err := f.LoadCases(Provisional, &r.provisional, last); err != nil {
		return r, err
	}
	r.samples, r.handout, err = f.servedHandout(r.final, r.provisional)
	return r, err
}

func (e *Engine) saveRounds(r servedRounds) error {
	err := e.db.Commit(func(tx *store.Store) error {
		for _, next := range []record.Round{r.final, r.provisional, r.samples} {
			last, err := tx.RoundOn(next.Set)
			if err != nil {
				return err
			}
			if next.Set != Final && whatChanged(next, last) == "" {
				next.ID = last.ID
			}
			if err := saveRound(tx, next, last); err != nil {
				return err
			}
		}
		return e.commitToMazes(tx, r.final)
	})
	if err == nil {
		e.server.handout.Store(&r.handout)
	}
	return err
}

// commitToMazes stores the hash of the final mazes. If that has changed, everyone is told.
func (e *Engine) commitToMazes(tx *store.Store, final record.Round) error {
	site, err := tx.Site()
	if err != nil {
		return err
	}
	if site.Opened.IsZero() {
		site = record.Site{Opened: e.Now(), Salt: rand.Text(), Secret: make([]byte, 16)}
		rand.Read(site.Secret)
	}
	hash := sha256.New()
	for _, f := range FinalFiles(site.Salt, final) {
		hash.Write(f.Data)
	}
	before := site.Hash
	if site.Hash = fmt.Sprintf("%x", hash.Sum(nil)); site.Hash == before {
		return nil
	} else if before != "" {
		change := fmt.Sprintf("Their hash was %s, and is now %s.", before, site.Hash)
		if err := tx.AddAuditEntry(record.AuditEntry{Time: e.Now(), Action: "change mazes", Detail: change}); err != nil {
			return err
		}
		if err := tx.AddMessage(&record.Message{Time: e.Now(), Text: "The final mazes have been changed. " + change}); err != nil {
			return err
		}
	}
	return tx.SaveSite(site)
}

// FinalFiles returns what the site's hash is of. It numbers the mazes, so that `cat salt.txt mazes/*` takes them in order.
func FinalFiles(salt string, final record.Round) []record.File {
	files := []record.File{{Name: "salt.txt", Data: []byte(salt + "\n")}}
	width := max(2, len(fmt.Sprint(len(final.Mazes))))
	for i, m := range final.Mazes {
		name := fmt.Sprintf("%0*d", width, i+1)
		if final.Plan.Path != "" && m.Name != name {
			name += "-" + strings.ReplaceAll(m.Name, "/", "-")
		}
		files = append(files, record.File{Name: "mazes/" + name + ".txt", Data: m.Text})
	}
	return files
}

// Handout returns the files for the entrants of a served contest.
func (e *Engine) Handout() []record.File { return *e.server.handout.Load() }

// Queue returns a server's unfinished jobs in the order of their next turns, with those of all that has been stored.
func (e *Engine) Queue() []schedule.Queued {
	p := e.server.planner.Load()
	p.plan(e) // If this fails, Serve says so.
	return e.server.failures.appendTo(p.queue.Queue())
}

// Wake has a server look at once for what has been stored.
func (e *Engine) Wake() {
	select {
	case e.server.wake <- struct{}{}:
	default:
	}
}

// Serve judges, adopts the settings as they are saved, and keeps backups, until ctx ends. It outlasts the
// machine's troubles, and returns once the finished runs are stored. It calls progressed, from any
// goroutine, whenever an entry has a new build or new runs on other mazes than the final ones, and a trial solution on any.
func (e *Engine) Serve(ctx context.Context, progressed func(entry string)) {
	e.server.progressed = progressed
	var group sync.WaitGroup
	for _, work := range []func(context.Context){e.keepJudging, e.watchSettings, e.watchTiming, e.watchDatabase, e.watchBackups} {
		group.Go(func() { work(ctx) })
	}
	group.Wait()
}

var errNoWorker = errors.New("--no-local judges nothing here; start a worker with `mazejudge worker join`")

// startPlanner plans afresh, into the host's queue or else into one that is only listed.
func (e *Engine) startPlanner(scheduler *schedule.Scheduler) *planner {
	stored := func(job schedule.Job, _ []store.Result) {
		if job.Round.Set != Final || job.Entry == TrialEntry {
			e.server.progressed(job.Entry)
		}
		e.Wake()
	}
	p := &planner{queue: scheduler.Join(schedule.Contest{Name: e.Folder().Dir, DB: e.db, Sift: e.sift, Stored: stored}), postponed: map[string]time.Time{}}
	e.server.planner.Store(p)
	return p
}

// judgeServed keeps the contest's jobs in the host's queue, until ctx ends or the database fails.
func (e *Engine) judgeServed(ctx context.Context) error {
	host := e.server.host
	p := e.startPlanner(host.scheduler)
	defer p.queue.Leave()
	defer e.startPlanner(schedule.New()) // so that the jobs are still listed, and none as running
	for ticks := time.Tick(PollInterval); p.queue.Err() == nil; {
		if err := p.plan(e); err != nil {
			return err
		}
		e.Troubles.Report(trouble.Paused, host.Failure())
		if host.scheduler.LacksSlots() {
			e.Troubles.Report(trouble.NoWorker, errNoWorker)
		} else {
			e.Troubles.Report(trouble.NoWorker, nil)
		}
		select {
		case <-ticks:
		case <-e.server.wake:
		case <-ctx.Done():
			return nil
		}
	}
	return p.queue.Err()
}

// alone calls work, and again until a server has judged nothing beside it.
func (e *Engine) alone(ctx context.Context, work func()) {
	if e.server == nil {
		work()
		return
	}
	e.server.host.scheduler.Alone(ctx, work)
}

// AskForTiming has a server time the speed bonus although the contest has no deadline that would end it.
func (e *Engine) AskForTiming() { e.server.timingAsked.Store(true) }

// watchTiming takes the benchmark behind a speed bonus by time, once the contest is over and judged.
func (e *Engine) watchTiming(ctx context.Context) {
	var checked *State
	for pause := PollInterval; Sleep(ctx, pause); {
		s, err := e.State()
		if pause = PollInterval; err != nil || s == checked || !s.Kind.Scoring.FastestByTime {
			continue
		}
		over := score.Passed(s.Closes(), e.Now()) || s.Published() || e.server.timingAsked.Load()
		if !over || s.AwaitsRuns() {
			continue
		}
		sc := s.Scorer(Final)
		if board := sc.Board(); !sc.NeedsTiming(board) {
			checked = s
		} else {
			s.Folder.Notify("timing the entries for the speed bonus; all but brief system tests and provisional runs wait")
			err = e.timeSpeedBonus(ctx, s, board)
			e.server.timingAsked.Store(false)
			if err != nil && ctx.Err() == nil {
				s.Folder.Warn("could not time the entries: %v", err)
			}
			if s, err = e.State(); err != nil || s.Scorer(Final).NeedsTiming(s.Scorer(Final).Board()) {
				pause = time.Minute
			}
		}
	}
}

// Sleep waits, and reports whether ctx is still going on.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
