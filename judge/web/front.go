package web

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score"
)

// frontRoutes are those that only a site of several contests has.
func (s *Site) frontRoutes() []route {
	return []route{
		{"GET /{$}", everyone, s.page(s.front)},
		{"GET /season", everyone, s.page(s.season)},
		{"GET /staff/log", staff, s.page(s.auditLog)},
		// For a folder that is named like a contest that is served alone, `submit` prints this address.
		{"GET /submissions/{id}", everyone, func(r *request) error {
			redirect(r, basePath(live.AloneID)+r.URL.EscapedPath())
			return nil
		}},
		// DOMjudge's client prints this address, which names no contest.
		{"GET /team/submission/{id}", members, func(r *request) error {
			folder := s.site.FolderWith(r.who, r.PathValue("id"))
			if folder == "" {
				return errNoPage
			}
			redirect(r, basePath(folder)+"/submissions/"+url.PathEscape(r.PathValue("id")))
			return nil
		}},
	}
}

// basePath returns what begins the path of each page of a site's contest.
func basePath(folder string) string { return "/c/" + url.PathEscape(folder) }

// SubmissionPath returns the path of a submission's page, given its contest's ID in the API.
func SubmissionPath(contest, id string) string {
	if contest == live.AloneID {
		return "/submissions/" + id
	}
	return basePath(contest) + "/submissions/" + id
}

// FolderOf returns the contest of a site that an address lies in, or "".
func FolderOf(address string) string {
	if u, err := url.Parse(address); err == nil && strings.HasPrefix(u.Path, "/c/") {
		return strings.Split(u.Path, "/")[2]
	}
	return ""
}

// under returns the pattern of a contest's route in a site of several.
func under(pattern string) string { return strings.Replace(pattern, " /", " /c/{contest}/", 1) }

// enter puts the request in the contest that its address names, if any, as whoever is asking now. It stays there until leave.
func (s *Site) enter(r *request) error {
	r.leave()
	folder, base := live.AloneID, ""
	if !s.site.IsAlone() {
		folder, base = r.PathValue("contest"), basePath(r.PathValue("contest"))
	}
	if folder == "" {
		return nil
	}
	visit, err := s.site.Visit(r.who, folder)
	if err != nil {
		return err
	}
	cache, known := s.caches.Load(visit.Contest)
	if !known {
		cache, _ = s.caches.LoadOrStore(visit.Contest, &contestCache{scoreboards: scoreboards{pages: map[scoreboardKey]renderedPage{}}})
		context.AfterFunc(visit.Closing, func() { s.caches.Delete(visit.Contest) })
	}
	r.visit, r.contest, r.who, r.base, r.cache = visit, visit.Contest, visit.Who, base, cache.(*contestCache)
	return nil
}

func (r *request) leave() {
	if r.contest != nil {
		r.visit.Leave()
		r.visit, r.contest, r.base, r.cache = live.Visit{}, nil, "", nil
	}
}

// A frontPage is a site's contests, by their stage.
type frontPage struct {
	Faulty, Coming []live.Listing // only staff get these
	Open           []live.Listing // the most urgent first
	Past           []live.Listing // the newest first
	Season         *live.Season
	Leaders        []score.SeasonStanding
}

func (s *Site) front(r *request) (screen, error) {
	all, err := s.site.Contests(r.who)
	if err != nil {
		return screen{}, err
	}
	var p frontPage
	for _, l := range all {
		switch {
		case l.Fault != "":
			p.Faulty = append(p.Faulty, l)
		case l.Info.Started.IsZero() && !l.Over:
			p.Coming = append(p.Coming, l)
		case l.Over || l.Info.Practice || l.Part == nil && !r.who.IsStaff() && score.Passed(l.Info.LastMoment, l.Info.Now):
			p.Past = append(p.Past, l)
		default:
			p.Open = append(p.Open, l)
		}
	}
	never := time.Unix(1<<40, 0)
	slices.SortStableFunc(p.Open, func(a, b live.Listing) int {
		return cmp.Or(a.Info.Deadline, never).Compare(cmp.Or(b.Info.Deadline, never))
	})
	slices.SortStableFunc(p.Past, func(a, b live.Listing) int {
		return cmp.Or(a.Info.Ended, a.Info.End).Compare(cmp.Or(b.Info.Ended, b.Info.End))
	})
	slices.Reverse(p.Past)
	if p.Season, err = s.site.Season(r.who); err != nil {
		return screen{}, err
	}
	p.Leaders = slices.DeleteFunc(slices.Clone(p.Season.Standings[:min(5, len(p.Season.Standings))]), func(s score.SeasonStanding) bool { return s.Rank == nil })
	return screen{Page: "front", Tab: "/", Data: p}, nil
}

type seasonPage struct {
	*live.Season
	listPage[score.SeasonStanding]
}

func (p seasonPage) Table() *report.Table { return report.SeasonTable(p.Season.Season, p.Rows) }

func (s *Site) season(r *request) (screen, error) {
	season, err := s.site.Season(r.who)
	if err != nil {
		return screen{}, err
	}
	p := seasonPage{season, paginate(r, season.Standings, func(s score.SeasonStanding) string { return s.Entry })}
	return screen{Page: "season", Title: "Season", Tab: "/season", Data: p}, nil
}
