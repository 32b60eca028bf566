package live

import (
	"fmt"
	"testing"
)

// allEvents reads a feed to its end, and returns the events and the last token.
func (s *served) allEvents(who Actor, token string) (all []Event, _ string) {
	for {
		events := must(s.Events(who, token))
		if len(events) == 0 {
			return all, token
		}
		all, token = append(all, events...), events[len(events)-1].Token
	}
}

// everythingSeenBy returns all that an Actor can read, but for the time.
func (s *served) everythingSeenBy(who Actor) string {
	info := must(s.Info(who))
	info.Now = day(0)
	events, _ := s.allEvents(who, "")
	return asJSON(info, must(s.Scoreboard(who)), must(s.Submissions(who)), must(s.Teams(who)), must(s.Messages(who)), events)
}

func TestNothingThatOthersDoInAFreezeShows(t *testing.T) {
	t.Parallel()
	s := serve(t, tenDays+smallMazes+"freeze = 2030-01-05T00:00:00Z\n")
	busy, newcomer, rival, visitor := s.account("busy", Entrant), s.account("newcomer", Entrant), s.account("rival", Entrant), Actor{}
	first := s.submit(busy, paints)
	s.submit(busy, idles)
	s.submit(rival, paints)
	s.judged()
	s.setClock(day(6))
	must(s.views.fresh())

	before := map[Actor]string{rival: s.everythingSeenBy(rival), visitor: s.everythingSeenBy(visitor)}
	_, token := s.allEvents(visitor, "")
	board := must(s.Scoreboard(visitor))
	var signals []<-chan struct{}
	for _, topic := range []Topic{ScoreboardChanges, SubmissionChanges, NewsChanges, EventChanges} {
		signals = append(signals, s.Changes(rival, topic), s.Changes(visitor, topic))
	}
	s.submit(busy, paints)
	check(s.Choose(busy, first))
	s.submit(newcomer, paints)
	must(s.Answer(Operator(), must(s.Ask(busy, "Is it frozen?")).ID, "Yes."))
	s.judged()

	for who, seen := range before {
		want(t, fmt.Sprintf("what %q sees", who.name), s.everythingSeenBy(who), seen)
	}
	for i, signal := range signals {
		select {
		case <-signal:
			t.Errorf("watcher %d was woken", i)
		default:
		}
	}
	want(t, "the same scoreboard", must(s.Scoreboard(visitor)) == board, true)
	want(t, "the staff's", versions(must(s.Scoreboard(Operator())).Board), map[string]int{"busy": 1, "newcomer": 1, "rival": 1})
	want(t, "the newcomer's own result", must(s.History(newcomer, TeamID("newcomer")))[0].Provisional.Solved, 2)

	s.open().start()
	check(s.Thaw(Operator()))
	events, _ := s.allEvents(visitor, token)
	var got []string
	for _, e := range events {
		got = append(got, fmt.Sprint(e.Type, " ", e.Submission.Entry, e.Submission.Number))
	}
	want(t, "the feed, resumed after a restart and the thaw", got,
		[]string{"judgement busy1", "judgement busy2", "submission busy3", "judgement busy3", "submission newcomer1", "judgement newcomer1", "state 0"})
	wantRefusal(t, "a made-up token", errorOf(s.Events(visitor, "00000000000000000000000000000001")), ErrInvalid)
}

func TestAnEntryFromTheFolderDoesNotShowInAFreeze(t *testing.T) {
	t.Parallel()
	// Such an entry is dated by the real clock, by which this freeze has begun.
	s := newFolder(t, smallMazes+"freeze = 2020-01-05T00:00:00Z\n").open()
	before := s.everythingSeenBy(Actor{})
	s.write("entries/new.sh", paints)
	want(t, "what a visitor sees", s.open().everythingSeenBy(Actor{}), before)
	want(t, "the teams for staff", len(must(s.Teams(Operator()))), 1)
	check(s.Thaw(Operator()))
	events, _ := s.allEvents(Actor{}, "")
	want(t, "the feed after the thaw", []string{events[1].Team.Name, events[2].Submission.Entry}, []string{"new", "new"})
}

func TestPublicCommandsGetTheFrozenProvisionalBoard(t *testing.T) {
	t.Parallel()
	// The commands read the real clock, by which this freeze has begun.
	s := newFolder(t, smallMazes+"freeze = 2020-01-05T00:00:00Z\n")
	s.setClock(day(1).AddDate(-10, 0, 0))
	who := s.open().start().account("a", Entrant)
	s.submit(who, paints)
	s.setClock(day(6).AddDate(-10, 0, 0))
	s.submit(who, idles)
	s.submit(s.account("b", Entrant), paints)
	s.judged()
	live := must(s.Scoreboard(Actor{})).Board
	want(t, "the live board", versions(live), map[string]int{"a": 1})
	want(t, "the public board", must(s.batch().PublicLeaderboard()), live)
	want(t, "the organiser's", versions(must(s.batch().Leaderboard())), map[string]int{"a": 2, "b": 1})
}

func TestMessagesReachOnlyThoseTheyAreFor(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	asker, other, helper := s.account("asker", Entrant), s.account("other", Entrant), s.account("helper", Staff)
	news := s.Changes(asker, NewsChanges)
	question := must(s.Ask(asker, "Why\x1b?\r\nTell."))
	must(s.Answer(helper, question.ID, "to one"))
	must(s.AnswerEveryone(helper, question.ID, "", "to all"))
	<-news
	for who, wanted := range map[Actor][]string{
		asker:  {"Why?\nTell.||asker", "to one|1|", "to all|1|"},
		helper: {"Why?\nTell.||asker", "to one|1|helper", "to all|1|helper"},
		other:  {"to all||"},
		{}:     {"to all||"},
	} {
		var listed, fed []string
		for _, m := range must(s.Messages(who)) {
			listed = append(listed, m.Text+"|"+m.ReplyTo+"|"+m.Author)
		}
		events, _ := s.allEvents(who, "")
		for _, e := range events {
			if m := e.Message; e.Type == MessageEvent {
				fed = append(fed, m.Text+"|"+m.ReplyTo+"|"+m.Author)
			}
		}
		want(t, who.name+"'s list", listed, wanted)
		want(t, who.name+"'s feed", fed, wanted)
	}
}
