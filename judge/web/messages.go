package web

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
)

// A thread is a question with its answers, or another message by staff.
type thread struct {
	shownMessage
	Answers []shownMessage
	Reply   *draft // for staff
}

type shownMessage struct {
	live.Message
	Correct string // the address at which its viewer can, or ""
}

type questionsPage struct {
	listPage[*thread]
	Announcement draft
}

func (s *Site) questions(r *request) (screen, error) {
	messages, err := r.contest.Messages(r.who)
	var threads []*thread
	var read int64
	byID := map[string]*thread{}
	for _, m := range messages {
		shown := shownMessage{Message: m}
		if r.who.IsStaff() && r.contest.MayCorrect(r.who, m.ID) == nil {
			shown.Correct = correction(r, m).Action
		}
		read = max(read, writtenAt(m))
		if question := byID[m.ReplyTo]; question != nil {
			question.Answers = append(question.Answers, shown)
			continue
		}
		byID[m.ID] = &thread{shownMessage: shown}
		if r.who.IsStaff() && m.From != "" {
			byID[m.ID].Reply = new(answerTo(r, m))
		}
		threads = append(threads, byID[m.ID])
	}
	if read > 0 && !r.wantsStream() {
		s.setCookie(r, r.readCookie(), strconv.FormatInt(read, 10), 365*24*time.Hour)
	}
	p := questionsPage{paginate(r, newestFirst(threads), func(t *thread) string { return t.From + t.To + " " + t.Text }), announcement(r)}
	return screen{Page: "questions", Title: "Questions", Tab: "/questions", Data: p, topics: []live.Topic{live.NewsChanges}, pace: promptly}, err
}

// writtenAt returns when a message got its text, as the cookie of read messages has it.
func writtenAt(m live.Message) int64 { return cmp.Or(m.Corrected, m.Time).UnixNano() }

// unread counts the questions that await staff, or for others what staff have written since they last looked.
func (s *Site) unread(r *request, on screen) (n int) {
	if r.contest == nil {
		return 0
	}
	read, _ := strconv.ParseInt(s.cookieValue(r, r.readCookie()), 10, 64)
	messages, _ := r.contest.Messages(r.who) // Whoever may see none has none to read.
	for _, m := range messages {
		awaits := m.From != "" && !m.Answered
		isNew := m.From == "" && writtenAt(m) > read && on.Page != "questions"
		if r.who.IsStaff() && awaits || r.who.Role() == live.Entrant && isNew {
			n++
		}
	}
	return n
}

func (s *Site) ask(r *request) error {
	_, err := r.contest.Ask(r.who, r.PostFormValue("question"))
	return s.done(r, err, r.base+"/questions", "Your question is sent. The answer will appear here.")
}

// A draft is the form of a message by staff.
type draft struct {
	ID, Action    string // of the form
	Title, Button string
	Field         string // names the text
	Readers       string // who will see it, as a sentence
	Asked         *live.Message
	HasQuestion   bool // it is or can be an answer to everyone

	Everyone       bool
	Question, Text string

	send   func(draft) error
	notice string
}

func announcement(r *request) draft {
	return draft{ID: "announce", Action: r.base + "/staff/announce", Title: "Announce", Button: "Announce", Field: "announcement",
		Readers: "Everyone sees it.", notice: "The announcement is out.", send: func(d draft) error {
			_, err := r.contest.Announce(r.who, d.Text)
			return err
		}}
}

func answerTo(r *request, asked live.Message) draft {
	return draft{ID: "answer-" + asked.ID, Action: r.base + "/staff/answer", Title: "Answer", Button: "Send the answer", Field: "answer",
		Asked: &asked, HasQuestion: true, Question: asked.Text, notice: "Your answer is sent.", send: func(d draft) (err error) {
			if d.Everyone {
				_, err = r.contest.AnswerEveryone(r.who, asked.ID, d.Question, d.Text)
			} else {
				_, err = r.contest.Answer(r.who, asked.ID, d.Text)
			}
			return err
		}}
}

func letter(r *request) draft {
	return draft{ID: "write", Action: entryPath(r) + "/write", Title: "Write to this entry", Button: "Send", Field: "message",
		Readers: "Only its accounts and the staff see it.", notice: "Your message is sent.", send: func(d draft) error {
			_, err := r.contest.Tell(r.who, r.PathValue("team"), d.Text)
			return err
		}}
}

func correction(r *request, m live.Message) draft {
	toEveryone := m.ReplyTo != "" && m.To == ""
	return draft{ID: "correct", Action: r.base + "/staff/messages/" + m.ID, Title: "Correct a message", Button: "Save the correction", Field: "message",
		Readers: "Its readers are told that it was corrected.", HasQuestion: toEveryone, Question: m.Question, Text: m.Text,
		notice: "The message is corrected.", send: func(d draft) error { return r.contest.Correct(r.who, m.ID, d.Question, d.Text) }}
}

// ShowsQuestion reports whether its readers will see the Question.
func (d draft) ShowsQuestion() bool { return d.HasQuestion && (d.Everyone || d.Asked == nil) }

func openAnnouncement(r *request) (draft, error) { return announcement(r), nil }

func openLetter(r *request) (draft, error) {
	return letter(r), r.contest.MayTell(r.who, r.PathValue("team"))
}

func openReply(r *request) (draft, error) { return replyTo(r, r.PostFormValue("id")) }

// openMessage opens the answer to a question, and the correction of any other message.
func openMessage(r *request) (draft, error) {
	if d, err := replyTo(r, r.PathValue("id")); err == nil {
		return d, nil
	}
	return openCorrection(r)
}

func replyTo(r *request, id string) (draft, error) {
	messages, err := r.contest.Messages(r.who)
	if m := find(messages, func(m live.Message) bool { return m.ID == id && m.From != "" }); m != nil {
		return answerTo(r, *m), nil
	}
	return draft{}, cmp.Or(err, refusal.New(live.ErrNotFound, "there is no such question"))
}

func openCorrection(r *request) (draft, error) {
	if err := r.contest.MayCorrect(r.who, r.PathValue("id")); err != nil {
		return draft{}, err
	}
	messages, err := r.contest.Messages(r.who)
	if err != nil {
		return draft{}, err
	}
	return correction(r, *find(messages, func(m live.Message) bool { return m.ID == r.PathValue("id") })), nil
}

// compose returns the handler of a draft. Until that is sent, it has a page that shows it as its readers will see it.
func (s *Site) compose(open func(*request) (draft, error)) handler {
	return func(r *request) error {
		d, err := open(r)
		if err != nil {
			return err
		}
		page := func(*request) (screen, error) {
			return screen{Page: "compose", Title: d.Title, Tab: "/questions", Data: d}, nil
		}
		if r.Method != http.MethodPost {
			return s.page(page)(r)
		}
		d.Text, d.Question, d.Everyone = r.PostFormValue(d.Field), r.PostFormValue("question"), r.PostForm.Has("everyone")
		if r.PostForm.Has("preview") {
			return s.page(page)(r)
		}
		return s.form(func(r *request) error { return s.done(r, d.send(d), r.base+"/questions", d.notice) }, page)(r)
	}
}
