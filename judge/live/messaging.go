package live

import (
	"cmp"

	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// Messages returns the Actor's messages, oldest first. A question is for its own entry and for staff.
func (c *Contest) Messages(who Actor) (messages []Message, err error) {
	if err := c.authorise(who, c.followers()); err != nil {
		return nil, err
	}
	v := c.view()
	for _, stored := range v.messages {
		if m, visible := v.messageFor(who, stored); visible {
			messages = append(messages, m)
		}
	}
	return messages, nil
}

// Ask sends an entrant's question to staff.
func (c *Contest) Ask(who Actor, text string) (Message, error) {
	if err := c.authorise(who, entrants); err != nil {
		return Message{}, err
	}
	if err := c.requests.take(who.entry, c.now()); err != nil {
		return Message{}, err
	}
	return c.send(who, record.Message{From: who.entry, Text: text}, "")
}

// Answer answers a question, to its entry or to everyone. Others do not see the
// question, so an answer to everyone should repeat it. It is for staff.
func (c *Contest) Answer(who Actor, questionID, text string, toEveryone bool) (Message, error) {
	if err := c.authorise(who, staff); err != nil {
		return Message{}, err
	}
	question := c.view().message(questionID)
	if question.From == "" {
		return Message{}, refuse(ErrNotFound, "there is no such question")
	}
	answer := record.Message{To: question.From, ReplyTo: question.ID, Text: text}
	if toEveryone {
		answer.To = ""
	}
	return c.send(who, answer, "answer")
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
	m.Text, err = tidyText("message", m.Text)
	if err != nil {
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
	sent, _ = c.view().messageFor(who, m)
	return sent, nil
}
