package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/store/record"
)

// A browser is logged in to a site. It follows no redirect.
type browser struct {
	*http.Client
	site string
}

func (s *servedContest) logIn(account live.Credentials) browser {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	b := browser{&http.Client{Jar: must(cookiejar.New(nil)), CheckRedirect: stay}, s.site.String()}
	must(redirection(b.PostForm(b.site+"/login", url.Values{"name": {account.Name}, "password": {account.Password}})))
	if s.folder != "" {
		b.site += "/c/" + s.folder
	}
	return b
}

func redirection(response *http.Response, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusSeeOther {
		return "", fmt.Errorf("%s: %s", response.Request.URL, response.Status)
	}
	return response.Header.Get("Location"), nil
}

// upload returns the path of the submission's page.
func (b browser) upload(file record.File) (string, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(form.CreateFormFile("files", file.Name)).Write(file.Data)
	form.Close()
	return redirection(b.Post(b.site+"/submit", form.FormDataContentType(), &body))
}

// open returns a page, or its stream of updates.
func (b browser) open(path string) io.ReadCloser {
	response := must(b.Get(b.site + path))
	if response.StatusCode != http.StatusOK {
		panic(path + ": " + response.Status)
	}
	return response.Body
}

// freshSolver returns an optimal entry that no cache has seen.
func freshSolver(name string) record.File {
	comment := map[string]string{"breadth-first.c": "//", "flood.awk": "#"}[name]
	return record.File{Name: name, Data: fmt.Appendln(must(os.ReadFile(testdata+"/potm/entries/"+name)), comment, time.Now().UnixNano())}
}

func percentile(times []time.Duration, percent int) (milliseconds float64) {
	return slices.Sorted(slices.Values(times))[(len(times)*percent+99)/100-1].Seconds() * 1000
}

// BenchmarkRush has 1,000 entrants keep two scoreboards open each, while 300 of them upload C in ten
// seconds, by the site and the API in turn. It ends when all is judged. The contest is alone, and then one of 50.
func BenchmarkRush(b *testing.B) {
	const entrants, settings = 1000, "kind = 'potm'\n"
	w := newWorkshop(b, "cc")
	program := w.dir + "/mazejudge"
	w.publishedContest("past", 300)
	for _, ranked := range []int{0, entrants} {
		var aloneMiB float64
		b.Run(fmt.Sprint("ranked=", ranked), func(b *testing.B) {
			aloneMiB = newServedContest(b, program, settings, entrants).rush(b, ranked)
		})
		b.Run(fmt.Sprint("site,ranked=", ranked), func(b *testing.B) {
			site := workshop{b, b.TempDir()}
			site.write("site.toml", nil)
			site.write("rushed/contest.toml", []byte(settings))
			site.write("quiet/contest.toml", []byte(settings))
			for i := range 48 {
				check(os.CopyFS(fmt.Sprint(site.dir, "/past-", i), os.DirFS(w.dir+"/past")))
			}
			s := servedFolder(b, program, site.dir).withAccounts(entrants)
			s.folder = "rushed"
			if peakMiB := s.rush(b, ranked); aloneMiB > 0 {
				b.ReportMetric(peakMiB/aloneMiB, "x-memory-alone")
			}
		})
	}
}

// publishedContest makes a folder whose contest was served, and is over.
func (w workshop) publishedContest(folder string, entries int) {
	w.write(folder+"/contest.toml", []byte("kind = 'potm'\n"))
	for i := range entries {
		w.write(fmt.Sprintf("%s/entries/past %d.c", folder, i), must(os.ReadFile(testdata+"/potm/entries/golfed.c")))
	}
	s := servedFolder(w.B, w.dir+"/mazejudge", w.dir+"/"+folder).withAccounts(0)
	s.start()
	s.settle()
	s.stop(syscall.SIGTERM)
	c := must(live.Open(w.Context(), s.dir, live.Options{}))
	defer c.Close()
	check(c.Publish(live.Operator()))
	check(os.RemoveAll(s.dir + "/entries"))
}

// rush returns the server's peak memory. Some entrants are ranked beforehand.
func (s *servedContest) rush(b *testing.B, ranked int) (peakMiB float64) {
	began := time.Now()
	s.start()
	b.ReportMetric(time.Since(began).Seconds(), "s-to-start")
	for _, account := range s.entrants[:ranked] {
		must(s.client(account).Submit(b.Context(), record.File{Name: "golfed.c", Data: must(os.ReadFile(testdata + "/potm/entries/golfed.c"))}))
	}
	if ranked > 0 {
		s.settle()
	}

	var browsers []browser
	var closed atomic.Int64
	for _, account := range s.entrants {
		browsers = append(browsers, s.logIn(account))
		for range 2 {
			updates := browsers[len(browsers)-1].open("/scoreboard?stream=1")
			defer updates.Close()
			go func() {
				io.Copy(io.Discard, updates)
				closed.Add(1)
			}()
		}
	}

	var uploads sync.WaitGroup
	waits, began := make([]time.Duration, 300), time.Now()
	for i := range waits {
		// The wait counts from when the upload was due, so that a busy client hides nothing.
		due, file := began.Add(10*time.Second*time.Duration(i)/time.Duration(len(waits))), freshSolver("breadth-first.c")
		time.Sleep(time.Until(due))
		uploads.Go(func() {
			var err error
			if i%2 == 0 {
				_, err = browsers[i].upload(file)
			} else {
				_, err = s.client(s.entrants[i]).Submit(b.Context(), file)
			}
			waits[i] = time.Since(due)
			if err != nil {
				b.Errorf("upload %d was not acknowledged: %v", i, err)
			}
		})
	}
	uploads.Wait()
	s.settle()
	if closed.Load() > 0 {
		b.Errorf("the server closed %d scoreboards", closed.Load())
	}
	b.ReportMetric(time.Since(began).Seconds(), "s-until-judged")
	b.ReportMetric(percentile(waits, 50), "ms-median")
	b.ReportMetric(percentile(waits, 99), "ms-p99")
	peakMiB = s.stop(syscall.SIGTERM)
	b.ReportMetric(peakMiB, "peak-MiB")
	return peakMiB
}

// BenchmarkUploadAgainstTry times new sources in turn with try, with submit, and as a browser
// does it: the upload, the page, and its updates up to the one with the last sample.
func BenchmarkUploadAgainstTry(b *testing.B) {
	w := newWorkshop(b, "cc")
	w.run("./mazejudge init contest --kind potm")
	samples := w.dir + "/contest/handout/samples"
	for _, name := range []string{"breadth-first.c", "flood.awk"} {
		b.Run(name, func(b *testing.B) {
			s := newServedContest(b, w.dir+"/mazejudge", "kind = 'potm'\n[live]\nsubmissions_per_hour = 100\n", 1)
			check(os.CopyFS(s.dir+"/samples", os.DirFS(samples)))
			s.start()
			w.write("netrc", fmt.Appendf(nil, "machine %s login %q password %s", s.site.Host, s.entrants[0].Name, s.entrants[0].Token))
			b.Setenv("NETRC", w.dir+"/netrc")
			entrant := s.logIn(s.entrants[0])
			var tried, submitted, shown []time.Duration
			measure := func(times *[]time.Duration, do func(record.File)) {
				file := freshSolver(name)
				w.write(name, file.Data)
				began := time.Now()
				do(file)
				*times = append(*times, time.Since(began))
				s.settle()
			}
			for range 15 {
				measure(&shown, func(file record.File) { entrant.awaitSamples(must(entrant.upload(file))) })
				measure(&submitted, func(record.File) { w.run("./mazejudge submit " + name + " --to " + s.site.String()) })
				measure(&tried, func(record.File) { w.run("./mazejudge try " + name + " --dir " + s.dir) })
			}
			b.ReportMetric(percentile(tried, 50), "ms-try")
			b.ReportMetric(percentile(shown, 50)-percentile(tried, 50), "ms-more-in-browser")
			b.ReportMetric(percentile(submitted, 50)-percentile(tried, 50), "ms-more-by-submit")
		})
	}
}

var samplesDone = regexp.MustCompile(`Samples <small>\d+ of \d+ solved`)

func (b browser) awaitSamples(path string) {
	page := b.open(path)
	defer page.Close()
	if samplesDone.Match(must(io.ReadAll(page))) {
		return
	}
	updates := b.open(path + "?stream=1")
	defer updates.Close()
	for lines := bufio.NewReader(updates); !samplesDone.Match(must(lines.ReadBytes('\n'))); {
	}
}
