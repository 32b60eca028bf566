package entry

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/store/record"
)

// scanBytes scans an archive in memory, which keeps fuzzing fast, and checks
// what the judge relies on in every submission.
func scanBytes(t *testing.T, archive []byte, rules Rules) []Submission {
	r := reader{Rules: rules, ctx: t.Context()}
	u := r.newUnpacker()
	root, err := u.unpack(node{name: "all.zip", place: "/all.zip", size: int64(len(archive)), open: inMemory(archive), packed: true})
	if err != nil {
		return nil
	}
	u.vote(root, 0)
	nodes, err := unwrap(root)
	must(t, err)
	var all []Submission
	r.scan(nodes, true, func(s Submission) bool {
		checkSubmission(t, s)
		all = append(all, s)
		return true
	})
	return all
}

func checkSubmission(t *testing.T, s Submission) {
	texts := append([]string{s.Name, s.Place, s.Problem}, s.Notes...)
	size := 0
	for i, f := range s.Files {
		rooted := "/" + f.Name
		if !fs.ValidPath(f.Name) || f.Name == "." || strings.Contains(rooted, "/-") || strings.Contains(rooted, "/@") || i > 0 && s.Files[i-1].Name >= f.Name {
			t.Fatalf("file %q is unsafe or out of order", f.Name)
		}
		texts, size = append(texts, f.Name), size+len(f.Data)
	}
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
			t.Fatalf("%q is not printable", text)
		}
	}
	hasMain := slices.ContainsFunc(s.Files, func(f record.File) bool { return f.Name == s.Main })
	if s.Name == "" || strings.Contains(s.Name, "/") || s.Place == "" || size > MaxBytes || hasMain == (s.Problem != "") {
		t.Fatalf("ill-formed submission %+v", s)
	}
}

func FuzzArchiveNames(f *testing.F) {
	for kind, names := range []string{
		"one/main.c|one/q.h|two.py|../x|/y",
		"one_LATE_101_5001_Homework2-1.java|one_101_5000_Homework2.java|anon_a_1_b.zip",
		"One_1_assignsubmission_file_/mazesolver.h|One_1_assignsubmission_file_Main.c",
		"p\\src\\-a.c|p/\xD1\xA7\xC9\xFA.txt|p/old/a.c|p/x.zip|submissions/a.c",
	} {
		f.Add(names, uint8(kind))
	}
	inner := tree{"src/main.c": cMain}.zip(f)
	f.Fuzz(func(t *testing.T, names string, kind uint8) {
		var archive bytes.Buffer
		w := zip.NewWriter(&archive)
		for name := range strings.SplitSeq(names, "|") {
			member, err := w.CreateHeader(&zip.FileHeader{Name: name})
			if err != nil {
				return // The name is too long for a zip.
			}
			content := name
			if extension(name) == ".zip" {
				content = inner
			}
			io.WriteString(member, content) // A folder refuses content, as it should.
		}
		must(t, w.Close())
		rules := []Rules{potm, digits, keys, custom}[kind%4]
		got := scanBytes(t, archive.Bytes(), rules)
		if again := scanBytes(t, archive.Bytes(), rules); !reflect.DeepEqual(got, again) {
			t.Fatalf("two scans differ:\n%+v\n%+v", got, again)
		}
	})
}

func FuzzArchive(f *testing.F) {
	f.Add([]byte(nested(f, 3)), uint8(0))
	f.Add([]byte(tree{"a/Homework2.java": homework + homework + "Stack", "a/Stack.java": "class Stack {}", "b": "-> a"}.zip(f)), uint8(1))
	f.Add([]byte(tree{"one_101_5001_mine.h": keysEntry, "one_101_5002_Main.c": keysMain, "a.out": elf}.zip(f)), uint8(2))
	f.Add([]byte(claiming(f, "main.c", 1<<33)), uint8(3))
	f.Fuzz(func(t *testing.T, archive []byte, kind uint8) {
		scanBytes(t, archive, []Rules{potm, digits, keys, custom}[kind%4])
	})
}
