// Package program turns an entry's files into something that can run.
//
// It finds the toolchain, normalises the sources, compiles them in the sandbox
// and caches the outcome by content. What is wrong with an entry is a Program's
// Failure; what is wrong with the machine is an error.
//
// Only the organiser's commands name the tools that are looked up on the host
// and shown in the sandbox. An entry's names and contents reach a command as
// the values of placeholders, and nowhere else.
package program

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/cache"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/internal/shell"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Program is a built entry, which stays in the cache until it is closed. It is safe for concurrent runs.
type Program struct {
	manifest
	Failure   string   // why it cannot be built, or ""
	Disturbed bool     // the Failure may be due to the machine's load
	Log       []byte   // the compiler's output
	Notes     []string // what had to be adapted

	// Complaints are those of a script's syntax check. It may run well in spite of them.
	Complaints []Complaint

	builder    *Builder
	files      cache.Item // read-only to the program
	warm       cache.Item
	pythonSite cache.Item // has a sitecustomize.py, if that is needed
	tools      toolchain

	isProject    bool   // it has a project file, such as a Makefile
	encodingHint string // added to a compiler's complaint
	isSample     bool   // it tests the toolchain
}

// A manifest says how a program's files are run, on any machine.
type manifest struct {
	Language contest.Language
	Main     string
	Class    string   // Java's main class
	Package  string   // the folder of the Python package that Main is run as a module of, or ""
	Data     []string // the small files that are not source

	Interpreter string   // the system's program that the #! line names, or ""
	Options     []string // the rest of the #! line
}

// executableName is what {program} is called.
const executableName = "program.out"

// An Input says how a run receives its maze.
type Input struct {
	File        string // the maze's name in the working folder; "" if it gets none
	Text        []byte
	Arguments   string   // shell words that follow the command, unless that has its own {maze}
	Literal     []string // further arguments, which no shell reads
	Output      string   // the name of the answer's file, which may be the maze's; "" if there is none
	Interactive bool     // the maze is played over a pipe, a line at a time
}

// Job returns the job that runs p once. Beside the maze, its working folder
// has the entry's files, so that relative paths work.
func (p *Program) Job(in Input, limits record.Limits) sandbox.Job {
	values := shell.Values{
		"{entry}":       {p.files.Dir},
		"{program}":     {filepath.Join(p.files.Dir, executableName)},
		"{main}":        {filepath.Join(p.files.Dir, p.Main)},
		"{class}":       {p.Class},
		"{warm}":        {p.warm.Dir},
		"{interpreter}": {p.tools.interpreter},
		"{options}":     p.Options,
		"{maze}":        nil,
		"{in_place}":    nil,
	}
	job := p.baseJob(values, limits)
	if p.Package != "" {
		values["{main}"] = []string{"-m", filepath.Base(p.Package) + "." + stem(p.Main)}
		job.Env = withPythonPath(job.Env, filepath.Join(p.files.Dir, p.Package, ".."))
	}
	if p.pythonSite.Dir != "" {
		job.Env = withPythonPath(job.Env, p.pythonSite.Dir)
	}
	if in.File != "" {
		job.Files = append(job.Files, sandbox.File{Name: in.File, Data: in.Text})
		values["{maze}"] = []string{sandbox.Dir + "/" + in.File}
	}
	if in.File != "" && in.Output == in.File {
		values["{in_place}"] = []string{"-i.orig"} // BSD's sed insists on a suffix
	}
	run := p.Language.Run
	for _, name := range p.topNames() {
		if name != in.File && name != in.Output && !(name == executableName && run == "{program}") {
			job.Files = append(job.Files, p.linkOrCopy(name))
		}
	}
	if in.Arguments != "" && !strings.Contains(run, "{maze}") {
		run += " " + in.Arguments
	}
	if values["{literal}"] = in.Literal; in.Literal != nil {
		run += " {literal}"
	}

	job.Argv = p.tools.argv(run, values)
	if in.Interactive && filepath.Base(realPath(job.Argv[0])) == "mawk" {
		job.Argv = slices.Insert(job.Argv, 1, "-W", "interactive") // or it waits to fill its buffer
	}
	job.Limits.Stack = 64 << 20
	if p.Language.DeepStack {
		job.Limits.Stack = limits.Memory
	}
	return job
}

// topNames returns the names of what lies directly in the program's folder.
func (p *Program) topNames() (names []string) {
	for _, f := range p.files.Files {
		name, _, _ := strings.Cut(f.Name, "/")
		names = append(names, name)
	}
	return slices.Compact(names)
}

// CheckCache returns cache.ErrLost if a file that the program needs was deleted or
// changed since it was opened. Nothing that it did meanwhile can then be held against it.
func (p *Program) CheckCache() error {
	return cmp.Or(p.files.Check(), p.warm.Check(), p.pythonSite.Check())
}

// Close lets the cache evict the program.
func (p *Program) Close() { p.files.Close() }

// A Bookmark finds a program in the cache again. It is small, and holds nothing open.
type Bookmark struct {
	cache    *cache.Cache
	key      string
	manifest manifest
}

// Bookmark is for a program that has no Failure.
func (p *Program) Bookmark() Bookmark { return Bookmark{p.builder.cache, p.files.Key, p.manifest} }

// Open returns a program of any Builder, ready to run as this one confines it, or cache.ErrLost.
func (b *Builder) Open(ctx context.Context, box *sandbox.Box, m Bookmark, readPaths []string) (*Program, error) {
	files, err := m.cache.Get(m.key)
	if err != nil {
		return nil, err
	}
	return b.ready(ctx, box, m.manifest, files, readPaths)
}

// ready makes a program of files that were built earlier, or else closes them.
func (b *Builder) ready(ctx context.Context, box *sandbox.Box, m manifest, files cache.Item, readPaths []string) (*Program, error) {
	p := &Program{builder: b, manifest: m, files: files}
	if err := p.findTools(ctx, box, readPaths, m.Language.Run); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// baseJob returns what builds and runs have in common, and adds {heap} to values.
func (p *Program) baseJob(values shell.Values, l record.Limits) sandbox.Job {
	// A runtime needs room beside its heap, and must collect its garbage before that passes the limit.
	values["{heap}"] = []string{strconv.FormatInt(max(16, (l.Memory>>20-64)*7/8), 10)}
	read := slices.Clip(p.tools.read)
	for _, item := range []cache.Item{p.pythonSite, p.warm, p.files} {
		if item.Dir != "" {
			read = append(read, item.Dir)
		}
	}
	return sandbox.Job{
		Env:     p.tools.env(p.Language.Env, values),
		Read:    read,
		Private: p.builder.private,
		Hide:    p.builder.hide,
		Limits:  sandbox.Limits{CPU: l.Time, Wall: l.Clock(), Memory: l.Memory, Output: l.Output, Processes: l.Processes},
	}
}

// linkOrCopy returns a link to one of the entry's files. Of a small data file
// it returns a copy, since that may be old output, which the entry writes again.
func (p *Program) linkOrCopy(name string) sandbox.File {
	path := filepath.Join(p.files.Dir, name)
	if slices.Contains(p.Data, name) {
		if data, err := os.ReadFile(path); err == nil {
			return sandbox.File{Name: name, Data: data, Executable: true}
		}
	}
	return sandbox.File{Name: name, Link: path}
}

// CausedStartFailure reports whether it is the entry's fault that its run could not
// be started: the command is one of its own files, and the cache is not to blame.
func (p *Program) CausedStartFailure() bool {
	return p.Interpreter == "" && len(shell.Tools(p.Language.Run)) == 0 &&
		unix.Access(filepath.Join(p.files.Dir, p.files.Files[0].Name), unix.X_OK) == nil // not on a file system that lets nothing start
}

// OutOfMemory reports whether error output shows that the runtime ran out of memory.
func (p *Program) OutOfMemory(stderr []byte) bool {
	return slices.ContainsFunc(p.Language.OutOfMemory, func(sign string) bool { return bytes.Contains(stderr, []byte(sign)) })
}

// Tidy removes the cache's path from a program's output, leaving the names that its author knows.
func (p *Program) Tidy(output []byte) []byte {
	if len(output) == 0 {
		return nil
	}
	return bytes.ReplaceAll(output, []byte(p.files.Dir+"/"), nil)
}

// Platform is where the programs that are built here can run.
const Platform = runtime.GOOS + "/" + runtime.GOARCH

// An archive is a tar file: the manifest as JSON, named for the platform, and then the program's files.
const manifestName = Platform + ".json"

// A storedManifest holds file names as bytes, since a JSON string must be UTF-8.
type storedManifest struct {
	manifest
	Main, Package []byte
	Data          []byte // separated by slashes
}

// Pack writes a program that has no Failure as an archive for Load. The same
// program gives the same bytes, which hold no path of this machine.
func (p *Program) Pack(w io.Writer) error { return pack(w, p.manifest, p.files) }

// Pack is that of the Program.
func (m Bookmark) Pack(w io.Writer) error {
	files, err := m.cache.Get(m.key)
	if err != nil {
		return err
	}
	defer files.Close()
	return pack(w, m.manifest, files)
}

func pack(w io.Writer, m manifest, files cache.Item) error {
	archive := tar.NewWriter(w)
	add := func(name string, size int64, content io.Reader) error {
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o755, Format: tar.FormatGNU}); err != nil {
			return err
		}
		_, err := io.Copy(archive, content)
		return err
	}
	encoded, _ := json.Marshal(storedManifest{m, []byte(m.Main), []byte(m.Package), []byte(strings.Join(m.Data, "/"))})
	if err := add(manifestName, int64(len(encoded)), bytes.NewReader(encoded)); err != nil {
		return err
	}
	for _, f := range files.Files {
		file, err := os.Open(filepath.Join(files.Dir, f.Name))
		if err == nil {
			err = add(f.Name, f.Size, file)
			file.Close()
		}
		if err != nil {
			return cmp.Or(files.Check(), err)
		}
	}
	return cmp.Or(files.Check(), archive.Close())
}

// Load returns the program in the archive whose SHA-256 is sum, in hex, to be
// run with this machine's toolchain. It calls fetch only if that is not cached.
// The archive names commands, so sum must come from a judge, never from an entrant.
func (b *Builder) Load(ctx context.Context, box *sandbox.Box, sum string, readPaths []string, fetch func() ([]byte, error)) (*Program, error) {
	key := Digest(nil, "archive", sum)
	files, err := b.cache.Get(key)
	if err != nil {
		files, err = b.unpack(key, sum, fetch)
	}
	var stored storedManifest
	if err == nil {
		err = json.Unmarshal(files.Note, &stored)
	}
	if err != nil {
		files.Close()
		return nil, fmt.Errorf("load the program %.12s: %w", sum, err)
	}
	m := stored.manifest
	m.Main, m.Package, m.Data = string(stored.Main), string(stored.Package), strings.Split(string(stored.Data), "/")
	return b.ready(ctx, box, m, files, readPaths)
}

func (b *Builder) unpack(key, sum string, fetch func() ([]byte, error)) (cache.Item, error) {
	data, err := fetch()
	if err != nil {
		return cache.Item{}, err
	}
	if fmt.Sprintf("%x", sha256.Sum256(data)) != sum {
		return cache.Item{}, errors.New("the archive has another SHA-256")
	}
	var files []record.File
	rest := bytes.NewReader(data)
	for archive := tar.NewReader(rest); ; {
		header, err := archive.Next()
		if err == io.EOF {
			break
		} else if err != nil {
			return cache.Item{}, err
		}
		if header.Typeflag != tar.TypeReg || header.Format != tar.FormatGNU || header.Size > int64(rest.Len()) {
			return cache.Item{}, fmt.Errorf("%.80q is not a whole, regular file", header.Name)
		}
		files = append(files, record.File{Name: header.Name, Data: data[len(data)-rest.Len():][:header.Size]})
	}
	if len(files) < 2 || files[0].Name != manifestName {
		return cache.Item{}, errors.New("the archive is not a program for " + Platform)
	}
	if failure := checkNames(files[1:]); failure != "" {
		return cache.Item{}, errors.New(failure)
	}
	return b.cache.Put(key, files[1:], files[0].Data)
}
