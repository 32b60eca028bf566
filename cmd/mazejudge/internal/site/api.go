package site

import (
	"fmt"
	"net/http"
	"strings"
)

// api passes a request on, within the site's limits.
func (s *Site) api(r *request) error {
	if s.API == nil {
		return errNoPage
	}
	done, err := s.limits.admitBody(r, maxUpload, apiClient(r))
	if err != nil {
		return err
	}
	defer done()
	if strings.HasSuffix(r.URL.Path, "/event-feed") || strings.HasSuffix(r.URL.Path, "/system-test") {
		done, err := s.limits.admitStream(r, "")
		if err != nil {
			return err
		}
		defer done()
	}
	passed := *r.Request
	passed.RemoteAddr = r.address
	s.API.ServeHTTP(r.w, &passed)
	return nil
}

// apiClient includes the address, because the name is only a claim until the API has checked it.
func apiClient(r *request) string {
	name, _, _ := r.BasicAuth()
	return r.address + ":" + name
}

func (s *Site) health(r *request) error {
	if err := s.contest.Health(); err != nil {
		s.Log.Error("unhealthy", "error", err)
		http.Error(r.w, "the contest's data cannot be read", http.StatusServiceUnavailable)
		return nil
	}
	r.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprintln(r.w, "ok")
	return nil
}
