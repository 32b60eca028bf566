package store

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

// copyOf returns a copy of a database that a release wrote, such as "2/course".
func copyOf(t *testing.T, released string) string {
	path := filepath.Join(t.TempDir(), "copy.db")
	check(os.WriteFile(path, must(os.ReadFile("../testdata/released/"+released+"/mazejudge.db")), 0o600))
	return path
}

func eachReleased(t *testing.T, test func(t *testing.T, path string)) {
	for _, format := range []string{"1", "2"} {
		found := must(filepath.Glob("../testdata/released/" + format + "/*/mazejudge.db"))
		if len(found) == 0 {
			t.Fatal("no database of format " + format)
		}
		for _, source := range found {
			name := format + "/" + filepath.Base(filepath.Dir(source))
			t.Run(name, func(t *testing.T) { test(t, copyOf(t, name)) })
		}
	}
}

const oldDetails = `score, details ->> 'best_trip', details ->> 'turns', details ->> 'distance'`

// oldTables makes each table of the older formats again from today's. A column named z is compressed.
var oldTables = map[string]string{
	"entries":           `id, name, status FROM entries`,
	"versions":          `id, entry_id, number, origin, digest, form, main, source_bytes, problem, notes, late, modified, removed FROM versions`,
	"receipts":          `id, received, modified_file FROM versions WHERE received NOTNULL`,
	"corrections":       `id, corrects FROM versions WHERE corrects`,
	"worksheet_rows":    `id, submitted, late_by FROM versions WHERE submitted NOTNULL`,
	"rejudges":          `id, rejudge_up_to FROM versions WHERE rejudge_up_to`,
	"builds":            `id, language, build_notes, build_log z FROM versions WHERE language NOTNULL`,
	"disqualifications": `id, disqualified FROM entries WHERE disqualified != ''`,
	"files":             `version_id, name, executable, data z FROM files JOIN contents ON id = content_id`,
	"attachments":       `a.id, entry_id, name, data z FROM attachments a JOIN contents c ON c.id = content_id`,
	"mazes":             `cases.id, digest, rows, cols, best, lower_bound, proven, solution, data z FROM cases JOIN contents c ON c.id = content_id`,
	"optimal_trips":     `id, best_score FROM cases WHERE best_score`,
	"rounds":            `id, kind, path, seed, count, rows, cols, algorithm, loops, keys, time_limit, memory_limit, output_limit, process_limit FROM rounds`,
	"round_sets":        `id, case_set FROM rounds WHERE case_set != ''`,
	"round_mazes":       `* FROM round_cases`,
	"runs": `id, round_id, version_id, case_id, commands_hash, isolation, verdict, message, length, fault, line, col,
		exit_code, cpu, wall, memory, forked FROM runs`,
	"scores":              `id, ` + oldDetails + ` FROM runs WHERE score NOTNULL`,
	"run_workers":         `id, worker FROM runs WHERE worker != ''`,
	"outputs":             `run_id, answer z, stdout z, stderr z FROM outputs`,
	"bench_cases":         `bench_id, position, name, algorithm, digest, rows, cols, best, proven FROM bench_cases`,
	"bench_optimal_trips": `bench_id, position, best_score FROM bench_cases WHERE best_score`,
	"samples":             `bench_id, version_id, baseline, position, pass, verdict, message, length, cpu, wall, memory, forked FROM samples`,
	"sample_scores":       `bench_id, number, ` + oldDetails + ` FROM samples WHERE score NOTNULL`,
	"workers":             `name, secret_hash, removed, platform, isolation, slots, speed, runs, doing, coalesce(seen / 1000000000, 0) FROM workers`,
	"messages":            `id, time, author, asker, receiver, reply_to, text FROM messages`,
	"acts":                `* FROM audit_log`,
	"accounts":            `id, name, folded_name, role, entry, password_hash, token_hash, signed_up, disabled, generation, created FROM accounts WHERE NOT unused`,
}

// dump returns the rows of a query as sorted text, in which no bytes are the same as NULL.
func dump(db querier, query string) []string {
	all := must(scanRows(db, func(rows *sql.Rows, text *string) error {
		columns := must(rows.Columns())
		values := make([]any, len(columns))
		for i := range values {
			values[i] = &values[i]
		}
		err := rows.Scan(values...)
		for i, value := range values {
			data, isBlob := value.([]byte)
			if columns[i] == "z" {
				data = nil
				check(compressed{&data}.Scan(value))
			}
			if isBlob || value == nil {
				value = string(data)
			}
			*text += fmt.Sprintf("%v|", value)
		}
		return err
	}, "SELECT "+query))
	slices.Sort(all)
	return all
}

func tablesOf(db querier) []string {
	return must(scanRows(db, scanColumn[string], `SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name`))
}

// wantWhole checks that a migrated database holds exactly what an old one does.
func wantWhole(t *testing.T, migrated querier, oldPath string) {
	t.Helper()
	old := must(connect(fileURI(oldPath)+"?mode=ro", 1))
	defer old.Close()
	for _, table := range tablesOf(old) {
		columns := "*"
		if table == "receipts" { // The fourth only chose whom to warn of the times in an archive, which no longer count.
			columns = "version_id, received, modified_file"
		}
		want := dump(old, columns+" FROM "+table)
		query, differs := oldTables[table]
		if !differs {
			query = "* FROM " + table
		}
		if got := dump(migrated, query); !slices.Equal(got, want) {
			t.Errorf("%s has %d rows: %.500q\nwant %d: %.500q", table, len(got), got, len(want), want)
		}
	}
	equal(t, dump(migrated, "* FROM pragma_foreign_key_check"), nil)
	equal(t, dump(migrated, "* FROM pragma_integrity_check"), []string{"ok|"})
}

func TestAnOlderFormatIsReadThroughACopyUntilItsFirstWrite(t *testing.T) {
	fresh := must(OpenMemory())
	defer fresh.Close()
	eachReleased(t, func(t *testing.T, path string) {
		original := must(os.ReadFile(path))
		s, other := must(Open(path)), must(Open(path))
		defer s.Close()
		defer other.Close()
		entries := must(other.Entries())
		wantWhole(t, must(s.querier()), path)
		if !bytes.Equal(must(os.ReadFile(path)), original) {
			t.Fatal("reading changed the file")
		}

		check(s.write(func(*sql.Tx) error { return nil }))
		equal(t, must(formatOf(s.file.db)), formatVersion)
		oldPath := filepath.Join(t.TempDir(), "old.db")
		check(os.WriteFile(oldPath, original, 0o600))
		wantWhole(t, s.file.db, oldPath)
		equal(t, dump(s.file.db, "sql FROM sqlite_schema"), dump(fresh.file.db, "sql FROM sqlite_schema"))
		wantSummaries(t, s)

		added := record.Entry{Name: "~last", Status: record.Competing}
		check(s.AddVersion(&added, record.Version{}, nil))
		equal(t, must(other.Entries()), append(entries, added))
	})
}

func TestAReleasedScriptWithASyntaxErrorKeepsItsCompileError(t *testing.T) {
	for stderr, want := range map[string]bool{"a.py: SyntaxError: invalid syntax": true, "IndexError": false} {
		path := copyOf(t, "2/course")
		old := must(connect(fileURI(path)+"?", 1))
		version := must(first(scanRows(old, scanColumn[int64], `SELECT max(version_id) FROM runs JOIN round_sets USING (round_id)
			WHERE maze_set = 'samples' AND verdict = 'accepted'`)))
		must(old.Exec(`UPDATE builds SET language = 'python' WHERE version_id = ?;
			UPDATE runs SET verdict = 'runtime_error' WHERE version_id = ?;
			UPDATE outputs SET stderr = ?`, version, version, []byte(stderr)))
		check(old.Close())
		s := must(Open(path))
		equal(t, must(first(query(s, scanColumn[bool], `SELECT compile_error FROM versions WHERE id = ?`, version))), want)
		check(s.Close())
	}
}

func TestFormat1MarksWhatItLeftOutOrMayHaveMisread(t *testing.T) {
	path := copyOf(t, "1/potm")
	old := must(connect(fileURI(path)+"?", 1))
	must(old.Exec(`UPDATE versions SET place = 'canvas:101', main = '9000105_hw.c' WHERE place = 'entries/golfed.c';
		UPDATE versions SET place = 'canvas:102', main = '9000106_hw.sh', late = true WHERE place = 'entries/hopeful.sh';
		UPDATE versions SET place = 'canvas:103' WHERE place = 'entries/missing-semicolon.c'`))
	check(old.Close())
	s := must(Open(path))
	defer s.Close()
	version := func(name string) record.Version { return must(s.Entry(name)).Versions[0] }
	worked, late, failed := version("golfed"), version("hopeful"), version("missing-semicolon")
	equal(t, []bool{worked.Pinned, failed.Pinned}, []bool{true, false})
	equal(t, []bool{worked.OwnerInDoubt, late.OwnerInDoubt, failed.OwnerInDoubt}, []bool{true, false, false})
}

func TestAKilledMigrationLeavesOneFormatOrTheOther(t *testing.T) {
	if path := os.Getenv("MIGRATE"); path != "" {
		s := must(Open(path))
		fmt.Println("ready")
		check(s.write(func(*sql.Tx) error { return nil }))
		fmt.Println("done")
		select {}
	} else if testing.Short() {
		t.Skip("kills processes for some seconds")
	}
	for _, released := range []string{"1/potm", "2/course"} {
		// More output than SQLite's cache holds, so that the transaction reaches the disk before it ends.
		oldPath := copyOf(t, released)
		old := must(connect(fileURI(oldPath)+"?", 1))
		must(old.Exec(`UPDATE outputs SET stdout = randomblob(8000000 / (SELECT count(*) FROM outputs))`))
		check(old.Close())
		formats := map[int]int{}
		for delay := time.Millisecond; formats[formatVersion] == 0; delay = delay * 2 {
			path := filepath.Join(t.TempDir(), "killed.db")
			check(os.WriteFile(path, must(os.ReadFile(oldPath)), 0o600))
			child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), "MIGRATE="+path)
			out := must(child.StdoutPipe())
			check(child.Start())
			var ready string
			must(fmt.Fscanln(out, &ready))
			if !strings.HasPrefix(ready, "ready") || delay > time.Minute {
				t.Fatalf("the migration said %q, and has had %v", ready, delay)
			}
			time.Sleep(delay)
			check(child.Process.Kill())
			child.Wait()

			s := must(Open(path))
			formats[must(formatOf(s.file.db))]++
			check(s.write(func(*sql.Tx) error { return nil }))
			wantWhole(t, s.file.db, oldPath)
			check(s.Close())
		}
		t.Logf("%s: formats after the kills: %v", released, formats)
	}
}
