package judge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/entry"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/score/similarity"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Similar compares the entries with each other and with those of past terms. Each
// of those is a contest's folder, an export, or a folder or archive of entries.
func (c *Contest) Similar(ctx context.Context, pastPaths ...string) (*similarity.Comparison, error) {
	present, err := readPresent(ctx, c.engine)
	if err != nil {
		return nil, err
	}
	terms := []*term{present}
	for _, path := range pastPaths {
		past, err := readPast(ctx, path, terms)
		if err != nil {
			return nil, fmt.Errorf("--against %s: %w", path, err)
		}
		c.engine.Folder().Notify("%s has %d of the entries compared", path, len(past.entries))
		terms = append(terms, past)
	}

	var entries []similarity.Entry
	var starter []similarity.File
	var warnings, sourceless []string
	for _, t := range terms {
		handedOut, err := t.starter()
		if err != nil {
			return nil, fmt.Errorf("read the starter: %w", err)
		}
		entries, starter, warnings = append(entries, t.entries...), append(starter, handedOut...), append(warnings, t.warnings...)
	}
	// Anyone can have init write this solution.
	if files, _ := readSources(present.kind.Handout.Solved(), ""); files != nil {
		entries = append(entries, similarity.Entry{Name: "init/solution", Term: "/init", Language: language("", files), Files: files, Solution: true})
	}
	for _, e := range entries {
		if len(e.Files) == 0 {
			sourceless = append(sourceless, e.Name)
		}
	}
	if len(sourceless) > 0 {
		warnings = append(warnings, "there is no source to compare for "+strings.Join(sourceless, ", "))
	}
	comparison, err := similarity.Compare(ctx, entries, starter)
	if err != nil {
		return nil, err
	}
	comparison.Warnings = slices.Concat(warnings, comparison.Warnings)
	return comparison, nil
}

// readPresent reads the stored entries with their answers, or before the first run those in entries/.
func readPresent(ctx context.Context, e *engine.Engine) (*term, error) {
	f := e.Folder()
	t := &term{folder: f, path: f.Dir}
	results, err := t.readStored(ctx, e)
	if errors.Is(err, ErrNoResults) && !disk.IsEmpty(f.Path(engine.EntriesFolder)) {
		f.Notify("nothing has been judged yet, so only the sources in %s/ are compared", engine.EntriesFolder)
		return t, t.scan(ctx, f.Path(engine.EntriesFolder))
	} else if err != nil {
		return nil, err
	}
	return t, t.addAnswers(ctx, results, e.DB())
}

// addAnswers fills in the Answers of the entries, from the results of each.
func (t *term) addAnswers(ctx context.Context, results []score.Results, db *store.Store) error {
	if t.kind.Opaque {
		return nil // Without an optimum, nothing tells a telling answer from the only right one.
	}
	cases := make([]kind.Case, len(t.mazes))
	for i, m := range t.mazes {
		var err error
		if cases[i], err = t.kind.Open(m); err != nil {
			return err
		}
	}
	seed := maphash.MakeSeed()
	for i, own := range results {
		answers := make([]similarity.Answer, len(cases))
		if t.entries[i].Answers = answers; own.Reader == nil {
			continue
		}
		runs, err := own.Reader.ReadRuns()
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		longer := make([]int64, len(runs))
		for at, run := range runs {
			if run.Verdict == record.Accepted && score.IsOptimal(t.mazes[at], run.Measures) {
				answers[at] = similarity.Shortest
			} else if run.Verdict == record.Accepted {
				longer[at] = run.ID
			}
		}
		err = db.EachOutput(longer, func(at int, output record.Output) { answers[at] = hashCells(seed, cases[at].Marked(output.Answer)) })
		if err != nil {
			return err
		}
	}
	return nil
}

// hashCells identifies an answer by its cells, so that how it was printed does not matter.
func hashCells(seed maphash.Seed, cells []maze.Point) similarity.Answer {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, cell := range cells {
		maphash.WriteComparable(&hash, cell)
	}
	return similarity.Answer(hash.Sum64())
}

// A term is the entries of one edition of a contest.
type term struct {
	name     string        // "" for the present term
	path     string        // where it was read from, without links
	folder   engine.Folder // gives the settings that it is read by
	kind     *kind.Kind
	mazes    []record.Case // of its round, if it was judged
	entries  []similarity.Entry
	warnings []string
}

// readStored reads the version that counts of each stored entry, and returns their results.
func (t *term) readStored(ctx context.Context, e *engine.Engine) (results []score.Results, err error) {
	f := t.folder
	f.Settings.Roster = "" // It is not needed, and a past one may be gone.
	if t.name != "" {
		f.Settings.MarksFile = ""
	}
	s, err := e.StateUnder(f)
	if err != nil {
		return nil, err
	}
	sc := s.Scorer(engine.Final)
	t.kind, t.mazes = s.Kind, sc.Round.Mazes
	for _, entry := range sc.Entries {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if entry.Status == record.Removed && entry.Disqualified == "" && t.name == "" {
			continue
		}
		v := entry.Versions[sc.Choose(entry).Version-1]
		results = append(results, sc.Results(entry.ID, v.ID))
		// Answers that were made elsewhere are those of the program before them.
		for _, earlier := range slices.Backward(entry.Versions[:v.Number-1]) {
			if v.Form == record.Answers && earlier.Form != record.Answers {
				v = earlier
			}
		}
		files, err := e.DB().Files(v.ID)
		if err != nil {
			return nil, err
		}
		t.entries = append(t.entries, t.entry(entry.Name, v, files))
	}
	return results, nil
}

// scan adds the newest submission from each origin in a folder or archive of entries.
func (t *term) scan(ctx context.Context, path string) (err error) {
	quiet := t.folder.Quiet() // Advice on the files is for when they are judged.
	var last record.Round
	if t.kind != nil {
		last.Kind = t.kind.String()
	}
	name := maze.Kind(quiet.NextRound(ctx, last, []string{path}).Kind)
	t.kind, err = kind.New(quiet.Settings.KindSpec(name))
	if err != nil {
		return err
	}
	var lastOrigin record.Origin
	for s, err := range engine.NewReader(quiet, t.kind).Scan(ctx, path) {
		if err != nil {
			return err
		}
		if s.Version.Origin == lastOrigin {
			t.entries = t.entries[:len(t.entries)-1]
		}
		t.entries, lastOrigin = append(t.entries, t.entry(s.Name, s.Version, s.Files)), s.Version.Origin
	}
	return nil
}

func (t *term) entry(name string, v record.Version, files []record.File) similarity.Entry {
	if t.name != "" {
		name = t.name + "/" + name
	}
	sources, cut := readSources(sourceFiles(v, files), t.folder.Settings.Encoding)
	if cut {
		t.warnings = append(t.warnings, fmt.Sprintf("%s: only its first %s is compared", name, contest.FormatSize(maxBytes)))
	}
	return similarity.Entry{Name: name, Term: t.name, Language: language(v.Main, sources), Files: sources}
}

// starter returns the code that everyone was given: the built-in starter, the
// one in the term's handout, which the organiser may have changed, and the drivers.
func (t *term) starter() ([]similarity.File, error) {
	var own []record.File
	if path := t.folder.Path(engine.StarterFolder); disk.Exists(path) {
		var err error
		own, err = engine.ReadSource(path)
		if err != nil {
			return nil, err
		}
	}
	sources, _ := readSources(slices.Concat(t.kind.Handout.Starter, own, t.folder.Include.Files()), t.folder.Settings.Encoding)
	return sources, nil
}

// olderVersion matches the names under which an export keeps the versions that did not count.
var olderVersion = lazy.Regexp(`@\d+$`)

// readPast reads a past term. The first of the earlier terms is the present one.
func readPast(ctx context.Context, path string, earlier []*term) (*term, error) {
	resolved, err := disk.RealPath(path)
	if err != nil {
		return nil, errors.New("there is no such folder or archive")
	}
	present := earlier[0]
	if resolved == present.folder.Path(engine.EntriesFolder) || slices.ContainsFunc(earlier, func(t *term) bool { return t.path == resolved }) {
		return nil, errors.New("those entries are compared already")
	}
	t := &term{name: filepath.Base(resolved), path: resolved, folder: present.folder, kind: present.kind}
	if slices.ContainsFunc(earlier, func(other *term) bool { return other.name == t.name }) {
		t.name = resolved
	}
	t.folder.Settings.Entries = nil // They are about the present term's entries.

	has := func(name string) bool { return disk.Exists(filepath.Join(resolved, name)) }
	isContest := has(engine.DatabaseFile) || has(contest.FileName)
	if isContest {
		t.folder, err = engine.LoadFolder(resolved, Options{})
		if err != nil {
			return nil, err
		}
	}
	switch {
	case has(engine.DatabaseFile):
		err = t.readDatabase(ctx)
	case has("sources") && has("reference"):
		err = t.scan(ctx, filepath.Join(resolved, "sources"))
		t.entries = slices.DeleteFunc(t.entries, func(e similarity.Entry) bool { return olderVersion().MatchString(e.Name) })
	case has(engine.EntriesFolder):
		err = t.scan(ctx, filepath.Join(resolved, engine.EntriesFolder))
	case !isContest:
		err = t.scan(ctx, resolved)
	}
	if err == nil && !slices.ContainsFunc(t.entries, func(e similarity.Entry) bool { return len(e.Files) > 0 }) {
		err = errors.New("it holds no entry with a source")
	}
	return t, err
}

func (t *term) readDatabase(ctx context.Context) error {
	e, err := engine.OpenFolder(t.folder)
	if err != nil {
		return err
	}
	defer e.Close()
	_, err = t.readStored(ctx, e)
	return err
}

// maxBytes is how much of an entry's text is kept, since all entries are in memory at once.
const maxBytes = 1 << 20

// sourceFiles returns the source that the organiser declared for a version, or else its own, with Main first.
func sourceFiles(v record.Version, files []record.File) []record.File {
	var main, others, declared []record.File
	for _, f := range files {
		name, isDeclared := strings.CutPrefix(f.Name, entry.DeclaredSource)
		switch {
		case isDeclared:
			declared = append(declared, record.File{Name: name, Data: f.Data})
		case v.Form == record.Answers:
		case name == v.Main:
			main = append(main, f)
		default:
			others = append(others, f)
		}
	}
	if len(declared) > 0 {
		return declared
	}
	return append(main, others...)
}

// readSources returns the text of the files that are not binary, and whether there was more than maxBytes.
func readSources(files []record.File, encoding string) (sources []similarity.File, cut bool) {
	room := maxBytes
	for _, f := range files {
		data := text.Decode(f.Data, encoding)
		// A compiler allows a NUL in a comment, so one does not make a source binary.
		if program.IsImage(data) || bytes.IndexByte(data, 0) >= 0 && builtIn(f.Name) == "" {
			continue
		}
		if len(data) > room {
			data, cut = data[:room], true
		}
		room -= len(data)
		if len(data) > 0 {
			sources = append(sources, similarity.File{Name: f.Name, Text: string(maze.TidyText(data))})
		}
	}
	return sources, cut
}

var (
	languages = sync.OnceValue(func() contest.Languages {
		return contest.Settings{}.Languages(contest.Language{Name: "c", Extensions: []string{".h"}})
	})

	// interpreter finds the name in a #! line, without its folder or version.
	interpreter  = lazy.Regexp(`\A#![ \t]*(?:\S*/env[ \t]+(?:-S[ \t]+)?)?(?:\S*/)?([a-z]+)`)
	interpreters = map[string]string{
		"sh": "shell", "dash": "shell", "ksh": "shell", "zsh": "shell", "gawk": "awk", "mawk": "awk", "nawk": "awk",
		"node": "javascript", "nodejs": "javascript", "pypy": "python",
	}
)

// builtIn returns the built-in language of a file, or "".
func builtIn(name string) string {
	l, _ := languages().ForFile(name)
	return l.Name
}

// language returns what sources are written in, as similarity.Entry has it.
// The organiser's names for languages play no part, as they may differ between terms.
func language(main string, sources []similarity.File) string {
	if len(sources) == 0 {
		return ""
	}
	file := sources[0]
	if file.Name != main {
		file = sources[max(0, slices.IndexFunc(sources, func(f similarity.File) bool { return builtIn(f.Name) != "" }))]
	}
	l, known := languages().ForFile(file.Name)
	shebang := interpreter().FindStringSubmatch(file.Text)
	if shebang != nil && (l.Shebang || path.Ext(file.Name) == "") {
		return cmp.Or(interpreters[shebang[1]], shebang[1])
	} else if known {
		return l.Name
	}
	return strings.ToLower(path.Ext(file.Name))
}
