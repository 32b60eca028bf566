package program

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/shell"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// A Source is an entry as it was handed in.
type Source struct {
	Files     []record.File
	Main      string
	Own       contest.Entry // its own commands, if it has any
	ReadPaths []string      // absolute
	Urgent    bool          // as in execute.Setup
}

// CommandsHash identifies what the organiser has chosen about how an entry with this
// main file is built and run. It is "" while all is as built in.
func CommandsHash(languages contest.Languages, main string, own contest.Entry) string {
	language, _ := languages.ForFile(main)
	if choices := language.With(own.Build, own.Run).Changes + strings.Join(own.ReadPaths, "\n"); choices != "" {
		return Digest(nil, choices)
	}
	return ""
}

// Digest identifies files together with the settings that apply to them.
// Databases store it, so it must never change.
func Digest(files []record.File, settings ...string) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", settings)
	for _, f := range files {
		fmt.Fprintf(hash, "%q %d\n", f.Name, len(f.Data))
		hash.Write(f.Data)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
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

// pythonCoding matches a Python source that states its own encoding.
var pythonCoding = lazy.Regexp(`^(.*\n)?[ \t]*#.*coding[:=]`)

// normaliseSources undoes what editors add to source files, and compilers and
// shells trip over: a byte order mark, UTF-16, the end mark of DOS, and other line ends.
func normaliseSources(languages contest.Languages, files []record.File) []record.File {
	files = slices.Clone(files)
	for i, f := range files {
		language, _ := languages.ForFile(f.Name)
		if IsImage(f.Data) || pythonCoding().Match(f.Data[:min(len(f.Data), 256)]) {
			language.Encoding = ""
		}
		f.Data = text.Decode(f.Data, language.Encoding)
		if isSource(languages, f) && !IsImage(f.Data) {
			files[i].Data = withLineFeeds(bytes.TrimRight(f.Data, "\x1a"))
		}
	}
	return files
}

// withLineFeeds converts a text whose every line ends with CRLF, or with CR.
// Any other CR may be data.
func withLineFeeds(data []byte) []byte {
	lf, end := []byte("\n"), []byte("\r\n")
	if bytes.HasSuffix(data, end[:1]) && !bytes.Contains(data, lf) {
		end = end[:1]
	}
	if bytes.Count(data, end) < bytes.Count(data, lf) {
		return data
	}
	return bytes.ReplaceAll(data, end, lf)
}

func isSource(languages contest.Languages, f record.File) bool {
	return path.Ext(f.Name) == ".h" || bytes.HasPrefix(f.Data, []byte("#!")) || slices.ContainsFunc(languages, func(l contest.Language) bool {
		return l.Owns(f.Name) || slices.Contains(l.ProjectFiles, path.Base(f.Name))
	})
}

// checkNames returns a failure unless all the files can be written to one folder.
func checkNames(files []record.File) string {
	const maxName, maxPath = 255, 768 // macOS allows a path 1024 bytes, the cache's included
	isFolder := map[string]bool{}
	for _, f := range files {
		tooLong := len(f.Name) > maxPath || slices.ContainsFunc(strings.Split(f.Name, "/"), func(name string) bool { return len(name) > maxName })
		if tooLong || !fs.ValidPath(strings.ToValidUTF8(f.Name, "?")) || strings.Contains(f.Name, "\x00") {
			return fmt.Sprintf("%.80q is too long, or is not a file name", f.Name)
		}
		for dir := path.Dir(f.Name); !isFolder[dir]; dir = path.Dir(dir) {
			isFolder[dir] = true
		}
	}
	for _, f := range files {
		if _, taken := isFolder[f.Name]; taken {
			return fmt.Sprintf("two files or folders are named %.80q", f.Name)
		}
		isFolder[f.Name] = false
	}
	return ""
}

func find(files []record.File, name string) (data []byte, found bool) {
	if i := slices.IndexFunc(files, func(f record.File) bool { return f.Name == name }); i >= 0 {
		return files[i].Data, true
	}
	return nil, false
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// describe decides how a source is built and run, or returns why it cannot be.
func describe(languages contest.Languages, src Source) (m manifest, failure string) {
	main, hasMain := find(src.Files, src.Main)
	line, _, _ := bytes.Cut(main, []byte("\n"))
	line, isScript := bytes.CutPrefix(line, []byte("#!"))
	language, known := languages.ForFile(src.Main)
	if !known || IsImage(main) {
		language = contest.Language{Name: "custom", DeepStack: true}
		for _, l := range languages { // it might be written in any of them
			language.OutOfMemory = append(language.OutOfMemory, l.OutOfMemory...)
		}
	}

	m = manifest{Language: language, Main: src.Main}
	switch {
	case IsImage(main):
		m.Language.Name, m.Language.Run = "executable", "{main}"
	case isScript && len(bytes.TrimSpace(line)) > 0 && (!known || language.Shebang):
		if !known {
			m.Language.Name = "script"
		}
		if src.Own.Run == "" {
			failure = m.readShebang(languages, line)
		}
	}
	if src.Own.HasCommands() {
		m.Language = m.Language.With(src.Own.Build, src.Own.Run)
		m.Language.Sample = ""
	}
	if failure == "" && (m.Language.Run == "" || !hasMain && src.Main != "") {
		failure = "no language is known for " + src.Main + "; contest.toml can add one"
	}
	for _, f := range src.Files {
		if !isSource(languages, f) && f.Name != src.Main && len(f.Data) <= 1<<20 && !IsImage(f.Data) && !strings.Contains(f.Name, "/") {
			m.Data = append(m.Data, f.Name)
		}
	}
	return m, failure
}

// readShebang takes the run command from what follows "#!", or returns a failure.
//
// Of the interpreter only the base name counts, and it only selects: one of the
// organiser's languages, or a program that every entry can start anyway. The
// other words are arguments, which no shell reads.
func (m *manifest) readShebang(languages contest.Languages, line []byte) (failure string) {
	const maxLine = 256 // as in Linux
	if len(line) > maxLine || bytes.IndexByte(line, 0) >= 0 || !utf8.Valid(line) {
		return fmt.Sprintf("its #! line is not text of at most %d bytes", maxLine)
	}
	words := strings.Fields(string(line))
	if path.Base(words[0]) == "env" {
		words = words[1:]
		if len(words) > 0 && words[0] == "-S" {
			words = words[1:]
		}
	}
	if len(words) == 0 {
		return "its #! line names no interpreter"
	}
	name := path.Base(words[0])
	m.Options, m.Language.Sample = words[1:], ""

	named, isNamed := languages.Named(name)
	if isNamed && named.Build == "" && len(m.Options) == 0 {
		m.Language.Run, m.Language.Env, m.Language.SyntaxCheck = named.Run, named.Env, named.SyntaxCheck
		return ""
	}
	// The command is made of the organiser's words, never of the entry's.
	run := "{interpreter}"
	for _, language := range slices.Concat(contest.Languages{named}, languages) {
		tools := shell.Tools(language.Run)
		if len(tools) > 0 && (path.Base(tools[0]) == name || language.Name == named.Name && strings.HasPrefix(language.Run, tools[0]+" ")) {
			run = tools[0]
			break
		}
	}
	if run == "{interpreter}" {
		m.Interpreter = name
		if systemProgram(name) == "" {
			return fmt.Sprintf("its #! line names %q, which is neither one of the contest's languages nor a program in /usr/bin", name)
		}
	}
	// For sed and awk the line's options end with the -f.
	m.Language.SyntaxCheck = strings.Replace(syntaxCheckFor(languages, name), "-f {main}", "{options} {main}", 1)
	switch {
	case strings.HasSuffix(name, "sed"):
		m.Language.Run = run + " {in_place} {options} {main} {maze}"
	case strings.HasSuffix(name, "awk"):
		m.Language.Run = run + " {options} {main} {maze}"
	default:
		m.Language.Run = run + " {options} {main}"
	}
	return ""
}

// MissingInterpreter returns the program that the #! line names, if this machine lacks it.
func (p *Program) MissingInterpreter() string {
	if p.Interpreter == "" || HasInterpreter(p.Interpreter) {
		return ""
	}
	return p.Interpreter
}

// HasInterpreter reports whether a #! line can name this program here.
func HasInterpreter(name string) bool { return systemProgram(name) != "" }
