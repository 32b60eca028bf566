package live

import (
	"archive/tar"
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

// withTable returns an entry that reads a file of so many bytes, which cannot be compressed.
func withTable(size int) []record.File {
	table := make([]byte, size)
	rand.Read(table)
	return append(program(paints+"cat table.bin >/dev/null\n"), record.File{Name: "table.bin", Data: table})
}

func TestAnEntryHasAQuota(t *testing.T) {
	t.Parallel()
	s := serve(t, smallMazes+"storage = '250KiB'\n")
	greedy, other := s.account("greedy", Entrant), s.account("other", Entrant)
	first := withTable(100 << 10)
	for _, files := range [][]record.File{first, withTable(100 << 10), first} { // The same bytes are stored once.
		must(s.Submit(t.Context(), greedy, files))
	}
	wantRefusal(t, "past the quota", errorOf(s.Submit(t.Context(), greedy, withTable(100<<10))), ErrTooLarge)
	s.submit(greedy, paints)
	must(s.Submit(t.Context(), other, withTable(100<<10)))

	s.write("contest.toml", smallMazes+"storage = '100KiB'\n")
	s.AdoptSettings(t.Context())
	wantRefusal(t, "with nothing left", s.MaySubmit(greedy), ErrTooLarge)
	s.write("contest.toml", smallMazes)
	s.AdoptSettings(t.Context())
	must(s.Submit(t.Context(), greedy, withTable(100<<10)))
}

func TestPastTheQuotaTheOldestLogsGoAndResultsStay(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	s := serve(t, smallMazes)
	noisy := s.account("noisy", Entrant)
	var ids []string
	for range 4 {
		ids = append(ids, s.submit(noisy, paints+"head -c 10000 /dev/urandom >&2\n"))
		s.judged()
	}
	before, used := must(s.History(noisy, TeamID("noisy"))), must(s.db.Storage("noisy"))
	output := func(id string) record.Output { return must(must(s.Trial(noisy, id, Samples)).ReadOutput(0)) }

	s.write("contest.toml", smallMazes+"storage = '250KiB'\n")
	s.await("the logs to go", func() bool { return strings.Contains(string(output(ids[0]).Stderr), "no longer kept") })
	if len(output(ids[0]).Answer) == 0 || len(output(ids[3]).Stderr) != 10000 {
		t.Error("an answer or the newest log has gone")
	}
	want(t, "the results after a restart", must(s.open().History(noisy, TeamID("noisy"))), before)
	if used < 4*1000 || used > 40_000 {
		t.Errorf("the runs and answers are counted as %d bytes", used)
	}
	s.submit(noisy, paints)
}

func TestALanguageWithoutItsToolsIsNotOffered(t *testing.T) {
	tools := t.TempDir()
	t.Setenv("PATH", os.Getenv("PATH")+":"+tools)
	s := serve(t, smallMazes+"[language.rare]\nextensions = ['.rare']\nrun = 'rare-interpreter {main}'\n")
	entrant, files := s.account("entrant", Entrant), []record.File{{Name: "a.rare", Data: []byte("true")}}
	isOffered := func() bool {
		return slices.ContainsFunc(must(s.Info(entrant)).Languages, func(l Language) bool { return l.Name == "rare" })
	}
	isSaid := func() bool {
		return slices.ContainsFunc(must(s.Info(Operator())).Troubles, func(t trouble.Trouble) bool { return strings.Contains(t.Cause, "rare needs rare-interpreter") })
	}
	want(t, "offered, and said", []bool{isOffered(), isSaid()}, []bool{false, true})
	wantRefusal(t, "an upload", errorOf(s.Submit(t.Context(), entrant, files)), ErrInvalid)

	check(os.Symlink("/bin/sh", tools+"/rare-interpreter"))
	s.await("the language", func() bool { return isOffered() && !isSaid() })
	must(s.Submit(t.Context(), entrant, files))
}

func TestUploadsWaitWhileTheDiskIsNearlyFull(t *testing.T) {
	t.Parallel()
	need.OnSmallDisk(t, 32, func(dir string) {
		s := newFolder(t, smallMazes)
		s.dir = dir
		s.write("contest.toml", smallMazes)
		entrant := s.open().account("entrant", Entrant)
		id := s.submit(entrant, paints)

		free := need.Fill(t, dir, 6<<20)
		wantRefusal(t, "an upload that would take the reserve", errorOf(s.Submit(t.Context(), entrant, withTable(2<<20))), ErrUnavailable)
		need.Fill(t, dir, 3<<20)
		wantRefusal(t, "any upload", s.MaySubmit(entrant), ErrUnavailable)
		s.start().judged()
		want(t, "the last upload", must(s.Submission(Operator(), id)).Final.Verdict, record.Accepted)
		want(t, "the trouble", slices.Contains(s.Health(), trouble.LowDisk), true)

		free()
		s.await("the end of the trouble", func() bool { return !slices.Contains(s.Health(), trouble.LowDisk) })
		s.submit(entrant, paints)
	})
}

func TestAnUploadKeepsOnlySoManyNotes(t *testing.T) {
	t.Parallel()
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for i := range 1000 {
		check(w.WriteHeader(&tar.Header{Name: fmt.Sprint("pipe", i), Typeflag: tar.TypeFifo}))
	}
	check(w.Close())
	s := newFolder(t, smallMazes).open()
	entrant := s.account("entrant", Entrant)
	id := must(s.Submit(t.Context(), entrant, []record.File{{Name: "a.tar", Data: archive.Bytes()}})).ID
	want(t, "the notes", len(must(s.Submission(entrant, id)).Notes), 31)
}

func TestTheDefaultStorageFollowsTheMazes(t *testing.T) {
	t.Parallel()
	small, large := newFolder(t, smallMazes).open(), newFolder(t, "[mazes]\ncount = 100\nrows = 75\ncols = 75\n").open()
	want(t, "for small mazes", small.config().Storage, 100*mebibyte)
	if got := large.config().Storage; got < 200*100*75*75 {
		t.Errorf("for large mazes: %d", got)
	}
}
