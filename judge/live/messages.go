package live

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// MaxText is the most characters in a message or a reason.
const MaxText = 4000

// A Message is an entrant's question, or what staff write: an answer, an announcement, or a message to one entry.
type Message struct {
	ID        string
	Time      time.Time
	Corrected time.Time // zero unless staff have changed it since
	From      string    // the entry that asks; "" in what staff write
	To        string    // the one entry that staff write to; "" if it is for everyone
	ReplyTo   string    // the ID of the question, for those who can see that
	Answered  bool      // of a question
	Question  string    // of an answer to everyone: the question as staff have worded it for them, or ""
	Text      string    // plain, with its line breaks
	Author    string    // the account that wrote it; for staff, and of a question for its own entry too
}

// tidyText returns text as it is stored: UTF-8 whose only control characters are line feeds and tabs.
func tidyText(what, text string) (string, error) {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text))
	if text == "" {
		return "", refuse(ErrInvalid, "the %s is empty", what)
	} else if n := utf8.RuneCountInString(text); n > MaxText {
		return "", refuse(ErrInvalid, "the %s has %d characters, and may have %d", what, n, MaxText)
	}
	return text, nil
}

// tidyMessage returns a message as it is stored.
func tidyMessage(m record.Message) (_ record.Message, err error) {
	if m.Text, err = tidyText("message", m.Text); err != nil {
		return m, err
	}
	if m.Question = strings.TrimSpace(m.Question); m.Question != "" {
		m.Question, err = tidyText("question", m.Question)
	}
	return m, err
}

// A messageList is every message of a contest.
type messageList struct {
	all      []record.Message // their IDs count from 1, and none is ever deleted
	answered map[int64]bool   // by the ID of the question
}

func listMessages(stored []record.Message) messageList {
	list := messageList{stored, map[int64]bool{}}
	for _, m := range stored {
		list.answered[m.ReplyTo] = true
	}
	return list
}

// message returns the message of an ID, or the zero value.
func (l messageList) message(id string) record.Message {
	n, _ := strconv.Atoi(id)
	if n < 1 || n > len(l.all) {
		return record.Message{}
	}
	return l.all[n-1]
}

func (l messageList) messageFor(who Actor, stored record.Message) (m Message, visible bool) {
	sees := func(m record.Message) bool {
		return m.ID != 0 && (m.From+m.To == "" || audienceOf(who, m.From+m.To) != engine.ForPublic)
	}
	if !sees(stored) {
		return m, false
	}
	m = Message{ID: fmt.Sprint(stored.ID), Time: stored.Time, Corrected: stored.Corrected, From: stored.From, To: stored.To,
		Answered: l.answered[stored.ID], Question: stored.Question, Text: stored.Text}
	if question := fmt.Sprint(stored.ReplyTo); sees(l.message(question)) {
		m.ReplyTo = question
	}
	if who.IsStaff() || m.From != "" {
		m.Author = stored.Author
	}
	return m, true
}

// Messages returns the Actor's messages, oldest first. A question is for its own entry and for staff.
func (c *Contest) Messages(who Actor) (messages []Message, err error) {
	if err := c.authorise(who, c.config().followers()); err != nil {
		return nil, err
	}
	v := c.view()
	for _, stored := range v.messages.all {
		if m, visible := v.messages.messageFor(who, stored); visible {
			messages = append(messages, m)
		}
	}
	return messages, nil
}

// Ask sends an entrant's question to staff.
func (c *Contest) Ask(who Actor, text string) (Message, error) {
	if err := cmp.Or(c.authorise(who, entrants), who.MayAct()); err != nil {
		return Message{}, err
	}
	if err := c.requests.take(who.entry, c.now()); err != nil {
		return Message{}, err
	}
	return c.send(who, record.Message{From: who.entry, Text: text}, "")
}

// Answer answers a question, to its entry. It is for staff.
func (c *Contest) Answer(who Actor, questionID, text string) (Message, error) {
	question, err := c.openQuestion(who, questionID)
	if err != nil {
		return Message{}, err
	}
	return c.send(who, record.Message{To: question.From, ReplyTo: question.ID, Text: text}, "answer")
}

// AnswerEveryone answers a question in public. What was asked may give away a
// solution, so others see it only in the wording that is given here. It is for staff.
func (c *Contest) AnswerEveryone(who Actor, questionID, wording, text string) (Message, error) {
	question, err := c.openQuestion(who, questionID)
	if err != nil {
		return Message{}, err
	}
	return c.send(who, record.Message{ReplyTo: question.ID, Question: wording, Text: text}, "answer")
}

func (c *Contest) openQuestion(who Actor, id string) (record.Message, error) {
	if err := c.authorise(who, staff); err != nil {
		return record.Message{}, err
	}
	question := c.view().messages.message(id)
	if question.From == "" {
		return question, refuse(ErrNotFound, "there is no such question")
	}
	return question, nil
}

// MayTell says why Tell would refuse any text, or returns nil.
func (c *Contest) MayTell(who Actor, teamID string) error {
	if err := c.authorise(who, staff); err != nil {
		return err
	}
	_, e, err := c.openEntry(who, teamID)
	if err == nil && c.view().teams.byID[teamID].Members == nil {
		return refuse(ErrConflict, "%s has no account, so nobody would read it", e.Name)
	}
	return err
}

// Tell sends a message to one team. It is for staff.
func (c *Contest) Tell(who Actor, teamID, text string) (Message, error) {
	if err := c.MayTell(who, teamID); err != nil {
		return Message{}, err
	}
	return c.send(who, record.Message{To: c.view().teams.byID[teamID].Name, Text: text}, "write")
}

// MayCorrect says why Correct would refuse any text, or returns nil.
func (c *Contest) MayCorrect(who Actor, id string) error {
	if err := c.authorise(who, staff); err != nil {
		return err
	}
	switch m := c.view().messages.message(id); {
	case m.ID == 0:
		return refuse(ErrNotFound, "there is no such message")
	case m.From != "" || m.Author == "": // The judge's own tell of changed mazes, which staff must not hush up.
		return refuse(ErrConflict, "only what staff wrote can be corrected")
	}
	return nil
}

// Correct replaces the text of a message by staff, and in an answer to everyone
// the wording of its question. The log keeps each text. It is for staff.
func (c *Contest) Correct(who Actor, id, wording, text string) error {
	if err := c.MayCorrect(who, id); err != nil {
		return err
	}
	old := c.view().messages.message(id)
	m := old
	if m.Text = text; m.ReplyTo != 0 && m.To == "" {
		m.Question = wording
	}
	m, err := tidyMessage(m)
	if err != nil {
		return err
	} else if m == old {
		return refuse(ErrConflict, "the message says that already, so nothing was changed")
	}
	m.Corrected = c.now()
	return c.act(func(tx *store.Store) error {
		if err := tx.CorrectMessage(m); err != nil {
			return err
		}
		return c.log(tx, who, "correct", cmp.Or(m.To, "everyone"), m.Text)
	})
}

// Announce sends a message to everyone. It is for staff.
func (c *Contest) Announce(who Actor, text string) (Message, error) {
	if err := c.authorise(who, staff); err != nil {
		return Message{}, err
	}
	return c.send(who, record.Message{Text: text}, "announce")
}

// send stores a message, and logs the action if there is one.
func (c *Contest) send(who Actor, m record.Message, action string) (sent Message, err error) {
	m.Time, m.Author = c.now(), who.name
	if m, err = tidyMessage(m); err != nil {
		return sent, err
	}
	commit := c.act
	if !who.IsStaff() {
		commit = c.db.Commit // an entrant cannot make the server derive a view out of turn
	}
	err = commit(func(tx *store.Store) error {
		if err := tx.AddMessage(&m); err != nil || action == "" {
			return err
		}
		return c.log(tx, who, action, cmp.Or(m.To, "everyone"), m.Text)
	})
	if err != nil {
		return sent, err
	}
	sent, _ = c.view().messages.messageFor(who, m)
	return sent, nil
}
