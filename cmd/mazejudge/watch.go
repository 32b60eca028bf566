package main

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// watchInterval is how often files are looked at. Polling survives an editor that saves by renaming.
const watchInterval = 200 * time.Millisecond

// watch calls do now, and again whenever a file of the entries changes, apart
// from the outputs that do writes itself. It ends only with ctx.
func (s *session) watch(ctx context.Context, entries, outputs []string, do func() error) error {
	outputs = append(outputs, "/dev/stdout", "/dev/stderr") // which may be redirected into an entry's folder
	var last map[string]fileState
	for ctx.Err() == nil {
		now := fileStates(entries, outputs)
		if last == nil || !maps.Equal(now, last) {
			last = now
			err := do()
			if err != nil && !errors.As(err, new(status)) && ctx.Err() == nil {
				s.notify(err.Error()) // the next change may put it right
			}
			s.notify("waiting for a change; Ctrl-C ends it")
		}
		time.Sleep(watchInterval)
	}
	return ctx.Err()
}

type fileState struct{ size, modified int64 }

func fileStates(entries, outputs []string) map[string]fileState {
	states := map[string]fileState{}
	for _, entry := range entries {
		afterName := entry[strings.Index(entry, "=")+1:]
		for _, root := range []string{entry, afterName} {
			root, _ = filepath.EvalSymlinks(root)
			filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
				info, errStat := os.Stat(path)
				switch {
				case err != nil || errStat != nil:
				case path != root && (strings.HasPrefix(d.Name(), ".") || slices.ContainsFunc(outputs, func(out string) bool { return sameFile(out, path) })):
					if d.IsDir() {
						return fs.SkipDir
					}
				case !info.IsDir():
					states[path] = fileState{info.Size(), info.ModTime().UnixNano()}
				}
				return nil
			})
		}
	}
	return states
}
