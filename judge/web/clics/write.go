package clics

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/store/record"
)

// serverSet are the properties of a new object that a client may not send.
type serverSet struct {
	ID          string `json:"id,omitempty"`
	Time        string `json:"time,omitempty"`
	ContestTime string `json:"contest_time,omitempty"`
}

func (s serverSet) check() error {
	if s != (serverSet{}) {
		return refusal.New(live.ErrInvalid, "id, time and contest_time are set by the server, and cannot be sent")
	}
	return nil
}

// An upload is a new submission, in the standard's form.
type upload struct {
	serverSet
	ProblemID  id             `json:"problem_id"`
	LanguageID id             `json:"language_id"`
	TeamID     id             `json:"team_id,omitempty"`
	Archives   []uploadedFile `json:"files"`
}

type uploadedFile struct {
	Data []byte `json:"data"`
	Mime string `json:"mime,omitempty"`
}

func (a *API) submit(r *request) error {
	if err := r.visit.Contest.MaySubmit(r.who); err != nil {
		return err
	}
	read := readJSONUpload
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == "multipart/form-data" {
		read = readFormUpload
	}
	u, files, err := read(r)
	if err != nil {
		return err
	}
	languages := convert(r.languages(), func(l language) string { return string(l.ID) })
	switch {
	case u.ProblemID != problemID:
		return refusal.New(live.ErrInvalid, "the problem must be %q", problemID)
	case !slices.Contains(languages, string(u.LanguageID)):
		return refusal.New(live.ErrInvalid, "the language must be one of %s", strings.Join(languages, ", "))
	}
	if err := cmp.Or(u.check(), r.checkTeam(u.TeamID)); err != nil {
		return err
	}
	s, err := r.visit.Contest.Submit(r.Context(), r.who, files)
	if err != nil {
		return err
	}
	r.created("submissions", r.submission(s))
	return nil
}

func readJSONUpload(r *request) (u upload, files []record.File, err error) {
	if err := readJSON(r.Body, &u); err != nil {
		return u, nil, err
	}
	if len(u.Archives) != 1 || cmp.Or(u.Archives[0].Mime, zipType) != zipType || !bytes.HasPrefix(u.Archives[0].Data, []byte("PK")) {
		return u, nil, refusal.New(live.ErrInvalid, `files must be one zip, as [{"data": "BASE64"}]`)
	}
	return u, []record.File{{Name: "files.zip", Data: u.Archives[0].Data}}, nil
}

// readFormUpload reads the form of DOMjudge's client.
func readFormUpload(r *request) (u upload, files []record.File, err error) {
	parts, err := r.MultipartReader()
	if err != nil {
		return u, nil, refusal.Unreadable(err)
	}
	fields := map[string]string{}
	for len(files) <= live.MaxUploadFiles { // Submit refuses more.
		part, err := parts.NextPart()
		if err == io.EOF {
			break
		} else if err != nil {
			return u, nil, refusal.Unreadable(err)
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return u, nil, refusal.Unreadable(err)
		}
		if name := part.FormName(); name != "code[]" && name != "code" {
			fields[strings.TrimSuffix(name, "_id")] = string(data)
		} else if slices.ContainsFunc(files, func(f record.File) bool { return f.Name == part.FileName() }) || part.FileName() == "" {
			return u, nil, refusal.New(live.ErrInvalid, "each code[] needs a file name of its own; send folders in a zip")
		} else {
			files = append(files, record.File{Name: part.FileName(), Data: data})
		}
	}
	return upload{serverSet: serverSet{fields["id"], fields["time"], fields["contest_time"]},
		ProblemID: id(fields["problem"]), LanguageID: id(fields["language"]), TeamID: id(fields["team"])}, files, nil
}

func (a *API) clarify(r *request) error {
	if r.who.Role() == "" {
		return refusal.New(live.ErrUnauthenticated, "log in first")
	}
	var c struct {
		serverSet
		FromTeamID id     `json:"from_team_id"`
		ToTeamID   id     `json:"to_team_id"`
		ToTeamIDs  []id   `json:"to_team_ids"`
		ToGroupIDs []id   `json:"to_group_ids"`
		ReplyToID  string `json:"reply_to_id"`
		ProblemID  id     `json:"problem_id"`
		Text       string `json:"text"`
	}
	err := readJSON(r.Body, &c)
	if err != nil {
		return err
	}
	if err := cmp.Or(c.check(), r.checkTeam(c.FromTeamID)); err != nil {
		return err
	}
	to := c.ToTeamIDs
	if c.ToTeamID != "" && !slices.Contains(to, c.ToTeamID) {
		to = append(to, c.ToTeamID)
	}

	var m live.Message
	switch {
	case cmp.Or(c.ProblemID, problemID) != problemID || len(c.ToGroupIDs) > 0:
		return refusal.New(live.ErrInvalid, "this contest has no groups, and its one problem is %q", problemID)
	case c.ReplyToID != "":
		m, err = a.answer(r, c.ReplyToID, c.Text, to)
	case len(to) == 1:
		m, err = r.visit.Contest.Tell(r.who, string(to[0]), c.Text)
	case len(to) > 1:
		return refusal.New(live.ErrForbidden, "a message goes to one team, or to everyone")
	case r.who.IsStaff():
		m, err = r.visit.Contest.Announce(r.who, c.Text)
	default:
		m, err = r.visit.Contest.Ask(r.who, c.Text)
	}
	if err != nil {
		return err
	}
	r.created("clarifications", r.clarification(m))
	return nil
}

// answer replies to the team that asked, or to everyone if no team is named.
func (a *API) answer(r *request, questionID, text string, to []id) (live.Message, error) {
	messages, err := r.visit.Contest.Messages(r.who)
	if err != nil {
		return live.Message{}, err
	}
	for _, m := range messages {
		if m.ID == questionID && len(to) > 0 && !slices.Equal(to, []id{r.clarification(m).FromTeamID}) {
			return live.Message{}, refusal.New(live.ErrInvalid, "an answer goes to the team that asked, or to everyone")
		}
	}
	if len(to) == 0 {
		return r.visit.Contest.AnswerEveryone(r.who, questionID, "", text)
	}
	return r.visit.Contest.Answer(r.who, questionID, text)
}

// checkTeam refuses a team that was sent, unless it is the account's own.
func (r *request) checkTeam(sent id) error {
	if sent != "" && (r.who.Entry() == "" || sent != id(live.TeamID(r.who.Entry()))) {
		return refusal.New(live.ErrForbidden, "that is not this account's team")
	}
	return nil
}

func (r *request) created(endpoint string, o object) {
	r.w.Header().Set("Location", "/api/"+contestPath(r.contestID)+"/"+endpoint+"/"+string(o.key()))
	reply(r.w, http.StatusCreated, o)
}

func readJSON[T any](body io.Reader, into *T) error {
	data, err := io.ReadAll(body)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return refusal.New(live.ErrInvalid, "%s cannot be a JSON %s", cmp.Or(wrong.Field, "the body"), wrong.Value)
	} else if err != nil {
		return refusal.Unreadable(err)
	}
	return nil
}
