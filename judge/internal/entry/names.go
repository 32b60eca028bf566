package entry

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The files that the course kinds expect.
const (
	digitsFile = "Homework2.java"
	keysFile   = "MazeSolver.h"
)

var (
	// copyMark is what Canvas, browsers and file managers add to a repeated name.
	copyMark = regexp.MustCompile(`(?i)(?:-(\d{1,3})| ?\((\d{1,3})\)|(?: -)? copy(?: \(?\d+\)?)?)$`)
	// projectFolders are folders of a project whose name says nothing of its owner.
	projectFolders = regexp.MustCompile(`/src(/main(/java)?)?$`)
)

// printable returns a name in composed Unicode, with nothing in it that a
// terminal would act on or that would reorder the text around it.
func printable(name string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\\' {
			return '_'
		}
		return r
	}, decodeName(name)))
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

// original undoes the renaming of a repeated file, and returns the number of
// the copy: Homework2-1.java is copy 1 of Homework2.java.
func original(name string) (string, int) {
	s, number := stem(name), 0
	ext := name[len(s):]
	for {
		m := copyMark.FindStringSubmatch(s)
		if m == nil || m[0] == s {
			return s + ext, number
		}
		n, _ := strconv.Atoi(m[1] + m[2]) // "Copy" has no number.
		s, number = strings.TrimSuffix(s, m[0]), number+n
	}
}

// resembles reports whether name is expected as it may look after editors,
// browsers and course systems have handled it, and which copy it is.
func resembles(name, expected string) (number int, ok bool) {
	if expected == "" || !strings.Contains(strings.ToLower(name), strings.ToLower(stem(expected))) {
		return 0, false
	}
	if a, ok := parseAttachment(name); ok {
		name = a.file
	}
	name, number = original(name)
	if ext := extension(name); (ext == ".txt" || ext == extension(expected)) && extension(stem(name)) == extension(expected) {
		var inner int
		name, inner = original(stem(name))
		number += inner
	}
	return number, strings.EqualFold(name, expected)
}

// isGeneric reports whether a file's name says nothing of whose it is.
func isGeneric(name string) bool {
	_, digits := resembles(name, digitsFile)
	_, keys := resembles(name, keysFile)
	lower := strings.ToLower(name)
	return digits || keys || lower == "a.out" || extension(name) != ".zip" && slices.Contains([]string{"main", "solver"}, stem(lower))
}

// entryName names the entry that n is.
func entryName(n node) string {
	if n.list != nil {
		return n.name
	}
	if isGeneric(n.name) {
		folder := n.place[:max(0, strings.LastIndexByte(n.place, '/'))]
		if n.packed { // The folder may be the archive itself, or lie directly in it.
			folder = path.Dir(strings.ReplaceAll(n.place, "!", "/"))
		}
		if name := path.Base(projectFolders.ReplaceAllString(folder, "")); name != "." && !collection(name) {
			if n.packed && extension(name) == ".zip" {
				name = stem(name)
			}
			return printable(name)
		}
	}
	name := stem(n.name)
	if extension(name) == ".tar" || extension(n.name) == ".txt" && slices.Contains([]string{".java", ".h", ".c", ".py"}, extension(name)) {
		return stem(name)
	}
	return name
}
