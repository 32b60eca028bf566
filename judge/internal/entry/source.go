package entry

import (
	"bytes"
	"regexp"
	"slices"
)

// Sources are read here only to choose among files, and loosely: the compiler
// has the last word.
var (
	// noCode matches the comments and literals of C and its descendants.
	noCode      = regexp.MustCompile(`//[^\r\n]*|(?s:/\*.*?\*/|""".*?""")|"(?:\\.|[^"\\\r\n])*"|'(?:\\.[^'\r\n]{0,5}|[^'\\\r\n])'`)
	mainDef     = regexp.MustCompile(`\b(?:void|fn|func|fun)\s+main\s*\(|(?m:(?:^|\bint\s+|[;}]\s*)main\s*\([^()]*\)\s*[\w{])`)
	scriptStart = regexp.MustCompile(`\A#!|__name__\s*==\s*['"]__main__|require\.main\s*===?\s*module`)
	javaType    = regexp.MustCompile(`\b(?:class|interface|enum|record)\s+([\w$[:^ascii:]]+)`)
	javaWord    = regexp.MustCompile(`[\w$[:^ascii:]]+`)
)

// code returns a source without comments and literals. Dropping zero bytes
// makes UTF-16 legible enough.
func (d *draft) code(f *file) []byte {
	const most = 1 << 20 // Patterns are slow, and nobody writes a longer source by hand.
	text := d.content(f)
	text = bytes.ReplaceAll(text[:min(len(text), most)], []byte{0}, nil)
	return noCode.ReplaceAll(text, []byte(" "))
}

// needsMain reports whether f is in a language whose programs must define main.
func needsMain(f *file) bool { return f.language != nil && f.language.Compiled }

// hasMain reports whether f looks like the start of a program.
func (d *draft) hasMain(f *file) bool {
	if needsMain(f) {
		return mainDef.Match(d.code(f))
	}
	return scriptStart.Match(d.content(f))
}

func containsWord(text []byte, word string) bool {
	return bytes.Contains(text, []byte(word)) &&
		regexp.MustCompile(`(?:^|\W)`+regexp.QuoteMeta(word)+`(?:$|\W)`).Match(text)
}

// javaClosure returns main and those of the others that it needs, as javac would
// find them. A project's other exercises and its unit tests stay out, so that
// their faults and missing libraries cannot fail the build.
func (d *draft) javaClosure(main *file, others []*file) []*file {
	types := func(f *file) (names []string) {
		for _, m := range javaType.FindAllSubmatch(d.code(f), -1) {
			names = append(names, string(m[1]))
		}
		return names
	}
	if len(others) == 0 {
		return []*file{main}
	}
	declaredIn := map[string][]*file{}
	for _, f := range others {
		for _, name := range types(f) {
			declaredIn[name] = append(declaredIn[name], f)
		}
	}
	kept, mainTypes := []*file{main}, types(main)
	for i := 0; i < len(kept); i++ {
		user := kept[i]
		settled := map[string]bool{}
		for _, name := range types(user) {
			settled[name] = true
		}
		for _, word := range javaWord.FindAll(d.code(user), -1) {
			name := string(word)
			if settled[name] || declaredIn[name] == nil {
				continue
			}
			settled[name] = true
			// A file named after the type is its home. Failing that, any file may
			// declare it, unless one that is kept already does.
			homes := where(declaredIn[name], func(f *file) bool { return stem(f.name) == name })
			if len(homes) == 0 && !slices.Contains(mainTypes, name) {
				homes = least(declaredIn[name], func(f *file) int { return unless(slices.Contains(kept, f)) })
				homes = homes[:min(1, len(homes))]
			}
			for _, f := range least(homes, func(f *file) int { return -len(commonFolder(f, user)) }) {
				if !slices.Contains(kept, f) {
					kept = append(kept, f)
				}
			}
		}
	}
	return kept
}
