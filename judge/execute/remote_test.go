package execute_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/judge/execute/remote"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/testdata/need"
)

// TestRemote judges on two workers, so artefacts cross from one to the other.
func TestRemote(t *testing.T) {
	need.Slow(t)
	need.Isolation(t, "landlock")
	testContract(t, func(t *testing.T, blobs execute.Blobs) execute.Executor {
		dir := t.TempDir()
		files := []remote.JoinFile{must(remote.Add(dir, "one", "127.0.0.1:1")), must(remote.Add(dir, "two", "127.0.0.1:1"))}
		db := must(store.Open(filepath.Join(dir, "mazejudge.db")))
		t.Cleanup(func() { db.Close() })
		var address string
		log := slog.NewTextHandler(io.Discard, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
			if at, ok := strings.CutPrefix(a.Value.String(), "listening for workers on "); ok {
				address = at
			}
			return a
		}})
		config := remote.Config{Listen: "127.0.0.1:0", NoLocal: true, WorkerTimeout: 2 * time.Second, Log: slog.New(log)}
		pool := must(config.Open(db, contest.DefaultLimits(), local.Config{Blobs: blobs}))
		t.Cleanup(pool.Close)

		for _, file := range files {
			file.Address = address
			path := filepath.Join(dir, file.Name)
			must(0, os.WriteFile(path, must(json.Marshal(file)), 0o600))
			ended := make(chan error)
			go func() { ended <- remote.Worker{JoinFile: path, Jobs: 1}.Join(t.Context()) }()
			t.Cleanup(func() {
				if err := <-ended; err != context.Canceled {
					t.Errorf("worker %s: %v", file.Name, err)
				}
			})
		}
		return pool
	})
}
