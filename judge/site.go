package judge

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// InitSite makes dir a site of several contests. It reports whether it wrote site.toml, and keeps one that exists.
func InitSite(dir string) (made bool, err error) {
	if !contest.IsSite(dir) && (disk.Exists(filepath.Join(dir, contest.FileName)) || disk.Exists(filepath.Join(dir, engine.DatabaseFile))) {
		return false, fmt.Errorf("%s is a contest; make the site in a new folder, and move the contest into that", dir)
	}
	out, err := disk.NewWriter(dir)
	if err != nil {
		return false, err
	}
	defer out.Close()
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return false, err
	}
	out.Write("", record.File{Name: contest.SiteFileName, Data: contest.NewSiteFile(filepath.Base(absolute))}, disk.Private)
	if out.Err != nil {
		return false, out.Err
	}
	_, err = contest.LoadSite(dir)
	return out.Made != nil, err
}

// SeasonOf returns the folders of the site in dir that its season counts, in the order of their publishing, and why each
// other is left out. A contest that was never served counts once it is judged and its deadline has passed.
func SeasonOf(dir string) (counted, leftOut []string, err error) {
	names, err := contest.FoldersOf(dir)
	published := map[string]time.Time{}
	for _, name := range names {
		path := filepath.Join(dir, name)
		when, err := publishing(path)
		if err != nil && engine.WasPublished(path) { // Every total would be wrong without it.
			return nil, leftOut, fmt.Errorf("%s: %w", path, err)
		} else if err != nil {
			leftOut = append(leftOut, fmt.Sprintf("%s is left out: %v", name, err))
			continue
		}
		counted, published[path] = append(counted, path), when
	}
	slices.SortStableFunc(counted, func(a, b string) int { return published[a].Compare(published[b]) })
	return counted, leftOut, err
}

// UnderPresentNames returns one of the contest's boards as a season counts it: an entry that was renamed with a site's account has its new name.
func (c *Contest) UnderPresentNames(b score.Board) (score.Board, error) {
	accounts, err := c.engine.Accounts()
	if err != nil {
		return b, err
	}
	list, err := accounts.Read()
	if err != nil {
		return b, err
	}
	return list.Renamings().Apply(b), nil
}

// publishing returns when the contest in dir was published, or why it has no result yet.
func publishing(dir string) (time.Time, error) {
	e, err := engine.Open(dir, Options{})
	if err != nil {
		return time.Time{}, err
	}
	defer e.Close()
	s, err := e.State()
	if errors.Is(err, ErrNoResults) || err == nil && (s.Unpublished() || !s.Published() && s.Facts().IsRunning(e.Now())) {
		return time.Time{}, errors.New("it is not published")
	} else if err != nil {
		return time.Time{}, err
	}
	return s.Site.Published, nil
}
