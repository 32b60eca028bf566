package clics

import (
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
)

func (a *API) information(r *request) error {
	type provider struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	reply(r.w, http.StatusOK, struct {
		Version    string   `json:"version"`
		VersionURL string   `json:"version_url"`
		Provider   provider `json:"provider"`
	}{"2026-01", "https://ccs-specs.icpc.io/2026-01/contest_api", provider{"mazejudge", a.version}})
	return nil
}

type endpoint struct {
	Type       string   `json:"type"`
	Properties []string `json:"properties"`
}

func endpointOf[T any](name string) endpoint {
	e := endpoint{Type: name}
	for property := range properties[T] {
		e.Properties = append(e.Properties, property)
	}
	return e
}

// properties yields the fields of a struct by their names in JSON.
func properties[T any](yield func(string, reflect.StructField) bool) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && !yield(name, field) {
			return
		}
	}
}

func (a *API) access(r *request) error {
	capabilities, endpoints := []string{}, []endpoint{endpointOf[contest]("contest"), endpointOf[judgementType]("judgement-types"),
		endpointOf[language]("languages"), endpointOf[problem]("problems"), endpointOf[team]("teams"), endpointOf[state]("state"),
		endpointOf[submission]("submissions"), endpointOf[judgement]("judgements"), endpointOf[notification]("event-feed")}
	if r.info.SeesScoreboard {
		endpoints = append(endpoints, endpointOf[scoreboard]("scoreboard"))
	}
	if _, err := r.visit.Contest.Messages(r.who); !errors.Is(err, live.ErrUnauthenticated) {
		endpoints = append(endpoints, endpointOf[clarification]("clarifications"))
	}
	if r.who.Role() == live.Entrant {
		capabilities = []string{"team_submit", "post_clar"}
	} else if r.who.IsStaff() {
		capabilities = []string{"post_clar"}
	}
	reply(r.w, http.StatusOK, struct {
		Capabilities []string   `json:"capabilities"`
		Endpoints    []endpoint `json:"endpoints"`
	}{capabilities, endpoints})
	return nil
}

func (a *API) state(r *request) error {
	reply(r.w, http.StatusOK, stateOf(r.info.State))
	return nil
}

// A source returns all of a collection that an account may see.
type source[T object] func(*request) ([]T, error)

func collection[T object](all source[T]) [2]handler { return [2]handler{listOf(all), oneOf(all)} }

// listOf answers with a collection, filtered by the query.
func listOf[T object](all source[T]) handler {
	return func(r *request) error {
		list, err := all(r)
		if err != nil {
			return err
		}
		list, query := append([]T{}, list...), r.URL.Query()
		for name, field := range properties[T] {
			if field.Type == reflect.TypeFor[id]() && query.Has(name) {
				list = slices.DeleteFunc(list, func(o T) bool { return reflect.ValueOf(o).FieldByIndex(field.Index).String() != query.Get(name) })
			}
		}
		reply(r.w, http.StatusOK, list)
		return nil
	}
}

// oneOf answers with a member of a collection. One that is hidden is as one that does not exist.
func oneOf[T object](all source[T]) handler {
	return func(r *request) error {
		list, err := all(r)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(list, func(o T) bool { return o.key() == id(r.PathValue("id")) })
		if i < 0 {
			return refusal.New(live.ErrNotFound, "nothing here has that id")
		}
		reply(r.w, http.StatusOK, list[i])
		return nil
	}
}

// contests lists those that the account may know of. With onlyActive, as DOMjudge has it, those are
// left out in which an entrant's work can no longer count, unless that would leave none.
func (a *API) contests(r *request) ([]contest, error) {
	all, err := a.site.Contests(r.who)
	all = slices.DeleteFunc(all, func(l live.Listing) bool { return l.Fault != "" })
	if r.URL.Query().Get("onlyActive") == "true" && slices.ContainsFunc(all, live.Listing.IsOpen) {
		all = slices.DeleteFunc(all, func(l live.Listing) bool { return !l.IsOpen() })
	}
	return convert(all, func(l live.Listing) contest { return translator{l.Folder, l.Info, r.who}.contest() }), err
}

func (*API) oneContest(r *request) error {
	reply(r.w, http.StatusOK, r.contest())
	return nil
}

func (*API) judgementTypes(*request) ([]judgementType, error) { return judgementTypes, nil }
func (*API) languages(r *request) ([]language, error)         { return r.languages(), nil }
func (*API) problems(r *request) ([]problem, error)           { return []problem{r.problem()}, nil }

func (a *API) teams(r *request) ([]team, error) {
	teams, err := r.visit.Contest.Teams(r.who)
	return convert(teams, teamOf), err
}

func (a *API) submissions(r *request) ([]submission, error) {
	submissions, err := r.visit.Contest.Submissions(r.who)
	return convert(submissions, func(s *live.Submission) submission {
		out := r.submission(s.Receipt)
		if r.info.ShowsSources && s.Counts {
			out.Files = r.filesOf(s.ID)
		}
		return out
	}), err
}

func (a *API) judgements(r *request) (list []judgement, err error) {
	submissions, err := r.visit.Contest.Submissions(r.who)
	for _, s := range submissions {
		if j, complete := r.judgement(*s); complete {
			list = append(list, j)
		}
	}
	return list, err
}

func (a *API) clarifications(r *request) ([]clarification, error) {
	messages, err := r.visit.Contest.Messages(r.who)
	return convert(messages, r.clarification), err
}

func (a *API) files(r *request) error {
	done, err := r.visit.Contest.AwaitTurn(r.Context(), r.who.Name())
	if err != nil {
		return err
	}
	defer done()
	files, err := r.visit.Contest.Source(r.who, r.PathValue("id"))
	if err != nil {
		return err
	}
	archive, err := Zip("", files)
	if err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", zipType)
	r.w.Header().Set("Content-Disposition", `attachment; filename="files.zip"`)
	r.w.Write(archive)
	return nil
}
