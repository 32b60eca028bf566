package contest

import (
	"cmp"
	"time"
)

// Live holds the settings of a served contest, from [live]. A zero value was not set.
type Live struct {
	Start, Freeze      time.Time
	Signup             Signup
	SignupCode         string
	Scoreboard         Viewers
	Provisional        int   // the number of hidden mazes behind the live scoreboard
	SubmissionsPerHour int   // for each entry
	Storage            int64 // the most bytes that one entry's uploads may take
	ShowSources        bool  // once it is published, whoever sees the scoreboard may read the sources that counted
}

// A Signup says who may make their own account.
type Signup string

// The modes of signing up.
const (
	SignupClosed Signup = "closed"
	SignupOpen   Signup = "open"
	SignupByCode Signup = "code"
)

// Viewers says who may see the scoreboard.
type Viewers string

// The scoreboard's viewers. Each includes the next.
const (
	PublicViewers  Viewers = "public"
	EntrantViewers Viewers = "entrants"
	StaffViewers   Viewers = "staff"
)

// WithDefaults fills in all but the times, and the storage, which depends on the mazes. Grades are private unless the organiser says otherwise.
func (l Live) WithDefaults(graded bool) Live {
	if graded {
		l.Scoreboard = cmp.Or(l.Scoreboard, StaffViewers)
	}
	l.Signup, l.Scoreboard = cmp.Or(l.Signup, SignupClosed), cmp.Or(l.Scoreboard, PublicViewers)
	l.Provisional, l.SubmissionsPerHour = cmp.Or(l.Provisional, 10), cmp.Or(l.SubmissionsPerHour, 30)
	return l
}

// A liveTable is [live] as it is written.
type liveTable struct {
	Start              any     `toml:"start,omitempty"`
	Freeze             any     `toml:"freeze,omitempty"`
	Signup             string  `toml:"signup,omitempty"`
	SignupCode         string  `toml:"signup_code,omitempty"`
	Scoreboard         string  `toml:"scoreboard,omitempty"`
	Provisional        *int    `toml:"provisional,omitempty"`
	SubmissionsPerHour *int    `toml:"submissions_per_hour,omitempty"`
	Storage            *scalar `toml:"storage,omitempty"`
	ShowSources        bool    `toml:"show_sources,omitempty"`
}

func (t liveTable) settings(c *checker, deadline time.Time) Live {
	l := Live{Start: c.beginning("live.start", t.Start), Freeze: c.beginning("live.freeze", t.Freeze),
		Signup: c.signup("live.", t.Signup, t.SignupCode), SignupCode: t.SignupCode, ShowSources: t.ShowSources,
		Scoreboard:         oneOf(c, "live.scoreboard", t.Scoreboard, PublicViewers, EntrantViewers, StaffViewers),
		Provisional:        inRange(c, "live.provisional", t.Provisional, 1, 1000),
		SubmissionsPerHour: inRange(c, "live.submissions_per_hour", t.SubmissionsPerHour, 1, 1_000_000),
		Storage:            parse(c, "live.storage", t.Storage, ParseSize)}
	c.require(deadline.IsZero() || l.Start.Before(deadline), "live.start", "it must come before the deadline")
	c.require(deadline.IsZero() || !l.Freeze.After(deadline), "live.freeze", "it must not come after the deadline")
	c.require(l.Freeze.IsZero() || !l.Freeze.Before(l.Start), "live.freeze", "it must not come before live.start")
	return l
}

// signup checks the mode of signing up and its code, whose keys begin with a prefix.
func (c *checker) signup(prefix, mode, code string) Signup {
	signup := oneOf(c, prefix+"signup", mode, SignupClosed, SignupOpen, SignupByCode)
	c.require(signup != SignupByCode || code != "", prefix+"signup_code", `signup = "code" needs one`)
	c.require(code == "" || signup == SignupByCode || signup == SignupClosed, prefix+"signup_code", `it is asked for only with signup = "code"`)
	return signup
}
