package deliver

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/clics"
)

const feedFile = "event-feed.ndjson"

// An Export is all that judge.Contest.Export writes, and the event feed.
type Export struct {
	Notes   Notes
	contest *judge.Contest
	feed    live.Archive
}

// NewExport returns the export of a contest.
func NewExport(c *judge.Contest, feed live.Archive) Export {
	e := Export{contest: c, feed: feed}
	if feed.Info.Published.IsZero() {
		e.Notes.warn(feedFile + " is not finalized: the results are not published, or not complete")
	}
	return e
}

// Save writes it into dir, which must be new or empty.
func (e Export) Save(ctx context.Context, dir string) error { return e.write(ctx, dir, nil) }

func (e Export) write(ctx context.Context, dir string, divert disk.Diversion) error {
	if err := e.contest.ExportThrough(ctx, dir, divert); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(dir, feedFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, disk.Shared)
	if err != nil {
		return err
	}
	return errors.Join(clics.WriteFeed(file, e.feed), file.Close())
}

// Pack writes it as a compressed tar archive; a zip's index of millions of answers would have to stay in
// memory. The few files whose size is not known in advance pass through scratch, an empty folder.
func (e Export) Pack(ctx context.Context, w io.Writer, scratch string) error {
	compressed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // The level is valid.
	p := packer{ctx: ctx, archive: tar.NewWriter(compressed), time: time.Now().Truncate(time.Second), seed: maphash.MakeSeed(), names: map[uint64]bool{}}
	err := e.write(ctx, scratch, func(name string, data []byte, mode fs.FileMode) error {
		return p.add(name, mode, int64(len(data)), bytes.NewReader(data))
	})
	if err != nil {
		return err
	}
	if err := p.addFiles(os.DirFS(scratch)); err != nil {
		return err
	}
	if err := p.archive.Close(); err != nil {
		return err
	}
	return compressed.Close()
}

// A packer puts files into the folder "export" of an archive.
type packer struct {
	ctx     context.Context
	archive *tar.Writer
	time    time.Time
	seed    maphash.Seed
	names   map[uint64]bool // their hashes
}

func (p packer) add(name string, mode fs.FileMode, size int64, content io.Reader) error {
	hash := maphash.String(p.seed, name)
	if p.names[hash] {
		return fs.ErrExist
	} else if err := p.ctx.Err(); err != nil {
		return err
	}
	p.names[hash] = true
	const umask = 0o022
	err := p.archive.WriteHeader(&tar.Header{Name: "export/" + name, Mode: int64(mode.Perm() &^ umask), Size: size, ModTime: p.time})
	if err == nil {
		_, err = io.Copy(p.archive, content)
	}
	return err
}

func (p packer) addFiles(folder fs.FS) error {
	return fs.WalkDir(folder, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		file, err := folder.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		return p.add(name, info.Mode(), info.Size(), file)
	})
}
