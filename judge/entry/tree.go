package entry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/validator/lazy"
)

// The limits of a problem package.
const (
	maxPackageFiles = 200_000
	maxPackageBytes = 4 << 30
	maxPackageRatio = 100 // of what an archive unpacks to, beyond maxUnpackedBytes, to its own size
)

// CopyPackage copies the problem package in a folder or an archive into the empty folder dir. An archive gets the
// guards of an entry's, except that it may be larger and may have links that stay inside it.
func CopyPackage(ctx context.Context, from, dir string) error {
	top, err := locate(from)
	if err != nil {
		return err
	}
	c := treeCopier{ctx: ctx, room: maxPackageBytes, links: map[string]string{}}
	if top.list == nil {
		u := &unpacker{ctx: ctx, zone: time.UTC}
		defer u.close()
		c.room = min(c.room, max(maxUnpackedBytes, maxPackageRatio*top.size))
		if top, err = u.unpack(top); err != nil {
			return err
		}
	}
	if c.root, err = os.OpenRoot(dir); err != nil {
		return err
	}
	defer c.root.Close()
	// An archive usually holds one folder with everything in it.
	if children, _ := wanted(top); len(children) == 1 && children[0].list != nil && children[0].name != "data" {
		top = children[0]
	}
	if err := c.survey(top, "."); err != nil {
		return err
	}
	return c.write()
}

// wanted lists a folder without what is hidden, but with the file in which some tools keep the time limit.
func wanted(folder node) ([]node, error) {
	children, err := folder.list()
	return slices.DeleteFunc(children, func(n node) bool {
		return n.refusal == nil && (IsSystemLitter(n.name) || strings.HasPrefix(n.name, ".") && n.name != ".timelimit")
	}), err
}

// A treeCopier first surveys a tree, so that one past a limit is refused before anything is written.
type treeCopier struct {
	ctx   context.Context
	root  *os.Root
	room  int64
	seen  int
	files []member
	links map[string]string // targets, by path
}

func (c *treeCopier) survey(n node, name string) error {
	c.seen, c.room = c.seen+1, c.room-n.size
	switch {
	case c.seen > maxPackageFiles || strings.Count(name, "/") > maxDepth:
		return fmt.Errorf("a package may have %d files, in folders %d deep", maxPackageFiles, maxDepth)
	case c.room < 0:
		return fmt.Errorf("it unpacks to too much: the limit is %d GiB, and for a large archive %d times its size", maxPackageBytes>>30, maxPackageRatio)
	case n.target != nil && (n.refusal == nil || errors.Is(n.refusal, errLink)):
		target, err := n.target()
		c.links[name] = target
		return err
	case n.refusal != nil:
		return n.refusal
	case n.open != nil:
		c.files = append(c.files, member{name, n})
		return nil
	case n.list == nil:
		return fmt.Errorf("%s is not a file, a folder or a link", excerpt(name))
	}
	children, err := wanted(n)
	for i := 0; i < len(children) && err == nil; i++ {
		err = c.survey(children[i], path.Join(name, children[i].name))
	}
	return err
}

// unjudged matches what has no part in judging. Its links often lead to a contest's shared tools.
var unjudged = lazy.Regexp(`^(\w*(input|answer)\w*|generators|\w*visualizer\w*)/|^data/[^/]*\.(sh|py)$`)

func (c *treeCopier) write() error {
	for _, f := range c.files {
		if err := cmp.Or(c.ctx.Err(), c.writeFile(f)); err != nil {
			return unreadable(excerpt(f.path), err)
		}
	}
	for name, target := range c.links {
		if err := c.root.MkdirAll(path.Dir(name), 0o700); err != nil {
			return err
		} else if err := c.root.Symlink(target, name); err != nil {
			return err
		}
	}
	for name, target := range c.links {
		_, err := c.root.Stat(name)
		if err != nil && (!unjudged().MatchString(name) || c.root.Remove(name) != nil) {
			return fmt.Errorf("the link %s leads to %s, which is not inside the package; put a copy in its place", excerpt(name), excerpt(target))
		}
	}
	return nil
}

func (c *treeCopier) writeFile(f member) error {
	if err := c.root.MkdirAll(path.Dir(f.path), 0o700); err != nil {
		return err
	}
	in, err := f.open()
	if err != nil {
		return err
	}
	defer in.Close()
	mode := os.FileMode(0o600)
	if f.executable {
		mode = 0o700
	}
	out, err := c.root.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	written, err := io.Copy(out, io.LimitReader(in, f.size+1))
	if err == nil && written != f.size {
		err = errors.New("it changed while it was being read")
	}
	return errors.Join(err, out.Close())
}
