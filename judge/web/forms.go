package web

import (
	"cmp"
	"crypto/rand"
	"html/template"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// The fields that the site adds to a page's own.
const (
	keyField      = "page-key" // tells one showing of a form from the next; see once
	sureField     = "sure"
	nameField     = "login-name" // these two log in on the way to a form's act
	passwordField = "login-password"
)

// textFields hold what takes long to type.
var textFields = []string{"source", "answer", "announcement", "message", "question", "reason"}

var postForm = lazy.Regexp(`(?s)<form [^>]*method="post".*?</form>`)

// finishForms adds a page's key to each of its forms, and disables those that seeing the site
// as an entrant rules out, so that no template can forget either. Users' text holds no "<" by now.
func (f frame) finishForms(html string) string {
	field := `<input type="hidden" name="` + keyField + `" value="` + template.HTMLEscapeString(f.key) + `">`
	return postForm().ReplaceAllStringFunc(html, func(form string) string {
		tag, content, _ := strings.Cut(form, ">")
		_, action, _ := strings.Cut(tag, ` action="`)
		if action, _, _ = strings.Cut(action, `"`); f.Who.MayAct() != nil && !worksWhileViewing("POST "+action) {
			content = strings.ReplaceAll(content, "<button", "<button disabled")
		}
		return tag + ">" + field + content
	})
}

// A heldForm is one that was sent and not acted on. Its page can send it again.
type heldForm struct {
	Action string
	Fields url.Values
	Whole  bool // Fields is all of it: it had no file and no password
}

func holdForm(r *request) heldForm {
	fields := maps.Clone(r.PostForm)
	for _, name := range []string{keyField, nameField, passwordField} {
		delete(fields, name)
	}
	if fields.Has("password") {
		return heldForm{}
	}
	hasFiles := r.MultipartForm != nil && len(r.MultipartForm.File) > 0
	return heldForm{r.URL.RequestURI(), fields, r.PostForm != nil && !hasFiles}
}

// Typed returns the text that its sender may have no copy of.
func (f heldForm) Typed() string {
	i := slices.IndexFunc(textFields, func(name string) bool { return f.Fields.Get(name) != "" })
	if i < 0 {
		return ""
	}
	return f.Fields.Get(textFields[i])
}

// logInOnTheWay logs in a visitor who has sent a held form with a name and a password.
func (s *Site) logInOnTheWay(r *request) error {
	if r.who.Role() != visitor || !r.PostForm.Has(nameField) {
		return nil
	}
	session, err := s.registry.LogIn(r.Context(), r.PostFormValue(nameField), r.PostFormValue(passwordField), r.address)
	if err == nil {
		s.keepSession(r, session)
	}
	return err
}

// A question is what someone is asked before an act that cannot be undone.
type question struct {
	Title       string
	Consequence string
	Button      string
}

type confirmPage struct {
	question
	Held heldForm
	Back string
}

// confirmed asks before it acts. Ask refuses what the act would, so that nobody confirms in vain.
func (s *Site) confirmed(ask func(*request) (question, error), act handler) handler {
	return func(r *request) error {
		if r.PostForm.Has(sureField) {
			return act(r)
		}
		return s.show(r, refusal.Reply{}, func(r *request) (screen, error) {
			q, err := ask(r)
			return screen{Page: "confirm", Title: q.Title, Data: confirmPage{q, holdForm(r), s.referringPage(r)}}, err
		})
	}
}

// pageKey returns the key for the forms of a reply. A page's stream, and a form that is held, keep the one that they have.
func pageKey(r *request) string {
	if r.wantsStream() {
		return r.URL.Query().Get("stream")
	}
	return cmp.Or(r.PostForm.Get(keyField), rand.Text())
}
