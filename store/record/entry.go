// Package record defines the facts that a contest keeps. Ranks and grades are
// not among them: they are derived whenever they are asked for.
package record

import (
	"slices"
	"strings"
	"time"
)

// A Status says whether an entry takes part in the contest.
type Status string

// The states of an entry.
const (
	Competing Status = "competing"
	Removed   Status = "removed"
	Guest     Status = "guest" // it is there to be benchmarked, and is not part of the contest
	Trial     Status = "trial" // its versions are the solutions that staff try on a server; nor is it part of the contest
)

// An Entry is one competitor, with the versions that it has handed in. A server holds
// only some of them, so one is found by Version, and not by its position.
type Entry struct {
	ID       int64
	Name     string
	Status   Status
	Versions []Version // oldest first

	Disqualified string // the reason, if it was removed for one; for staff only
}

// Version returns the version of a number, or nil if that is not among the Versions.
func (e Entry) Version(number int) *Version {
	if i, found := slices.BinarySearchFunc(e.Versions, number, func(v Version, n int) int { return v.Number - n }); found {
		return &e.Versions[i]
	}
	return nil
}

// Count returns the number of the newest of the Versions, or 0.
func (e Entry) Count() int {
	if len(e.Versions) == 0 {
		return 0
	}
	return e.Versions[len(e.Versions)-1].Number
}

// A Form says what a version's files are.
type Form string

// The forms in which an entry is handed in.
const (
	Source   Form = "source"
	Prebuilt Form = "prebuilt" // an executable whose source is unknown
	Answers  Form = "answers"  // answers that were made on another machine
)

// A Version is one state of an entry's files.
type Version struct {
	ID     int64
	Number int    // the N of ENTRY@N, from 1
	Origin Origin // new bytes from the same one are a new version
	Digest string // identifies the content
	Form   Form
	Main   string // the file that decides the language and that an interpreter starts with

	SourceBytes  int64     // 0 if unknown
	Problem      string    // why the submission holds nothing that can be judged, or ""
	Notes        []string  // what a grader should know about the files
	Late         bool      // the course system marked it so
	Modified     time.Time // when its newest file, or the archive that held that, was changed; zero if unknown
	ModifiedFile string    // the name of that file; "" if unknown
	Received     time.Time // when the judge received it; zero if that was not recorded
	Removed      bool      // the organiser set it aside, so that an older version counts

	Pinned       bool // a Makefile or Cargo.toml beside the same sources makes no new version
	OwnerInDoubt bool // the number in its Origin may be part of a group's name

	Corrects  int           // the number of the earlier version whose time it keeps, or 0
	Worksheet *WorksheetRow // nil unless one has been read

	// The rest is learnt by judging it.
	Built        bool     // its build has ended, well or not
	Language     string   // as its build found it
	BuildNotes   []string // what the judge had to adapt
	CompileError bool     // that is the verdict of its newest run
	RejudgeUpTo  int64    // its runs up to the one with this ID are to be made again
	Rejudges     int      // how often that was asked for
	WantedIn     int64    // the ID of a round in which it is judged although it cannot count, or 0
}

// IsUpload reports whether the version came through the site or the API.
func (v *Version) IsUpload() bool { return v.Origin.IsFrom(Upload) }

// An Origin says where a version's files came from: a path, or a System and whom that knows them by.
type Origin string

// A System is a way of handing in, other than a path.
type System string

// The systems.
const (
	Canvas System = "canvas" // knows students by their user ID
	Moodle System = "moodle" // knows students by their participant number
	Upload System = "upload" // the site or the API, which know the entry's name
)

// Origin returns the origin of what someone handed in through s.
func (s System) Origin(id string) Origin { return Origin(string(s) + ":" + id) }

// ID returns whom s knows the files by, and whether they came through it.
func (o Origin) ID(s System) (string, bool) { return strings.CutPrefix(string(o), string(s)+":") }

// IsFrom reports whether the files came through s.
func (o Origin) IsFrom(s System) bool {
	_, ok := o.ID(s)
	return ok
}

// StudentNumber returns the Canvas user ID or the Moodle participant number, and whether there is one.
func (o Origin) StudentNumber() (string, bool) {
	if number, ok := o.ID(Canvas); ok {
		return number, true
	}
	return o.ID(Moodle)
}

// IsStudent reports whether the files came through Canvas or Moodle.
func (o Origin) IsStudent() bool { return o.IsFrom(Canvas) || o.IsFrom(Moodle) }

// A WorksheetRow is what Moodle's grading worksheet says of when a version was handed in.
type WorksheetRow struct {
	Submitted time.Time      // as the teacher's clock showed it, with UTC for the unknown zone; zero if not given
	LateBy    *time.Duration // after Moodle's due date; nil if it is not known to have one
}

// A Download is what the last download from Canvas or Moodle held for one student.
type Download struct {
	CanvasPrefix    string // the name and numbers with which Canvas began the name of their newest file, or ""
	OnlyAttachments bool   // it held no program, so an earlier version stands
}

// A File is one file of an entry.
type File struct {
	Name       string // relative, with forward slashes
	Data       []byte
	Executable bool
}
