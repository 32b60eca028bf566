package live

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/intake"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// The limits of one upload, as it is sent.
const (
	MaxUploadBytes = 8 << 20
	MaxUploadFiles = 1000
)

var errNotStarted = refuse(ErrForbidden, "the contest has not started yet")

// Submit stores files as the next submission of an entrant's entry, and queues it.
// An archive is a file like any other. The time of receipt is that of this call, so
// make it when the last byte has arrived. Once it returns, the submission is synced
// to disk. Files that hold no program are stored too, and get compile_error.
func (c *Contest) Submit(ctx context.Context, who Actor, files []record.File) (Submission, error) {
	c.receiving.RLock()
	defer c.receiving.RUnlock()
	received := c.now()
	if err := cmp.Or(c.MaySubmit(who), checkSize(files)); err != nil {
		return Submission{}, err
	} else if received.Before(c.settings.Start) {
		return Submission{}, errNotStarted
	}

	done, err := c.unpacking.begin(ctx, who.entry)
	if err != nil {
		return Submission{}, err
	}
	defer done()
	upload, err := c.unpack(ctx, who, files, received)
	if err != nil {
		return Submission{}, err
	}
	var e record.Entry
	err = c.db.Commit(func(tx *store.Store) (err error) {
		e, err = c.admit(tx, who.entry)
		if err != nil {
			return err
		}
		if err := tx.AddVersion(&e, upload.Version, upload.Files); err != nil {
			return err
		}
		_, err = tx.Attach(e.ID, upload.Attachments)
		return err
	})
	if err != nil {
		return Submission{}, err
	}
	v := e.Versions[len(e.Versions)-1]
	c.queueUpload(e, v)
	c.signalEntry(e.Name)

	s, e, err := c.readEntry(e.Name)
	if err != nil {
		return Submission{}, err
	}
	list, err := c.ownSubmissions(s, e, forOwner)
	if err != nil {
		return Submission{}, err
	}
	return list[v.Number-1], nil
}

// MaySubmit refuses an Actor whom Submit would refuse whatever the files, so that those need not be read.
func (c *Contest) MaySubmit(who Actor) error {
	if err := c.authorise(who, entrants); err != nil {
		return err
	} else if c.now().Before(c.settings.Start) {
		return errNotStarted
	}
	return c.db.Snapshot(func(db *store.Store) error {
		_, err := c.admit(db, who.entry)
		return err
	})
}

// admit returns an entry, unless it may not upload now.
func (c *Contest) admit(db *store.Store, name string) (record.Entry, error) {
	entries, err := db.OfEntry(name).Entries()
	e := soleEntry(entries, name)
	if err != nil {
		return e, err
	} else if e.Status != record.Competing {
		return e, refuse(ErrForbidden, "this entry has been disqualified")
	}
	most := c.settings.SubmissionsPerHour
	if len(e.Versions) >= most {
		wait := e.Versions[len(e.Versions)-most].Received.Add(time.Hour).Sub(c.now())
		if wait > 0 {
			return e, tooOften(fmt.Sprintf("the limit is %d submissions in an hour", most), wait)
		}
	}
	return e, nil
}

func checkSize(files []record.File) error {
	size := 0
	for _, f := range files {
		size += len(f.Data)
	}
	switch {
	case size == 0:
		return refuse(ErrInvalid, "the submission is empty")
	case size > MaxUploadBytes || len(files) > MaxUploadFiles:
		return refuse(ErrTooLarge, "a submission may have at most %s in %d files", contest.FormatSize(MaxUploadBytes), MaxUploadFiles)
	}
	return nil
}

// unpacking gives uploads their turns. An entry has one at a time, so its flood delays only itself.
type unpacking struct {
	entries *sync.Map     // of chan struct{}, which holds a token while an upload of the entry is under way
	slots   chan struct{} // bounds the memory that archives take
}

func newUnpacking() unpacking { return unpacking{new(sync.Map), make(chan struct{}, 4)} }

func (u unpacking) begin(ctx context.Context, entry string) (done func(), err error) {
	turn, _ := u.entries.LoadOrStore(entry, make(chan struct{}, 1))
	return acquire(ctx, turn.(chan struct{}))
}

// acquire puts a token into a semaphore.
func acquire(ctx context.Context, semaphore chan struct{}) (release func(), err error) {
	select {
	case semaphore <- struct{}{}:
		return func() { <-semaphore }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *Contest) unpack(ctx context.Context, who Actor, files []record.File, received time.Time) (*intake.Submission, error) {
	// Uploads that waited for their turn together may have reached the limit since.
	if err := c.MaySubmit(who); err != nil {
		return nil, err
	}
	release, err := acquire(ctx, c.unpacking.slots)
	if err != nil {
		return nil, err
	}
	defer release()
	return c.uploads.Upload(ctx, who.entry, files, received)
}

// Choose makes one of an entrant's submissions count, whatever they upload later.
// The ID "" goes back to the newest that built. It is possible for as long as an upload could count.
func (c *Contest) Choose(who Actor, id string) error {
	if err := c.authorise(who, entrants); err != nil {
		return err
	}
	c.receiving.RLock()
	defer c.receiving.RUnlock()
	choice := record.Choice{Entry: who.entry, Time: c.now()}
	var o opened
	var err error
	if id == "" {
		o.snapshot, _, err = c.readEntry(who.entry)
	} else {
		o, err = c.openSubmission(who, id)
	}
	switch {
	case err != nil:
		return err
	case o.closed(who.entry, choice.Time):
		return refuse(ErrConflict, "the contest is over, so the choice can no longer be changed")
	case o.version.Removed:
		return refuse(ErrConflict, "the organiser has set that submission aside")
	case o.facts[Final].Uploads[o.version.ID].Unbuilt:
		return refuse(ErrConflict, "that submission did not build")
	}
	if err := c.requests.take(who.entry, choice.Time); err != nil {
		return err
	}
	choice.Version = o.version.Number
	defer c.signalEntry(who.entry)
	return c.db.Commit(func(tx *store.Store) error { return tx.AddChoice(choice) })
}
