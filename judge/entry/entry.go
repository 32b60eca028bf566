// Package entry finds entries in files, folders and archives, as people hand them in.
//
// Folders, archives and uploads are all seen as trees of nodes that are read on
// demand, so nothing is unpacked to disk. A tree is first split into entries, by
// its top level or by the names that Canvas and Moodle give. For each entry the
// files are then listed (gather), one is chosen as Main (chooseMain), and those
// that can serve Main are kept (companions). Names may be repaired on the way;
// bytes are never altered.
//
// All of this happens outside the sandbox, so it takes time linear in what it
// reads, and stops when its context ends.
package entry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/shell"
	"github.com/mazejudge/mazejudge/store/record"
)

// DeclaredSource is the folder, among a version's files, that holds the source
// from which the organiser says a prebuilt entry or a set of answers was made.
const DeclaredSource = ".source/"

// The limits of one entry. Passing one is that entry's Problem.
const (
	MaxBytes         = 32 << 20  // of the files that are kept
	maxArchiveBytes  = 64 << 20  // of the inner zips and the contents of tar archives, together
	maxUnpackedBytes = 256 << 20 // of all that its tar archives unpack to, kept or not
	maxSurveyBytes   = 4 << 20   // of the sources that are searched to choose among them
	maxFiles         = 10_000    // files and folders, apart from hidden folders and installed packages
	maxNesting       = 3         // archives within one another
	maxDepth         = 32        // folders within one another
)

// Rules say what an entry of one contest looks like.
type Rules struct {
	Languages contest.Languages
	// Expected is the kind's own file, "Homework2.java" or "MazeSolver.h", or "".
	Expected string
	// Sole says that Expected, where it is present, is the whole entry.
	Sole bool
	// Drivers may start an entry, which then needs no start of its own.
	Drivers Drivers
	// IsStarter reports whether a source is an unchanged starter. It may be nil.
	IsStarter func(source []byte) bool
	// Encoding is that of the names in an archive that are not UTF-8, or "".
	Encoding string
	// Main returns which of the named entry's programs is meant. It may be nil.
	Main func(name, place string) Pick
	// Own returns the named entry's own settings. One with commands of its own
	// keeps everything but litter. It may be nil.
	Own func(name, place string) contest.Entry
	// DaysLate returns how many days late a file's time makes the named entry. It may be nil.
	DaysLate func(name, place string) func(time.Time) int
	// Timezone is that of the times in a zip that have none, or nil for the machine's.
	Timezone *time.Location
	// ForEntrant words a Problem for the person who handed the entry in.
	ForEntrant bool
}

// A Pick names the file that starts an entry. The zero value leaves that to the usual rules.
type Pick struct {
	File     string // its path, or the end of that
	Required bool   // an entry without the file has a Problem, where otherwise the usual rules would choose
}

// A Submission is one version of one entry.
type Submission struct {
	Name  string
	Named bool // Name was given outright, as NAME=PATH
	// Place is a clean absolute path, "ZIP!member", "canvas:USERID" or
	// "moodle:PARTICIPANTID". It is "" for files in memory.
	Place string

	// Files are what is built, stored and counted as source. They are sorted,
	// and rooted at the source folder.
	Files []record.File
	// Main names the file that decides the language and that an interpreter
	// starts with. It may lie in a sub-folder.
	Main     string
	Prebuilt bool   // Main is an executable image
	Picked   string // Main's path as it was handed in, if a Pick chose it

	// Attachments are the documents, mazes and other files that are not source.
	Attachments []record.File
	// Latecomers holds the base names of the files that are among them only for being late.
	Latecomers map[string]bool
	// OnlyAttachments says that nothing else was handed in, not even a failed attempt at a program.
	OnlyAttachments bool
	// CanvasPrefix is what Canvas put before the name of the student's newest file, or "".
	CanvasPrefix string

	// Several is set by Open, if what it was given may be more than one entry.
	Several *Several

	Problem  string    // why nothing can be judged, or ""; with a Problem there are no Files
	Notes    []string  // what was renamed, chosen or left out
	Warnings []string  // what the organiser should look at
	Late     bool      // the course system marked it so
	Modified time.Time // of the newest kept file, or of the archive that it came in; zero if unknown
	// ModifiedFile names that file, as in Files, or that archive, or is "".
	ModifiedFile string
}

// A reader is one call of Open, Scan, FromFiles or GuessExpected.
type reader struct {
	Rules
	ctx    context.Context
	single bool // one entry is expected, so it matters if there are several
}

// Open reads the one entry that arg names: PATH or NAME=PATH, where PATH is a
// file, a folder or an archive. An arg that exists is a path even if it holds "=".
func Open(ctx context.Context, arg string, rules Rules) (Submission, error) {
	name, path, err := splitArgument(arg)
	if err != nil {
		return Submission{}, err
	}
	n, err := locate(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Submission{}, fmt.Errorf("there is no file or folder %s", path)
	} else if err != nil {
		return Submission{}, fmt.Errorf("read the entry: %w", err)
	}

	r := reader{Rules: rules, ctx: ctx}
	u := r.newUnpacker()
	defer u.close()
	students, _ := splitCourse([]node{n})
	if len(students) == 0 {
		nodes, ok := r.download(n, u)
		if ok {
			var rest []node
			students, rest = splitCourse(slices.DeleteFunc(nodes, isNoEntry))
			if len(students)+len(rest) > 1 {
				return Submission{}, fmt.Errorf("%s holds %d entries, not one; judge them with `mazejudge run --entries %s`", path, len(students)+len(rest), shell.Quote(path))
			}
		}
	}
	var s Submission
	if len(students) == 1 {
		first := students[0][0]
		s = r.newestProgram(cmp.Or(name, first.student), first.place, r.versions(students[0]))
	} else {
		r.single = true
		s = r.fromNode(cmp.Or(name, entryName(n)), n)
	}
	s.Named = name != ""
	return s, ctx.Err()
}

func splitArgument(arg string) (name, path string, err error) {
	_, statErr := os.Lstat(arg)
	name, path, hasName := strings.Cut(arg, "=")
	name = printable(strings.TrimSpace(name))
	switch {
	case arg == "":
		return "", "", errors.New("an entry's path is empty")
	case statErr == nil || !hasName:
		return "", arg, nil
	case name == "" || path == "":
		return "", "", fmt.Errorf("entry %q: write NAME=PATH, with both parts", arg)
	}
	return name, path, nil
}

// FromFiles makes the entry that a folder of these files would be. An archive
// is passed as a file like any other. Its Place is left to the caller.
func FromFiles(ctx context.Context, name string, files []record.File, rules Rules) (Submission, error) {
	var members []member
	for _, f := range files {
		members = append(members, newMember(f.Name, node{size: int64(len(f.Data)), executable: f.Executable, open: inMemory(f.Data)}))
	}
	s := reader{Rules: rules, ctx: ctx}.fromNode(printable(name), folderOf(members, ""))
	return s, ctx.Err()
}
