package program

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/mazejudge/mazejudge/store/record"
)

// A javaFile is what a light scan of one source file finds.
type javaFile struct {
	record.File
	pkg       string
	public    string          // the public top-level type, which the file must be named for
	types     []string        // all top-level types
	mainClass string          // the binary name of a type with a main method
	mentions  map[string]bool // every identifier
}

// arrangeJava lays sources out as javac wants them, whatever their authors
// called them, and finds the class to start. It keeps only the files that this
// class leads to, so that last week's broken homework beside it does no harm.
func (p *Program) arrangeJava(files []record.File) []record.File {
	var arranged []record.File
	var sources []javaFile
	for _, f := range files {
		if p.Language.Owns(f.Name) {
			sources = append(sources, scanJava(f))
		} else {
			arranged = append(arranged, f)
		}
	}
	start := slices.IndexFunc(sources, func(f javaFile) bool { return f.Name == p.main })
	if withMain := slices.IndexFunc(sources, func(f javaFile) bool { return f.mainClass != "" }); sources[start].mainClass == "" && withMain >= 0 {
		start = withMain
	}

	needed := []javaFile{sources[start]}
	declared := func(f javaFile) bool {
		return slices.ContainsFunc(needed, func(n javaFile) bool {
			return n.Name == f.Name || n.pkg == f.pkg && slices.ContainsFunc(f.types, func(t string) bool { return slices.Contains(n.types, t) })
		})
	}
	// Of two files that declare one type, the one that is named for it wins.
	slices.SortStableFunc(sources, func(a, b javaFile) int { return cmp.Compare(a.misnamed(), b.misnamed()) })
	for i := 0; i < len(needed); i++ {
		for _, f := range sources {
			if slices.ContainsFunc(f.types, func(t string) bool { return needed[i].mentions[t] }) && !declared(f) {
				needed = append(needed, f)
			}
		}
	}

	first := needed[0]
	if first.pkg != "" {
		p.Notes = append(p.Notes, fmt.Sprintf("it has a package line (%s), which the assignment does not", first.pkg))
	}
	class := cmp.Or(first.mainClass, first.public, stem(first.Name))
	if class != stem(p.main) {
		p.Notes = append(p.Notes, fmt.Sprintf("its main class is %s, not %s", class, stem(p.main)))
	}
	p.class = strings.TrimPrefix(first.pkg+"."+class, ".")
	for i, f := range needed {
		f.Name = path.Join(path.Dir(f.Name), cmp.Or(f.public, stem(f.Name))+".java")
		if slices.ContainsFunc(arranged, func(a record.File) bool { return a.Name == f.Name }) {
			f.Name = path.Join(fmt.Sprint("part", i), f.Name)
		}
		if arranged = append(arranged, f.File); i == 0 {
			p.main = f.Name
		}
	}
	return arranged
}

func (f javaFile) misnamed() int {
	if slices.Contains(f.types, stem(f.Name)) {
		return 0
	}
	return 1
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// javaToken matches a comment, a literal, a word, or punctuation that matters here.
var javaToken = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\pL\pN_$]+|[{}();.]`)

func scanJava(file record.File) javaFile {
	file.Data = toUTF8(file.Data)
	f := javaFile{File: file, mentions: map[string]bool{}}
	tokens := slices.DeleteFunc(javaToken.FindAllString(string(file.Data), -1), func(t string) bool { return strings.ContainsAny(t[:1], `/"'`) })

	var scopes []string // the type that each open brace belongs to, or ""
	var opening string
	public, parentheses := false, 0
	for i, token := range tokens {
		f.mentions[token] = true
		parentheses += strings.Count(token, "(") - strings.Count(token, ")")
		if parentheses > 0 {
			continue // an annotation's braces open no scope
		}
		rest := tokens[i+1:]
		switch token {
		case "package":
			if end := slices.Index(rest, ";"); end > 0 && len(f.types) == 0 {
				f.pkg = strings.Join(rest[:end], "")
			}
		case "public":
			public = len(scopes) == 0
		case "class", "interface", "enum", "record":
			isVariable := token == "record" && (len(rest) < 2 || rest[1] != "(")
			if len(rest) == 0 || strings.ContainsAny(rest[0], "{}();.") || i > 0 && tokens[i-1] == "." || isVariable {
				continue
			}
			if opening = rest[0]; len(scopes) == 0 {
				f.types = append(f.types, opening)
				if public {
					f.public = opening
				}
			}
		case "{":
			scopes, opening, public = append(scopes, opening), "", false
		case "}":
			scopes = scopes[:max(0, len(scopes)-1)]
		case "void":
			class := strings.Join(scopes, "$")
			if len(rest) > 1 && rest[0] == "main" && rest[1] == "(" && !slices.Contains(scopes, "") && (f.mainClass == "" || class == f.public) {
				f.mainClass = class
			}
		}
	}
	return f
}

// toUTF8 decodes text that was saved in GBK or Windows-1252. Chinese text is
// mostly pairs of high bytes, where an accented letter mostly stands alone.
func toUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	pairs, singles := 0, 0
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] < utf8.RuneSelf:
		case i+1 < len(text) && text[i+1] >= utf8.RuneSelf:
			pairs++
			i++
		default:
			singles++
		}
	}
	decoded, err := simplifiedchinese.GBK.NewDecoder().Bytes(text)
	if err != nil || pairs < singles || bytes.ContainsRune(decoded, utf8.RuneError) {
		decoded, _ = charmap.Windows1252.NewDecoder().Bytes(text)
	}
	return decoded
}
