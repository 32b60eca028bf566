package entry

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/store/record"
)

// A draft is one entry while it is assembled. Its errors are that entry's
// Problem, and are worded for a teacher unless the Rules say otherwise. A Problem is part of a
// version's digest, so new words for it would make stored work look as if it were handed in again.
type draft struct {
	reader
	name, place string
	own         contest.Entry
	archives    *unpacker

	files           []*file
	picked          *file // the one that Rules.Main names, or nil
	main            *file // the one that was chosen, or nil
	notes, warnings []string

	listed   int   // files and folders met
	surveyed int   // bytes of source searched
	loaded   int64 // bytes read
	// failure is the first error of a read that was made to answer a question.
	failure error
}

// maxNotes bounds what is stored with a version, and so stays in a server's memory.
const maxNotes = 30

func (d *draft) notef(format string, args ...any) {
	if len(d.notes) < maxNotes {
		d.notes = append(d.notes, fmt.Sprintf(format, args...))
	} else if len(d.notes) == maxNotes {
		d.notes = append(d.notes, "further notes are left out")
	}
}

func (d *draft) withRole(r role) []*file {
	return where(d.files, func(f *file) bool { return f.role == r && !f.starter })
}

// stopped reports whether the entry has failed or the caller has cancelled.
func (d *draft) stopped() bool {
	d.failure = cmp.Or(d.failure, d.ctx.Err())
	return d.failure != nil
}

// content returns the bytes of f. If they cannot be had it records the failure,
// so that a question about a file needs no error of its own.
func (d *draft) content(f *file) []byte {
	if f.data != nil || d.stopped() {
		return f.data
	}
	d.loaded += f.size
	if d.loaded > MaxBytes {
		d.failure = fmt.Errorf("the entry is too large: with %s its files pass the limit of %d MiB", excerpt(f.path), MaxBytes>>20)
		return nil
	}
	f.data, d.failure = f.read(math.MaxInt64)
	return f.data
}

func (r reader) fromNode(name string, n node) Submission {
	if n.list != nil {
		n.name = "" // Files are named from inside the entry's folder.
	}
	return r.submission(name, n.place, []node{n})
}

// gather lists the files of an entry. An archive among them is opened only while no
// program has turned up, since one beside the source is a backup or holds samples.
func (d *draft) gather(nodes []node) error {
	for _, n := range nodes {
		if err := d.enter(n); err != nil {
			return err
		}
	}
	for d.wantsArchives() {
		archives := d.withRole(roleUnopened)
		d.files = where(d.files, func(f *file) bool { return f.role != roleUnopened })
		for _, z := range archives {
			if z.nesting == maxNesting {
				return fmt.Errorf("the archive is refused: with %s, archives lie within archives more than %d deep", excerpt(z.name), maxNesting)
			}
			folder, err := d.archives.unpack(z.node)
			if err != nil {
				return err
			}
			folder.name = ""
			at := z.location
			at.path, at.nesting = path.Join(z.folder, stem(z.name)), z.nesting+1
			if len(archives) == 1 && len(d.files) == 0 {
				at = location{nesting: at.nesting}
			}
			at.archive = cmp.Or(z.archive, &z.node)
			if err := d.walk(folder, at); err != nil {
				return err
			}
		}
	}
	slices.SortStableFunc(d.files, func(a, b *file) int { return cmp.Compare(a.path, b.path) })
	return nil
}

func (d *draft) wantsArchives() bool {
	switch {
	case len(d.withRole(roleUnopened)) == 0:
		return false
	case d.own.HasCommands():
		return !slices.ContainsFunc(d.files, func(f *file) bool { return f.role != roleUnopened && !document(f.name) })
	case d.Expected != "":
		return len(d.copiesOfExpected()) == 0
	}
	return len(d.withRole(roleSource)) == 0
}

// enter walks a node that was handed in. A program that was handed in by itself may be hidden.
func (d *draft) enter(n node) error {
	if n.refusal == nil && n.list == nil && !systemLitter(n.name) && (programName(n.name) || n.isArchive()) {
		return d.add(n, location{path: n.name})
	}
	return d.walk(n, location{path: n.name})
}

func (d *draft) walk(n node, at location) error {
	switch {
	case d.stopped():
		return d.failure
	case at.inVenv && errors.Is(n.refusal, errLink):
		return d.add(n, at) // Every environment has links, which are left out as those in a folder are.
	case n.refusal != nil:
		return n.refusal
	case IsSystemLitter(n.name):
		return nil
	case n.list == nil:
		return d.add(n, at)
	case d.archives.skips(n.name):
		d.noteInstalled(at.path)
		return nil
	case strings.Count(at.path, "/") >= maxDepth:
		return fmt.Errorf("%s lies more than %d folders deep", excerpt(at.path), maxDepth)
	}
	children, err := n.list()
	if err != nil {
		return unreadable(excerpt(cmp.Or(at.path, "the folder")), err)
	}
	isVenv := slices.ContainsFunc(children, func(n node) bool { return n.name == "pyvenv.cfg" })
	if isVenv && d.own.HasCommands() {
		at.inVenv = true
	} else if isVenv {
		d.noteInstalled(path.Join(at.path, "lib"))
		children = slices.DeleteFunc(children, func(n node) bool { return venvPart(n.name) })
	}
	d.listed += len(children)
	if d.listed > maxFiles {
		return fmt.Errorf("the entry holds more than the limit of %d files and folders", maxFiles)
	}
	if sideFolder(path.Base(at.path)) {
		at.sideFolders, at.sideFolder = at.sideFolders+1, at.path
	}
	for _, child := range children {
		inside := at
		inside.path = path.Join(at.path, child.name)
		if err := d.walk(child, inside); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) noteInstalled(folder string) {
	d.notef("%s is left out: installed packages do not reach the program", excerpt(folder))
}

func (d *draft) add(n node, at location) error {
	if n.open == nil {
		d.notef("%s is left out: it is a link, a pipe or a device, not a file", excerpt(at.path))
		return nil
	}
	f := &file{node: n, location: at, folder: path.Dir(at.path)}
	if at.archive != nil {
		f.modified = at.archive.modified
	}
	d.files = append(d.files, f)
	err := d.classify(f)
	if d.IsStarter != nil && !d.own.HasCommands() && isGeneric(f.name) && !courseFile(f.name) && (f.role == roleSource || header(f.name)) {
		f.starter = d.IsStarter(d.content(f))
	}
	return err
}

// submission makes one entry of nodes.
func (r reader) submission(name, place string, nodes []node) Submission {
	d := draft{reader: r, name: name, place: place, archives: r.newUnpacker()}
	defer d.archives.close()
	if r.Own != nil {
		d.own = r.Own(name, place)
	}
	d.archives.keepsInstalled = d.own.HasCommands()
	s, err := d.assemble(nodes)
	if err != nil {
		s = Submission{Problem: err.Error()}
		if d.ForEntrant && (d.Main == nil || !strings.HasSuffix(s.Problem, pickMain)) { // Whoever can pick a file is told how.
			s.Problem = ForEntrant(s.Problem)
		}
	}
	if d.picked != nil {
		s.Picked = d.picked.path
	}
	if r.single && d.failure == nil {
		s.Several = d.several(err)
	}
	s.Attachments, s.Latecomers = d.attachments(s.Files), d.latecomers()
	s.OnlyAttachments = len(s.Attachments) > 0 && d.holdsOnlyAttachments(err)
	s.Name, s.Place, s.Notes, s.Warnings = cmp.Or(strings.TrimSpace(name), "unnamed"), place, d.notes, d.warnings
	if looksGarbled(s.Name) {
		s.Warnings = append(s.Warnings, "the name looks garbled; "+text.Advice)
	}
	return s
}

func (d *draft) assemble(nodes []node) (Submission, error) {
	if err := d.gather(nodes); err != nil {
		return Submission{}, err
	}
	if err := d.pick(); err != nil {
		return Submission{}, err
	}
	if d.own.HasCommands() {
		return d.keepAll()
	}
	main, err := d.chooseMain()
	if err != nil {
		return Submission{}, cmp.Or(d.failure, err)
	}
	d.main = main
	kept := d.withoutLatecomers(main, d.companions(main))
	d.noteOmissions(main)
	root := commonFolder(kept)
	return d.finish(main, kept, root, d.packageFolder(main, kept, root))
}

// keepAll assembles an entry with its own commands, whose paths must stay as
// the organiser sees them: only the wrapping of an archive is taken off.
func (d *draft) keepAll() (Submission, error) {
	kept := where(d.files, func(f *file) bool {
		stale := d.own.Build != "" && (f.role == roleImage || buildProduct(f.name)) // Old products would mislead the build.
		return f == d.picked || !stale && (f.role != roleOmitted || !paperwork(f.name) && !document(f.name))
	})
	if len(kept) == 0 {
		return Submission{}, d.nothingUsable()
	}
	all, notes := d.files, d.notes
	d.files = kept
	main, err := d.chooseMain()
	if err != nil {
		main = cmp.Or(append(d.withRole(roleSource), kept[0])...)
	}
	d.files, d.notes = all, notes // The choice decides nothing, so it is not noted.
	kept = d.withoutLatecomers(main, markKept(kept))
	d.noteOmissions(main)
	root := "."
	if main.nesting > 0 {
		root = path.Clean(projectFolders().ReplaceAllString("/"+commonFolder(kept), "/") + "/")[1:]
	}
	for _, f := range kept {
		if f != main || f.name != d.Expected {
			f.name = path.Base(f.path)
		}
	}
	return d.finish(main, kept, cmp.Or(root, "."), "")
}

func (d *draft) noteOmissions(main *file) {
	omitted := where(d.files, func(f *file) bool {
		stale := f.role != roleSource && f.sideFolders > 0 && !document(f.name)
		return !f.kept && !f.latecomer && f.role != roleIgnored && !stale
	})
	if len(omitted) == 0 {
		return
	}
	// Sources come first, as the list may be cut short.
	isSource := func(f *file) bool { return f.role == roleSource }
	d.notef("left out, and not counted as source: %s", paths(append(where(omitted, isSource), slices.DeleteFunc(slices.Clone(omitted), isSource)...)))

	rivals := where(omitted, func(f *file) bool {
		alike := d.Expected != "" && extension(f.name) == extension(d.Expected) && hasStem(f.name, d.Expected)
		return (alike || f.role == roleUnopened) && f.sideFolders == 0 && !(f.starter && main.name == d.Expected)
	})
	if len(rivals) > 0 {
		d.warnings = append(d.warnings, fmt.Sprintf("%s is judged, and not %s, which may be another solution", excerpt(main.name), paths(rivals)))
	}
}

// finish reads the kept files, and names them with prefix in place of root.
func (d *draft) finish(main *file, kept []*file, root, prefix string) (Submission, error) {
	s := Submission{Prebuilt: main.role == roleImage}
	for _, f := range kept {
		// No part of a path may be taken for an option, or for a file of options.
		name := optionMarks.Replace("/" + prefix + strings.TrimPrefix(path.Join(f.folder, f.name), root+"/"))[1:]
		if len(name) > maxPath || slices.ContainsFunc(strings.Split(name, "/"), func(e string) bool { return len(e) > maxElement }) {
			return Submission{}, fmt.Errorf("the name %s is too long; the limits are %d bytes, and %d with its folders", excerpt(name), maxElement, maxPath)
		}
		if path.Base(name) != path.Base(f.path) {
			d.notef("%s is taken as %s", excerpt(path.Base(f.path)), path.Base(name))
		}
		if f == main {
			s.Main = name
		}
		if f.modified.After(s.Modified) {
			s.Modified, s.ModifiedFile = f.modified, name
			if f.archive != nil {
				s.ModifiedFile = f.archive.name
			}
		}
		s.Files = append(s.Files, record.File{Name: name, Data: d.content(f), Executable: f.executable})
	}
	slices.SortFunc(s.Files, func(a, b record.File) int { return cmp.Compare(a.Name, b.Name) })
	d.warnOfCodeInNames(s.Files)
	if d.failure != nil {
		return Submission{}, d.failure
	}
	return s, clash(s.Files)
}

var optionMarks = strings.NewReplacer("/-", "/_", "/@", "/_")

// warnOfCodeInNames looks for a way around the size of the source, which breaks
// ties and counts only the contents of files.
func (d *draft) warnOfCodeInNames(files []record.File) {
	const ordinary = 80 // characters in a name, and in all the names of a tiny program
	var names, contents int
	var all, odd []string
	for _, f := range files {
		names, contents, all = names+len(f.Name), contents+len(f.Data), append(all, f.Name)
		if strings.ContainsAny(f.Name, `;{}|<>"`) || utf8.RuneCountInString(path.Base(f.Name)) > ordinary {
			odd = append(odd, f.Name)
		}
	}
	if names > max(ordinary, contents/2) {
		odd = all
	}
	if odd != nil {
		d.warnings = append(d.warnings, "its file names may hide code, and do not count as source: "+enumerate(odd))
	}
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
