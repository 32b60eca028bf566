package contest

import (
	"math"
	"strings"
	"time"
)

const maxDaysLate = 3650

// A LatePolicy says what becomes of late work. Under the zero value it does not count.
type LatePolicy struct {
	Grace         time.Duration // is added to every deadline
	Accepted      bool          // late work counts, and so does an entry's best version, not its newest
	PercentPerDay float64       // of the points earned, for each begun day
	MostDays      int           // after which work does not count; math.MaxInt for no limit
}

// Percent returns the penalty for so many days.
func (p LatePolicy) Percent(days int) float64 { return min(100, p.PercentPerDay*float64(days)) }

// A lateTable is [late] as it is written.
type lateTable struct {
	PercentPerDay *float64 `toml:"percent_per_day,omitempty"`
	Grace         *scalar  `toml:"grace,omitempty"`
	MostDays      *int     `toml:"most_days,omitempty"`
}

func (t lateTable) policy(c *checker) LatePolicy {
	p := LatePolicy{Accepted: t.PercentPerDay != nil || t.MostDays != nil,
		PercentPerDay: inRange(c, "late.percent_per_day", t.PercentPerDay, 0, 100),
		MostDays:      inRange(c, "late.most_days", t.MostDays, 0, maxDaysLate)}
	c.require(p.PercentPerDay == 0 || p.PercentPerDay >= 1, "late.percent_per_day", "a number below 1 may be meant as a fraction; write 10 for 10%, or 0 for no penalty")
	switch {
	case !p.Accepted || t.MostDays != nil:
	case p.PercentPerDay > 0:
		p.MostDays = int(math.Ceil(100/p.PercentPerDay)) - 1 // the last day that leaves any points
	default:
		p.MostDays = math.MaxInt
	}
	if t.Grace != nil {
		var err error
		p.Grace, err = time.ParseDuration(strings.ToLower(strings.ReplaceAll(t.Grace.text, " ", "")))
		c.require(err == nil && p.Grace >= 0 && p.Grace <= 720*time.Hour, "late.grace", `give a time up to 720h with its unit, such as "15m" or "2h"`)
	}
	return p
}
