package entry

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/store/record"
)

// A draft is one entry while it is assembled. Its errors are that entry's
// Problem, and are worded for a teacher.
type draft struct {
	unpacker
	name   string
	place  string
	custom bool

	files    []*file
	notes    []string
	warnings []string

	listed   int   // files and folders met
	surveyed int   // bytes of source searched
	loaded   int64 // bytes read
	// failure is the first error of a read that was made to answer a question.
	failure error
}

func (d *draft) notef(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

func (d *draft) assemble(nodes []node) (Submission, error) {
	if err := d.gather(nodes); err != nil {
		return Submission{}, err
	}
	if d.custom {
		return d.keepAll()
	}
	main, err := d.chooseMain()
	if err = cmp.Or(d.failure, err); err != nil {
		return Submission{}, err
	}
	kept := d.companions(main)
	d.noteOmissions(kept)
	return d.finish(main, kept, commonFolder(kept...))
}

// keepAll assembles an entry with its own commands, whose paths must stay as
// the organiser sees them: only the wrapping of an archive is taken off.
func (d *draft) keepAll() (Submission, error) {
	builds := d.Builds != nil && d.Builds(d.name, d.place)
	kept := where(d.files, func(f *file) bool {
		stale := builds && (f.role == roleImage || product(f.name))
		return !stale && (f.role != roleOmitted || !paperwork(f.name) && !document(f.name))
	})
	if len(kept) == 0 {
		return Submission{}, d.nothingUsable()
	}
	d.noteOmissions(kept)
	d.files = kept
	notes := d.notes
	main, err := d.chooseMain()
	if err != nil {
		main = cmp.Or(append(d.withRole(roleSource), d.files[0])...)
	}
	d.notes = notes
	root := "."
	if main.nesting > 0 {
		root = path.Clean(projectFolders.ReplaceAllString("/"+commonFolder(d.files...), "/") + "/")[1:]
	}
	for _, f := range d.files {
		if f != main || f.name != d.Expected {
			f.name = path.Base(f.path)
		}
	}
	return d.finish(main, d.files, cmp.Or(root, "."))
}

func (d *draft) withRole(r role) []*file {
	return where(d.files, func(f *file) bool { return f.role == r })
}

// content returns the bytes of f. If they cannot be had it records the failure,
// so that a question about a file needs no error of its own.
func (d *draft) content(f *file) []byte {
	if f.data == nil && d.failure == nil {
		if d.loaded += f.size; d.loaded > MaxBytes {
			d.failure = fmt.Errorf("the entry is too large: with %s its files pass the limit of %d MiB", excerpt(f.path), MaxBytes>>20)
			return nil
		}
		f.data, d.failure = f.read(math.MaxInt64)
	}
	return f.data
}

func (d *draft) noteOmissions(kept []*file) {
	isKept := map[*file]bool{}
	for _, f := range kept {
		isKept[f] = true
	}
	omitted := where(d.files, func(f *file) bool {
		stale := f.role != roleSource && sideFolders(f.path) > 0 && !document(f.name)
		return !isKept[f] && f.role != roleIgnored && !stale
	})
	// Sources come first, as the list may be cut short.
	slices.SortStableFunc(omitted, func(a, b *file) int {
		return cmp.Compare(unless(a.role == roleSource), unless(b.role == roleSource))
	})
	var rivals []*file
	for _, f := range omitted {
		alike := d.Expected != "" && extension(f.name) == extension(d.Expected) && strings.Contains(strings.ToLower(f.name), strings.ToLower(stem(d.Expected)))
		if (alike || f.role == roleUnopened) && sideFolders(f.path) == 0 {
			rivals = append(rivals, f)
		}
	}
	if len(rivals) > 0 {
		d.warnings = append(d.warnings, fmt.Sprintf("%s is judged, and not %s, which may be another solution", excerpt(kept[0].name), paths(rivals)))
	}
	if len(omitted) > 0 {
		d.notef("left out, and not counted as source: %s", paths(omitted))
	}
}

// unless turns a preference into a cost.
func unless(preferred bool) int {
	if preferred {
		return 0
	}
	return 1
}

// finish reads the kept files and names them from root.
func (d *draft) finish(main *file, kept []*file, root string) (Submission, error) {
	s := Submission{Prebuilt: main.role == roleImage}
	for _, f := range kept {
		name, err := safePath(strings.TrimPrefix(path.Join(f.folder(), f.name), root+"/"))
		if err != nil {
			return Submission{}, err
		}
		if was := path.Base(f.path); path.Base(name) != was {
			d.notef("%s is taken as %s", excerpt(was), path.Base(name))
		}
		if f == main {
			s.Main = name
		}
		if f.modified.After(s.Modified) {
			s.Modified, s.ModifiedFile = f.modified, name
		}
		s.Files = append(s.Files, record.File{Name: name, Data: d.content(f), Executable: f.executable})
	}
	slices.SortFunc(s.Files, func(a, b record.File) int { return cmp.Compare(a.Name, b.Name) })
	return s, cmp.Or(d.failure, clash(s.Files))
}

// safePath returns a path that every file system accepts, and of which no part
// can be taken for an option or for a file of options.
func safePath(name string) (string, error) {
	const maxElement, maxPath = 255, 768
	elements := strings.Split(name, "/")
	for i, element := range elements {
		if strings.HasPrefix(element, "-") || strings.HasPrefix(element, "@") {
			elements[i] = "_" + element[1:]
		}
		if len(element) > maxElement || len(name) > maxPath {
			return "", fmt.Errorf("the name %s is too long; the limits are %d bytes, and %d with its folders", excerpt(name), maxElement, maxPath)
		}
	}
	return strings.Join(elements, "/"), nil
}

// clash reports files, sorted by name, that could not be written side by side.
func clash(files []record.File) error {
	taken := map[string]bool{}
	for _, f := range files {
		for name := f.Name; name != "."; name = path.Dir(name) {
			if taken[name] {
				return fmt.Errorf("two things in the entry are both named %s; rename or remove one", excerpt(name))
			}
		}
		taken[f.Name] = true
	}
	return nil
}
