package program

// Three quarters of the build of a C++ entry that includes the whole standard library go into
// reading that. So the header is compiled once, in a sandbox and from nothing of any entry's.

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/execute/cache"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

const (
	precompileAfter = 3         // builds that go by before they have lost about what it costs
	precompiledSize = 128 << 20 // bytes, roughly
	precompilePause = time.Hour // after an attempt, which may have failed
)

// compileWithHeader builds a program with the precompiled header, if there is one for it. That is only
// a shortcut to success: the language's build command alone decides that an entry has failed.
func (p *Program) compileWithHeader(ctx context.Context, box *sandbox.Box, files []record.File, urgent bool) (_ attempt, ok bool) {
	header, found := p.precompiledHeader(ctx, files, urgent)
	if !found {
		return attempt{}, false
	}
	defer header.Close()
	shortcut := *p // The program itself must not depend on the header's staying in the cache.
	shortcut.warm = header
	a, err := shortcut.runBuild(ctx, box, p.Language.Build+" -isystem {warm}", files, sourceFolder)
	// A warning would trace the header to a file that is not the entry's.
	if err != nil || a.failure != "" || bytes.Contains(a.log, []byte(p.Language.Header+":")) {
		return a, false
	}
	return a, checkNames(a.files) == "" && checkProgram(p.manifest, a.files) == ""
}

// precompiledHeader returns the folder with the language's header, to be closed, if the files open with that header and it has been compiled.
// Unless the build is urgent, the one that has it compiled waits for it, so that nothing goes on behind a benchmark.
func (p *Program) precompiledHeader(ctx context.Context, files []record.File, urgent bool) (_ cache.Item, found bool) {
	b, header := p.builder, p.Language.Header
	if header == "" || p.isProject || !openWith(files, header) {
		return cache.Item{}, false
	}
	key := cache.ToolPrefix + Digest(nil, header, p.Language.Precompile, p.tools.identity)
	if item, err := b.cache.Get(key); err == nil {
		return item, true
	}
	if b.cache.Limit() < 4*precompiledSize || !isDue(b.cache, key) {
		return cache.Item{}, false
	}
	judges := &Program{builder: b, tools: p.tools, manifest: manifest{Language: p.Language}}
	done := b.precompiler.start(func(ctx context.Context) { judges.precompile(ctx, key) })
	if done != nil && !urgent {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
	item, err := b.cache.Get(key)
	return item, err == nil
}

// firstInclude matches a file up to the name in its first directive. A backslash could move a comment's end.
var firstInclude = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x{FEFF}?(\s|//[^\\\r\n]*[\r\n]|/\*([^*\\]|\*+[^*/\\])*\*+/)*#\s*include\s*[<"]$`)
})

// openWith reports whether some files name the header, and only comments come before it in each. GCC would
// accept some earlier macros and pragmas, but then misplaces their warnings and forgets poisoned names.
func openWith(files []record.File, header string) (named bool) {
	for _, f := range files {
		before, _, found := bytes.Cut(f.Data, []byte(header))
		if found && !firstInclude().Match(before) {
			return false
		}
		named = named || found
	}
	return named
}

// isDue counts a build that lacked the item of a key. The count is in the cache, since each `try` is a process of its own.
func isDue(builds *cache.Cache, key string) bool {
	for i := range precompileAfter {
		name := fmt.Sprint(key, "-lacked-", i)
		mark, err := builds.Get(name)
		if err != nil {
			mark, _ = builds.Put(name, nil, nil) // If this fails, so would the header.
		}
		if mark.Close(); err != nil {
			return false
		}
	}
	return true
}

// precompile puts the header in the cache. If it cannot, builds stay as slow as they were.
func (p *Program) precompile(ctx context.Context, key string) {
	box, err := sandbox.Open(p.builder.level)
	if err != nil {
		return
	}
	defer box.Close()
	if built, err := p.runBuild(ctx, box, p.Language.Precompile, []record.File{sampleOf(p.Language)}, warmFolder); err == nil && built.failure == "" {
		item, _ := p.builder.cache.Put(key, built.files, nil)
		item.Close()
	}
}

// A precompiler works apart from the build that starts it, which may be interrupted. The zero value is ready for use.
type precompiler struct {
	mutex     sync.Mutex
	notBefore time.Time
	stop      func() // nil until it has started
}

// start begins work, and returns a channel that is closed at its end. It returns nil if it has begun any lately.
func (c *precompiler) start(work func(context.Context)) <-chan struct{} {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if time.Now().Before(c.notBefore) {
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	c.notBefore = time.Now().Add(precompilePause)
	c.stop = func() {
		cancel()
		<-done
	}
	go func() {
		defer close(done)
		work(ctx)
	}()
	return done
}

func (c *precompiler) close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.stop != nil {
		c.stop()
	}
}
