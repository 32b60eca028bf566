package schedule

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestWorkAloneIsRepeatedIfAnUrgentStepRanBesideIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, calls, began := New(), 0, time.Now()
		s.queue.add(jobOf("a", 1, 1, 1, SystemTest), began)
		s.Alone(t.Context(), func() {
			calls++
			time.Sleep(7 * time.Second)
			if step := s.queue.next(time.Now()); step != nil {
				s.queue.end(step, nil, 0, time.Now())
			}
		})
		// Five calls use up its patience, and the sixth keeps the step out.
		if calls != 6 || s.queue.next(began.Add(3*awaitedPatience)) == nil {
			t.Errorf("it took %d calls, and left %+v", calls, s.queue.policy)
		}
	})
}
