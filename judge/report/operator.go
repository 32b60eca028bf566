package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/execute/remote"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/store/record"
)

// Credentials writes the new secrets of an account.
func (p *Printer) Credentials(c live.Credentials) {
	if !p.json(c) {
		p.credentials(c)
	}
}

// Imported writes the secrets of the accounts that a roster gave, and says how many it had given before.
func (p *Printer) Imported(made []live.Credentials, changes live.Changes) {
	changes.Moved, changes.Dropped, changes.Notes = append([]live.Move{}, changes.Moved...), append([]live.Move{}, changes.Dropped...), append([]string{}, changes.Notes...)
	if p.json(struct {
		Accounts []live.Credentials `json:"accounts"`
		live.Changes
	}{append([]live.Credentials{}, made...), changes}) {
		return
	}
	if len(made) > 0 || p.format == CSV {
		p.credentials(made...)
	}
	if changes.Kept > 0 {
		p.Line("Kept %s that existed already.", count(changes.Kept, "account"))
	}
}

// RosterChanges says what an import would change, a sentence for each change.
func RosterChanges(c live.Changes) (lines []string) {
	for _, m := range c.Moved {
		lines = append(lines, fmt.Sprintf("%s moves from %s to %s.", m.Name, m.From, m.To))
	}
	for _, m := range c.Dropped {
		lines = append(lines, m.Name+" will not be on the roster.")
	}
	return append(append(lines, c.Notes...), fmt.Sprintf("The list gives %s.", count(len(c.Added), "new account")))
}

// TakenOver writes the accounts that came from another contest.
func (p *Printer) TakenOver(t live.Takeover) {
	t.Accounts, t.Notes = append([]live.Account{}, t.Accounts...), append([]string{}, t.Notes...)
	if p.json(t) {
		return
	}
	if len(t.Accounts) > 0 || p.format == CSV {
		p.Accounts(t.Accounts)
		p.Line("")
	}
	p.Line("Took over %s, with their passwords and tokens, and kept %d that existed already.", count(len(t.Accounts), "account"), t.Kept)
}

// Reissued writes the new secrets of the accounts that were never used.
func (p *Printer) Reissued(made []live.Credentials) {
	if p.json(struct {
		Accounts []live.Credentials `json:"accounts"`
	}{append([]live.Credentials{}, made...)}) {
		return
	}
	if len(made) > 0 || p.format == CSV {
		p.credentials(made...)
	} else {
		p.Line("No enabled account is known never to have logged in, so none was reset.")
	}
}

// Account writes one account as it is now.
func (p *Printer) Account(a live.Account) {
	if !p.json(a) {
		p.Accounts([]live.Account{a})
	}
}

func (p *Printer) credentials(all ...live.Credentials) {
	t := new(Table).left("Name", "Role", "Entry", "Password", "Token").lowerKeys()
	for _, c := range all {
		t.add(c.Name, string(c.Role), c.Entry, c.Password, c.Token)
	}
	p.table(t)
	p.Line("")
	p.Line("The password is for the site, and the token for submit and the API. Neither can be shown again.")
}

// Accounts writes a row for each account.
func (p *Printer) Accounts(accounts []live.Account) {
	if p.json(struct {
		Accounts []live.Account `json:"accounts"`
	}{accounts}) {
		return
	}
	t := new(Table).left("Name", "Role", "Entry", "State").lowerKeys()
	if len(accounts) == 0 && p.format != CSV {
		p.Line("There are no accounts yet; `mazejudge account add NAME` makes one.")
		return
	}
	for _, a := range accounts {
		t.add(a.Name, string(a.Role), a.Entry, cmp.Or(when(a.Disabled, "disabled"), "active"))
	}
	p.table(t)
}

// Disabled confirms that an account is disabled, or that it is not.
func (p *Printer) Disabled(name string, disabled bool) {
	if p.json(struct {
		Name     string `json:"name"`
		Disabled bool   `json:"disabled"`
	}{name, disabled}) {
		return
	}
	if disabled {
		p.Line("Disabled %s. `mazejudge account enable` undoes that.", name)
	} else {
		p.Line("Enabled %s. Its password and token work again.", name)
	}
}

// JoinFile writes what a worker needs in order to join. The format must be JSON.
func (p *Printer) JoinFile(file remote.JoinFile) { p.json(file) }

// Workers writes who is doing what.
func (p *Printer) Workers(workers []record.Worker) {
	type row struct {
		record.Worker
		State string `json:"state"`
	}
	rows := []row{}
	t := new(Table).left("Worker", "State", "Platform", "Isolation").right("Jobs", "Speed", "Runs").left("Doing")
	for _, w := range workers {
		state := w.State()
		if state != "busy" {
			w.Doing = []string{}
		}
		rows = append(rows, row{w, state})
		t.add(w.Name, state, w.Platform, w.Isolation, strconv.Itoa(w.Slots), fmt.Sprintf("%.0f", w.Speed), strconv.Itoa(w.Runs), w.Activity())
	}
	if !p.json(map[string][]row{"workers": rows}) {
		p.table(t)
	}
}

// Diagnosis writes what works on this machine.
func (p *Printer) Diagnosis(d judge.Diagnosis) {
	if p.json(d) {
		return
	}
	t := new(Table).left("Part", "Name", "Works", "Remarks")
	add := func(part string, findings ...judge.Finding) {
		for _, f := range findings {
			works, remarks := "no", f.Problem
			if f.Works {
				works, remarks = "yes", strings.Join(f.Gaps, "; ")
			} else if f.Skipped {
				works = "skipped"
			}
			t.add(part, f.Name, works, remarks)
		}
	}
	add("store", d.Database)
	add("isolation", d.Isolation...)
	add("language", d.Languages...)
	add("package", d.Package...)
	p.table(t)
	p.Line("")
	p.Line("The languages were tried at isolation %s.", d.Level)
}
