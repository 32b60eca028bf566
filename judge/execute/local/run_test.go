package local

import (
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

func TestOnlyWhatAQuietMachineCouldChangeIsRetried(t *testing.T) {
	attempt := kind.Attempt{Program: new(program.Program), Limits: record.Limits{Time: time.Second}}
	const ms = time.Millisecond
	tests := []struct {
		result  sandbox.Result
		verdict record.Verdict
		retry   bool
	}{
		{sandbox.Result{CPU: 1000 * ms}, record.Accepted, false},
		{sandbox.Result{CPU: 1001 * ms}, record.TimeLimit, true},
		{sandbox.Result{CPU: 1100 * ms}, record.TimeLimit, true},
		{sandbox.Result{CPU: 1101 * ms, Ending: sandbox.CPULimit}, record.TimeLimit, false},
		{sandbox.Result{Wall: 3900 * ms}, record.Accepted, false},
		{sandbox.Result{Wall: 4000 * ms, Ending: sandbox.WallLimit}, record.TimeLimit, false},
		{sandbox.Result{Wall: 4000 * ms, Waited: 500 * ms, Ending: sandbox.WallLimit}, record.TimeLimit, true},
		{sandbox.Result{Ending: sandbox.Signaled, Signal: 9, Interrupted: true}, record.RuntimeError, true},
	}
	for _, test := range tests {
		verdict := judge(attempt, kind.Outcome{Result: test.result, Answer: kind.Answer{Judgement: execute.Judgement{Verdict: record.Accepted}}}).Verdict
		retry := needsRetry(verdict, test.result, attempt.Limits)
		if verdict != test.verdict || retry != test.retry {
			t.Errorf("%+v: %s, retry %t; want %s, %t", test.result, verdict, retry, test.verdict, test.retry)
		}
	}
}
