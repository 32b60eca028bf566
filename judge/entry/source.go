package entry

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/internal/java"
	"github.com/mazejudge/mazejudge/validator/lazy"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Sources are read here only to choose among files, and loosely: the compiler
// has the last word. A pattern that is replaced throughout a text must match
// whenever its start does, or each failed try would read the rest again.
var (
	// noCode matches the comments and literals of C and its descendants.
	noCode  = lazy.Regexp(`//[^\r\n]*|(?s:/\*.*?(?:\*/|\z)|""".*?(?:"""|\z))|"(?:\\.|[^"\\\r\n])*"?|'(?:\\.[^'\r\n]{0,5}|[^'\\\r\n])'`)
	mainDef = lazy.Regexp(`\b(?:void|fn|func|fun)\s+main\s*\(|\bmain\s*\([^()]*\)\s*(?:[\w{]|->)`)
	// switchedOff matches the place where a C helper keeps a main that tests it.
	switchedOff = lazy.Regexp(`(?s)#\s*(?:ifdef|if\s+0|if\s+defined)\b.*?(?:#\s*(?:else|endif)|\z)`)
	scriptStart = lazy.Regexp(`\A#!|__name__\s*==\s*['"]__main__|require\.main\s*===?\s*module`)
	// importStart ends with the lines of a block of imports in Go and in JavaScript.
	importStart = lazy.Regexp(`^\s*(?:(?:import|#\s*include|(?:pub\S* )?mod|use|source|require)\b|\. |from \S+ import\b|(?:\w+ )?"\S+/\S+"\s*$|(?:\}|export .*) from )`)
)

// text returns all of a source.
func (d *draft) text(f *file) string {
	if f.text == "" {
		f.text = string(maze.TidyText(d.content(f)))
	}
	return f.text
}

// code returns the start of a source, for the searches that are slow.
func (d *draft) code(f *file) string {
	code := d.text(f)
	code = code[:min(len(code), maxSurveyBytes/4)]
	if !f.surveyed {
		f.surveyed = true
		d.surveyed += len(code)
	}
	if d.surveyed > maxSurveyBytes {
		d.failure = cmp.Or(d.failure, fmt.Errorf("the entry is too large: several source files may take %d MiB together", maxSurveyBytes>>20))
	}
	if d.stopped() {
		return ""
	}
	return code
}

// needsMain reports whether f is in a language whose programs must define main.
func needsMain(f *file) bool { return f.language != nil && f.language.Build != "" }

// hasMain reports whether f looks like the start of a program.
func (d *draft) hasMain(f *file) bool {
	var found bool
	switch {
	case f.hasMain != nil:
		return *f.hasMain
	case isJava(f):
		found = java.Scan(d.code(f)).HasMain()
	case needsMain(f):
		found = strings.Contains(d.text(f), "main") && mainDef().MatchString(switchedOff().ReplaceAllString(noCode().ReplaceAllString(d.code(f), " "), ""))
	default:
		found = scriptStart().MatchString(d.code(f))
	}
	f.hasMain = &found
	return found
}

// words yields the runs of letters, digits and the characters in also.
func words(text, also string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool {
		return r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(also, r)
	})
}

// mentions yields what may be the names of files in a text. For a/b/c.txt they
// are c.txt, /c.txt and b/c.txt.
func mentions(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range words(text, "_-+./") {
			word = strings.TrimRight(word, ".")
			slash := strings.LastIndexByte(word, '/')
			if !yield(word[slash+1:]) || slash >= 0 && !(yield(word[slash:]) && yield(word[strings.LastIndexByte(word[:slash], '/')+1:])) {
				return
			}
		}
	}
}

// imports yields the names of files, folders and modules in the lines of f that
// import or include something. Any line of a build file may.
func (d *draft) imports(f *file) iter.Seq[string] {
	return func(yield func(string) bool) {
		everyLine, continued, open := IsBuildFile(f.name), false, 0
		for line := range strings.Lines(d.text(f)) {
			if !everyLine && !continued && !isImport(line) {
				continue
			}
			// An import goes on after a backslash, and until its parentheses are closed.
			open = max(0, open+strings.Count(line, "(")-strings.Count(line, ")"))
			continued = open > 0 || strings.HasSuffix(strings.TrimSpace(line), `\`)
			for _, also := range []string{"_-+.", "_-"} {
				for word := range words(line, also) {
					if !yield(word) {
						return
					}
				}
			}
		}
	}
}

// IsBuildFile reports whether make or Cargo reads a file of this name.
func IsBuildFile(name string) bool { return makefile(name) || name == "Cargo.toml" }

func isImport(line string) bool {
	const shortest, longest = len(". a"), 200
	return len(line) >= shortest && importStart().MatchString(line[:min(len(line), longest)]) ||
		slices.ContainsFunc(importSigns, func(sign string) bool { return strings.Contains(line, sign) })
}

// importSigns mark an import that does not begin its line.
var importSigns = []string{"require(", "import(", "sys.path", "import_module(", "__import__(", ";import ", "; import ", ":import ", ": import ", ";from ", "; from ", ": from "}
