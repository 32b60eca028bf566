package live

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/results"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Submission is one version of an entry.
type Submission struct {
	ID          string // the TeamID, a hyphen and the Number
	TeamID      string
	Entry       string
	Number      int       // the N of ENTRY@N
	Received    time.Time // the contest's start if that was not recorded
	Language    string    // "" if it has none
	SourceBytes int64     // 0 if unknown
	Late        bool      // it came after its entry's deadline
	Counts      bool      // it is the one on which its entry is ranked
	Published   bool      // the final results are, so that they rank it and the provisional ones do not

	// These are for its own entry and for staff.
	Chosen   bool // it counts because its entrant said so
	Practice bool // it came too late ever to count; others do not see it
	Frozen   bool // others do not see it until the thaw
	Removed  bool // `mazejudge remove` has set it aside

	// Samples is for its own entry and for staff. Final is for staff until publishing,
	// and only a submission that counts, or once did, has one.
	Samples, Provisional, Final Result
}

// SubmissionID returns the ID of an entry's Nth submission.
func SubmissionID(entry string, number int) string { return fmt.Sprint(TeamID(entry), "-", number) }

// submissionsOf returns what an audience sees of an entry's submissions, oldest first.
// For the public, the entry and the facts must be those of snapshot.publicFacts.
func (c *Contest) submissionsOf(s *snapshot, facts standings.Facts, choice standings.Choice, e record.Entry, a audience) (list []Submission, err error) {
	facts.Marks, facts.Adjustments = nil, nil // when it came is a matter of the clock alone
	for _, v := range e.Versions {
		upload := facts.Uploads[v.ID]
		if a == forPublic && upload.Practice {
			continue
		}
		sub := Submission{ID: SubmissionID(e.Name, v.Number), TeamID: TeamID(e.Name), Entry: e.Name, Number: v.Number,
			Received: cmp.Or(v.Received, c.settings.Start), Language: cmp.Or(s.builds[v.ID].Language, c.languageOf(v.Main)), SourceBytes: v.SourceBytes, Published: s.published(),
			Late: facts.Lateness(e, v).IsLate() && !upload.Practice, Counts: choice.Counts && v.Number == choice.Version && e.Status == record.Competing}
		if a != forPublic {
			sub.Chosen, sub.Practice, sub.Removed = upload.Chosen && sub.Counts, upload.Practice, v.Removed
			sub.Frozen = results.Passed(s.freeze, v.Received) && !upload.Practice
		}
		var errs [3]error
		sub.Samples, errs[0] = c.result(s, Samples, e, v, a)
		sub.Provisional, errs[1] = c.result(s, Provisional, e, v, a)
		if sub.Counts || len(s.runsOf(Final, v)) > 0 {
			sub.Final, errs[2] = c.result(s, Final, e, v, a)
		}
		if err := cmp.Or(errs[:]...); err != nil {
			return nil, err
		}
		if !sub.Counts && !sub.Final.Done() {
			sub.Final = Result{} // it is not going to be finished
		}
		list = append(list, sub)
	}
	return list, nil
}

// ownSubmissions is submissionsOf for a snapshot of one entry, which its owner or staff asked for.
func (c *Contest) ownSubmissions(s *snapshot, e record.Entry, a audience) ([]Submission, error) {
	facts := s.shownFacts()
	return c.submissionsOf(s, facts, facts.Choose()[e.Name], e, a)
}

// languageOf says what language a file is in, until its build has said so.
func (c *Contest) languageOf(file string) string {
	for _, l := range c.languages {
		if slices.Contains(l.Extensions, strings.ToLower(path.Ext(file))) {
			return l.Name
		}
	}
	return ""
}

// A submissionList is the submissions of all entries, as one audience sees them.
type submissionList struct {
	all  []Submission // in order of receipt
	byID map[string]*Submission
}

func (c *Contest) listSubmissions(v *view) error {
	v.submissions = map[audience]submissionList{}
	for a, facts := range map[audience]standings.Facts{forPublic: v.publicFacts(), forOwner: v.shownFacts(), forStaff: v.shownFacts()} {
		choices := facts.Choose()
		list := submissionList{byID: map[string]*Submission{}}
		for _, e := range facts.Entries {
			own, err := c.submissionsOf(v.snapshot, facts, choices[e.Name], e, a)
			if err != nil {
				return err
			}
			list.all = append(list.all, own...)
		}
		slices.SortStableFunc(list.all, byReceipt)
		for i, s := range list.all {
			list.byID[s.ID] = &list.all[i]
		}
		v.submissions[a] = list
	}
	return nil
}

func byReceipt(a, b Submission) int { return a.Received.Compare(b.Received) }

// Submissions returns all that the Actor may see, in order of receipt. For staff that is every one.
// Others get their own, and with the scoreboard the rest, less practice and what a freeze hides.
func (c *Contest) Submissions(who Actor) (list []Submission, err error) {
	if err := c.authorise(who, anyone); err != nil {
		return nil, err
	}
	v := c.view()
	if who.IsStaff() {
		return v.submissions[forStaff].all, nil
	}
	if who.role == Entrant {
		list, err = c.History(who, TeamID(who.entry))
	}
	if c.viewers().granted(who) {
		others := slices.Clone(v.submissions[forPublic].all)
		list = append(list, slices.DeleteFunc(others, func(s Submission) bool { return who.owns(s.Entry) })...)
	}
	slices.SortStableFunc(list, byReceipt)
	return list, err
}

// History returns one team's submissions, oldest first. It is for that team and for staff.
func (c *Contest) History(who Actor, teamID string) ([]Submission, error) {
	s, e, err := c.openEntry(who, teamID)
	if err != nil {
		return nil, err
	}
	return c.ownSubmissions(s, e, audienceOf(who, e.Name))
}

// openEntry reads an entry for its own accounts or for staff.
func (c *Contest) openEntry(who Actor, teamID string) (*snapshot, record.Entry, error) {
	if err := c.authorise(who, members); err != nil {
		return nil, record.Entry{}, err
	}
	name := who.entry
	if who.IsStaff() {
		team, err := c.findTeam(teamID)
		if err != nil {
			return nil, record.Entry{}, err
		}
		name = team.Name
	} else if teamID != TeamID(name) {
		return nil, record.Entry{}, refuse(ErrNotFound, "there is no such submission or entry of yours")
	}
	return c.readEntry(name)
}
