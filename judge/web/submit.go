package web

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/store/record"
)

type submitPage struct {
	Refusal  string           // why nothing can be submitted now, or ""
	Chosen   *live.Submission // counts instead of whatever is submitted now
	Language string           // to offer first for pasted source
	MaxBytes int64
	listPage[live.Submission]
}

func (s *Site) submitForm(r *request) (screen, error) {
	return submitScreen(r, screen{Page: "submit", Title: "Submit", Tab: "/submit"})
}

func (s *Site) trials(r *request) (screen, error) {
	return submitScreen(r, screen{Page: "trials", Title: "Trial solutions", Tab: "/staff/trials"})
}

func submitScreen(r *request, sc screen) (screen, error) {
	p, who := submitPage{Language: r.PostFormValue("language"), MaxBytes: live.MaxUploadBytes}, r.who.Trying()
	sc.Data, sc.topics, sc.pace = &p, submissionTopic, steadily
	if why, refused := errors.AsType[*live.Refusal](r.contest.MaySubmit(who)); refused {
		p.Refusal, sc.expiry = why.Message, why.RetryAfter
	}
	history, err := r.contest.History(who, live.TeamID(who.Entry()))
	p.listPage = paginate(r, newestFirst(history), func(s live.Submission) string { return s.Language })
	p.Chosen = find(history, func(s live.Submission) bool { return s.Chosen })
	if len(history) > 0 {
		p.Language = cmp.Or(p.Language, history[len(history)-1].Language)
	}
	if expected := find(r.info.Languages, func(l live.Language) bool { return l.Expected }); expected != nil {
		p.Language = cmp.Or(p.Language, expected.Name)
	}
	return sc, err
}

// submit takes an entrant's submission, or from staff a trial solution.
func (s *Site) submit(r *request) error {
	files, err := uploadedFiles(r, "files")
	var receipt live.Receipt
	switch source := r.PostFormValue("source"); {
	case err != nil:
	case source == "":
		receipt, err = r.contest.Submit(r.Context(), r.who.Trying(), files)
	case len(files) > 0:
		err = refusal.New(live.ErrInvalid, "send files or pasted source, not both")
	default:
		// A browser sends every line end as CRLF, which would add to the size that breaks ties.
		receipt, err = r.contest.Paste(r.Context(), r.who.Trying(), r.PostFormValue("language"), strings.ReplaceAll(source, "\r\n", "\n"))
	}
	return s.done(r, err, r.base+"/submissions/"+receipt.ID, "")
}

func uploadedFiles(r *request, field string) (files []record.File, err error) {
	if r.MultipartForm == nil {
		return nil, nil
	}
	for _, header := range r.MultipartForm.File[field] {
		file, err := header.Open()
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(file)
		file.Close()
		if err != nil {
			return nil, err
		}
		files = append(files, record.File{Name: header.Filename, Data: data})
	}
	return files, nil
}

// A teamPage is one entry with its submissions.
type teamPage struct {
	Team    live.Team
	All     []live.Submission // newest first
	Outcome *live.Outcome     // for its entrant, once that is published
	listPage[live.Submission]
}

func (p teamPage) HasChosen() bool {
	return slices.ContainsFunc(p.All, func(s live.Submission) bool { return s.Chosen })
}

func (s *Site) teamPage(r *request, id string) (p teamPage, err error) {
	history, err := r.contest.History(r.who, id)
	if err != nil {
		return p, err
	}
	p.All, p.Team = newestFirst(history), live.Team{ID: id, Name: r.who.Entry()}
	p.listPage = paginate(r, p.All, func(s live.Submission) string { return s.Language })
	if r.who.Role() == live.Entrant && !r.info.Published.IsZero() {
		outcome, err := r.contest.Outcome(r.who)
		if err != nil {
			return p, err
		}
		p.Outcome = &outcome
	}
	teams, err := r.contest.Teams(r.who)
	if team := find(teams, func(t live.Team) bool { return t.ID == id }); team != nil {
		p.Team = *team
	}
	return p, err
}

func (s *Site) history(r *request) (screen, error) {
	p, err := s.teamPage(r, live.TeamID(r.who.Entry()))
	return screen{Page: "history", Title: "Your submissions", Tab: "/submissions", Data: p, topics: submissionTopic, pace: steadily}, err
}

var submissionTopic = []live.Topic{live.SubmissionChanges}

func (s *Site) choose(r *request) error {
	id, notice := r.PostFormValue("id"), "That submission now counts, whatever you submit later."
	if id == "" {
		notice = "Your choice is taken back."
	}
	return s.done(r, r.contest.Choose(r.who, id), cmp.Or(r.PostFormValue("next"), r.base+"/submissions"), notice)
}
