package program

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/java"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Builder builds entries at one level of isolation. It is safe for
// concurrent use, each caller bringing its own Box.
type Builder struct {
	limits        record.Limits
	languages     contest.Languages
	level         sandbox.Level
	private, hide []string
	cache         *cache

	tools   memo[tool]
	warm    memo[item]
	healthy memo[struct{}]
	javac   compileServer
}

// NewBuilder returns a Builder that keeps builds in cacheDir, or with "" in the user's. In the private folders
// its programs can read only their toolchain and their ReadPaths; of the paths in hide, nothing at all.
func NewBuilder(cacheDir string, languages contest.Languages, level sandbox.Level, private []string, hide ...string) (*Builder, error) {
	cache, err := openCache(cacheDir)
	if err != nil {
		return nil, fmt.Errorf("open the build cache: %w", err)
	}
	b := &Builder{limits: contest.BuildLimits(), languages: languages, level: level, cache: cache, private: append(slices.Clip(private), cache.dir)}
	for _, path := range hide {
		if contains(realPath(path), cache.dir) {
			b.private = append(b.private, path) // programs must still run from the cache
		} else {
			b.hide = append(b.hide, path)
		}
	}
	return b, nil
}

// Close lets other processes trim the cache, so the Builder's programs must not run after it.
func (b *Builder) Close() error {
	b.javac.close()
	return b.cache.lock.Close()
}

// Build prepares src for running. The Program names its language even with an error.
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
	// In an unknown encoding a backslash can mean two things, and the compiler has ruled out one.
	for i, f := range src.Files {
		if m.Language.Owns(f.Name) {
			src.Files[i].Data = java.WithoutTrailBackslashes(f.Data)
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
	if err := cmp.Or(ctx.Err(), p.findTools(ctx, box, src.ReadPaths, commands...)); err != nil {
		return err
	}

	key := Digest(files, string(b.level), fmt.Sprintf("%#v", p.manifest), p.tools.identity)
	if len(src.ReadPaths) > 0 && p.Language.Build != "" {
		key = Digest(nil, key, time.Now().String()) // what the compiler reads there may have changed
	}
	if cached, err := b.cache.get(key); err == nil {
		p.files, p.Log = cached, cached.note
		return nil
	}
	var err error
	if p.Language.Build != "" {
		var built attempt
		if built, err = p.compile(ctx, box, files); err != nil {
			return err
		}
		p.Failure, p.Log, p.Disturbed, files = built.failure, built.log, built.disturbed, built.files
	}
	if p.Failure == "" {
		p.files, err = b.cache.put(key, files, p.Log)
	}
	return err
}

// findTools finds on this machine all that the commands need.
func (p *Program) findTools(ctx context.Context, box *sandbox.Box, readPaths []string, commands ...string) (err error) {
	if p.tools, err = p.builder.toolchain(ctx, p.Interpreter, strings.Join(commands, "\n")); err != nil {
		return err
	}
	p.warm, err = p.warmUp(ctx, box)
	if p.warm.dir != "" {
		p.tools.read = append(p.tools.read, p.warm.dir)
	}
	p.tools.read = append(p.tools.read, readPaths...)
	return err
}
