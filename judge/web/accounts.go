package web

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/validator/picture"
)

const accountsPath = "/staff/accounts"

type accountsPage struct {
	List     listPage[live.Account]
	IsSite   bool
	Contests []string         // that a roster can be for
	Unused   int              // accounts that could be given new passwords at once
	Issues   []shelved[issue] // that can still be seen
}

func (s *Site) accounts(r *request) (screen, error) {
	accounts, err := s.registry.Accounts(r.who)
	if err != nil {
		return screen{}, err
	}
	p := accountsPage{IsSite: s.registry.IsSite(), Unused: countUnused(accounts), Issues: s.shelves.credentials.of(r.who)}
	slices.Reverse(p.Issues)
	slices.SortStableFunc(accounts, func(a, b live.Account) int {
		return strings.Compare(identity.Unaccented(a.Name), identity.Unaccented(b.Name))
	})
	p.List = paginate(r, accounts, func(a live.Account) string { return a.Name + "\n" + a.Entry + "\n" + string(a.Role) })
	p.Contests, err = s.registry.Contests()
	return screen{Page: "accounts", Title: "Accounts", Tab: accountsPath, Data: p}, err
}

func countUnused(accounts []live.Account) (n int) {
	for _, a := range accounts {
		if a.Unused && !a.Disabled {
			n++
		}
	}
	return n
}

func (s *Site) addAccount(r *request) error {
	made, err := s.registry.AddAccount(r.who, r.PostFormValue("name"), live.Role(r.PostFormValue("role")), r.PostFormValue("entry"))
	return s.hand(r, err, issue{Made: []live.Credentials{made}})
}

type editPage struct {
	live.Account
	IsSite bool
}

func (s *Site) editForm(r *request) (screen, error) {
	account, err := s.registry.Account(r.who, r.URL.Query().Get("account"))
	return screen{Page: "edit", Title: "Edit an account", Tab: accountsPath, Data: editPage{account, s.registry.IsSite()}}, err
}

func (s *Site) editAccount(r *request) error {
	edit := live.Edit{Name: r.PostFormValue("name"), Role: live.Role(r.PostFormValue("role")), Entry: r.PostFormValue("entry"), Verified: r.PostForm.Has("verified")}
	_, note, err := s.registry.EditAccount(r.Context(), r.who, r.URL.Query().Get("account"), edit)
	return s.done(r, err, accountsPath, "The account is changed. "+note)
}

func (s *Site) disableAccount(r *request) error {
	return s.done(r, s.registry.DisableAccount(r.who, r.PostFormValue("name")), accountsPath, "The account is disabled.")
}

func (s *Site) enableAccount(r *request) error {
	return s.done(r, s.registry.EnableAccount(r.who, r.PostFormValue("name")), accountsPath, "The account is enabled, with the password that it had.")
}

func (s *Site) askToReset(r *request) (question, error) {
	account, err := s.registry.Account(r.who, r.PostFormValue("name"))
	return question{"Reset the password of " + account.Name + "?", "Its password and token stop working, and its logins end. You will be shown new ones to pass on.", "Reset the password"}, err
}

func (s *Site) resetAccount(r *request) error {
	made, err := s.registry.ResetAccount(r.who, r.PostFormValue("name"))
	if err == nil && made.Name == r.who.Name() { // That has ended the login which is to see the password.
		var session live.Session
		if session, err = s.registry.LogIn(r.Context(), made.Name, made.Password, r.address); err == nil {
			s.keepSession(r, session)
		}
	}
	return s.hand(r, err, issue{Made: []live.Credentials{made}})
}

var errNoneUnused = refusal.New(live.ErrConflict, "no enabled account is known never to have logged in, so none was reset")

func (s *Site) askToResetUnused(r *request) (question, error) {
	accounts, err := s.registry.Accounts(r.who)
	n := countUnused(accounts)
	if err == nil && n == 0 {
		err = errNoneUnused
	}
	return question{fmt.Sprintf("Give new passwords to the %d who have never logged in?", n),
		"Any password or token that you have passed on to them stops working. You will be shown the new ones.", "Make new passwords"}, err
}

func (s *Site) resetUnused(r *request) error {
	made, err := s.registry.ResetUnused(r.who)
	if err == nil && made == nil {
		err = errNoneUnused
	}
	return s.hand(r, err, issue{Made: made})
}

// importRoster imports a list at once if it only adds students, and otherwise shows the changes first.
func (s *Site) importRoster(r *request) error {
	files, err := uploadedFiles(r, "roster")
	if err != nil {
		return err
	} else if len(files) != 1 {
		return refusal.New(live.ErrInvalid, "choose one CSV file")
	}
	roster := live.Roster{File: files[0].Name, Data: files[0].Data, Contest: r.PostFormValue("contest"), Replace: r.PostForm.Has("replace")}
	changes, err := s.previewRoster(r, roster)
	if err != nil {
		return err
	} else if changes.NeedsConsent() {
		return s.done(r, nil, accountsPath+"/import/"+s.shelves.rosters.put(r.who, roster), "")
	}
	return s.carryOut(r, roster, changes, changes.Digest())
}

func (s *Site) previewRoster(r *request, roster live.Roster) (live.Changes, error) {
	changes, err := s.registry.PreviewRoster(r.who, roster)
	if err == nil && changes.IsEmpty() {
		err = refusal.New(live.ErrConflict, "everyone on that list has their account and their entry already, so it changes nothing")
	}
	return changes, err
}

func (s *Site) carryOut(r *request, roster live.Roster, changes live.Changes, agreed string) error {
	made, err := s.registry.ImportRoster(r.Context(), r.who, roster, agreed)
	if made == nil {
		return s.done(r, err, accountsPath, "The list is imported. Everyone on it had an account already, and keeps their password.")
	}
	return s.hand(r, err, issue{made, changes.Kept})
}

type importPage struct {
	live.Roster
	live.Changes
}

func (s *Site) heldRoster(r *request) (p importPage, err error) {
	var found bool
	if p.Roster, found = s.shelves.rosters.get(r.who, r.PathValue("id")); !found {
		return p, refusal.New(live.ErrNotFound, "that list is no longer waiting; if it has not been imported, upload it again")
	}
	p.Changes, err = s.previewRoster(r, p.Roster)
	return p, err
}

func (s *Site) importForm(r *request) (screen, error) {
	p, err := s.heldRoster(r)
	return screen{Page: "import", Title: "Import a roster", Tab: accountsPath, Data: p}, err
}

func (s *Site) confirmImport(r *request) error {
	p, err := s.heldRoster(r)
	if err != nil {
		return err
	}
	return s.carryOut(r, p.Roster, p.Changes, r.PostFormValue("agreed"))
}

// An issue is the secrets that one act made.
type issue struct {
	Made []live.Credentials
	Kept int // students who had an account already
}

// hand ends a form's request at the page with its new secrets, unless it failed.
func (s *Site) hand(r *request, err error, secrets issue) error {
	if err != nil {
		return err
	}
	return s.done(r, nil, accountsPath+"/credentials/"+s.shelves.credentials.put(r.who, secrets), "")
}

type credentialsPage struct {
	issue
	Replaced int          // that were made, and no longer work
	CSV      template.URL // holds the file itself
}

func (s *Site) credentials(r *request) (screen, error) {
	secrets, found := s.shelves.credentials.get(r.who, r.PathValue("id"))
	if !found {
		return screen{}, refusal.New(live.ErrNotFound, "passwords can be seen for an hour by whoever made them, until the server stops; "+
			"on the page Accounts you can give new ones to all who have never logged in")
	}
	current, err := s.registry.StillValid(r.who, secrets.Made)
	if err != nil {
		return screen{}, err
	}
	file := bytes.NewBufferString("\uFEFF") // Without the mark, Excel garbles accents.
	p := report.NewPrinter(file, report.CSV, picture.Window{})
	p.Reissued(current)
	p.Flush() // Writing to memory cannot fail.
	link := template.URL("data:text/csv;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(file.Bytes()))
	page := credentialsPage{issue{current, secrets.Kept}, len(secrets.Made) - len(current), link}
	return screen{Page: "credentials", Title: "New credentials", Tab: accountsPath, Data: page}, nil
}
