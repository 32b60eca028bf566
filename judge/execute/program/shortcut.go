package program

import (
	"bytes"
	"context"
	"slices"

	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

// compileByShortcut builds a C or C++ program with a precompiled header, or links it statically, if either
// pays. It is only a shortcut to success: the language's build command alone decides that an entry has failed.
func (p *Program) compileByShortcut(ctx context.Context, box *sandbox.Box, files []record.File, urgent bool) (_ attempt, ok bool) {
	if p.isProject {
		return attempt{}, false
	}
	// The program itself must not depend on the header's staying in the cache.
	shortcut, command := *p, p.Language.Build
	if header, found := p.precompiledHeader(ctx, files, urgent); found {
		defer header.Close()
		shortcut.warm, command = header, command+" -isystem {warm}"
	} else if !p.static {
		return attempt{}, false
	}
	if p.static {
		command = linkedStatically(command)
	}
	a, err := shortcut.runBuild(ctx, box, command, files, sourceFolder)
	if err != nil || a.failure != "" {
		return a, false
	}
	// A warning would trace the precompiled header to a file that is not the entry's.
	if len(shortcut.warm.Files) > 0 && bytes.Contains(a.log, []byte(p.Language.Header+":")) {
		return a, false
	}
	if p.static {
		symbols, found := find(a.files, symbolsFile)
		if !found || needsDynamicLinking(symbols) {
			return a, false
		}
		a.files = slices.DeleteFunc(a.files, func(f record.File) bool { return f.Name == symbolsFile })
	}
	return a, checkNames(a.files) == "" && checkProgram(p.manifest, a.files) == ""
}
