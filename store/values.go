package store

import (
	"database/sql"
	"database/sql/driver"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

// A moment stores a time as nanoseconds from 1970, and the zero time as NULL.
type moment struct{ time *time.Time }

func (m moment) Value() (driver.Value, error) {
	if m.time.IsZero() {
		return nil, nil
	}
	return m.time.UnixNano(), nil
}

func (m moment) Scan(value any) error {
	if nanoseconds, ok := value.(int64); ok {
		*m.time = time.Unix(0, nanoseconds).UTC()
	}
	return nil
}

func formatTime(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

func joinNotes(notes []string) string { return strings.Join(notes, "\n") }

func splitNotes(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// A nullScore receives the columns of a score from an outer join.
type nullScore struct {
	total, bestTrip, distance sql.Null[float64]
	turns                     sql.Null[int]
}

func (n nullScore) score() *record.Score {
	if !n.total.Valid {
		return nil
	}
	return &record.Score{Total: n.total.V, BestTrip: n.bestTrip.V, Turns: n.turns.V, Distance: n.distance.V}
}
