package entry

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"unicode"
	"unicode/utf8"
)

// Sources are read here only to choose among files, and loosely: the compiler
// has the last word.
var (
	// noCode matches the comments and literals of C and its descendants.
	noCode  = regexp.MustCompile(`//[^\r\n]*|(?s:/\*.*?\*/|""".*?""")|"(?:\\.|[^"\\\r\n])*"|'(?:\\.[^'\r\n]{0,5}|[^'\\\r\n])'`)
	mainDef = regexp.MustCompile(`\b(?:void|fn|func|fun)\s+main\s*\(|\bmain\s*\([^()]*\)\s*(?:[\w{]|->)`)
	// switchedOff matches the place where a C helper keeps a main that tests it.
	switchedOff = regexp.MustCompile(`(?s)#\s*(?:ifdef|if\s+0|if\s+defined)\b.*?#\s*(?:else|endif)`)
	scriptStart = regexp.MustCompile(`\A#!|__name__\s*==\s*['"]__main__|require\.main\s*===?\s*module`)
)

// code returns a source for searching, without comments and literals if it is
// compiled. Patterns are slow, so only the start of a long file is taken.
func (d *draft) code(f *file) []byte {
	if f.code != nil {
		return f.code
	}
	text := d.content(f)
	text = text[:min(len(text), MaxSurveyBytes/4)]
	if d.surveyed += len(text); d.surveyed > MaxSurveyBytes {
		d.failure = cmp.Or(d.failure, fmt.Errorf("the entry is too large: several source files may take %d MiB together", MaxSurveyBytes>>20))
		return nil
	}
	f.code = bytes.ReplaceAll(text, []byte{0}, nil) // That makes UTF-16 legible enough.
	if needsMain(f) || header(f.name) {
		f.code = noCode.ReplaceAll(f.code, []byte(" "))
	}
	return f.code
}

// needsMain reports whether f is in a language whose programs must define main.
func needsMain(f *file) bool { return f.language != nil && f.language.Compiled }

// hasMain reports whether f looks like the start of a program.
func (d *draft) hasMain(f *file) bool {
	if needsMain(f) {
		return mainDef.Match(switchedOff.ReplaceAll(d.code(f), nil))
	}
	return scriptStart.Match(d.code(f))
}

// words returns the identifiers in a source.
func (d *draft) words(f *file) map[string]bool {
	words := map[string]bool{}
	for word := range bytes.FieldsFuncSeq(d.code(f), func(r rune) bool {
		return r < utf8.RuneSelf && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		words[string(word)] = true
	}
	return words
}
