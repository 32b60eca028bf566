package store

import (
	"bytes"
	"database/sql"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestEveryFactSurvivesReopening(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "what? #1 100%")
	check(os.Mkdir(dir, 0o755))
	path := filepath.Join(dir, "mazejudge.db")
	s := must(Open(path))

	entry := record.Entry{Name: "'; DROP TABLE entries; --", Status: record.Competing}
	files := []record.File{{Name: "empty.h"}, {Name: "main.c", Data: []byte("\x00\xff"), Executable: true}}
	check(s.AddVersion(&entry, record.Version{Origin: "canvas:7", Form: record.Source, Problem: "empty"}, nil))
	check(s.AddVersion(&entry, record.Version{Origin: "canvas:7", Digest: "d", Form: record.Prebuilt, Main: "main.c", SourceBytes: 2,
		Notes: []string{"one", "two"}, Late: true, Modified: time.Date(1993, 3, 31, 0, 0, 0, 5, time.UTC)}, files))
	version := entry.Versions[1].ID
	check(s.SaveBuild(record.Build{VersionID: version, Language: "c", Log: []byte("log"), Notes: []string{"note"}}))

	seed, loops, keys := uint64(math.MaxUint64), 0.25, 0
	maze := record.Case{Name: "01", Algorithm: "caves", Digest: "m", Text: []byte("24\n"), Rows: 1, Cols: 2, Route: "E", Best: 1, LowerBound: 1, Proven: true}
	round := record.Round{Kind: "keys", Mazes: []record.Case{maze},
		Plan:   record.Plan{Path: "p", Seed: &seed, Count: 1, Rows: 2, Cols: 3, Algorithm: "caves", Loops: &loops, Keys: &keys},
		Limits: record.Limits{Time: time.Second, Memory: 2, Output: 3, Processes: 4}}
	check(s.SaveRound(&round))

	usage := record.Usage{CPU: 1, Wall: 2, Memory: 3, Forked: true}
	result := Result{
		record.Run{ID: 1, VersionID: version, MazeID: round.Mazes[0].ID, CommandsHash: "r", Isolation: "none", Verdict: record.WrongAnswer,
			Message: "m", Measures: record.Measures{Length: 4}, Fault: "f", Line: 5, Column: 6, ExitCode: 7, Usage: usage},
		record.Output{Answer: []byte("a"), Stdout: []byte("o"), Stderr: []byte("e")}}
	check(s.AddRuns(round.ID, []Result{result}))

	// Adding a maze keeps the round and its runs; a copy of a maze shares its ID.
	maze.Name = "02"
	round.Mazes = append(round.Mazes, maze)
	check(s.SaveRound(&round))
	equal(t, []int64{round.ID, round.Mazes[1].ID}, []int64{1, round.Mazes[0].ID})

	bench := record.Bench{ID: 1, RoundID: round.ID, Purpose: record.Ladder, Kind: "keys", Machine: "m", Isolation: "none", Started: time.Unix(9, 0).UTC(),
		Cases: []record.Case{{Name: "9x9", Algorithm: "prim", Digest: "c", Rows: 9, Cols: 9, Best: 15, Proven: true}, {Name: "3x3", BestScore: 4.5}},
		Samples: []record.Sample{{VersionID: version, Baseline: true, Case: record.StartUp, Pass: 2, Verdict: record.Accepted, Message: "m", Measures: record.Measures{Length: 3}, Usage: usage},
			{VersionID: version, Case: 1, Measures: record.Measures{Score: new(5.5), Details: record.Details{Mouse: &record.Mouse{BestTrip: 5, Turns: 1, Distance: 4}}}}}}
	check(s.AddBench(bench))
	check(s.Close())

	s = must(Open(path))
	defer s.Close()
	built := &entry.Versions[1]
	built.Built, built.Language, built.BuildNotes = true, "c", []string{"note"}
	equal(t, must(s.Entries()), []record.Entry{entry})
	equal(t, must(s.Entry(entry.Name)), entry)
	equal(t, must(s.Files(version)), files)
	equal(t, string(must(s.BuildLog(version))), "log")
	equal(t, must(s.Round()), round)
	equal(t, must(s.Runs(round.ID, version)), []record.Run{result.Run})
	equal(t, must(s.Output(1)), result.Output)
	answers := map[int]string{}
	check(s.EachOutput([]int64{0, 1, 99, 1}, func(i int, out record.Output) { answers[i] = string(out.Answer) }))
	equal(t, answers, map[int]string{1: string(result.Answer), 3: string(result.Answer)})
	equal(t, must(s.LatestBench(record.Ladder)), bench)
	equal(t, must(s.LatestBench(record.Comparison)).ID, 0)
}

func TestRunsAreStoredAllOrNone(t *testing.T) {
	s := must(OpenMemory())
	defer s.Close()
	entry := record.Entry{Name: "bfs"}
	check(s.AddVersion(&entry, record.Version{}, nil))
	round := record.Round{Mazes: []record.Case{{Text: []byte("x")}}}
	check(s.SaveRound(&round))

	good := Result{Run: record.Run{VersionID: entry.Versions[0].ID, MazeID: round.Mazes[0].ID, Verdict: record.Accepted}}
	if err := s.AddRuns(round.ID, []Result{good, {}}); err == nil {
		t.Error("a run of no version was stored")
	}
	equal(t, must(s.LastRun()), 0)
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	execute := func(path, script string) {
		db := must(sql.Open("sqlite3", path))
		must(db.Exec(script))
		check(db.Close())
	}
	tests := []struct {
		name, want string
		create     func(path string)
	}{
		{"text", "not a mazejudge database", func(path string) { check(os.WriteFile(path, []byte("notes\n"), 0o644)) }},
		{"another program's", "not a mazejudge database", func(path string) { execute(path, "CREATE TABLE t (x)") }},
		{"newer", "newer mazejudge (format 99", func(path string) {
			check(must(Open(path)).Close())
			execute(path, "PRAGMA user_version = 99")
		}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "mazejudge.db")
			test.create(path)
			before := must(os.ReadFile(path))
			if _, err := Open(path); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("error = %v, want %q", err, test.want)
			}
			if !bytes.Equal(must(os.ReadFile(path)), before) || len(must(os.ReadDir(dir))) != 1 {
				t.Error("the file or its folder changed")
			}
		})
	}
}

func TestASnapshotShowsOneMoment(t *testing.T) {
	s := must(Open(filepath.Join(t.TempDir(), "a.db")))
	defer s.Close()
	check(s.AddVersion(&record.Entry{Name: "a"}, record.Version{}, nil))
	check(s.Snapshot(func(snapshot *Store) error {
		check(s.AddVersion(&record.Entry{Name: "b"}, record.Version{}, nil))
		equal(t, len(must(snapshot.Entries())), 1)
		equal(t, len(must(s.Entries())), 2)
		if snapshot.SetStatus(1, record.Removed) == nil {
			t.Error("a snapshot took a write")
		}
		return nil
	}))
}

func TestVersionsAreNumberedByTheDatabase(t *testing.T) {
	s := must(OpenMemory())
	defer s.Close()
	e := record.Entry{Name: "a"}
	check(s.AddVersion(&e, record.Version{}, nil))
	stale := must(s.Entries())[0]
	check(s.AddVersion(&e, record.Version{}, nil))
	check(s.AddVersion(&stale, record.Version{}, nil))
	equal(t, stale, must(s.Entries())[0])
	equal(t, stale.Versions[2].Number, 3)
}

func TestARoundOnOtherMazesLeavesTheContestsOwn(t *testing.T) {
	s := must(OpenMemory())
	defer s.Close()
	final, samples := record.Round{Kind: "potm"}, record.Round{Kind: "potm", Set: "samples"}
	check(s.SaveRound(&final))
	check(s.SaveRound(&samples))
	equal(t, must(s.Round()), final)
	equal(t, must(s.RoundOn("samples")), samples)
}

func TestANewDatabaseIsPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	s := must(Open(path))
	defer s.Close()
	check(s.AddVersion(&record.Entry{Name: "a"}, record.Version{}, nil))
	for _, file := range []string{path, path + "-wal"} {
		equal(t, must(os.Stat(file)).Mode().Perm(), 0o600)
	}
}

func TestAFileThatMovesToANetworkLosesItsLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	for _, journal := range []string{"wal", "delete"} {
		s := must(Open(path))
		s.file.journal = journal
		check(s.AddVersion(&record.Entry{Name: journal}, record.Version{}, nil))
		_, err := os.Stat(path + "-wal")
		equal(t, err == nil, journal == "wal")
		check(s.Close())
	}
	equal(t, isOnNetwork(path), false)
}

func TestContentIsStoredOnceAndCompressed(t *testing.T) {
	s := must(OpenMemory())
	defer s.Close()
	files := []record.File{{Name: "a.c", Data: bytes.Repeat([]byte("int x;\n"), 100_000)}}
	for _, name := range []string{"a", "b"} {
		e := record.Entry{Name: name}
		check(s.AddVersion(&e, record.Version{}, files))
		equal(t, must(s.Attach(e.ID, files)), files)
		equal(t, must(s.Attach(e.ID, files)), nil)
		equal(t, must(s.Files(e.Versions[0].ID)), files)
		equal(t, must(s.Attachments(e.ID)), files)
	}
	if sizes := must(query(s, scanColumn[int], `SELECT length(data) FROM contents`)); len(sizes) != 1 || sizes[0] > 1000 {
		t.Errorf("the stored contents have the sizes %v", sizes)
	}
}

func TestEachWriteNamesWhatItChanged(t *testing.T) {
	s := must(OpenMemory())
	defer s.Close()
	a, b, round := record.Entry{Name: "a"}, record.Entry{Name: "b"}, record.Round{Mazes: []record.Case{{}}}
	var revision int64
	want := func(err error, topic Topic, entry string, version int) {
		t.Helper()
		check(err)
		changes := must(s.ChangesAfter(revision))
		revision = changes[0].Revision
		if !slices.Equal(changes, []Change{{topic, entry, version, revision}}) {
			t.Errorf("got %v, want a change of %s %s@%d", changes, topic, entry, version)
		}
	}
	want(s.AddVersion(&a, record.Version{}, nil), EntryTopic, "a", 1)
	want(s.AddVersion(&b, record.Version{}, nil), EntryTopic, "b", 1)
	want(s.SaveRound(&round), ContestTopic, "", 0)
	want(s.AddRuns(round.ID, []Result{{Run: record.Run{VersionID: 1, MazeID: 1, Verdict: record.Accepted}}}), EntryTopic, "a", 1)
	want(s.Rejudge(b.ID), EntryTopic, "b", 0)
	want(s.Disqualify(a.ID, "copied"), EntryTopic, "a", 0)
	want(s.AddChoice(record.Choice{Entry: "b", Time: time.Now()}), EntryTopic, "b", 0)
	want(s.SaveExtension(record.Extension{Entry: "c"}), EntryTopic, "c", 0)
	want(s.SaveAccount(&record.Account{Created: time.Now()}), AccountsTopic, "", 0)
	want(s.AddMessage(&record.Message{Time: time.Now()}), MessagesTopic, "", 0)
}
