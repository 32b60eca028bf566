package page

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// BenchmarkLargePage opens the pages of large contests. The targets are 25 MB
// and 2 s. Walks that turn at random do not compress, and so fill the page.
func BenchmarkLargePage(b *testing.B) {
	browser := startChromium(b)
	for _, c := range []struct {
		name           string
		spec           generator.Spec
		entries, mazes int
		fickle         bool
	}{
		{"depth-first", generator.Spec{Kind: maze.Keys, Rows: 500}, 300, 10, false},
		{"random-turns", generator.Spec{Kind: maze.Keys, Rows: 500}, 300, 10, true},
		{"2000-mazes", generator.Spec{Kind: maze.Potm}, 30, 2000, true},
	} {
		b.Run(c.name, func(b *testing.B) {
			var players []player
			for i := range c.entries {
				players = append(players, player{name: fmt.Sprint("entry-", i), play: depthFirst(uint64(i), c.fickle)})
			}
			r := judged(b, c.spec, c.mazes, players)
			file, writing := timeWrite(b, r)
			address := save(b, file)

			page := newTab(b, browser)
			painted := func() { page.eval(`new Promise((done) => requestAnimationFrame(() => setTimeout(done)))`) }
			var viewing time.Duration
			for b.Loop() {
				page.do(chromedp.Navigate(address))
				page.expect(`$$("#grid tbody tr").length`, c.entries)
				painted()
				b.StopTimer()
				start := time.Now()
				page.view("entry-0", "01")
				painted()
				viewing += time.Since(start)
				page.do(chromedp.Navigate(save(b, nil)))
				b.StartTimer()
			}
			b.ReportMetric(float64(len(file))/1e6, "MB")
			b.ReportMetric(writing.Seconds(), "s/write")
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/open")
			b.ReportMetric(viewing.Seconds()/float64(b.N), "s/view")
		})
	}
}

// timeWrite returns a page and the time that it took, less the players' own.
func timeWrite(b *testing.B, r Report) ([]byte, time.Duration) {
	var playing time.Duration
	play := r.Output
	r.Output = func(id int64) (record.Output, error) {
		defer func(start time.Time) { playing += time.Since(start) }(time.Now())
		return play(id)
	}
	start := time.Now()
	file := written(b, r, maxBytes)
	return file, time.Since(start) - playing
}
