package live

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// maxName is the most characters in a name that someone signs up with.
const maxName = 40

// reserved are the names that the judge shows as its own.
var reserved = []string{"Optimum", "Best known", "mazejudge", "Judge", "The judge", "Jury", "Staff", "Organiser", "Organizer", "Admin", "Administrator", "Everyone", "You"}

// names indexes the accounts by every name that they have a claim to.
type names struct {
	accounts map[string]record.Account // by their present and former names, folded
	holders  map[string]record.Account // an account of each entry that is its own, by the entry's folded name
}

func readNames(db *store.Store) (*names, error) {
	accounts, err := db.Accounts()
	n := &names{map[string]record.Account{}, map[string]record.Account{}}
	for _, account := range accounts {
		n.add(account)
	}
	return n, err
}

func (n *names) add(a record.Account) {
	for _, name := range a.Names() {
		n.accounts[loginName(name)] = a
	}
	if key := identity.Fold(a.Entry); key != "" && !n.holders[key].SignedUp {
		n.holders[key] = a
	}
}

// tidyName returns a name as it is stored, unless it could not be shown or typed.
func tidyName(name string) (string, error) {
	if !utf8.ValidString(name) {
		return "", refuse(ErrInvalid, "the name %q is not UTF-8; %s", name, text.Advice)
	}
	name = strings.Join(strings.Fields(norm.NFC.String(name)), " ")
	const longest = 200
	isHidden := func(r rune) bool { return !unicode.IsPrint(r) && !unicode.Is(unicode.Join_Control, r) } // Persian names need the joiners.
	if strings.TrimFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) == "" || len(name) > longest || strings.ContainsFunc(name, isHidden) {
		return "", refuse(ErrInvalid, "a name needs 1 to %d bytes of characters that can be printed", longest)
	}
	return name, nil
}

// accountName returns a name that the account of an ID, or with 0 a new one, may be given.
// A former name stays its account's, since rosters and marks may still use it.
func (n *names) accountName(name string, id int64) (string, error) {
	name, err := tidyName(name)
	other, taken := n.accounts[identity.Fold(name)]
	switch {
	case err != nil:
		return "", err
	case strings.Contains(name, ":"):
		return "", refuse(ErrInvalid, "an account's name cannot hold a colon, which ends the name in the API's credentials")
	case !taken || other.ID == id && id != 0:
		return name, nil
	case other.FoldedName != identity.Fold(name):
		return "", refuse(ErrConflict, "%q is the former name of the account %q, and rosters may still use it; choose another", name, other.Name)
	}
	return "", refuse(ErrConflict, "there is already an account named %q", other.Name)
}

// entryName returns the name of an entry as accounts already spell it.
func (n *names) entryName(entry string) (string, error) {
	entry, err := tidyName(entry)
	return cmp.Or(n.holders[identity.Fold(entry)].Entry, entry), err
}

// checkNoStrangers refuses an entry whose name someone chose by signing up. Only an organiser who asks for it outright may share that.
func (n *names) checkNoStrangers(entry string) error {
	if n.holders[identity.Fold(entry)].SignedUp {
		return refuse(ErrConflict, "the entry %q belongs to someone who signed up on the site; choose another name for it", entry)
	}
	return nil
}

// signupName returns a name that a stranger may have: one that no lookup, however loose, and
// no reader could take for an account's, the judge's, or one of those that the contests use.
func (n *names) signupName(name string, used map[string]bool) (string, error) {
	name, err := tidyName(name)
	allowed := func(r rune) bool {
		return unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) || strings.ContainsRune(" ._-'", r)
	}
	first, _ := utf8.DecodeRuneInString(name)
	if err != nil || utf8.RuneCountInString(name) > maxName || !unicode.IsLetter(first) || strings.TrimFunc(name, allowed) != "" {
		return "", refuse(ErrInvalid, "a name begins with a letter, and has at most %d letters, digits, spaces and the signs . _ - '", maxName)
	}
	for _, own := range reserved {
		used[own] = true
	}
	for _, a := range n.accounts {
		used[a.Name], used[a.Entry] = true, true
		for _, former := range a.Former {
			used[former.Name], used[former.Entry] = true, true
		}
	}
	looks := identity.LooksOf(name)
	for other := range used {
		if looks.Resemble(other) || identity.AlikeInASCII(other, name) {
			return "", refuse(ErrConflict, "the name %q is taken, or too like one that is; choose another", name)
		}
	}
	return name, nil
}

// loginName returns the form in which accounts' names are compared.
func loginName(name string) string { return identity.Fold(strings.Join(strings.Fields(name), " ")) }
