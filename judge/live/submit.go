package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/entry"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// The limits of one upload, as it is sent.
const (
	MaxUploadBytes = 8 << 20
	MaxUploadFiles = 1000
)

// Submit stores files as the next submission of an entrant's entry, and queues it.
// An archive is a file like any other. The time of receipt is that of this call, so
// make it when the last byte has arrived. Once it returns, the submission is synced
// to disk. Files that hold no program are stored too, and get compile_error.
func (c *Contest) Submit(ctx context.Context, who Actor, files []record.File) (Receipt, error) {
	return c.receive(ctx, who, files, false)
}

// Paste is Submit for source that was typed. Of an upload that holds no program no
// file is kept, and this may be the only copy, so such source is refused instead.
func (c *Contest) Paste(ctx context.Context, who Actor, language, source string) (Receipt, error) {
	languages := c.config().languages
	i := slices.IndexFunc(languages, func(l Language) bool { return l.Name == language && l.File != "" })
	if i < 0 {
		return Receipt{}, refuse(ErrInvalid, "choose the language of the source")
	}
	return c.receive(ctx, who, []record.File{{Name: languages[i].File, Data: []byte(source)}}, true)
}

func (c *Contest) receive(ctx context.Context, who Actor, files []record.File, pasted bool) (Receipt, error) {
	c.receiving.RLock()
	defer c.receiving.RUnlock()
	received := c.now()
	if err := cmp.Or(c.authorise(who, submitters), who.MayAct()); err != nil {
		return Receipt{}, err
	}
	done, err := c.uploading.await(ctx, who.entry)
	if err != nil {
		return Receipt{}, err
	}
	defer done()
	if err := cmp.Or(c.mayReceive(who.entry, received), checkSize(files)); err != nil {
		return Receipt{}, err
	}
	upload, stored, err := c.unpack(ctx, who, files, received)
	if err != nil {
		return Receipt{}, err
	}
	defer stored()
	if pasted && upload.Version.Problem != "" {
		return Receipt{}, refuse(ErrInvalid, "%s", upload.Version.Problem)
	}
	if err := c.checkLanguage(upload.Version.Main); err != nil {
		return Receipt{}, err
	}
	size, err := c.checkRoom(who.entry, upload)
	if err != nil {
		return Receipt{}, err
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
		if _, err := tx.Attach(e.ID, upload.Attachments); err != nil {
			return err
		}
		if e.Status == record.Trial {
			if err := c.log(tx, who, "try solution", fmt.Sprint("trial ", e.Count()), ""); err != nil {
				return err
			}
		}
		return tx.Charge(e.Versions[len(e.Versions)-1].ID, size)
	})
	if err != nil {
		return Receipt{}, err
	}
	v := e.Versions[len(e.Versions)-1]
	c.engine.Wake()
	c.signals.fireEntry(e.Name)
	return receiptOf(e, v, c.config().languageOf(v.Main)), nil
}

// unpack reads an upload. Only a few that are large, or might turn out so, are in memory at a
// time, until each calls stored. An ordinary source file never waits for those.
func (c *Contest) unpack(ctx context.Context, who Actor, files []record.File, received time.Time) (upload *engine.Submission, stored func(), err error) {
	stored = func() {}
	if totalSize(files) > mebibyte || slices.ContainsFunc(files, func(f record.File) bool { return entry.IsArchive(f.Name) }) {
		release, err := acquire(ctx, c.unpacking)
		if err != nil {
			return nil, nil, err
		}
		stored = sync.OnceFunc(release)
	}
	upload, err = c.config().uploads.Upload(ctx, who.entry, files, received)
	if err != nil || totalSize(upload.Files)+totalSize(upload.Attachments) <= mebibyte {
		stored()
	}
	return upload, stored, err
}

// MaySubmit refuses an Actor whom Submit would refuse whatever the files, so that those need not be read.
func (c *Contest) MaySubmit(who Actor) error {
	if err := c.authorise(who, submitters); err != nil {
		return err
	}
	return c.mayReceive(who.entry, c.now())
}

func (c *Contest) mayReceive(entry string, at time.Time) error {
	if at.Before(c.config().Start) && entry != engine.TrialEntry {
		return errNotStarted
	}
	if _, err := c.admit(c.db, entry); err != nil {
		return err
	}
	if err := c.checkQuota(entry, 0); err != nil {
		return err
	}
	return c.checkDisk(0)
}

// admit returns an entry with its newest versions, unless it may not upload now.
func (c *Contest) admit(db *store.Store, name string) (record.Entry, error) {
	most := c.config().SubmissionsPerHour
	e, err := db.Newest(name, most)
	if err != nil {
		return e, err
	} else if name == engine.TrialEntry {
		return admitTrial(e)
	} else if e.Status != record.Competing {
		return e, refuse(ErrForbidden, "this entry has been disqualified")
	}
	if len(e.Versions) >= most {
		wait := e.Versions[len(e.Versions)-most].Received.Add(time.Hour).Sub(c.now())
		if wait > 0 {
			return e, tooOften(fmt.Sprintf("the limit is %d submissions in an hour", most), wait)
		}
	}
	return e, nil
}

func totalSize(files []record.File) (size int) {
	for _, f := range files {
		size += len(f.Data)
	}
	return size
}

func checkSize(files []record.File) error {
	switch size := totalSize(files); {
	case size == 0:
		return refuse(ErrInvalid, "the submission is empty")
	case size > MaxUploadBytes || len(files) > MaxUploadFiles:
		return refuse(ErrTooLarge, "a submission may have at most %s in %d files", contest.FormatSize(MaxUploadBytes), MaxUploadFiles)
	}
	return nil
}
