package web

import (
	"context"
	"html/template"
	"io"
	"strconv"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/deliver"
	"github.com/mazejudge/mazejudge/judge/report/page"
)

type similarPage struct {
	Pairs            template.HTML
	Top, More, Total int // More is the next Top to offer, or 0
}

// topPairs returns how many pairs to list. Like the command's, that is 20 unless it is asked for.
func topPairs(asked string) int {
	if top, err := strconv.Atoi(asked); err == nil && top > 0 {
		return top
	}
	return 20
}

func (s *Site) similar(r *request) (screen, error) {
	done, err := s.awaitDesk(r)
	if err != nil {
		return screen{}, err
	}
	defer done()
	results, err := r.contest.Results(r.who, nil)
	if err != nil {
		return screen{}, err
	}
	comparison, err := results.Similar(r.Context())
	if err != nil {
		return screen{}, toldToStaff(err)
	}
	const most = 100 // as many as a page shows side by side
	p := similarPage{Total: comparison.Scores().Pairs()}
	if p.Top = min(topPairs(r.FormValue("top")), most, p.Total); p.Top < min(most, p.Total) {
		p.More = min(most, p.Total)
	}
	p.Pairs, err = page.SimilarPairs(comparison, p.Top)
	return screen{Page: "similar", Title: "Similar entries", Tab: "/staff/similar", Data: p}, err
}

// similarFile has no notes, since the page holds its warnings.
func similarFile(r *request, o order, c *judge.Contest) (download, error) {
	comparison, err := c.Similar(r.Context())
	write := func(_ context.Context, w io.Writer) error {
		return page.WriteSimilar(w, comparison, topPairs(o.fields.Get("top")))
	}
	return download{deliver.File{Write: write}, "pairs.html", pageFile}, err
}
