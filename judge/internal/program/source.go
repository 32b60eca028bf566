package program

import (
	"bytes"
	"encoding/binary"
	"os/exec"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Source is an entry as it was handed in.
type Source struct {
	Files     []record.File
	Main      string
	Own       contest.Entry // its own commands, if it has any
	ReadPaths []string      // absolute
}

// Recipe identifies what the organiser has chosen about how an entry with this
// main file is built and run. It is "" while all is as built in.
func Recipe(languages contest.Languages, main string, own contest.Entry) string {
	language, _ := languages.ForFile(main)
	if choices := language.With(own.Build, own.Run).Changes + strings.Join(own.ReadPaths, "\n"); choices != "" {
		return Digest(nil, choices)
	}
	return ""
}

// language decides how a source is built and run. Its Run is "" if nothing does.
func (b *Builder) language(src Source) contest.Language {
	var start []byte
	if i := slices.IndexFunc(src.Files, func(f record.File) bool { return f.Name == src.Main }); i >= 0 {
		start = mend(src.Files[i].Data)
	}
	language, known := b.languages.ForFile(src.Main)
	line, _, _ := bytes.Cut(start, []byte("\n"))
	interpreter, isScript := strings.CutPrefix(string(line), "#!")
	isScript = isScript && strings.TrimSpace(interpreter) != ""

	switch {
	case IsImage(start):
		language = b.anyLanguage("executable", "{main}")
	case isScript && !known:
		language = b.anyLanguage("script", shebangCommand(interpreter))
	case isScript && language.Shebang:
		language.Run, language.Sample = shebangCommand(interpreter), ""
	case !known:
		language = b.anyLanguage("custom", "")
	}
	if src.Own.HasCommands() {
		language = language.With(src.Own.Build, src.Own.Run)
		language.Sample = ""
	}
	return language
}

// anyLanguage stands for a program that might be written in anything.
func (b *Builder) anyLanguage(name, run string) contest.Language {
	language := contest.Language{Name: name, Run: run, DeepStack: true}
	for _, known := range b.languages {
		language.OutOfMemory = append(language.OutOfMemory, known.OutOfMemory...)
	}
	return language
}

// IsImage recognises ELF and Mach-O executables.
func IsImage(head []byte) bool {
	if len(head) < 4 {
		return false
	}
	switch binary.BigEndian.Uint32(head) {
	case 0x7F454C46, 0xCEFAEDFE, 0xCFFAEDFE:
		return true
	case 0xCAFEBABE:
		// A universal binary goes on with its few architectures, a Java class
		// with a version of at least 45.
		return len(head) >= 8 && binary.BigEndian.Uint32(head[4:]) < 45
	}
	return false
}

// shebangCommand turns the rest of a #! line into a command. The interpreter
// is looked up by name unless it is the system's, both because it may live
// elsewhere on this machine and because an entrant must not choose what is readable.
func shebangCommand(line string) string {
	words := strings.Fields(line)
	if path.Base(words[0]) == "env" && len(words) > 1 {
		words = words[1:]
		if words[0] == "-S" && len(words) > 1 {
			words = words[1:]
		}
	}
	name := path.Base(words[0])
	if _, err := exec.LookPath(words[0]); err != nil || !slices.Contains([]string{"/bin", "/usr/bin"}, path.Dir(words[0])) {
		words[0] = name
	}
	if _, err := exec.LookPath(words[0]); err != nil && name == "python" {
		words[0] = "python3"
	}
	for i, word := range words {
		if needsShell("x "+word) || strings.Contains(word, "{") {
			words[i] = quote(word)
		}
	}
	switch {
	case strings.HasSuffix(name, "sed"):
		words = append(slices.Insert(words, 1, "{in_place}"), "{main}", "{maze}")
	case strings.HasSuffix(name, "awk"):
		words = append(words, "{main}", "{maze}")
	default:
		words = append(words, "{main}")
	}
	return strings.Join(words, " ")
}

// mendAll undoes what editors add to the source files among files.
func (b *Builder) mendAll(files []record.File) []record.File {
	files = slices.Clone(files)
	for i, f := range files {
		_, known := b.languages.ForFile(f.Name)
		if text := mend(f.Data); !IsImage(f.Data) && (known || path.Ext(f.Name) == ".h" || bytes.HasPrefix(text, []byte("#!"))) {
			files[i].Data = text
		}
	}
	return files
}

// dataFiles returns the names of the small files that are not source.
func (b *Builder) dataFiles(src Source) (names []string) {
	for _, f := range src.Files {
		_, known := b.languages.ForFile(f.Name)
		if !known && f.Name != src.Main && path.Ext(f.Name) != ".h" && len(f.Data) <= 1<<20 && !IsImage(f.Data) {
			names = append(names, f.Name)
		}
	}
	return names
}

// mend removes a byte order mark and the end mark of DOS, decodes UTF-16, and turns
// CRLF into LF where every line ends so. Compilers and shells trip over each of them.
func mend(text []byte) []byte {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text); err == nil {
		text = decoded
	}
	if crlf := []byte("\r\n"); bytes.Count(text, crlf) == bytes.Count(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, crlf, []byte("\n"))
	}
	return bytes.TrimRight(text, "\x1a")
}
