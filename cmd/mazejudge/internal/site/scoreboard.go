package site

import (
	"fmt"
	"slices"
	"sync"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/standings"
)

// maxMazeMarks is the most mazes that each get a mark in a scoreboard's row.
const maxMazeMarks = 24

// scoreboards keeps each page of each audience's scoreboard until that changes,
// so it is rendered once however many are watching.
type scoreboards struct {
	mutex sync.Mutex
	pages map[scoreboardKey]renderedPage
}

type scoreboardKey struct {
	staff, final bool
	page         int
}

type renderedPage struct {
	board *live.Scoreboard
	*fragment
}

// A scoreboardPage holds nothing about its viewer but whether they are staff.
type scoreboardPage struct {
	*live.Scoreboard
	listPage[standings.Standing]
	Staff, Final bool
}

func (p scoreboardPage) ShowsMazes() bool { return len(p.Mazes) <= maxMazeMarks }

// Optimum returns the best possible total, or 0 if that is hidden or not proven.
func (p scoreboardPage) Optimum() float64 {
	if sum, proven := p.Board.Figure(); proven && !p.Hidden {
		return sum
	}
	return 0
}

func (s *Site) scoreboard(r *request) (screen, error) {
	board, err := s.contest.Scoreboard(r.who)
	if err != nil {
		return screen{}, err
	}
	return s.scoreboardScreen(r, board, screen{Title: "Scoreboard", Tab: "/scoreboard"})
}

func (s *Site) finalScoreboard(r *request) (screen, error) {
	board, err := s.contest.FinalScoreboard(r.who)
	if err != nil {
		return screen{}, err
	}
	return s.scoreboardScreen(r, board, screen{Title: "Final standings", Tab: "/staff/final"})
}

func (s *Site) scoreboardScreen(r *request, board *live.Scoreboard, sc screen) (_ screen, err error) {
	p := scoreboardPage{board, paginate(r, board.Standings, func(s standings.Standing) string { return s.Entry }), r.who.IsStaff(), board.Set == live.Final}
	sc.Page, sc.Data, sc.topics, sc.pace = "scoreboard", p, []live.Topic{live.ScoreboardChanges}, steadily
	if p.Search == "" {
		sc.shared, err = s.sharedPage(p)
	}
	return sc, err
}

func (s *Site) sharedPage(p scoreboardPage) (*fragment, error) {
	cache, key := &s.scoreboards, scoreboardKey{p.Staff, p.Final, p.Number}
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if cache.pages[key].board == p.Scoreboard {
		return cache.pages[key].fragment, nil
	}
	rendered, err := s.newFragment("scoreboard", "live", frame{screen: screen{Data: p}})
	if err == nil {
		cache.pages[key] = renderedPage{p.Scoreboard, rendered}
	}
	return rendered, err
}

// LinkTo returns the address of an entry's row, or "" if it has none.
func (p scoreboardPage) LinkTo(entry string) string {
	i := slices.IndexFunc(p.Standings, func(s standings.Standing) bool { return s.Entry == entry })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("/scoreboard?page=%d#team-%s", i/pageSize+1, live.TeamID(entry))
}
