package web

import (
	"bufio"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"slices"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/deliver"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/store/record"
)

// awaitDesk waits until nobody else is having a whole contest read for them, which bounds the memory and the cores that takes.
func (s *Site) awaitDesk(r *request) (done func(), err error) {
	select {
	case s.desk <- struct{}{}:
		return func() { <-s.desk }, nil
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
}

// An order is the form that asks for a download.
type order struct {
	Key, Action string
	Name        string        // of the file; "" if nothing is left to download
	Notes       deliver.Notes // those that have been shown
	Changed     bool          // they are not the first

	base   string
	fields url.Values
	upload record.File
}

// A download is a file for staff.
type download struct {
	deliver.File
	name, mediaType string
}

// A preparer makes the download of an order.
type preparer func(*request, order, *judge.Contest) (download, error)

// download returns the handler of a form that asks for a file. If there is anything to know
// about that, as a command would print it, the file is sent only once that has been shown.
func (s *Site) download(prepare preparer) handler {
	return s.form(func(r *request) error {
		o, err := s.takeOrder(r)
		if err != nil {
			return err
		}
		done, err := s.awaitDesk(r)
		if err != nil {
			return err
		}
		defer done()
		var logged noteLog
		results, err := r.contest.Results(r.who, slog.New(&logged))
		if err != nil {
			return err
		}
		d, err := prepare(r, o, results)
		if err == nil && o.Key == "" && o.upload.Name != "" { // Its times may have been stored.
			err = r.contest.Record(r.who, "upload gradebook", o.upload.Name)
		}
		if err != nil {
			return toldToStaff(err)
		}
		if notes := slices.Concat(logged.notes, d.Notes); d.Write == nil || !slices.Equal(notes, o.Notes) {
			o.Name, o.Notes, o.Changed = d.name, notes, o.Key != ""
			return s.done(r, nil, r.base+"/staff/downloads/"+s.shelves.orders.put(r.who, o), "")
		}
		if err := r.contest.Record(r.who, "download", d.name); err != nil {
			return err
		}
		return s.sendStream(r, d)
	}, s.downloads)
}

// takeOrder returns the order that a form names, or else the one that it is.
func (s *Site) takeOrder(r *request) (order, error) {
	if r.PostForm.Has("order") {
		o, err := s.keptOrder(r, r.PostFormValue("order"))
		if err == nil && o.Action != r.URL.Path {
			err = errNoPage
		}
		return o, err
	}
	o := order{Action: r.URL.Path, base: r.base, fields: r.PostForm}
	files, err := uploadedFiles(r, "gradebook")
	if len(files) > 0 {
		o.upload = files[0]
	}
	return o, err
}

func (s *Site) keptOrder(r *request, key string) (order, error) {
	o, found := s.shelves.orders.get(r.who, key)
	if o.Key = key; !found || o.base != r.base {
		return order{}, refusal.New(live.ErrNotFound, "that download is no longer kept; ask for it again")
	}
	return o, nil
}

// toldToStaff passes on the words of a command's error. Staff may know whatever those tell.
func toldToStaff(err error) error {
	if _, refused := errors.AsType[*live.Refusal](err); refused || err == nil {
		return err
	}
	return refusal.New(live.ErrConflict, "%v", err)
}

// sendStream sends a file as it is written. If that fails midway the
// connection is cut, so that the browser does not take a part for the whole.
func (s *Site) sendStream(r *request, d download) error {
	describeFile(r, d.name, d.mediaType)
	buffer := bufio.NewWriterSize(r.w, 64<<10)
	err := d.Write(r.Context(), buffer)
	if err == nil {
		err = buffer.Flush()
	}
	if err != nil && r.w.status != 0 {
		s.Log.Warn("a download was cut off", "name", d.name, "error", err)
		panic(http.ErrAbortHandler)
	} else if err != nil {
		r.w.Header().Del("Content-Disposition")
	}
	return toldToStaff(err)
}

// A noteLog keeps what is logged.
type noteLog struct{ notes deliver.Notes }

func (l *noteLog) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }
func (l *noteLog) WithAttrs([]slog.Attr) slog.Handler               { return l }
func (l *noteLog) WithGroup(string) slog.Handler                    { return l }

func (l *noteLog) Handle(_ context.Context, r slog.Record) error {
	l.notes = append(l.notes, deliver.Note{Text: r.Message, Warning: r.Level >= slog.LevelWarn})
	return nil
}

// downloads is given the course systems that entries came from.
func (s *Site) downloads(r *request) (screen, error) {
	systems, err := r.contest.CourseSystems(r.who)
	return screen{Page: "downloads", Title: "Downloads", Tab: "/staff/downloads", Data: systems}, err
}

func (s *Site) orderNotes(r *request) (screen, error) {
	o, err := s.keptOrder(r, r.PathValue("order"))
	return screen{Page: "download", Title: "Before you download", Tab: "/staff/downloads", Data: o}, err
}
