package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/referee"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Builder builds entries at one level of isolation. It is safe for
// concurrent use, each caller bringing its own Box.
type Builder struct {
	limits    record.Limits
	languages contest.Languages
	level     sandbox.Level
	hide      []string
	cache     cache

	tools   memo[tool]
	warm    memo[item]
	healthy memo[struct{}]
}

// NewBuilder returns a Builder whose programs can never read the folders in hide.
func NewBuilder(languages contest.Languages, level sandbox.Level, hide []string) (*Builder, error) {
	cache, err := openCache()
	if err != nil {
		return nil, fmt.Errorf("open the build cache: %w", err)
	}
	return &Builder{limits: contest.BuildLimits(), languages: languages, level: level,
		hide: append(slices.Clip(hide), string(cache)), cache: cache}, nil
}

// Build prepares src for running. The Program names its language even with an error.
func (b *Builder) Build(ctx context.Context, box *sandbox.Box, src Source) (*Program, error) {
	return b.build(ctx, box, src, b.language(src))
}

func (b *Builder) build(ctx context.Context, box *sandbox.Box, src Source, language contest.Language) (p *Program, err error) {
	p = &Program{Language: language, main: src.Main, data: b.dataFiles(src), hide: b.hide}
	if language.Run == "" {
		p.Failure = "no language is known for " + src.Main + "; contest.toml can add one"
		return p, nil
	}
	if p.tools, err = b.toolchain(language.Build, language.Run); err != nil {
		return p, err
	}
	if p.warm, err = b.warmUp(ctx, box, p); err != nil {
		return p, err
	}
	if p.read = slices.Concat(p.tools.read, src.ReadPaths); p.warm.dir != "" {
		p.read = append(p.read, p.warm.dir)
	}

	files := b.mendAll(src.Files)
	switch {
	case language.Name == contest.HeaderLanguage:
		files = slices.DeleteFunc(files, isHarness)
		files = append(files, referee.Harness()...)
	case language.Name == "java" && src.Own.Build == "":
		files = p.arrangeJava(files)
	}

	key := Digest(files, fmt.Sprintf("%q", []string{string(b.level), language.Build, p.main, p.tools.identity}), fmt.Sprint(language.Fallbacks, language.Env))
	if len(src.ReadPaths) > 0 && language.Build != "" {
		key = Digest(nil, key, time.Now().String()) // what the compiler reads there may have changed
	}
	built, cached := b.cache.get(key)
	if !cached {
		var log []byte
		if language.Build != "" {
			if files, log, err = b.compile(ctx, box, p, files); err != nil || p.Failure != "" {
				return p, err
			}
		}
		if built, err = b.cache.put(key, files, log); err != nil {
			return p, fmt.Errorf("save the build: %w", err)
		}
	}
	p.dir, p.names, p.Log = built.dir, built.names, built.log
	return p, nil
}

// compile returns the entry's folder as the first dialect that accepts it
// leaves it. If none does, the complaint of the one that found the fewest
// errors becomes p's Failure.
func (b *Builder) compile(ctx context.Context, box *sandbox.Box, p *Program, files []record.File) ([]record.File, []byte, error) {
	for _, command := range append([]string{p.Language.Build}, p.Language.Fallbacks...) {
		job := b.buildJob(p, command, files)
		job.Collect = sourceFolder
		job.Files = append(job.Files, p.warm.links(warmFolder)...)
		result, err := box.Run(ctx, job)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, nil, err
		}

		log := slices.Concat(result.StdoutLog, result.StderrLog)
		if result.Ending == sandbox.Exited && result.ExitCode == 0 {
			if p.Failure != "" {
				log = fmt.Appendf(nil, "%s\nIt was therefore built in another dialect: %s\n%s", p.Failure, dialect(command), log)
			}
			p.Failure = ""
			return fromSandbox(result.Files), log, nil
		}
		if result.Ending == sandbox.NotStarted {
			return nil, nil, errors.New("start the build: " + result.StartError)
		}
		if p.Failure == "" || result.Ending != sandbox.Exited || countErrors(log) < countErrors(p.Log) {
			p.Failure, p.Log, p.Disturbed = explainBuild(result, log, b.limits), log, result.Disturbed
		}
		if result.Ending != sandbox.Exited {
			break
		}
	}
	return nil, nil, nil
}

// dialect returns the start of a build command, where the table of languages puts the standard and the optimisation.
func dialect(command string) string {
	words := strings.Fields(command)
	return strings.Join(words[:min(len(words), 3)], " ")
}

// The sources have a folder to themselves, so that it alone is collected.
const (
	sourceFolder = "entry"
	warmFolder   = "warm"
)

func (b *Builder) buildJob(p *Program, command string, files []record.File) sandbox.Job {
	words := placeholders{
		"{entry}":   {"."},
		"{program}": {"./" + executableName},
		"{main}":    {"./" + p.main},
		"{warm}":    {sandbox.Dir + "/" + warmFolder},
		"{heap}":    {heapMiB(b.limits.Memory)},
	}
	job := sandbox.Job{Read: p.read, Private: b.hide, Limits: sandboxLimits(b.limits),
		Files: []sandbox.File{{Name: warmFolder + "/.keep"}}}
	var texts [][]byte
	for _, f := range files {
		job.Files = append(job.Files, sandbox.File{Name: sourceFolder + "/" + f.Name, Data: f.Data, Executable: true})
		texts = append(texts, f.Data)
	}
	for _, f := range files {
		if f.Name != p.main && (!p.Language.Compiles(f.Name) || isIncluded(f.Name, texts)) {
			continue
		}
		words["{sources}"] = append(words["{sources}"], "./"+f.Name)
		if path.Dir(f.Name) == path.Dir(p.main) {
			words["{siblings}"] = append(words["{siblings}"], "./"+f.Name)
		}
	}
	job.Argv = []string{"/bin/sh", "-c", "cd " + sourceFolder + " || exit\n" + words.script(command)}
	job.Env = p.tools.env(p.Language, words)
	return job
}

// isIncluded reports whether a C file is pulled into another, and so must not be compiled again.
func isIncluded(name string, texts [][]byte) bool {
	directive, err := regexp.Compile(`(?m)^[ \t]*#[ \t]*include[ \t]*["<](.*/)?` + regexp.QuoteMeta(path.Base(name)) + `[">]`)
	return err == nil && slices.ContainsFunc(texts, directive.Match)
}

func fromSandbox(collected []sandbox.File) []record.File {
	files := make([]record.File, len(collected))
	for i, f := range collected {
		files[i] = record.File{Name: f.Name, Data: f.Data}
	}
	return files
}

// isHarness reports whether a student's file would take the place of one of the judge's.
func isHarness(f record.File) bool {
	return slices.ContainsFunc(referee.Harness(), func(own record.File) bool { return own.Name == f.Name })
}
