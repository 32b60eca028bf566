package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/entry"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/internal/shell"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Submission is a version that may or may not be stored yet. If its Received
// is zero, it is received when it is stored.
type Submission struct {
	Name    string
	Named   bool // the name was given outright
	Version record.Version
	Files   []record.File

	Attachments []record.File
	latecomers  map[string]bool // see entry.Submission
	download    record.Download
	previous    record.Download // what the download before it held
	kind        *kind.Kind
}

// An Argument is an ENTRY on a command line: files that were read, or else a stored entry.
type Argument struct {
	Read   *Submission
	Stored Ref
	// Corrects is the number of the version whose time Read keeps, or 0.
	Corrects int

	picked bool // Read has the file that --main names
}

// A Reader reads the submissions to one contest.
type Reader struct {
	folder Folder
	kind   *kind.Kind
	rules  entry.Rules
	stored map[record.Origin]bool // nil unless what is read will be stored; see Remembering
}

// NewReader returns a Reader for what an entrant tries or uploads in a contest of the given kind.
func NewReader(f Folder, k *kind.Kind) Reader {
	own := func(name, origin string) contest.Entry {
		v := record.Version{Origin: record.Origin(origin)}
		return f.own(record.Entry{Name: name, Versions: []record.Version{v}}, v)
	}
	rules := entry.Rules{Expected: k.Expected, Sole: k.Sole, Drivers: f.drivers, IsStarter: k.IsStarter, Encoding: f.Settings.Encoding,
		Own: own, Languages: slices.DeleteFunc(f.Settings.Languages(), func(l contest.Language) bool { return l.Name == contest.HeaderLanguage }),
		DaysLate: func(name, origin string) func(time.Time) int { return daysLate(f.Settings, name, origin) }, Timezone: f.Settings.Timezone, ForEntrant: true}
	rules.Main = func(name, origin string) entry.Pick { return entry.Pick{File: own(name, origin).Main, Required: true} }
	return Reader{folder: f, kind: k, rules: rules}
}

// pickedNote begins the note of a version whose main file was picked on the command line. The file's path follows.
const pickedNote = "--main picked "

// Remembering returns a Reader for what the organiser stores. It goes on with what --main picked for
// the stored entries, so that reading the same origin again does not switch to another program.
func (r Reader) Remembering(stored []record.Entry) Reader {
	picked := map[record.Origin]string{} // by origin
	r.stored, r.rules.ForEntrant = map[record.Origin]bool{}, false
	for _, e := range stored {
		for _, v := range e.Versions {
			r.stored[v.Origin] = r.stored[v.Origin] || v.Problem == ""
			for _, note := range v.Notes {
				if file, ok := strings.CutPrefix(note, pickedNote); ok && !v.Removed {
					picked[v.Origin] = file
				}
			}
		}
	}
	setting := r.rules.Main
	r.rules.Main = func(name, origin string) entry.Pick {
		if pick := setting(name, origin); pick.File != "" || len(picked) == 0 {
			return pick
		}
		return entry.Pick{File: picked[r.storedOrigin(origin)]}
	}
	return r
}

// Arguments resolves each PATH, NAME=PATH, or ENTRY or ENTRY@N among the stored entries.
func (r Reader) Arguments(ctx context.Context, args []string, stored []record.Entry) (arguments []Argument, err error) {
	for _, arg := range args {
		if r.stored != nil && isBystander(arg, args) {
			r.folder.Notify("%s is not an entry, and is left out", arg)
			continue
		}
		a, err := r.argument(ctx, arg, stored)
		if err != nil {
			return nil, err
		}
		arguments = append(arguments, a)
	}
	return arguments, r.checkMainFlag(arguments)
}

// isBystander reports whether arg is a file that a pattern such as solvers/* brought along with the entries beside it.
func isBystander(arg string, args []string) bool {
	info, err := os.Stat(arg)
	return err == nil && !info.IsDir() && slices.ContainsFunc(args, func(other string) bool {
		return filepath.Dir(other) == filepath.Dir(arg) && entry.Accompanies(info.Name(), filepath.Base(other))
	})
}

// checkIsEntry refuses a path that holds mazes, or several programs, since one entry that fails would be stored for it.
// It lets pass what was given a name, and what has been an entry before.
func (r Reader) checkIsEntry(path string, read entry.Submission) error {
	if read.Named || r.folder.Options.Main != "" || r.stored[r.storedOrigin(read.Place)] {
		return nil
	} else if read.OnlyAttachments && kind.HoldsMazes(path) {
		return fmt.Errorf("%s is not a program; to judge entries on your own mazes, write --mazes %s", path, shell.Quote(path))
	} else if read.Several == nil {
		return nil
	}
	s, folder := read.Several, path
	if !entry.IsArchive(path) && disk.Exists(filepath.Join(path, s.Folder)) {
		folder = filepath.Join(path, s.Folder)
	}
	found := fmt.Sprintf("%s holds %d programs, such as %s and %s", path, len(s.Programs), s.Programs[0], s.Programs[1])
	switch {
	case r.stored == nil && !entry.IsArchive(path):
		r.folder.Warn("%s, and is taken as one entry; to try each, write %s/*", found, shell.Quote(filepath.Clean(folder)))
	case r.stored == nil:
	case !s.Evident:
		r.folder.Warn("%s, and only %s is judged; `mazejudge run --entries %s` makes an entry of each", found, read.Main, shell.Quote(folder))
	default:
		return fmt.Errorf("%s, so nothing was stored.\nTo judge each as an entry of its own: mazejudge run --entries %s\n"+
			"If they are one entry, add the file that starts it: --main %s", found, shell.Quote(folder), shell.Quote(s.Programs[0]))
	}
	return nil
}

// checkMainFlag refuses a --main that picked nothing.
func (r Reader) checkMainFlag(arguments []Argument) error {
	main := r.folder.Options.Main
	if main == "" || slices.ContainsFunc(arguments, func(a Argument) bool { return a.picked }) {
		return nil
	}
	return fmt.Errorf("--main %s must name one file in an entry that is given by its path, as in `mazejudge run FOLDER --main FILE`", main)
}

func (r Reader) argument(ctx context.Context, arg string, stored []record.Entry) (Argument, error) {
	if !disk.Exists(arg) {
		ref, err := find(stored, arg)
		if err == nil {
			return Argument{Stored: ref}, nil
		} else if len(stored) > 0 && !strings.ContainsAny(arg, "=/.") {
			return Argument{}, fmt.Errorf("there is no file %s, and %w", arg, err)
		}
	}
	path, _ := disk.RealPath(arg)
	if path == r.folder.Path(EntriesFolder) {
		return Argument{}, fmt.Errorf("%s is the folder of all entries, not one entry; `mazejudge run` alone judges them", arg)
	}
	if main := r.folder.Options.Main; main != "" {
		rules := r.rules
		rules.Main = func(_, _ string) entry.Pick { return entry.Pick{File: main} }
		read, err := entry.Open(ctx, arg, rules)
		if err != nil {
			return Argument{}, err
		} else if read.Picked != "" {
			read.Notes = append(read.Notes, pickedNote+read.Picked)
			return Argument{Read: r.submission(read), picked: true}, nil
		}
	}
	read, err := entry.Open(ctx, arg, r.rules)
	if err != nil {
		return Argument{}, err
	}
	return Argument{Read: r.submission(read)}, r.checkIsEntry(arg, read)
}

// Upload reads the files that were sent for an entry at some time.
func (r Reader) Upload(ctx context.Context, name string, files []record.File, received time.Time) (*Submission, error) {
	r.rules.Main, r.rules.Own = nil, nil // an upload gets no settings of its own
	read, err := entry.FromFiles(ctx, name, files, r.rules)
	s := r.submission(read)
	v := &s.Version
	v.Origin, v.Received, v.Modified, v.ModifiedFile, v.Late = record.Upload.Origin(name), received, received, "", false
	v.Digest = program.Digest(s.Files, v.Main, v.Problem)
	return s, err
}

// Scan yields the submissions in a folder or archive, one at a time.
func (r Reader) Scan(ctx context.Context, path string) iter.Seq2[*Submission, error] {
	return func(yield func(*Submission, error) bool) {
		for read, err := range entry.Scan(ctx, path, r.rules) {
			if !yield(r.submission(read), cmp.Or(ctx.Err(), err)) {
				return
			}
		}
	}
}

func (r Reader) submission(read entry.Submission) *Submission {
	s := &Submission{Name: read.Name, Named: read.Named, Files: read.Files, Version: record.Version{
		Origin: r.storedOrigin(read.Place), Form: record.Source, Main: read.Main, SourceBytes: totalSize(r.rules.Drivers.For(read.Main).Without(read.Files)),
		Problem: read.Problem, Notes: read.Notes, Late: read.Late, Modified: read.Modified, ModifiedFile: read.ModifiedFile}}
	s.Attachments, s.latecomers, s.kind = read.Attachments, read.Latecomers, r.kind
	s.download = record.Download{CanvasPrefix: read.CanvasPrefix, OnlyAttachments: read.OnlyAttachments}
	if read.Prebuilt {
		s.Version.Form = record.Prebuilt
	}
	for _, warning := range read.Warnings {
		r.folder.Warn("%s: %s", read.Name, warning)
	}
	return s
}

func (r Reader) storedOrigin(place string) record.Origin {
	if origin := record.Origin(place); origin.IsStudent() {
		return origin
	}
	return record.Origin(r.folder.relative(place))
}

func totalSize(files []record.File) (size int64) {
	for _, f := range files {
		size += int64(len(f.Data))
	}
	return size
}

// findIn returns the newest version of e that s repeats, or nil. The same bytes cannot
// become late by being handed in again, but an extension can make them punctual.
func (s *Submission) findIn(e *record.Entry) *record.Version {
	for i, v := range slices.Backward(e.Versions) {
		if v.Origin == s.Version.Origin && v.Digest == s.Version.Digest && (!v.Late || s.Version.Late) {
			return &e.Versions[i]
		}
	}
	return nil
}

// complete adds what depends on whose s is: the source that contest.toml
// declares for that entry, and then the digest.
func (s *Submission) complete(f Folder, owner record.Entry) error {
	v := &s.Version
	if v.Form == record.Answers && len(owner.Versions) > 0 {
		v.SourceBytes = score.Newest(owner).SourceBytes
	}
	owner.Versions = append(slices.Clip(owner.Versions), *v)
	if path := f.own(owner, *v).Source; path != "" {
		source, err := ReadSource(f.Path(path))
		if err != nil {
			return fmt.Errorf("%s: entry.%s.source: %w", contest.FileName, owner.Name, err)
		}
		s.Files, v.SourceBytes = append(s.Files, source...), totalSize(source)
		if v.Form == record.Prebuilt {
			v.Form = record.Source
		}
	}
	v.Digest = program.Digest(s.Files, v.Main, v.Problem)
	return nil
}

// ReadSource reads a file, or the visible files below a folder, as a declared source.
func ReadSource(path string) (files []record.File, err error) {
	root, err := disk.RealPath(path)
	if err != nil {
		return nil, err
	}
	size := 0
	err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		hidden := err == nil && path != root && strings.HasPrefix(d.Name(), ".")
		switch {
		case hidden && d.IsDir():
			return fs.SkipDir
		case err != nil || hidden || !d.Type().IsRegular():
			return err
		}
		data, err := disk.ReadSmallFile(path)
		size += len(data)
		if size > entry.MaxBytes {
			return fmt.Errorf("%s holds more than the limit of %s", root, contest.FormatSize(entry.MaxBytes))
		}
		files = append(files, record.File{Name: entry.DeclaredSource + strings.TrimPrefix(path, filepath.Dir(root)+"/"), Data: data})
		return err
	})
	return files, err
}

// answers reads a folder of answers that were made on another machine. Each
// file is named for its maze, and is kept under the maze's digest, so that it
// is never checked against another maze of the same name.
func (r Reader) answers(dir, name string, mazes []record.Case) (*Submission, error) {
	paths, err := disk.List(dir)
	if err != nil {
		return nil, fmt.Errorf("read the answers: %w", err)
	}
	s := &Submission{Name: name, Named: true, Version: record.Version{Origin: record.Origin(r.folder.relative(dir)), Form: record.Answers,
		Notes: []string{"its answers were made on another machine, under no limits"}}}
	answered := map[string]string{}
	for _, path := range paths {
		base := filepath.Base(path)
		i := slices.IndexFunc(mazes, func(m record.Case) bool { return m.Name == base || m.Name == disk.Stem(base) })
		if i < 0 {
			i = slices.IndexFunc(mazes, func(m record.Case) bool { return strings.HasPrefix(base, m.Name+".") })
		}
		if i < 0 {
			r.folder.Warn("%s is left out, since no maze has that name; name each answer for its maze, as in %s.txt", path, mazes[0].Name)
			continue
		}
		m := mazes[i]
		if other, twice := answered[m.Name]; twice {
			return nil, fmt.Errorf("both %s and %s answer maze %s; keep one", other, path, m.Name)
		}
		answered[m.Name] = path
		data, err := disk.ReadSmallFile(path)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		if err == nil && info.ModTime().After(s.Version.Modified) {
			s.Version.Modified, s.Version.ModifiedFile = info.ModTime(), base
		}
		if !slices.ContainsFunc(s.Files, func(f record.File) bool { return f.Name == m.Digest }) {
			s.Files = append(s.Files, record.File{Name: m.Digest, Data: data})
		}
	}
	if len(s.Files) == 0 {
		return nil, fmt.Errorf("%s holds no answer; name each file for its maze, as in %s.txt", dir, mazes[0].Name)
	}
	return s, nil
}

// corrections reads each ENTRY=PATH or ENTRY@N=PATH as a version that keeps the time of the one that it corrects.
func (r Reader) corrections(ctx context.Context, args []string, stored []record.Entry) (arguments []Argument, err error) {
	errForm := errors.New("--keep-time needs the entry and its correction: mazejudge run --keep-time ENTRY=PATH")
	if len(args) == 0 {
		return nil, errForm
	}
	for _, arg := range args {
		reference, path, ok := strings.Cut(arg, "=")
		if !ok {
			return nil, errForm
		}
		ref, err := find(stored, reference)
		if err != nil {
			return nil, err
		}
		original, err := corrected(ref)
		if err != nil {
			return nil, err
		}
		a, err := r.argument(ctx, "correction="+path, nil)
		if err != nil {
			return nil, err
		}
		a.Read.Name, a.Corrects = ref.Entry.Name, original.Number
		arguments = append(arguments, a)
	}
	return arguments, r.checkMainFlag(arguments)
}

// corrected returns the version that the student handed in, and that ref stands for.
func corrected(ref Ref) (record.Version, error) {
	e := ref.Entry
	if ref.Version != nil {
		return score.Original(e, *ref.Version), nil
	}
	own := slices.DeleteFunc(slices.Clone(e.Versions), func(v record.Version) bool { return v.Removed || v.Corrects > 0 })
	if len(own) != 1 {
		return record.Version{}, fmt.Errorf("%s has several versions; say whose time to keep, as in %s@1=PATH; `mazejudge show` lists them", e.Name, e.Name)
	}
	return own[0], nil
}

// keepTime makes ref, which a was stored as, a correction if it is meant as one.
func (r *Registry) keepTime(a Argument, ref Ref) error {
	if a.Read == nil || !a.Read.Named || ref.Version.Number <= max(1, a.Corrects) {
		return nil // It is not a new version, or has the original's own files.
	}
	v, settings := ref.Version, r.folder.Settings
	if a.Corrects > 0 {
		r.folder.Notify("%s@%d keeps the time of version %d", ref.Entry.Name, v.Number, a.Corrects)
		v.Corrects = a.Corrects
		return r.db.SetCorrects(v.ID, v.Corrects)
	}
	if v.Corrects == 0 && (settings.Late.Accepted || !settings.Deadline.IsZero() && v.Modified.After(settings.Deadline)) {
		r.folder.Notify("%s@%d has the time of its own files; if it is your correction, --keep-time gives it the student's", ref.Entry.Name, v.Number)
	}
	return nil
}

// matchLatecomers turns s into a stored version that differs only in holding files that
// were left out of s for being late. Otherwise touching a table after the deadline would
// replace punctual work with a program that lacks it, and what is stored would change its size.
// A version that those files made later stays as it is, and s becomes a new one.
func (r *Registry) matchLatecomers(e *record.Entry, s *Submission) error {
	if len(s.latecomers) == 0 {
		return nil
	}
	v, days := &s.Version, score.DaysLateFor(r.folder.Settings, *e)
	kept := map[string]bool{}
	for _, f := range s.Files {
		kept[f.Name] = true
	}
	for _, old := range slices.Backward(e.Versions) {
		if old.Origin != v.Origin {
			continue
		} else if old.Digest == v.Digest {
			return nil
		}
		if days(old.Modified) > days(v.Modified) {
			continue
		}
		files, err := r.db.Files(old.ID)
		if err != nil {
			return err
		}
		rest := slices.DeleteFunc(slices.Clone(files), func(f record.File) bool { return !kept[f.Name] && s.latecomers[path.Base(f.Name)] })
		if digestOf(rest, old) != digestOf(s.Files, *v) {
			continue
		}
		s.Files, v.Digest, v.SourceBytes, v.Notes = files, old.Digest, old.SourceBytes, old.Notes
		if old.Modified.After(v.Modified) {
			v.Modified, v.ModifiedFile = old.Modified, old.ModifiedFile
		}
		return nil
	}
	return nil
}

// digestOf sorts the files, since the store does not keep a declared source last.
func digestOf(files []record.File, v record.Version) string {
	byName := func(a, b record.File) int { return strings.Compare(a.Name, b.Name) }
	return program.Digest(slices.SortedFunc(slices.Values(files), byName), v.Main, v.Problem)
}

// daysLate returns how late a file's time makes an entry.
func daysLate(settings contest.Settings, name, origin string) func(time.Time) int {
	if record.Origin(origin).IsStudent() {
		return func(time.Time) int { return 0 } // The times in a download are those of the download.
	}
	return score.DaysLateFor(settings, record.Entry{Name: name, Versions: []record.Version{{Origin: record.Origin(origin)}}})
}
