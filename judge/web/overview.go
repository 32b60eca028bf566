package web

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/judge/report/page"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/web/clics"
	"github.com/mazejudge/mazejudge/store/record"
)

// An overview is the home page. Its viewer's part is empty where they may not see it.
type overview struct {
	Team             live.Team
	Outcome          *live.Outcome // once it is published
	Newest, Counting *live.Submission
	Standing         *score.Standing
	Board            *live.Scoreboard
	Leaders          []score.Standing
	Announcements    []live.Message
}

func (s *Site) home(r *request) (screen, error) {
	var o overview
	topics := []live.Topic{live.NewsChanges}
	if r.info.SeesScoreboard {
		board, err := r.contest.Scoreboard(r.who)
		if err != nil {
			return screen{}, err
		}
		topics = []live.Topic{live.ScoreboardChanges}
		o.Board, o.Leaders = board, board.Standings[:min(5, len(board.Standings))]
		o.Standing = find(board.Standings, func(s score.Standing) bool { return s.Entry == r.who.Entry() })
	}
	if r.who.Role() == live.Entrant {
		own, err := s.teamPage(r, live.TeamID(r.who.Entry()))
		if err != nil {
			return screen{}, err
		}
		topics = append(topics, live.SubmissionChanges)
		o.Team, o.Outcome = own.Team, own.Outcome
		o.Newest = find(own.All, func(live.Submission) bool { return true })
		o.Counting = find(own.All, func(s live.Submission) bool { return s.Counts && !s.Ineligible })
	}
	messages, _ := r.contest.Messages(r.who) // A visitor to a private contest gets none.
	o.Announcements = slices.DeleteFunc(newestFirst(messages), func(m live.Message) bool { return m.From+m.To != "" })
	o.Announcements = o.Announcements[:min(3, len(o.Announcements))]
	return screen{Page: "home", Tab: "/", Data: o, topics: topics, pace: 3 * steadily}, nil
}

// sheetPolicy leaves room for the style and the pictures that a sheet carries within itself. Its own policy narrows it.
const sheetPolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"

// feedback sends the page that `mazejudge feedback` writes, with a link back.
func (s *Site) feedback(r *request) error {
	sheet, outputs, err := r.contest.Feedback(r.who)
	if err != nil {
		return err
	}
	info, err := r.contest.Info(r.who)
	if err != nil {
		return err
	}
	if r.who.Viewer() != "" {
		info.Name += ", which you are seeing as " + r.who.Name() + " does"
	}
	var html bytes.Buffer
	if err := page.WriteSheet(&html, info.Name, r.base+"/", sheet, outputs); err != nil {
		return err
	}
	r.w.Header().Set("Content-Security-Policy", sheetPolicy)
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	html.WriteTo(r.w)
	return nil
}

func (s *Site) rules(r *request) (screen, error) {
	files, err := r.contest.Handout(r.who)
	text := "# Rules\n\nThe handout has no README.md. " + r.info.Rule
	if readme := find(files, func(f record.File) bool { return strings.EqualFold(f.Name, "README.md") }); readme != nil {
		text = string(decode(readme.Data))
	}
	return screen{Page: "rules", Title: "Rules", Tab: "/rules", Data: text}, err
}

// statementFile sends the PDF of a package's statement, or one of its images.
func (s *Site) statementFile(r *request) error {
	files, err := r.contest.Handout(r.who)
	file := find(files, func(f record.File) bool { return f.Name == problem.StatementFolder+"/"+r.PathValue("name") })
	switch {
	case err != nil:
		return err
	case file == nil:
		return errNoPage
	case strings.HasSuffix(file.Name, ".pdf"):
		sendFile(r, "problem.pdf", "application/pdf", bytes.NewReader(file.Data))
		return nil
	}
	return sendImage(r, file.Data)
}

func (s *Site) mazes(*request) (screen, error) {
	return screen{Page: "mazes", Title: "The mazes", Tab: "/rules"}, nil
}

func (s *Site) handout(r *request) error {
	return sendSharedArchive(r, "handout", r.contest.Handout)
}

func (s *Site) finalMazes(r *request) error {
	return sendSharedArchive(r, "final-mazes", r.contest.FinalMazes)
}

// sendSharedArchive sends files that many ask for, which it compresses once until the settings change them.
func sendSharedArchive(r *request, name string, read func(live.Actor) ([]record.File, error)) error {
	files, err := read(r.who)
	if err != nil {
		return err
	}
	sum := sha256.New()
	for _, f := range files {
		fmt.Fprintln(sum, f.Name, len(f.Data))
		sum.Write(f.Data)
	}
	once, _ := r.cache.archives.LoadOrStore(name+string(sum.Sum(nil)), sync.OnceValues(func() ([]byte, error) { return clics.Zip(name, files) }))
	archive, err := once.(func() ([]byte, error))()
	if err == nil {
		sendFile(r, name+".zip", "application/zip", bytes.NewReader(archive))
	}
	return err
}

func (s *Site) sourceArchive(r *request) error {
	done, err := r.contest.AwaitTurn(r.Context(), r.who.Name())
	if err != nil {
		return err
	}
	defer done()
	files, err := r.contest.Source(r.who, r.PathValue("id"))
	if err != nil {
		return err
	}
	name := "submission-" + r.PathValue("id")
	archive, err := clics.Zip(name, files)
	if err == nil {
		sendFile(r, name+".zip", "application/zip", bytes.NewReader(archive))
	}
	return err
}

func (s *Site) backup(r *request) error {
	dir, err := os.MkdirTemp("", "mazejudge-backup-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	name := time.Now().UTC().Format("mazejudge-2006-01-02-150405.db")
	if err := r.contest.Backup(r.who, filepath.Join(dir, name)); err != nil {
		return err
	}
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	sendFile(r, name, "application/vnd.sqlite3", file)
	return nil
}

func sendFile(r *request, name, contentType string, content io.ReadSeeker) {
	describeFile(r, name, contentType)
	http.ServeContent(r.w, r.Request, name, time.Time{}, content)
}

func describeFile(r *request, name, contentType string) {
	r.w.Header().Set("Content-Type", contentType)
	r.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
