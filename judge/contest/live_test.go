package contest

import (
	"strings"
	"testing"
	"time"
)

func TestLiveSettings(t *testing.T) {
	s, err := parseSettings(FileName, []byte("[live]\nstart = 2030-03-01\nsignup = 'code'\nsignup_code = 'x'\n"))
	want := Live{time.Date(2030, 3, 1, 0, 0, 0, 0, time.Local), time.Time{}, SignupByCode, "x", StaffViewers, 10, 30, 0, false}
	if got := s.Live.WithDefaults(true); err != nil || got != want {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
	for table, key := range map[string]string{
		"signup = 'code'":                         "live.signup_code",
		"signup = 'open'\nsignup_code = 'x'":      "live.signup_code",
		"signup = 'yes'":                          "live.signup",
		"scoreboard = 'everyone'":                 "live.scoreboard",
		"provisional = 0":                         "live.provisional",
		"storage = 100":                           "live.storage",
		"start = '2030-03-01'":                    "live.start",
		"start = 2030-04-02":                      "live.start",
		"freeze = 2030-04-02":                     "live.freeze",
		"start = 2030-03-02\nfreeze = 2030-03-01": "live.freeze",
	} {
		_, err := parseSettings(FileName, []byte("deadline = 2030-03-31\n[live]\n"+table))
		if err == nil || !strings.Contains(err.Error(), key+":") {
			t.Errorf("%q: got %v, want an error about %s", table, err, key)
		}
	}
}
