package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/entry"
	"github.com/mazejudge/mazejudge/judge/internal/handout"
	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// declaredSource is the folder, among a version's files, of the source that
// contest.toml gives for it. It is kept and measured, but not built.
const declaredSource = entry.DeclaredSource

func (c *Contest) entryRules(round record.Round) entry.Rules {
	k := kindOf(maze.Kind(round.Kind))
	own := func(name, place string) contest.Entry {
		return c.settings.For(record.Entry{Name: name, Versions: []record.Version{{Place: place}}})
	}
	rules := entry.Rules{Expected: k.expected, Sole: k.sole, IsStarter: handout.IsStarter, Encoding: c.settings.Encoding,
		Custom: func(name, place string) bool { return own(name, place).HasCommands() },
		Builds: func(name, place string) bool { return own(name, place).Build != "" }}
	for _, l := range c.settings.Languages() {
		if l.Name != contest.HeaderLanguage {
			rules.Languages = append(rules.Languages, entry.Language{Name: l.Name, Extensions: l.Extensions, Compiled: l.Build != ""})
		}
	}
	return rules
}

// An argument is an ENTRY on a command line: files that were read, or a stored entry.
type argument struct {
	read   *submission
	stored pick
}

// readArguments resolves each of PATH, NAME=PATH, ENTRY and ENTRY@N, changing nothing.
func (c *Contest) readArguments(args []string, round record.Round) ([]argument, error) {
	entries, err := entriesOf(c.db, false)
	if err != nil {
		return nil, err
	}
	var arguments []argument
	for _, arg := range args {
		if stored, err := find(entries, arg); err == nil && !exists(arg) {
			arguments = append(arguments, argument{stored: stored})
			continue
		} else if err != nil && !exists(arg) && len(entries) > 0 && !strings.ContainsAny(arg, "=/.") {
			return nil, fmt.Errorf("there is no file %s, and %w", arg, err)
		}
		if path, _ := realPath(arg); path == c.path(entriesFolder) {
			return nil, fmt.Errorf("%s is the folder of all entries, not one entry; leave it out", arg)
		}
		read, err := entry.Open(context.TODO(), arg, c.entryRules(round))
		if err != nil {
			return nil, err
		}
		arguments = append(arguments, argument{read: c.submissionOf(read)})
	}
	return arguments, nil
}

// take stores an argument that was read, and returns any argument as a stored entry.
func (c *Contest) take(r *registry, a argument) (pick, error) {
	if a.read == nil {
		return a.stored, nil
	}
	e, err := c.offer(r, a.read)
	if err == nil && e.Status != record.Guest {
		err = r.promote(e, *a.read)
	}
	if err != nil {
		return pick{}, err
	}
	version, _ := a.read.findIn(e)
	return pick{*e, &version}, nil
}

// takeAll stores the entries in a folder or zip. It goes on past those whose
// names clash, and returns those clashes.
func (c *Contest) takeAll(ctx context.Context, r *registry, path string, round record.Round) (clashes []error, err error) {
	last := map[string]submission{} // by place, since a download holds a student's resubmissions too
	for read, err := range entry.Scan(ctx, path, c.entryRules(round)) {
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		s := c.submissionOf(read)
		if _, err := c.offer(r, s); errors.As(err, new(*nameClash)) {
			clashes = append(clashes, err)
			continue
		} else if err != nil {
			return nil, err
		}
		s.files = nil
		last[s.version.Place] = *s
	}
	for _, place := range slices.Sorted(maps.Keys(last)) {
		if err := r.promote(r.byPlace[place], last[place]); err != nil {
			return nil, err
		}
	}
	return clashes, nil
}

func (c *Contest) submissionOf(read entry.Submission) *submission {
	s := &submission{name: read.Name, named: read.Named, files: read.Files, version: record.Version{
		Place: read.Place, Form: record.Source, Main: read.Main, SourceBytes: totalSize(read.Files),
		Problem: read.Problem, Notes: read.Notes, Late: read.Late, Modified: read.Modified, ModifiedFile: read.ModifiedFile}}
	if _, isStudent := standings.StudentNumber(read.Place); !isStudent {
		s.version.Place = c.relative(read.Place)
	}
	for _, warning := range read.Warnings {
		c.notify("warning: %s: %s", read.Name, warning)
	}
	if read.Prebuilt {
		s.version.Form = record.Prebuilt
	}
	return s
}

// offer finds whose s is, completes it from that entry's settings, and offers it to the registry.
func (c *Contest) offer(r *registry, s *submission) (*record.Entry, error) {
	e, err := r.owner(*s)
	if err != nil {
		return nil, err
	}
	if s.version.Form == record.Answers && len(e.Versions) > 0 {
		s.version.SourceBytes = standings.Newest(*e).SourceBytes
	}
	updated := record.Entry{Name: e.Name, Versions: append(slices.Clone(e.Versions), s.version)}
	if path := c.settings.For(updated).Source; path != "" {
		source, err := readTree(c.path(path), declaredSource)
		if err != nil {
			return nil, fmt.Errorf("%s: entry.%s.source: %w", contest.FileName, e.Name, err)
		}
		s.files, s.version.SourceBytes = append(s.files, source...), totalSize(source)
		if s.version.Form == record.Prebuilt {
			s.version.Form = record.Source
		}
	}
	s.version.Digest = program.Digest(s.files, s.version.Main, s.version.Problem)
	return e, r.offer(e, *s)
}

// readTree reads a file, or the visible files below a folder, and puts prefix before their names.
func readTree(root, prefix string) (files []record.File, err error) {
	if root, err = realPath(root); err != nil {
		return nil, err
	}
	var size int
	err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch hidden := err == nil && path != root && strings.HasPrefix(d.Name(), "."); {
		case hidden && d.IsDir():
			return fs.SkipDir
		case err != nil || hidden || !d.Type().IsRegular():
			return err
		}
		data, err := readSmallFile(path)
		if size += len(data); size > entry.MaxBytes {
			return fmt.Errorf("%s holds more than the limit of %s", root, contest.FormatSize(entry.MaxBytes))
		}
		files = append(files, record.File{Name: prefix + strings.TrimPrefix(path, filepath.Dir(root)+string(os.PathSeparator)), Data: data})
		return err
	})
	return files, err
}

func totalSize(files []record.File) (size int64) {
	for _, f := range files {
		size += int64(len(f.Data))
	}
	return size
}
