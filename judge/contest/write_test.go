package contest

import (
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
)

func TestAnArchivedDeadlineHasItsOffsetUnlessTheClocksChange(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	// The clocks go forward on 14 March.
	for day, want := range map[int]string{1: "deadline = 2027-03-01T23:59:00-05:00\n", 12: "deadline = 2027-03-12T23:59:00\n"} {
		written := toml.LocalDateTime{LocalDate: toml.LocalDate{Year: 2027, Month: 3, Day: day}, LocalTime: toml.LocalTime{Hour: 23, Minute: 59}}
		s := Settings{Deadline: written.AsTime(zone), Late: LatePolicy{Accepted: true, MostDays: 5}}
		s.Entries = map[string]Entry{"a": {Deadline: s.Deadline}}
		if err := toml.Unmarshal([]byte("entry.a.deadline = "+written.String()), &s.written); err != nil {
			t.Fatal(err)
		}
		s.written.Deadline = written
		got, err := s.ForArchive()
		if err != nil || strings.Count(string(got), want) != 2 {
			t.Errorf("got %s (%v), want twice %s", got, err, want)
		}
	}
}
