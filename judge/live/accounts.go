package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// An Account is one person's login, without its secrets.
type Account struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Entry is what an entrant submits to; a group shares one. For a whole site it is the account's own, which a contest's roster overrules.
	Entry    string    `json:"entry,omitempty"`
	Disabled bool      `json:"disabled"`
	SignedUp bool      `json:"signed_up"` // its holder made it, and no organiser has verified its name
	Unused   bool      `json:"unused"`    // it is known never to have logged in or used its token
	Created  time.Time `json:"created"`
}

func accountOf(a record.Account, entry string) Account {
	return Account{a.Name, Role(a.Role), entry, a.Disabled, a.SignedUp, a.Unused, a.Created}
}

// Credentials are an account's new secrets. Only their hashes are kept, so they can be shown only once.
type Credentials struct {
	Name     string `json:"name"`
	Role     Role   `json:"role"`
	Entry    string `json:"entry,omitempty"`
	Password string `json:"password"` // for the site
	Token    string `json:"token"`    // for the API

	passwordHash string
}

// withNewSecrets gives an account a password and a token, and returns them.
func withNewSecrets(a *record.Account, entry string) Credentials {
	c := Credentials{a.Name, Role(a.Role), entry, generatePassword(), rand.Text(), ""}
	a.TokenHash, a.PasswordHash = hashToken(c.Token), generatedCost.hash(c.Password, rand.Text())
	c.passwordHash = a.PasswordHash
	return c
}

// StillValid returns those of some Credentials whose passwords have not been replaced, under the
// accounts' present names. A token that has been is left empty. It is for organisers.
func (a *Registry) StillValid(who Actor, made []Credentials) (valid []Credentials, err error) {
	if err := a.authorise(who, organisers); err != nil {
		return nil, err
	}
	accounts, err := a.db.Accounts()
	byHash := map[string]record.Account{}
	for _, account := range accounts {
		byHash[account.PasswordHash] = account
	}
	for _, c := range made {
		if account, found := byHash[c.passwordHash]; found {
			if c.Name = account.Name; account.TokenHash != hashToken(c.Token) {
				c.Token = ""
			}
			valid = append(valid, c)
		}
	}
	return valid, err
}

// Accounts returns every account in order of name. It is for organisers.
func (a *Registry) Accounts(who Actor) ([]Account, error) {
	if err := a.authorise(who, organisers); err != nil {
		return nil, err
	}
	stored, err := a.db.Accounts()
	accounts, entryOf := make([]Account, len(stored)), a.entries()
	for i, s := range stored {
		accounts[i] = accountOf(s, entryOf(s))
	}
	return accounts, err
}

// Account returns the account of a name. It is for organisers.
func (a *Registry) Account(who Actor, name string) (Account, error) {
	if err := a.authorise(who, organisers); err != nil {
		return Account{}, err
	}
	account, err := named(a.db, name)
	return accountOf(account, a.entries()(account)), err
}

// named returns the account of a name, or else the only one that differs from it in accents or punctuation.
func named(db *store.Store, name string) (record.Account, error) {
	account, err := db.Account(loginName(name))
	if err != nil || account.ID != 0 {
		return account, err
	}
	all, err := db.Accounts()
	var alike []string
	for _, other := range all {
		if identity.Letters(other.Name) == identity.Letters(name) {
			account, alike = other, append(alike, other.Name)
		}
	}
	switch {
	case err != nil || len(alike) == 1:
		return account, err
	case len(alike) > 1:
		return record.Account{}, refuse(ErrNotFound, "no account is named %q; did you mean %s?", name, strings.Join(alike, " or "))
	}
	return account, refuse(ErrNotFound, "no account is named %q", name)
}

func checkRole(role Role, entry string) error {
	switch {
	case role != Entrant && role != Staff && role != Organiser:
		return refuse(ErrInvalid, "unknown role %q; allowed: entrant, staff, organiser", role)
	case role != Entrant && entry != "":
		return refuse(ErrInvalid, "only an entrant has an entry")
	}
	return nil
}

// newAccount returns an account as an organiser makes it, without secrets. An entrant's own entry is the given one, or else one of their name.
func (a *Registry) newAccount(names *names, name string, role Role, entry string) (account record.Account, err error) {
	account = record.Account{Role: string(role), Created: a.now(), Unused: true}
	if account.Name, err = names.accountName(name, 0); err != nil {
		return account, err
	}
	account.FoldedName = loginName(account.Name)
	if role == Entrant {
		account.Entry, err = names.entryName(cmp.Or(entry, account.Name))
	}
	return account, err
}

// AddAccount makes an account. An entrant submits to the given entry, which may
// exist already; "" means the one that the roster gives them, or else one of
// their own name. It is for organisers.
func (a *Registry) AddAccount(who Actor, name string, role Role, entry string) (c Credentials, err error) {
	if err := a.authorise(who, organisers); err != nil {
		return c, err
	} else if err := checkRole(role, entry); err != nil {
		return c, err
	}
	if entry != "" { // The roster is written first, so the rest is tried out before that.
		names, err := readNames(a.db)
		if err != nil {
			return c, err
		}
		trial, err := a.newAccount(names, name, role, entry)
		if err != nil {
			return c, err
		}
		if _, err := a.moveInRoster(context.Background(), trial); err != nil {
			return c, err
		}
	}
	entryOf := a.entries()
	err = a.db.Commit(func(tx *store.Store) error {
		names, err := readNames(tx)
		if err != nil {
			return err
		}
		account, err := a.newAccount(names, name, role, entry)
		if err != nil {
			return err
		}
		if entry == "" {
			if err := cmp.Or(names.checkNoStrangers(account.Entry), names.checkNoStrangers(entryOf(account))); err != nil {
				return err
			}
		}
		c = withNewSecrets(&account, entryOf(account))
		if err := tx.SaveAccount(&account); err != nil {
			return err
		}
		return a.log(tx, who, "add account", c.Name, strings.TrimSpace(string(role)+" "+cmp.Or(entry, c.Entry)))
	})
	return c, err
}

// An Edit says what is to change of an account. A zero field changes nothing.
type Edit struct {
	Name  string
	Role  Role
	Entry string
	// Verified says that someone who signed up is who their name says, so that rosters may list them.
	Verified bool
}

// EditAccount changes an account, which keeps its secrets and its logins. Under a new name it keeps its entry, and
// rosters and marks find it by either name. Submissions stay with the entry that they were made for, and the note says
// if that matters. Where the contest's roster lists the account, a new entry is written there. It is for organisers.
func (a *Registry) EditAccount(ctx context.Context, who Actor, name string, edit Edit) (edited Account, note string, err error) {
	if err := a.authorise(who, organisers); err != nil {
		return edited, "", err
	}
	a.importing.Lock()
	defer a.importing.Unlock()
	entryOf := a.entries()
	before, err := named(a.db, name)
	if err != nil {
		return edited, "", err
	}
	from := entryOf(before)
	if identity.Fold(edit.Entry) == identity.Fold(from) {
		edit.Entry = ""
	}
	// The roster is written first, so the rest is tried out before that.
	trial, err := a.edited(a.db, who, before, edit)
	if err != nil {
		return edited, "", err
	} else if err := a.checkOneRow(before, trial); err != nil {
		return edited, "", err
	}
	inRoster := false
	if edit.Entry != "" {
		if inRoster, err = a.moveInRoster(ctx, trial); err != nil {
			return edited, "", err
		}
	}
	account, err := a.change(who, "edit account", before.Name, func(tx *store.Store, account *record.Account) (detail string, err error) {
		own := account.Entry
		if *account, err = a.edited(tx, who, *account, edit); inRoster {
			account.Entry, account.Rostered = cmp.Or(own, account.Name), a.rostered(account.Entry)
		}
		return describeEdit(before, trial, from, edit), err
	})
	if err != nil {
		return edited, "", err
	}
	edited = accountOf(account, a.entries()(account))
	if edit.Entry != "" && from != "" {
		note = fmt.Sprintf("Whatever was submitted or granted to the entry %s stays with that entry.", from)
	}
	return edited, note, nil
}

// edited returns what an Edit makes of an account, and stores nothing.
func (a *Registry) edited(db *store.Store, who Actor, before record.Account, edit Edit) (record.Account, error) {
	names, err := readNames(db)
	if err != nil {
		return before, err
	}
	account, role := before, cmp.Or(edit.Role, Role(before.Role))
	if err := checkRole(role, edit.Entry); err != nil {
		return before, err
	}
	if account.Name, err = names.accountName(cmp.Or(edit.Name, before.Name), before.ID); err != nil {
		return before, err
	}
	account.FoldedName, account.Role, account.SignedUp = loginName(account.Name), string(role), before.SignedUp && !edit.Verified
	if edit.Entry != "" {
		account.Entry, err = names.entryName(edit.Entry)
		account.KeepsEntry, account.Rostered = false, ""
	} else if role == Entrant && before.Entry == "" {
		if account.Entry, err = names.entryName(account.Name); err == nil {
			err = names.checkNoStrangers(account.Entry)
		}
	}
	switch {
	case err != nil:
		return before, err
	case account.Role != before.Role && account.ID == who.id:
		return before, refuse(ErrConflict, "you cannot change your own role")
	case describeEdit(before, account, "", edit) == "":
		return before, refuse(ErrUnchanged, "that would change nothing of the account %q", before.Name)
	}
	account.Former = append(before.Former[:len(before.Former):len(before.Former)], a.former(before))
	return account, nil
}

// former returns what is remembered of an account that is edited now. In a site, its entry goes on holding for the contests that are published.
func (a *Registry) former(account record.Account) record.FormerAccount {
	f := record.FormerAccount{Name: account.Name, Entry: account.Entry}
	if a.site != "" {
		f.Until = a.now()
	}
	return f
}

func describeEdit(before, after record.Account, from string, edit Edit) string {
	var changes []string
	if after.Name != before.Name {
		changes = append(changes, "named "+before.Name+" before")
	}
	if after.Role != before.Role {
		changes = append(changes, "from "+before.Role+" to "+after.Role)
	}
	if edit.Entry != "" {
		changes = append(changes, fmt.Sprintf("from the entry %q to %q", from, after.Entry))
	}
	if after.SignedUp != before.SignedUp {
		changes = append(changes, "name verified")
	}
	return strings.Join(changes, "; ")
}

// ResetAccount gives an account a new password and token, ends its logins, and
// enables it if it was disabled. It is for organisers.
func (a *Registry) ResetAccount(who Actor, name string) (c Credentials, err error) {
	if err := a.authorise(who, organisers); err != nil {
		return c, err
	}
	entryOf := a.entries()
	_, err = a.change(who, "reset account", name, func(_ *store.Store, account *record.Account) (string, error) {
		account.Generation, account.Disabled = account.Generation+1, false
		c = withNewSecrets(account, entryOf(*account))
		return "", nil
	})
	return c, err
}

// ResetUnused gives new passwords and tokens to the enabled accounts that have never been used. It is for organisers.
func (a *Registry) ResetUnused(who Actor) (made []Credentials, err error) {
	if err := a.authorise(who, organisers); err != nil {
		return nil, err
	}
	entryOf := a.entries()
	err = a.db.Commit(func(tx *store.Store) error {
		accounts, err := tx.Accounts()
		for _, account := range accounts {
			if err == nil && account.Unused && !account.Disabled && !a.sessions.holds(account.ID) {
				account.Generation++
				made = append(made, withNewSecrets(&account, entryOf(account)))
				err = tx.SaveAccount(&account)
			}
		}
		if err != nil || made == nil {
			return err
		}
		return a.log(tx, who, "reset unused accounts", "", fmt.Sprint(len(made), " accounts"))
	})
	if err != nil {
		return nil, err
	}
	return made, nil
}

// ErrUnchanged is the reason for refusing to make an account what it is already. It is also an ErrConflict.
var ErrUnchanged = fmt.Errorf("unchanged: %w", ErrConflict)

// DisableAccount locks an account out from its next request. Its entry goes on
// competing. It is for organisers, who cannot lock themselves out.
func (a *Registry) DisableAccount(who Actor, name string) error {
	_, err := a.change(who, "disable account", name, func(_ *store.Store, account *record.Account) (string, error) {
		if account.ID == who.id {
			return "", refuse(ErrConflict, "you cannot disable your own account")
		} else if account.Disabled {
			return "", refuse(ErrUnchanged, "the account %q is disabled already", account.Name)
		}
		account.Generation, account.Disabled = account.Generation+1, true
		return "", nil
	})
	return err
}

// EnableAccount undoes DisableAccount: the password and the token work again. It is for organisers.
func (a *Registry) EnableAccount(who Actor, name string) error {
	_, err := a.change(who, "enable account", name, func(_ *store.Store, account *record.Account) (string, error) {
		if !account.Disabled {
			return "", refuse(ErrUnchanged, "the account %q is not disabled", account.Name)
		}
		account.Disabled = false
		return "", nil
	})
	return err
}

// change stores and logs what alter makes of an account.
func (a *Registry) change(who Actor, action, name string, alter func(*store.Store, *record.Account) (detail string, err error)) (account record.Account, err error) {
	if err := a.authorise(who, organisers); err != nil {
		return account, err
	}
	err = a.db.Commit(func(tx *store.Store) (err error) {
		if account, err = named(tx, name); err != nil {
			return err
		}
		detail, err := alter(tx, &account)
		if err != nil {
			return err
		} else if err := tx.SaveAccount(&account); err != nil {
			return err
		}
		return a.log(tx, who, action, account.Name, detail)
	})
	if err == nil {
		a.note(account)
	}
	return account, err
}
