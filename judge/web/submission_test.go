package web

import (
	"net/http"
	"testing"

	"github.com/mazejudge/mazejudge/judge/live"
)

func TestThePlaceInTheQueueIsFollowed(t *testing.T) {
	t.Parallel()
	f := serveWithoutJudging(t, small)
	var last watcher
	for _, name := range []string{"first", "second", "third"} {
		c := f.member(name, live.Entrant)
		last = c.watch(c.upload("/submit", "files", "flood.awk", optimal).want(http.StatusSeeOther).Header.Get("Location"))
	}
	last.until("live", "place 3 in line")
	check(f.contest.Disqualify(live.Operator(), live.TeamID("first"), "to make room"))
	last.until("live", "place 2 in line")
	check(f.contest.Disqualify(live.Operator(), live.TeamID("second"), "to make room"))
	last.until("live", "next in line")
	f.beginJudging()
	last.until("live", "2 of 2 solved")
}

func TestWhatDidNotBuildIsNotSaidToCount(t *testing.T) {
	t.Parallel()
	c := serve(t, small).member("entrant", live.Entrant)
	const counts = ">counts<"
	c.get(c.submit("unbuilt.sh", "#!/no/such/interpreter\n")).want(http.StatusOK, "<small>failed").lacks(counts)
	c.get(c.submit("typo.awk", "BEGIN {")).want(http.StatusOK, "<small>failed", "typo.awk: ").lacks(counts)
	c.get("/submissions").lacks(counts, "Make it count")
	c.get("/").want(http.StatusOK, "Counting, on the provisional mazes</dt><dd class=\"named\">–")
	c.get(c.submit("flood.awk", optimal)).want(http.StatusOK, counts)
}
