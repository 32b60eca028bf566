package web

import (
	"fmt"
	"html/template"
	"slices"
	"sync"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score"
)

// A scoreboardPage holds nothing about its viewer but whether they are staff.
type scoreboardPage struct {
	*live.Scoreboard
	listPage[score.Standing]
	Staff, Final bool
	Sources      bool // the names lead to those that counted
	base         string
	link         func(score.Standing) string
}

func (p scoreboardPage) Table() *report.Table {
	return report.SiteTable(p.Board, p.Rows, p.link)
}

// Neighbours tells staff which entries in the rows the final mazes cannot tell from the next.
func (p scoreboardPage) Neighbours() []string {
	if !p.Staff || !p.Final {
		return nil
	}
	return score.DescribeCloseCalls(slices.DeleteFunc(p.WithCloseCalls().CloseCalls, func(c score.CloseCall) bool {
		return !slices.ContainsFunc(p.Rows, func(s score.Standing) bool { return s.Entry == c.Above || s.Entry == c.Below })
	}))
}

func (s *Site) scoreboard(r *request) (screen, error) {
	board, err := r.contest.Scoreboard(r.who)
	if err != nil {
		return screen{}, err
	}
	return s.scoreboardScreen(r, board, screen{Title: "Scoreboard", Tab: "/scoreboard"})
}

func (s *Site) finalScoreboard(r *request) (screen, error) {
	board, err := r.contest.FinalScoreboard(r.who)
	if err != nil {
		return screen{}, err
	}
	return s.scoreboardScreen(r, board, screen{Title: "Final standings", Tab: "/staff/final"})
}

func (s *Site) scoreboardScreen(r *request, board *live.Scoreboard, sc screen) (_ screen, err error) {
	p := scoreboardPage{board, paginate(r, board.Standings, func(s score.Standing) string { return s.Entry }), r.who.IsStaff(), board.Set == live.Final, r.info.ShowsSources, r.base, nil}
	p.link = func(s score.Standing) string {
		switch id := live.SubmissionID(s.Entry, s.Version); {
		case p.Staff:
			return r.base + "/submissions/" + id
		case r.contest.Shown(r.who, id) != nil:
			return r.base + "/submissions/" + id + "/source"
		}
		return ""
	}
	sc.Page, sc.Data, sc.topics, sc.pace = "scoreboard", p, []live.Topic{live.ScoreboardChanges}, steadily
	if p.Search == "" {
		sc.shared, err = r.cache.scoreboards.render(scoreboardKey{p.Staff, p.Final, p.Sources, p.Number}, board, s.template(r.info, sc.Page), frame{screen: sc, Base: r.base})
	}
	return sc, err
}

// LinkTo returns the address of an entry's row, or "" if it has none.
func (p scoreboardPage) LinkTo(entry string) string {
	i := slices.IndexFunc(p.Standings, func(s score.Standing) bool { return s.Entry == entry })
	if i < 0 {
		return ""
	}
	return p.base + fmt.Sprintf("/scoreboard?page=%d#team-%s", i/pageSize+1, live.TeamID(entry))
}

// scoreboards keeps each page of each audience's scoreboard until that changes,
// so it is rendered once however many are watching.
type scoreboards struct {
	mutex sync.Mutex
	pages map[scoreboardKey]renderedPage
}

type scoreboardKey struct {
	staff, final, sources bool
	page                  int
}

type renderedPage struct {
	board *live.Scoreboard
	*fragment
}

// render returns the block "live" of a screen that shows a board.
func (c *scoreboards) render(key scoreboardKey, board *live.Scoreboard, page *template.Template, f frame) (*fragment, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.pages[key].board == board {
		return c.pages[key].fragment, nil
	}
	rendered, err := newFragment(page, "live", f)
	if err == nil {
		c.pages[key] = renderedPage{board, rendered}
	}
	return rendered, err
}
