package remote

import (
	"context"
	"errors"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestOnlyAJoinFileConnects(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 0)
	good, other := f.admit("one"), f.admit("two")
	borrowed, foreign := good, good
	borrowed.Secret = other.Secret
	otherContest := must(store.OpenMemory())
	defer otherContest.Close()
	foreign.Certificate = string(must(contestCertificate(otherContest)).Certificate)

	for want, options := range map[string][]nats.Option{
		"Authorization Violation": borrowed.options(),
		"Authorization":           good.options()[1:],
		"certificate":             foreign.options(),
	} {
		if _, err := nats.Connect(good.Address, append(options, nats.Timeout(time.Minute))...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	f.serve(f.newMember("one", acceptAll), foreign)
	f.waitFor("the join file may be another contest's")
	conn := must(nats.Connect(good.Address, append(good.options(), nats.Timeout(time.Minute))...))
	defer conn.Close()
	if !conn.TLSRequired() {
		t.Error("the server does not require TLS")
	}
}

func TestAWorkerMayUseOnlyItsOwnSubjects(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 0)
	j := f.admit("one")
	conn := must(connect(j.Address, inboxPrefix+"one", f.log, j.options()...))
	defer conn.Close()
	for _, subject := range []string{"mazejudge.from.two.report", "mazejudge.order.one", "mazejudge.inbox.two.x", "$JS.ACK.mazejudge.two.1", "$JS.ACK._.account.mazejudge.two.1",
		"$JS.API.CONSUMER.MSG.NEXT.mazejudge.two", "$JS.API.STREAM.INFO.mazejudge"} {
		check(conn.Publish(subject, nil))
		f.waitFor(`Violation for Publish to "` + subject)
	}
	for _, subject := range []string{"mazejudge.order.two", "mazejudge.inbox.two.>", "mazejudge.from.two.report"} {
		must(conn.SubscribeSync(subject))
		f.waitFor(`Violation for Subscription to "` + subject)
	}

	manual := string(must(os.ReadFile("../../../docs/workers.md")))
	p := permissions("NAME")
	for _, subject := range append(p.Publish.Allow, p.Subscribe.Allow...) {
		if !strings.Contains(manual, "`"+subject+"`") {
			t.Errorf("the manual lacks the permission %s", subject)
		}
	}
}

func TestOnlyTheHolderOfAnOpenTaskMayReport(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 0)
	j := f.admit("other")
	other := &client{name: j.Name, conn: must(connect(j.Address, inboxPrefix+j.Name, f.log, j.options()...))}
	defer other.conn.Close()
	unrelated := f.held.add([]byte("a maze of another task"))

	var holder *member
	checked := make(chan struct{})
	holder = f.newMember("holder", func(ctx context.Context, o order) report {
		defer close(checked)
		ctx, r := context.WithoutCancel(ctx), acceptAll(ctx, o)
		fetchAs := func(c *client, hash execute.Hash) error {
			_, err := ask[fetch, fetched](ctx, c, fetchVerb, fetch{Attempt: o.Attempt, Hashes: []execute.Hash{hash}})
			return err
		}
		for _, step := range []struct {
			name    string
			err     error
			refused bool
		}{
			{"another's report", other.send(ctx, o.Attempt, r), true},
			{"another's fetch", fetchAs(other, o.Build.Source), true},
			{"an unknown attempt", holder.send(ctx, "unknown", r), true},
			{"an unrelated blob", fetchAs(holder.client, unrelated), true},
			{"the source", fetchAs(holder.client, o.Build.Source), false},
			{"the report", holder.send(ctx, o.Attempt, r), false},
			{"the report again", holder.send(ctx, o.Attempt, r), true},
		} {
			if errors.As(step.err, new(refusal)) != step.refused {
				t.Errorf("%s: %v", step.name, step.err)
			}
		}
		return r
	})
	f.serve(holder, f.admit("holder"))
	f.runOf(f.buildOf("a.sh", paint), 0)
	<-checked
}

func TestAMalformedResultIsRefusedAndAnotherWorkerJudges(t *testing.T) {
	t.Parallel()
	for reason, spoil := range map[string]func(*report){
		"0 results for 2 mazes":   func(r *report) { r.Results = nil },
		"4 results for 2 mazes":   func(r *report) { r.Results = append(r.Results, r.Results...) },
		`unknown verdict "great"`: func(r *report) { r.Results[1].Verdict = "great" },
		"negative measurement":    func(r *report) { r.Results[0].Length = -1 },
		`the isolation "none"`:    func(r *report) { r.Results[0].Isolation = "none" },
		"score does not fit":      func(r *report) { r.Results[0].Score = new(1.0) },
		"impossible score": func(r *report) {
			r.Results[0].Verdict, r.Results[0].Score = record.TimeLimit, new(math.NaN())
		},
		"unknown problem":         func(r *report) { r.Problem = lost },
		"does not match its hash": func(r *report) { r.Archive = []byte("other bytes") },
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, time.Minute)
			f.startMember("faulty", func(ctx context.Context, o order) report {
				r := acceptAll(ctx, o)
				if (o.Run == nil) == strings.Contains(reason, "hash") {
					spoil(&r)
				}
				return r
			})
			judged := make(chan execute.Ran)
			go func() { judged <- must(f.Run(t.Context(), f.runOf(f.buildOf("a.sh", paint), 2))) }()
			f.waitFor(reason)
			f.startMember("sound", func(ctx context.Context, o order) report {
				r := acceptAll(ctx, o)
				for i := range r.Results {
					r.Results[i].Worker = "someone else"
				}
				return r
			})
			if ran := <-judged; len(ran.Results) != 2 || ran.Results[0].Worker == "someone else" || ran.Results[0].Worker == "faulty" && !strings.Contains(reason, "hash") {
				t.Errorf("got %+v", ran)
			}
		})
	}
}

func TestWhoIsRefused(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	f := newFixture(t, time.Second)
	wantEnd := func(ended <-chan error, reason string) {
		t.Helper()
		if err := <-ended; err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %s", err, reason)
		}
	}
	old, open := f.newMember("old", acceptAll), f.newMember("open", acceptAll)
	old.self.Version, open.self.Isolation = "0.0.1", "none"
	wantEnd(f.serve(old, f.admit("old")), `it runs mazejudge "0.0.1"`)
	wantEnd(f.serve(open, f.admit("open")), "too weak")

	j := f.admit("twice")
	first := f.serve(f.newMember("twice", acceptAll), j)
	f.waitFor("judging as worker twice")
	second := f.serve(f.newMember("twice", acceptAll), j)
	wantEnd(first, "another process has joined as twice")

	must(f.db.RemoveWorker("twice"))
	wantEnd(second, "removed")
	f.eventually("only the coordinator connected", func() bool { return f.server.NumClients() == 1 })
}

func TestTheOrganiserIsWarnedOfUnequalSpeeds(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 0)
	for _, w := range []record.Worker{{Name: "a", Speed: 100}, {Name: "b", Speed: 110}, {Name: "c", Speed: 55}} {
		m := f.newMember(w.Name, acceptAll)
		m.self.Speed = w.Speed
		f.serve(m, f.admit(w.Name))
		f.waitFor("judging as worker " + w.Name)
	}
	const want = "WARN b has 2.0 times the speed of c, so a run that takes over 5s on the first may pass the time limit of 10s"
	if said := f.messages(); strings.Count(said, "WARN") != 1 || !strings.Contains(said, want) {
		t.Errorf("got\n%s", said)
	}
}

func TestBytesThatAreNoReportAreRefused(t *testing.T) {
	t.Parallel()
	for name, header := range map[string]nats.Header{
		"noise": {offsetHeader: {"0"}, sizeHeader: {"5"}}, "a gap": {offsetHeader: {"1"}, sizeHeader: {"6"}},
		"no size": {offsetHeader: {"0"}}, "too large": {offsetHeader: {"0"}, sizeHeader: {"9999999999"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, time.Minute)
			var m *member
			answered := make(chan error, 1)
			m = f.newMember("faulty", func(ctx context.Context, o order) report {
				header.Set(attemptHeader, o.Attempt)
				_, err := m.request(context.WithoutCancel(ctx), reportVerb, header, []byte("noise"))
				answered <- err
				return acceptAll(ctx, o)
			})
			f.serve(m, f.admit("faulty"))
			go f.Build(t.Context(), f.buildOf("a.sh", paint))
			if err := <-answered; err == nil || !strings.Contains(err.Error(), "malformed") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestOnlyAPackagesScoreMayBeNegative(t *testing.T) {
	var r execute.Result
	r.Verdict, r.Isolation, r.Length, r.Score = record.Accepted, "namespaces", -3, new(-2.5)
	for name, allowed := range map[maze.Kind]bool{contest.Package: true, "mouse": false} {
		if err := new(coordinator).checkResult(r, must(kind.New(contest.KindSpec{Name: name}))); (err == nil) != allowed {
			t.Errorf("%s: %v", name, err)
		}
	}
}
