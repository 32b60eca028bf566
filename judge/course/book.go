package course

import "github.com/mazejudge/mazejudge/judge/internal/identity"

// A Grade is what one student has earned.
type Grade struct {
	Student, Entry string
	// Place is that of the entry's version, such as "canvas:USERID", if the student
	// handed it in there. With any other Place, or none, the name must match.
	Place    string
	Points   float64
	Feedback string // written into an empty comment, as it is
	Note     string // written with a mark, by which a later fill replaces it
}

// A gradebook is a sheet as one course system lays it out.
type gradebook struct {
	system   string // as it begins a Place
	column   int    // for the grade
	feedback int    // or -1
	students []student

	separator string // of decimals
	isUTF8    bool
}

// A student is one row of a gradebook.
type student struct {
	identity.Person
	line      int
	anonymous bool   // the Name is only an identifier
	group     string // in Moodle, if work is handed in by groups

	grade, comment, maximum string
	caution                 string // why an upload may not take this row's grade
}
