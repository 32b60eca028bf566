package program

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/cache"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/internal/java"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Builder builds entries at one level of isolation. It is safe for
// concurrent use, each caller bringing its own Box.
type Builder struct {
	toolFinder
	limits    record.Limits
	languages contest.Languages
	level     sandbox.Level
	hide      []string
	cache     *cache.Cache

	warm        memo[cache.Item]
	healthy     memo[struct{}]
	javac       *compileServer
	precompiler precompiler
}

// NewBuilder returns a Builder that keeps builds in a cache. In the private folders its programs
// can read only their toolchain and their ReadPaths; of the paths in hide, nothing at all.
func NewBuilder(builds *cache.Cache, languages contest.Languages, level sandbox.Level, private []string, hide ...string) *Builder {
	b := &Builder{limits: contest.BuildLimits(), languages: languages, level: level, cache: builds, javac: newCompileServer()}
	b.private = append(slices.Clip(private), builds.Dir)
	b.warm.check = cache.Item.Check
	for _, path := range hide {
		if contains(realPath(path), builds.Dir) {
			b.private = append(b.private, path) // programs must still run from the cache
		} else {
			b.hide = append(b.hide, path)
		}
	}
	return b
}

// Close ends the compilers that stay up between builds.
func (b *Builder) Close() {
	b.javac.close()
	b.precompiler.close()
}

// Build prepares src for running. Even with an error the Program names its language, and is to be closed.
func (b *Builder) Build(ctx context.Context, box *sandbox.Box, src Source) (*Program, error) {
	src.Files = normaliseSources(b.languages, src.Files)
	m, failure := describe(b.languages, src)
	p := &Program{builder: b, manifest: m, Failure: failure}
	if failure != "" {
		return p, nil
	}
	err := p.build(ctx, box, src)
	if err != nil || p.Failure == "" || p.encodingHint == "" || m.Language.Name != "java" {
		return p, err
	}
	// In an unknown encoding a backslash or bracket can mean two things, and the compiler has ruled out one.
	for i, f := range src.Files {
		if m.Language.Owns(f.Name) {
			src.Files[i].Data = java.WithoutTrailPunctuation(f.Data)
		}
	}
	p = &Program{builder: b, manifest: m}
	return p, p.build(ctx, box, src)
}

func (p *Program) build(ctx context.Context, box *sandbox.Box, src Source) error {
	b := p.builder
	files := p.arrange(src)
	p.Failure = checkNames(files)
	if p.Failure != "" {
		return nil
	}
	commands := []string{p.Language.Run, p.Language.Build}
	p.isProject = projectFolder(p.manifest, files) != ""
	if p.isProject {
		commands = append(commands, p.Language.Project)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := p.findTools(ctx, box, src.ReadPaths, commands...); err != nil {
		return err
	}

	key := Digest(files, string(b.level), fmt.Sprintf("%#v", p.manifest), p.tools.identity)
	if len(src.ReadPaths) > 0 && p.Language.Build != "" {
		key = Digest(nil, key, time.Now().String()) // what the compiler reads there may have changed
	}
	if cached, err := b.cache.Get(key); err == nil {
		p.files, p.Log = cached, cached.Note
	} else if err := p.compileAndCache(ctx, box, key, files, src.Urgent); err != nil || p.Failure != "" {
		return err
	}
	var err error
	p.Complaints, err = p.checkSyntax(ctx, box, files)
	return err
}

func (p *Program) compileAndCache(ctx context.Context, box *sandbox.Box, key string, files []record.File, urgent bool) (err error) {
	if p.Language.Build != "" {
		built, err := p.compile(ctx, box, files, urgent)
		if err := cmp.Or(p.CheckCache(), err); err != nil {
			return err
		}
		p.Failure, p.Log, p.Disturbed, files = built.failure, built.log, built.disturbed, built.files
	}
	if p.Failure == "" {
		p.files, err = p.builder.cache.Put(key, files, p.Log)
	}
	return err
}

// findTools finds on this machine all that the commands need.
func (p *Program) findTools(ctx context.Context, box *sandbox.Box, readPaths []string, commands ...string) (err error) {
	p.tools, err = p.builder.toolchain(ctx, p.Interpreter, strings.Join(commands, "\n"))
	if err != nil {
		return err
	}
	if err := p.adaptPython(); err != nil {
		return err
	}
	if p.usesWarm(commands...) {
		p.warm, err = p.warmUp(ctx, box)
	}
	p.tools.read = append(p.tools.read, readPaths...)
	return err
}

func (p *Program) usesWarm(commands ...string) bool {
	return slices.ContainsFunc(slices.Concat(commands, p.Language.Env), func(text string) bool { return strings.Contains(text, "{warm}") })
}

func sampleOf(language contest.Language) record.File {
	if language.Name == contest.HeaderLanguage {
		return record.File{Name: "MazeSolver.h", Data: []byte(language.Sample)}
	}
	return record.File{Name: "Main" + language.Extensions[0], Data: []byte(language.Sample)}
}

// warmUp returns the folder that the language's Warm command fills from the
// judge's own sample. No entry ever writes to it, so none can poison it. If it
// cannot be made, builds start cold.
func (p *Program) warmUp(ctx context.Context, box *sandbox.Box) (cache.Item, error) {
	b, language := p.builder, p.Language
	if language.Warm == "" || language.Sample == "" || len(language.Extensions) == 0 {
		return cache.Item{}, nil
	}
	// A machine that only runs programs may lack the compiler.
	tools, err := b.toolchain(ctx, "", language.Run+"\n"+language.Build)
	if err != nil {
		return cache.Item{}, ctx.Err()
	}
	files := []record.File{sampleOf(language)}
	key := cache.ToolPrefix + Digest(files, language.Warm, tools.identity)
	return b.warm.get(ctx, key, func() (cache.Item, error) {
		if warm, err := b.cache.Get(key); err == nil {
			warm.Close()
			return warm, nil
		}
		sample := &Program{builder: b, tools: tools, manifest: manifest{Language: language, Main: files[0].Name}}
		built, err := sample.runBuild(ctx, box, language.Warm, files, warmFolder)
		if err != nil || built.failure != "" {
			return cache.Item{}, err
		}
		warm, err := b.cache.Put(key, built.files, nil)
		warm.Close()
		return warm, err
	})
}

// Check builds and runs a language's sample. An error means that the toolchain
// is missing or broken, and that no entry can be blamed for failing with it.
func (b *Builder) Check(ctx context.Context, box *sandbox.Box, language contest.Language) error {
	_, err := b.toolchain(ctx, "", language.Run+"\n"+language.Build)
	if err != nil || language.Sample == "" || len(language.Extensions) == 0 {
		return err
	}
	_, err = b.healthy.get(ctx, language.Name+language.Changes, func() (struct{}, error) { return struct{}{}, b.trySample(ctx, box, language) })
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s does not work on the judge's machine, even for the judge's own sample: %w", language.Name, err)
	}
	return err
}

// CheckBuild is Check for a program that failed to build. If that is a project,
// it also tries the tool that builds it, such as make.
func (p *Program) CheckBuild(ctx context.Context, box *sandbox.Box) error {
	b, language := p.builder, p.Language
	err := b.Check(ctx, box, language)
	if err != nil || !p.isProject || language.ProjectSample == "" {
		return err
	}
	project := record.File{Name: language.ProjectFiles[0], Data: []byte(language.ProjectSample)}
	language.Build, language.Fallbacks = "false && "+language.Build, nil // so that only the project's build can succeed
	_, err = b.healthy.get(ctx, language.Name+language.Changes+language.Project, func() (struct{}, error) {
		return struct{}{}, b.trySample(ctx, box, language, project)
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s projects cannot be built on the judge's machine, even the judge's own sample: %w", language.Name, err)
	}
	return err
}

func (b *Builder) trySample(ctx context.Context, box *sandbox.Box, language contest.Language, more ...record.File) error {
	sample := sampleOf(language)
	// A file that is new each time keeps the cache from answering for the compiler.
	nonce := record.File{Name: "nonce", Data: []byte(rand.Text())}
	p := &Program{builder: b, isSample: true, manifest: manifest{Language: language, Main: sample.Name}}
	defer p.Close()
	if err := p.build(ctx, box, Source{Files: append(more, sample, nonce)}); err != nil {
		return err
	}
	if p.Failure != "" {
		return errors.New(p.Failure)
	}
	defer b.cache.Remove(p.files.Key)
	if language.Name == contest.HeaderLanguage {
		return nil // it runs only with a referee, and C has no runtime to be broken
	}
	limits := contest.DefaultLimits()
	result, err := box.Run(ctx, p.Job(Input{File: "in.txt", Text: []byte("\n")}, limits))
	if err := cmp.Or(ctx.Err(), p.CheckCache(), err); err != nil {
		return err
	}
	if result.Ending != sandbox.Exited || result.ExitCode != 0 {
		return errors.New(cmp.Or(result.StartError, ExplainLimit(result.Ending, limits),
			TellingLine(p.Tidy(result.StderrLog), diagnosticPattern()), "it failed without a message"))
	}
	return nil
}

// A memo computes a value once for all who ask for it. It keeps no error, and
// no value for long, since toolchains change under a judge that runs for days.
type memo[T any] struct {
	cells sync.Map
	check func(T) error // if set, a value that fails it is computed again
}

type memoCell[T any] struct {
	busy    chan struct{} // a lock that can be waited for with a context
	value   T
	expires time.Time
}

func (m *memo[T]) get(ctx context.Context, key string, compute func() (T, error)) (value T, err error) {
	stored, _ := m.cells.LoadOrStore(key, &memoCell[T]{busy: make(chan struct{}, 1)})
	cell := stored.(*memoCell[T])
	select {
	case cell.busy <- struct{}{}:
		defer func() { <-cell.busy }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if time.Now().After(cell.expires) || m.check != nil && m.check(cell.value) != nil {
		cell.value, err = compute()
		cell.expires = time.Time{}
		if err == nil {
			cell.expires = time.Now().Add(5 * time.Minute)
		}
	}
	return cell.value, err
}
