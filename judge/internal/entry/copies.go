package entry

import (
	"regexp"
	"strconv"
	"strings"
)

// copyMark is what Canvas, browsers and file managers add to a repeated name.
var copyMark = regexp.MustCompile(`(?i)(?:-(\d{1,3})| ?\((\d{1,3})\)|(?: -)? copy(?: \(?\d+\)?)?)$`)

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
