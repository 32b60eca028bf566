package entry

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// These patterns match one path element, in any letter case.
var (
	systemLitter = anyOf(`__MACOSX`, `__pycache__`, `Thumbs\.db`, `desktop\.ini`, `Icon_`, `\._.*`, `\.#.*`, `#.*#`,
		`~\$.*`, `.*~`, `.*\.(swp|swo|iml)`, `.*:Zone\.Identifier`, `nbproject`, `.*\.(xcodeproj|xcworkspace|dSYM)`)
	installed = anyOf(`node_modules`, `venv`, `site-packages`)
	// venvPart is what a Python environment of any name holds beside its pyvenv.cfg.
	venvPart  = anyOf(`pyvenv\.cfg`, `bin`, `scripts`, `lib(64)?`, `include`, `share`, `etc`, `man`, `CACHEDIR\.TAG`)
	paperwork = anyOf(`(read[-_ ]?me|licen[cs]e|copying|changelog|authors|todo|notes?)(\.(txt|md|rst))?`)
	document  = anyOf(`read[-_ ]?me.*\.txt`, `report.*\.txt`,
		`.*\.(md|rst|pdf|docx?|odt|rtf|pages|pptx?|xlsx?|tex|html?|png|jpe?g|gif|bmp|svg|heic|mp4|mov|drawio)`)
	archive = anyOf(`.*\.(zip|rar|7z|tar|gz|tgz|bz2|xz|jar)`)
	// unpackable allows for the mark of a copy, as in work.tar-1.gz.
	unpackable   = anyOf(`.*\.(zip|tar|tgz|tar[^.]*\.gz)`)
	buildProduct = anyOf(`core(\.\d+)?`, `.*\.(class|o|obj|a|so|dylib|dll|exe|gch|pch|pdb|ilk|pyc|rlib)`)
	buildScript  = anyOf(`(GNU)?makefile(\..*)?`, `CMakeLists\.txt`, `Dockerfile`, `(build|compile|make|clean)\.sh`, `.*\.(bat|cmd)`)
	tooling      = anyOf(`pom\.xml`, `build\.xml`, `manifest\.mf`, `gradlew?`, `mvnw`, `.*\.gradle(\.kts)?`, `gradle\.properties`,
		`(module|package)-info\.java`, `Cargo\.(toml|lock)`, `package-lock\.json`, `yarn\.lock`, `requirements\.txt`,
		`pyproject\.toml`, `setup\.cfg`, `CMakeCache\.txt`, `compile_commands\.json`, `contest\.toml`, `mazejudge\.db.*`,
		`.*\.(sln|vcxproj|filters|user|cbp|depend|layout|dev|bluej|ctxt|ipr|iws|cmake|code-workspace|bak|orig|tmp|log)`)
	sample = anyOf(`(in|out|input|output|maze|test|sample|example|expected|answer|result)s?([-_ ]?(in|out|maze|\d+(x\d+)?))*\.txt`,
		`.*\.(in|out|ans|maze)`)
	// sampleOrData, which takes a path, may be a test maze or a table that the program needs.
	sampleOrData = anyOf(`.*(maze|input|output|sample|test)[^/]*\.txt`, `(.*/)?\d+(x\d+)?\.txt`, `(.*/)?(mazes|inputs?|outputs?)/.*`)
	// contestFile lies among the entries if their folder is the contest's too.
	contestFile = anyOf(`Makefile`, `contest\.toml`, `in\.txt`, `mazejudge\.db(-wal|-shm|-journal)?`)
	// collection is what a folder or zip of many entries is called.
	collection = anyOf(`(entries|submissions)([-_ (\d].*)?`)
	// auxiliary is a source that tests or installs the program, unless it is imported or alone.
	auxiliary = anyOf(`setup\.py`, `build\.rs`, `.*_test\.(go|py)`, `test_.*\.py`, `conftest\.py`, `.*\.(test|spec)\.[cm]?js`)
	// sideFolder holds build products, tests, samples, documents or old copies.
	sideFolder = anyOf(`out`, `target`, `build`, `dist`, `obj`, `debug`, `release`, `x64`, `cmake-build.*`, `CMakeFiles`,
		`tests?`, `testdata`, `samples`, `examples`, `(java)?docs?`,
		`(.*[-_ .])?(old|bak|backups?|copy|previous)([-_ .\d].*)?`)
	starterFolder = anyOf(`.*(starter|handout|skeleton|template).*`)
	makefile      = anyOf(`(GNU)?makefile(\..*)?`, `.*\.mk`)
	cargoFile     = anyOf(`Cargo\.(toml|lock)`, `build\.rs`)
	cFamily       = anyOf(`.*\.(c|cc|cpp|cxx|c\+\+)`)
	header        = anyOf(`.*\.(h|hh|hpp|hxx|inc|inl|tpp)`)
)

// anyOf compiles its patterns on first use, since most commands read no entry.
func anyOf(patterns ...string) func(name string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:` + strings.Join(patterns, "|") + `)$`) })
	return func(name string) bool { return compiled().MatchString(name) }
}

// IsSystemLitter reports whether a name is one that systems, editors and version
// control leave behind.
func IsSystemLitter(name string) bool { return strings.HasPrefix(name, ".") || systemLitter(name) }

// programName matches the source files of well-known languages, for where the
// contest's own table is not at hand.
var programName = anyOf(`.*\.(c|cc|cpp|cxx|go|rs|java|py|js|pl|rb|sh|awk|sed)`)

// The files that the course kinds expect.
const (
	digitsFile = "Homework2.java"
	keysFile   = "MazeSolver.h"
)

// projectFolders are folders of a project whose name says nothing of its owner.
var projectFolders = lazy.Regexp(`/src(/main(/java)?)?$`)

// isGeneric reports whether a file's name says nothing of whose it is.
func isGeneric(name string) bool {
	_, digits := resembles(name, digitsFile)
	_, keys := resembles(name, keysFile)
	lower := strings.ToLower(name)
	return digits || keys || lower == "a.out" || !unpackable(name) && slices.Contains([]string{"main", "solver"}, stem(lower))
}

// copyMark is what Canvas, browsers and file managers add to a repeated name.
var copyMark = lazy.Regexp(`(?i)(?:-(\d{1,3})| ?\((\d{1,3})\)|(?: -)? copy(?: \(?\d+\)?)?|(-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}))$`)

// coursePrefix is what Canvas and Moodle put before the name of a file.
var coursePrefix = lazy.Regexp(`^.*(?:_\d+_\d+|anon_[0-9A-Za-z]+_\d+|_assignsubmission_[a-z]+)_`)

const (
	// lastCanvasNumber is the highest that Canvas adds. After it comes a UUID.
	lastCanvasNumber = 7
	// maxMarks bounds the work on a name that is nothing but marks.
	maxMarks = 4
)

// cutMarks takes the marks of copies off name, from the last to the first that
// isOwn, given the stem that ends in it and its number. It adds up their numbers.
func cutMarks(name string, isOwn func(stem string, number int) bool) (_ string, total int) {
	s := stem(name)
	ext := name[len(s):]
	for range maxMarks {
		m := copyMark().FindStringSubmatch(s)
		if m == nil || m[0] == s {
			break
		}
		number, _ := strconv.Atoi(m[1] + m[2]) // "Copy" has no number.
		if m[3] != "" {
			number = lastCanvasNumber
		}
		if isOwn(s, number) {
			break
		}
		s, total = strings.TrimSuffix(s, m[0]), total+number
	}
	return s + ext, total
}

// original undoes the renaming of a repeated file, and returns the number of
// the copy: Homework2-1.java is copy 1 of Homework2.java.
func original(name string) (string, int) {
	return cutMarks(name, func(string, int) bool { return false })
}

// hasStem reports whether name holds the stem of other, in any letter case.
func hasStem(name, other string) bool {
	return strings.Contains(strings.ToLower(name), strings.ToLower(stem(other)))
}

// resembles reports whether name is expected as it may look after editors,
// browsers and course systems have handled it, and which copy it is.
func resembles(name, expected string) (number int, ok bool) {
	if expected == "" || !hasStem(name, expected) {
		return 0, false
	}
	name, number = original(coursePrefix().ReplaceAllString(name, ""))
	if ext := extension(name); (ext == ".txt" || ext == extension(expected)) && extension(stem(name)) == extension(expected) {
		var inner int
		name, inner = original(stem(name))
		number += inner
	}
	return number, strings.EqualFold(name, expected)
}

// printable returns a name in composed Unicode, with nothing in it that a
// terminal would act on or that would reorder the text around it.
func printable(name string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\\' {
			return '_'
		}
		return r
	}, decodeName(name, "")))
}

// decodeName reads a name as UTF-8, or else in the organiser's encoding, or else
// in CP437, which is the default of the zip format.
func decodeName(raw, encoding string) string {
	if utf8.ValidString(raw) {
		return raw
	}
	if encoding != "" {
		return string(text.Decode([]byte(raw), encoding))
	}
	name, _ := charmap.CodePage437.NewDecoder().String(raw) // Every byte has a meaning.
	return name
}

// looksGarbled reports whether a name has box-drawing characters, which is what CP437 makes of most other encodings.
func looksGarbled(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return r >= '─' && r <= '▓' })
}

// excerpt makes any name fit for a message.
func excerpt(name string) string {
	const most = 120
	runes := []rune(printable(strings.ReplaceAll(name, `\`, "/")))
	if len(runes) > most {
		return string(runes[:most/2]) + "..." + string(runes[len(runes)-most/2:])
	}
	return string(runes)
}

// enumerate lists the first few names for a message.
func enumerate(names []string) string {
	const most = 8
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, excerpt(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// stem returns a name less its extension, unless nothing would be left.
func stem(name string) string {
	if s := strings.TrimSuffix(name, path.Ext(name)); strings.Trim(s, ".") != "" {
		return s
	}
	return name
}

// Accompanies reports whether a file is no entry, but lies beside the other one, as a README does or what was built from it.
func Accompanies(name, other string) bool {
	source, _, _ := strings.Cut(stem(name), "$")
	built := (buildProduct(name) || path.Ext(name) == "") && source == stem(other) && programName(other)
	return built || isNoEntry(node{name: name}) && !isNoEntry(node{name: other})
}
