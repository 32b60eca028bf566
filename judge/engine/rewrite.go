package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/validator/lazy"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A List is one of the CSV files that contest.toml names.
type List struct {
	setting, stem string
	name          func(contest.Settings) string
}

// The lists of a contest.
var (
	RosterList = List{"roster", "roster", func(s contest.Settings) string { return s.Roster }}
	MarksList  = List{"adjustments", "marks", func(s contest.Settings) string { return s.MarksFile }}
)

// Saved returns the name and the bytes of a list as it is on the disk, or "" and nil if the contest has none.
func (f Folder) Saved(list List) (name string, data []byte, err error) {
	if name = list.name(f.Settings); name != "" {
		data, err = f.readSaved(name)
	}
	return name, data, err
}

// Rewrite replaces a list with what change makes of its saved bytes, and puts that in force. If the contest has
// no such list, change is given nil, and the file and its line in contest.toml are made. Also is committed with it.
//
// Either all of that happens or none: what a server would refuse is not written. If anyone saves
// the file meanwhile, change is called again, so that nothing of theirs is lost.
func (e *Engine) Rewrite(ctx context.Context, list List, change func(saved []byte) ([]byte, error), also func(*store.Store) error) error {
	for ctx.Err() == nil {
		if e.server != nil {
			e.AdoptSettings(ctx)
		}
		err := e.rewrite(list, change, also)
		if err == nil && e.server != nil {
			ctx := context.WithoutCancel(ctx)
			e.reload(ctx, e.settledEdits(ctx)) // This tells commands what is in force now.
		}
		if !errors.Is(err, errOvertaken) {
			return err
		}
	}
	return ctx.Err()
}

var errOvertaken = errors.New("the file was saved meanwhile")

func (e *Engine) rewrite(list List, change func([]byte) ([]byte, error), also func(*store.Store) error) (err error) {
	f := e.Folder()
	if e.server != nil {
		e.server.reloading.Lock()
		defer e.server.reloading.Unlock()
		f = e.Folder()
	} else if f, err = f.loaded(); err != nil {
		return err
	}
	before, after, err := f.planRewrite(list, change)
	if err != nil {
		return err
	}
	if f, err = f.edited(after); err != nil {
		return err
	}
	next, err := e.checkLists(f)
	if err != nil {
		return err
	}
	// The database's write lock makes the comparison and the renaming one step, also between processes.
	written := 0
	err = e.db.Commit(func(tx *store.Store) error {
		if err := also(tx); err != nil {
			return err
		}
		for _, old := range before {
			if now, _ := f.readSaved(old.name); !bytes.Equal(now, old.data) || old.data == nil && disk.Exists(f.Path(old.name)) {
				return errOvertaken
			}
		}
		for ; written < len(after); written++ {
			if err := f.save(after[written]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		for _, old := range slices.Backward(before[:written]) {
			err = errors.Join(err, f.save(old))
		}
		return err
	}
	if e.server == nil {
		e.state, e.folder = next, f
	} else {
		e.putInForce(next, after)
	}
	return nil
}

// planRewrite returns the files that a change of a list concerns, as they are and as they are to be. The list comes first.
func (f Folder) planRewrite(list List, change func([]byte) ([]byte, error)) (before, after []edit, err error) {
	name, saved, err := f.Saved(list)
	if err != nil {
		return nil, nil, err
	}
	data, err := change(saved)
	if err != nil {
		return nil, nil, err
	}
	if data = append([]byte{}, data...); name != "" { // To save, nil means no file.
		return []edit{{name: name, data: saved}}, []edit{{name: name, data: data}}, nil
	}
	settings, err := f.readSaved(contest.FileName)
	if err != nil {
		return nil, nil, err
	} else if !bytes.Equal(settings, f.inForce[contest.FileName]) {
		return nil, nil, fmt.Errorf("%s needs a line for the %s, and is not in force as it is saved; mend it first", contest.FileName, list.stem)
	}
	// A file that the settings do not name is neither replaced nor put in force.
	name = list.stem + ".csv"
	for n := 2; disk.Exists(f.Path(name)); n++ {
		name = fmt.Sprintf("%s-%d.csv", list.stem, n)
	}
	return []edit{{name: name}, {name: contest.FileName, data: settings}},
		[]edit{{name: name, data: data}, {name: contest.FileName, data: withSetting(settings, list.setting, name)}}, nil
}

// checkLists returns the facts under settings with other lists, or nil if nothing has been judged yet.
func (e *Engine) checkLists(f Folder) (*State, error) {
	current, err := e.State()
	if err == nil {
		return current.under(f)
	} else if e.server != nil {
		return nil, err
	}
	// There are no facts yet, or the list that is being replaced cannot be read.
	_, errRoster := f.Roster()
	_, _, errMarks := f.marks()
	return nil, cmp.Or(errRoster, errMarks)
}

var openingComment = lazy.Regexp(`\A(?:[ \t]*#[^\r\n]*(?:\r\n?|\n))*`)

// withSetting adds a line to contest.toml, above any table. The others stay as they are.
func withSetting(settings []byte, key, value string) []byte {
	settings = maze.DecodeText(settings)
	line := fmt.Sprintf("%s = %q\n", key, value)
	if bytes.Contains(settings, []byte("\r\n")) {
		line = line[:len(line)-1] + "\r\n"
	}
	blank := regexp.MustCompile(`(?m)^[ \t]*` + key + `[ \t]*=[ \t]*(""|'').*\n?`)
	settings = blank.ReplaceAll(settings, nil)
	at := len(openingComment().Find(settings))
	return slices.Concat(settings[:at], []byte(line), settings[at:])
}

// save replaces a file of the settings in one step, or with nil removes it. A link stays a link.
func (f Folder) save(file edit) error {
	path := f.Path(file.name)
	if file.data == nil {
		return os.Remove(path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return renameio.WriteFile(path, file.data, disk.Private, renameio.WithTempDir(filepath.Dir(path)))
}
