package live

import (
	"errors"
	"log/slog"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge/score/course"
)

// Every method that takes an Actor must be listed here, with the Actors that get past its
// guard: a visitor, the entrant who owns the object, another entrant, staff, an organiser.
func TestEveryCallAgainstEveryRole(t *testing.T) {
	t.Parallel()
	s := newFolder(t, tenDays+smallMazes+"scoreboard = 'entrants'\n").open()
	owner, revoked := s.account("owner", Entrant), s.account("revoked", Organiser)
	actors := map[string]Actor{"visitor": {}, "owner": owner, "other": s.account("other", Entrant),
		"staff": s.account("staff", Staff), "organiser": s.account("organiser", Organiser), "revoked": revoked}
	check(s.Registry().DisableAccount(Operator(), "revoked"))
	must(s.registry.AddAccount(Operator(), "spare", Staff, ""))
	id, team, question := s.submit(owner, paints), TeamID("owner"), must(s.Ask(owner, "?")).ID

	const (
		all       = "visitor owner other staff organiser"
		accounts  = "owner other staff organiser"
		insiders  = "owner staff organiser"
		staffOnly = "staff organiser"
	)
	calls := map[string]struct {
		allowed   string
		arguments []any
	}{
		"Info": {all, nil}, "Teams": {all, nil}, "Submissions": {all, nil}, "Events": {all, []any{""}},
		"Handout": {accounts, nil}, "Messages": {accounts, nil}, "Scoreboard": {accounts, nil}, "NewToken": {accounts, nil},
		"ChangePassword": {accounts, []any{"wrong", "new password", ""}},
		"MaySubmit":      {"owner other", nil}, "Submit": {"owner other", []any{program(paints)}}, "Ask": {"owner other", []any{"?"}},
		"Choose": {"owner", []any{id}}, "Paste": {"owner other", []any{"shell", paints}},
		"Outcome": {"", nil}, "Feedback": {"", nil}, // until publishing
		"History": {insiders, []any{team}}, "Submission": {insiders, []any{id}}, "Source": {insiders, []any{id}}, "Trial": {insiders, []any{id, Samples}},
		"FinalScoreboard": {staffOnly, nil}, "StoppedScoreboard": {accounts, nil}, "FinalMazes": {staffOnly, nil}, "Queue": {staffOnly, nil}, "Metrics": {staffOnly, nil}, "Workers": {staffOnly, nil}, "AuditLog": {staffOnly, nil},
		"AnswerEveryone": {staffOnly, []any{question, "?", ""}}, "Tell": {staffOnly, []any{team, "!"}}, "MayTell": {staffOnly, []any{team}},
		"Correct": {staffOnly, []any{question, "", "!"}}, "MayCorrect": {staffOnly, []any{question}}, "MayChoose": {"owner other", []any{Submission{}}},
		"MayRejudge": {staffOnly, []any{id}}, "MayDisqualify": {staffOnly, []any{team}}, "MayReinstate": {staffOnly, []any{team}},
		"MayExtend": {"organiser", []any{team}}, "MayThaw": {"organiser", nil}, "MayTime": {"organiser", nil}, "Time": {"organiser", nil},
		"Answer": {staffOnly, []any{question, "!"}}, "Announce": {staffOnly, []any{"!"}}, "Rejudge": {staffOnly, []any{id}},
		"Disqualify": {staffOnly, []any{team, ""}}, "Reinstate": {staffOnly, []any{team}},
		"Accounts": {"organiser", nil}, "AddAccount": {"organiser", []any{"new", Entrant, ""}}, "ImportRoster": {"organiser", []any{Roster{}, ""}},
		"PreviewRoster": {"organiser", []any{Roster{}}}, "Account": {"organiser", []any{"owner"}}, "EditAccount": {"organiser", []any{"owner", Edit{}}},
		"ResetUnused": {"organiser", nil}, "StillValid": {"organiser", []any{[]Credentials{}}}, "EnableAccount": {"organiser", []any{"owner"}},
		"ResetAccount": {"organiser", []any{"revoked"}}, "DisableAccount": {"organiser", []any{"spare"}},
		"Extend": {"organiser", []any{team, day(11)}}, "Thaw": {"organiser", nil}, "MayPublish": {"organiser", nil}, "Publish": {"organiser", nil},
		"Archive": {staffOnly, nil}, "CourseSystems": {staffOnly, nil}, "Results": {staffOnly, []any{slog.Default()}}, "ViewAs": {staffOnly, []any{"owner"}},
		"Record": {staffOnly, []any{"download", ""}}, "WithScratch": {"organiser", []any{func(string) error { return nil }}},
		"Marks": {"", nil}, "Mark": {"", []any{"gone"}}, "GiveMark": {"", []any{course.Mark{}}},
		"CorrectMark": {"", []any{"gone", course.Mark{}}}, "TakeBackMark": {"", []any{"gone"}}, // The kind has no points.
		"Backup": {"organiser", []any{filepath.Join(t.TempDir(), "copy")}},
	}
	methods := map[string]reflect.Value{}
	for _, receiver := range []any{s.Contest, s.registry} {
		for method, call := range reflect.ValueOf(receiver).Methods() {
			methods[method.Name+" of "+method.Type.In(0).String()] = call
		}
	}
	for _, method := range slices.Sorted(maps.Keys(methods)) {
		call := methods[method]
		method, _, _ := strings.Cut(method, " ")
		inputs := slices.Collect(call.Type().Ins())
		at := slices.Index(inputs, reflect.TypeFor[Actor]())
		if at < 0 || method == "Changes" || method == "Enter" || method == "Shown" { // which refuse nobody
			continue
		}
		wanted, listed := calls[method]
		if !listed {
			t.Errorf("%s is not listed", method)
			continue
		}
		for name, who := range actors {
			var arguments []reflect.Value
			for _, a := range append([]any{t.Context(), who}[1-at:], wanted.arguments...) {
				arguments = append(arguments, reflect.ValueOf(a))
			}
			results := call.Call(arguments)
			err, _ := results[len(results)-1].Interface().(error)
			denied := errors.Is(err, ErrUnauthenticated) || errors.Is(err, ErrForbidden) || errors.Is(err, ErrNotFound)
			if denied == slices.Contains(strings.Fields(wanted.allowed), name) {
				t.Errorf("%s by %s: %v", method, name, err)
			} else if denied && len(results) > 1 && !results[0].IsZero() {
				t.Errorf("%s by %s was denied, yet returned %v", method, name, results[0])
			}
		}
	}
	events, _ := s.allEvents(Actor{}, "")
	want(t, "a visitor's teams, submissions and events", []int{len(must(s.Teams(Actor{}))), len(must(s.Submissions(Actor{}))), len(events)}, []int{0, 0, 1})

	var logged []string
	for _, act := range must(s.AuditLog(Operator())) {
		if act.Account == "organiser" {
			logged = append(logged, act.Action)
		}
	}
	want(t, "the organiser's acts", logged, []string{"add account", "announce", "answer", "disable account", "extend", "download", "reset account", "reset unused accounts", "write"})
}
