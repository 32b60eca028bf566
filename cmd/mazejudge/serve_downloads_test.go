package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"html"
	"io"
	"io/fs"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/testdata/need"
)

var (
	noteOnPage  = regexp.MustCompile(`(?m)^  <p(?: class="notice warning")?>(<strong>Warning:</strong> )?(.*)</p>$`)
	orderOnPage = regexp.MustCompile(`name="order" value="(\w+)"`)
)

// download asks the site for a file, and returns it with its notes as a command prints them.
func (s *servedContest) download(browser *http.Client, what string, fields url.Values, gradebook string) (file []byte, notes string) {
	var form bytes.Buffer
	w := multipart.NewWriter(&form)
	for name := range fields {
		w.WriteField(name, fields.Get(name))
	}
	if gradebook != "" {
		must(w.CreateFormFile("gradebook", gradebook)).Write(must(os.ReadFile(filepath.Join(s.dir, gradebook))))
	}
	w.Close()
	reply := must(browser.Post(s.site.String()+"/staff/downloads/"+what, w.FormDataContentType(), &form))
	defer reply.Body.Close()
	file = must(io.ReadAll(reply.Body))
	if strings.HasPrefix(reply.Header.Get("Content-Disposition"), "attachment") {
		return file, ""
	}
	order := orderOnPage.FindSubmatch(file)
	if order == nil {
		s.Fatalf("%s %v gave neither a file nor its notes:\n%s", what, fields, file)
	}
	for _, note := range noteOnPage.FindAllStringSubmatch(string(file), -1) {
		notes += "mazejudge: " + map[bool]string{true: "warning: "}[note[1] != ""] + html.UnescapeString(note[2]) + "\n"
	}
	file, _ = s.download(browser, what, url.Values{"order": {string(order[1])}}, "")
	return file, notes
}

func filesOf(folder fs.FS) map[string]string {
	files := map[string]string{}
	check(fs.WalkDir(folder, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name] = string(must(fs.ReadFile(folder, name)))
		}
		return err
	}))
	return files
}

// unpacked returns the files in an archive, or else the one that it is.
func unpacked(data []byte) map[string]string {
	if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
		return filesOf(archive)
	}
	compressed, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return map[string]string{"": string(data)}
	}
	files, archive := map[string]string{}, tar.NewReader(compressed)
	for header, err := archive.Next(); err != io.EOF; header, err = archive.Next() {
		files[strings.TrimPrefix(must(header, err).Name, "export/")] = string(must(io.ReadAll(archive)))
	}
	return files
}

func TestTheSiteGivesTheFilesAndTheNotesOfTheCommands(t *testing.T) {
	t.Parallel()
	need.Isolation(t, "landlock")
	s := newServedContest(t, "mazejudge", "kind = 'digits'\nroster = 'roster.csv'\n[late]\npercent_per_day = 10\n[mazes]\nseed = 1\ncount = 2\n[live]\nprovisional = 1\n", 0)
	solver := string(must(os.ReadFile(testdata + "/digits/entries/all-floor.sh")))
	s.write("entries/onestudent_101_5001_solver.sh", solver)
	s.write("entries/twostudent_102_5002_solver.sh", solver+"# again\n")
	s.write("entries/threestudent_LATE_103_5003_solver.sh", solver)
	s.write("roster.csv", "student,entry\nStudent One,101\nStudent Two,102\nStudent Three,103\nStudent Four,mistyped\n")
	s.write("book.csv", "Student,ID,Mazes (7)\n\"One, Student\",101,55\n\"Two, Student\",102,EX\n\"Three, Student\",103,\n")
	s.start()
	s.awaitResults(3)
	s.compareDownloads([]downloadCase{
		{"grades", "", "", "grades --format csv", "out.csv", "mistyped"},
		{"gradebook", "", "book.csv", "grades --gradebook book.csv", "out.csv", "Student Three is left out"},
		{"feedback", "", "", "feedback", "out", "the mazes are hidden"},
		{"feedback", "for=canvas&mazes=show", "", "feedback --for canvas --show-mazes", "out.zip", "the mazes are shown"},
		{"report", "", "", "report", "out.html", "mistyped"},
		{"report", "for=public", "", "report --public", "out.html", "consent"},
		{"report", "for=pseudonyms", "", "report --pseudonyms", "out.html", ""},
		{"similar", "", "", "similar", "out.html", ""},
		{"export", "", "", "export", "out", "not finalized"},
	})
}

func TestTheSiteGivesMoodlesFeedbackAndWorksheet(t *testing.T) {
	t.Parallel()
	need.Isolation(t, "landlock")
	s := newServedContest(t, "mazejudge", "kind = 'digits'\n[mazes]\nseed = 1\ncount = 1\n[live]\nprovisional = 1\n", 0)
	s.write("entries/Red_7_assignsubmission_file_solver.sh", "exit 0\n")
	s.write("entries/Blue_8_assignsubmission_file_solver.sh", "exit 0\n")
	s.write("sheet.csv", "Identifier,Full name,Group,Grade\nParticipant 7,Student One,Red,\nParticipant 8,Student Two,Green,\nParticipant 9,Student Three,Blue,\n")
	s.start()
	s.awaitResults(2)
	s.compareDownloads([]downloadCase{
		{"feedback", "for=moodle", "sheet.csv", "feedback --for moodle --gradebook sheet.csv", "out.zip", "no place for the pages of Blue"},
		{"gradebook", "", "sheet.csv", "grades --gradebook sheet.csv", "out.csv", "grades written"},
	})
}

func TestTheSiteGivesAPackagesExport(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	need.Isolation(t, "landlock")
	need.Tool(t, "python3")
	s := servedFolder(t, "mazejudge", t.TempDir())
	must(s.command("init --kind package").Output())
	s.write("entries/solver.py", string(must(os.ReadFile(filepath.Join(s.dir, "problem/submissions/accepted/breadth-first.py")))))
	s.withAccounts(0).start()
	s.awaitResults(1)
	s.compareDownloads([]downloadCase{{"export", "", "", "export", "out", "not finalized"}, {"feedback", "", "", "feedback", "out", "hidden"}})
}

// awaitResults waits for all runs of so many entries. The standings may stay incomplete, if a grade is withheld.
func (s *servedContest) awaitResults(entries int) {
	s.eventually("all runs", func() bool {
		return s.count("judgements") == entries && !bytes.Contains(must(s.command("leaderboard --format json").Output()), []byte(`"pending"`))
	})
}

// A downloadCase is a form of the site, the command that writes the same, and a part of their notes.
type downloadCase struct{ what, form, gradebook, command, out, note string }

// advice is the end of a note, which the site words in its own way.
var advice = regexp.MustCompile(`(?m);[^;\n]*$`)

func (s *servedContest) compareDownloads(cases []downloadCase) {
	registry := must(live.OpenRegistry(s.dir, judge.Options{}, false))
	chair := must(registry.AddAccount(live.Operator(), "chair", live.Organiser, ""))
	registry.Close()
	browser := &http.Client{Jar: must(cookiejar.New(nil))}
	must(browser.PostForm(s.site.String()+"/login", url.Values{"name": {chair.Name}, "password": {chair.Password}})).Body.Close()

	for _, c := range cases {
		file, notes := s.download(browser, c.what, must(url.ParseQuery(c.form)), c.gradebook)
		out := filepath.Join(s.TempDir(), c.out)
		var printed strings.Builder
		process := s.command(c.command + " --out " + out)
		process.Stderr = &printed
		check(process.Run())
		if advice.ReplaceAllString(notes, "") != advice.ReplaceAllString(printed.String(), "") || strings.Contains(notes, " --") || !strings.Contains(notes, c.note) {
			s.Errorf("%s: the site notes\n%sand the command\n%swant the same, with %q", c.command, notes, &printed, c.note)
		}
		got := unpacked(file)
		var want map[string]string
		if data, err := os.ReadFile(out); err == nil {
			want = unpacked(data)
		} else {
			want = filesOf(os.DirFS(out))
		}
		if names := slices.Sorted(maps.Keys(got)); len(got) == 0 || !slices.Equal(names, slices.Sorted(maps.Keys(want))) {
			s.Errorf("%s: the site gives %q, and the command %q", c.command, names, slices.Sorted(maps.Keys(want)))
		}
		for name := range want {
			if got[name] != want[name] {
				s.Errorf("%s: for %q the site gives\n%.500q, and the command\n%.500q", c.command, name, got[name], want[name])
			}
		}
	}
	if left, _ := filepath.Glob(filepath.Join(s.dir, "mazejudge-backups", ".scratch")); left != nil {
		s.Errorf("the export left %s", left)
	}
}
