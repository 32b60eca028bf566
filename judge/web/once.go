package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

const repeatNotice = "That was done already, so sending it again changed nothing."

// A formHash stands for all that a form held, with the key of its page.
type formHash [sha256.Size]byte

func hashForm(r *request) (sum formHash, err error) {
	hash := sha256.New()
	fmt.Fprintln(hash, r.URL.RequestURI(), r.PostForm.Encode())
	if r.MultipartForm != nil {
		for _, field := range slices.Sorted(maps.Keys(r.MultipartForm.File)) {
			for _, header := range r.MultipartForm.File[field] {
				fmt.Fprintf(hash, "%q %q %d\n", field, header.Filename, header.Size)
				file, err := header.Open()
				if err != nil {
					return sum, err
				}
				io.Copy(hash, file) // It is in memory.
				file.Close()
			}
		}
	}
	return formHash(hash.Sum(nil)), nil
}

// sentForms knows the forms that are being acted on, and the headers of the latest replies.
type sentForms struct {
	underWay sync.Map // of chan struct{}, which is closed at the end, by formHash
	replies  *lru.Cache[formHash, http.Header]
}

func newSentForms() *sentForms {
	replies, _ := lru.New[formHash, http.Header](4096) // Only a size below 1 fails.
	return &sentForms{replies: replies}
}

// await waits until no other request has the same form.
func (f *sentForms) await(r *request, hash formHash) (done func(), err error) {
	for own := make(chan struct{}); ; {
		other, taken := f.underWay.LoadOrStore(hash, own)
		if !taken {
			return func() { f.underWay.Delete(hash); close(own) }, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-r.Context().Done():
			return nil, r.Context().Err()
		}
	}
}

// once acts on a form, unless that has been done. At a second click a browser drops
// the reply to the first, so a repeat gets the same redirect and the same cookies.
func (s *Site) once(r *request, act handler) error {
	if !r.PostForm.Has(keyField) {
		return act(r)
	}
	hash, err := hashForm(r)
	if err != nil {
		return err
	}
	done, err := s.sent.await(r, hash)
	if err != nil {
		return err
	}
	defer done()
	if target, err := s.registry.FormTarget(hash[:]); err != nil {
		return err
	} else if first, found := s.sent.replies.Get(hash); found || target != "" {
		r.w.Header()["Set-Cookie"] = slices.Clone(first["Set-Cookie"]) // They may hold secrets, and so are not stored.
		return s.done(r, nil, cmp.Or(target, first.Get("Location")), repeatNotice)
	}
	if err := act(r); err != nil || r.w.status != http.StatusSeeOther {
		return err
	}
	s.sent.replies.Add(hash, r.w.Header().Clone())
	if r.who.Role() != visitor { // Visitors must not fill the database.
		s.registry.NoteForm(hash[:], r.w.Header().Get("Location")) // The act stands, and Health tells what ails the database.
	}
	return nil
}
