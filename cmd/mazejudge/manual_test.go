package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/testdata/need"
)

var (
	consoleBlock       = regexp.MustCompile("(?s)```console\n(.*?)```")
	exitRemark         = regexp.MustCompile(`# exits (\d+)`)
	coordinatorAddress = regexp.MustCompile(`\S*:4222`)
)

// untilServing gives a server a free port, and stops it once it has printed its address.
const untilServing = ` --listen 127.0.0.1:0 >address & { read -r line; kill $!; cat; } <address; rm address; wait $!`

// TestManual types each page's console blocks into one shell, in a folder that
// stands for the checkout. A command must succeed unless its comment says
// otherwise, and must print each line that the page shows after it.
func TestManual(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	for _, page := range manualPages() {
		text := string(must(os.ReadFile(page)))
		if !consoleBlock.MatchString(text) {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			needs(t, "cc")
			if strings.Contains(text, "submissions.zip") {
				needs(t, "javac")
			}
			var steps []string
			for _, block := range consoleBlock.FindAllStringSubmatch(text, -1) {
				steps = append(steps, strings.Split("\n"+block[1], "\n$ ")[1:]...)
			}
			const separator = "\x01"
			script, coordinator := "", freeAddress()
			for _, step := range steps {
				command, _, _ := strings.Cut(step, "\n")
				command = coordinatorAddress.ReplaceAllString(command, coordinator)
				if strings.HasPrefix(command, "mazejudge serve") {
					command = "mkfifo address; " + command + untilServing
				} else if strings.HasPrefix(command, "mazejudge worker join") {
					command += "\ntrap \"kill $!\" EXIT"
				}
				script += command + "\necho \"status $?" + separator + "\"\n"
			}
			shell := exec.Command("sh", "-c", script)
			shell.Dir = manualFolder(t)
			outputs := strings.Split(string(must(shell.CombinedOutput())), separator)

			for i, step := range steps {
				command, shown, _ := strings.Cut(step, "\n")
				status := "0"
				if remark := exitRemark.FindStringSubmatch(command); remark != nil {
					status = remark[1]
				}
				for line := range strings.Lines(shown + "\nstatus " + status) {
					if line = squeeze(line); line != "..." && !strings.Contains(squeeze(outputs[i]), line) {
						t.Fatalf("$ %s\nshould print %q, but printed:\n%s", command, line, outputs[i])
					}
				}
			}
		})
	}
}

var (
	fencedBlock = regexp.MustCompile("(?s)```.*?```")
	localLink   = regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func TestManualLinks(t *testing.T) {
	for _, page := range manualPages() {
		for _, link := range localLink.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			path := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			target, err := os.ReadFile(path)
			if err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !slices.Contains(anchors(string(target)), link[2]) {
				t.Errorf("%s: %s has no heading for #%s", page, path, link[2])
			}
		}
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func manualPages() []string { return append(must(filepath.Glob("../../docs/*.md")), "../../README.md") }

func squeeze(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "─", "")), " ")
}

// manualFolder holds the examples, the README's solvers, and the two files that the guides assume a teacher has downloaded.
func manualFolder(t *testing.T) string {
	dir, download := t.TempDir(), t.TempDir()
	check(copyContest(testdata, filepath.Join(dir, "testdata")))
	check(os.CopyFS(filepath.Join(dir, "solvers"), os.DirFS(filepath.Join(testdata, "potm/entries"))))
	for name, entry := range map[string]string{"onestudent_101_1": "shortest", "twostudent_102_2": "wrong-file"} {
		source := must(os.ReadFile(filepath.Join(testdata, "digits/entries", entry, "Homework2.java")))
		check(os.WriteFile(filepath.Join(download, name+"_Homework2.java"), source, 0o644))
	}
	check(zipFolder(filepath.Join(dir, "submissions.zip"), download))
	check(os.WriteFile(filepath.Join(dir, "gradebook.csv"), []byte("Student,ID,Section,Maze (7)\n\"One, Student\",101,A,\n\"Two, Student\",102,A,\n"), 0o644))
	return dir
}

func TestEveryCommandAndFlagIsDocumented(t *testing.T) {
	reference := string(must(os.ReadFile("../../docs/commands.md")))
	for _, command := range new(session).app().Commands {
		if !strings.Contains(command.Description, "Examples:") {
			t.Errorf("the help of %s has no examples", command.Name)
		}
		if !strings.Contains(reference, "`"+command.Name) {
			t.Errorf("the reference lacks %s", command.Name)
		}
		for _, o := range optionsOf(command) {
			if !strings.Contains(reference, "--"+o.Name) {
				t.Errorf("the reference lacks --%s", o.Name)
			}
		}
	}
}
