// Package record defines the facts that a contest keeps. Ranks and grades are
// not among them: they are derived whenever they are asked for.
package record

import "time"

// An Entry is one competitor, with every version that it has handed in.
type Entry struct {
	ID   int64
	Name string
	// Place says where the entry comes from: a path, or "canvas:" or "moodle:"
	// and the student's number. New bytes from the same place are a new version.
	Place    string
	Removed  bool
	Versions []Version // oldest first
}

// A Version is one state of an entry's files.
type Version struct {
	ID     int64
	Number int    // the N of ENTRY@N, from 1
	Digest string // identifies Main, Problem and the files
	Main   string // the file that decides the language and that an interpreter starts with

	SourceBytes int64
	Prebuilt    bool // SourceBytes is the size of an executable

	Problem  string    // why the submission holds nothing that can be judged, or ""
	Notes    []string  // what a grader should know about the files
	Late     bool      // the course system marked it so
	Modified time.Time // when its newest file was changed; zero if unknown
}

// A File is one file of an entry.
type File struct {
	Name       string // relative, with forward slashes
	Data       []byte
	Executable bool
}
