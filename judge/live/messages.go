package live

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/store/record"
)

// MaxText is the most characters in a message or a reason.
const MaxText = 4000

// A Message is an entrant's question, or an answer or announcement by staff.
type Message struct {
	ID       string
	Time     time.Time
	From     string // the entry that asks; "" in what staff write
	To       string // the one entry that an answer is for; "" if it is for everyone
	ReplyTo  string // the ID of the question, for those who can see that
	Answered bool   // of a question
	Text     string // plain, with its line breaks
	Author   string // the account that wrote it; for staff only
}

// tidyText returns text as it is stored: UTF-8 whose only control characters are line feeds and tabs.
func tidyText(what, text string) (string, error) {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text))
	if text == "" || utf8.RuneCountInString(text) > MaxText {
		return "", refuse(ErrInvalid, "a %s needs 1 to %d characters", what, MaxText)
	}
	return text, nil
}

// A messageList is every message of a contest.
type messageList struct {
	messages []record.Message // their IDs count from 1, and none is ever deleted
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
	if n < 1 || n > len(l.messages) {
		return record.Message{}
	}
	return l.messages[n-1]
}

func (l messageList) messageFor(who Actor, stored record.Message) (m Message, visible bool) {
	sees := func(m record.Message) bool {
		return m.ID != 0 && (m.From+m.To == "" || audienceOf(who, m.From+m.To) != forPublic)
	}
	if !sees(stored) {
		return m, false
	}
	m = Message{ID: fmt.Sprint(stored.ID), Time: stored.Time, From: stored.From, To: stored.To, Answered: l.answered[stored.ID], Text: stored.Text}
	if question := fmt.Sprint(stored.ReplyTo); sees(l.message(question)) {
		m.ReplyTo = question
	}
	if who.IsStaff() {
		m.Author = stored.Author
	}
	return m, true
}
