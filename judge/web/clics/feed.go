package clics

import (
	"bufio"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
)

// A notification is one line of the event feed.
type notification struct {
	Type  string `json:"type"`
	ID    *id    `json:"id"`
	Data  any    `json:"data"` // what the endpoint of that type and ID returns
	Token string `json:"token,omitempty"`
}

func about(endpoint string, o object) notification {
	return notification{Type: endpoint, ID: new(o.key()), Data: o}
}

// configuration returns the objects that follow from the settings, and so have no events in package live.
func (t translator) configuration() []notification {
	lines := []notification{{Type: "contest", Data: t.contest()}}
	for _, o := range judgementTypes {
		lines = append(lines, about("judgement-types", o))
	}
	for _, o := range t.languages() {
		lines = append(lines, about("languages", o))
	}
	return append(lines, about("problems", t.problem()))
}

func (t translator) notification(e live.Event) notification {
	switch e.Type {
	case live.StateEvent:
		return notification{Type: "state", Data: stateOf(e.State)}
	case live.TeamEvent:
		return about("teams", teamOf(e.Team))
	case live.SubmissionEvent:
		return about("submissions", t.submission(e.Submission.Receipt))
	case live.MessageEvent:
		return about("clarifications", t.clarification(e.Message))
	}
	j, complete := t.judgement(e.Submission)
	n := about("judgements", j)
	if !complete {
		n.Data = nil // It is being made again.
	}
	return n
}

// A position is how much of the feed a client has.
type position struct {
	checksum   uint32 // of the configuration, which is sent again when it changes
	configured int    // how many of its lines
	after      string // the token of the last event in package live
}

func (p position) token() string { return fmt.Sprintf("%x-%d-%s", p.checksum, p.configured, p.after) }

func parsePosition(token string) (p position, err error) {
	fmt.Sscanf(token, "%x-%d-%s", &p.checksum, &p.configured, &p.after)
	if token != "" && (p.token() != token || p.configured < 0) {
		return p, refusal.New(live.ErrInvalid, "that token is not from this contest's feed")
	}
	return p, nil
}

// advance returns what the client lacks of the configuration, and then the events.
func (p *position) advance(t translator, events []live.Event) (lines []notification) {
	configuration, sum := t.configuration(), crc32.NewIEEE()
	json.NewEncoder(sum).Encode(configuration)
	if p.checksum != sum.Sum32() {
		p.checksum, p.configured = sum.Sum32(), 0
	}
	for p.configured < len(configuration) {
		n := configuration[p.configured]
		p.configured++
		n.Token = p.token()
		lines = append(lines, n)
	}
	for _, e := range events {
		n := t.notification(e)
		p.after = e.Token
		n.Token = p.token()
		lines = append(lines, n)
	}
	return lines
}

func (a *API) eventFeed(r *request) error {
	query := r.URL.Query()
	p, err := parsePosition(query.Get("since_token"))
	if err != nil {
		return err
	}
	return stream(a, r, live.EventChanges, func() ([]notification, bool, error) {
		events, err := r.visit.Contest.Events(r.who, p.after)
		if err != nil {
			return nil, false, err
		}
		info, err := r.visit.Contest.Info(r.who)
		if err != nil {
			return nil, false, err
		}
		lines := p.advance(translator{r.contestID, info, r.who}, events)
		return lines, len(lines) == 0 && strings.EqualFold(query.Get("stream"), "false"), nil
	})
}

// WriteFeed writes a contest as event-feed.ndjson. If it is published, the feed ends with the end of updates.
func WriteFeed(w io.Writer, archive live.Archive) error {
	t := translator{live.AloneID, archive.Info, live.Operator()}
	lines := append(t.configuration(), convert(archive.Events, t.notification)...)
	if published := archive.Info.Published; !published.IsZero() {
		last := stateOf(archive.Info.State)
		last.EndOfUpdates = instant(published.Add(time.Millisecond))
		lines = append(lines, notification{Type: "state", Data: last})
	}
	buffer := bufio.NewWriter(w)
	for i, n := range lines {
		n.Token = strconv.Itoa(i + 1)
		if err := json.NewEncoder(buffer).Encode(n); err != nil {
			return err
		}
	}
	return buffer.Flush()
}
