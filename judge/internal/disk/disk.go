// Package disk lists and reads the files that an organiser names.
package disk

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/bounded"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// Exists reports whether there is anything at path, even a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Stem returns a file's name without its folder and extension.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

var (
	ignoredName = lazy.Regexp(`(?i)^(\.|readme|thumbs\.db$|desktop\.ini$)|(~|\.md|\.bak|\.png|\.svg)$`)
	digitRun    = lazy.Regexp(`\d+`)
)

// List returns path if it is a file, or else the mazes or answers in it, with maze2 before maze10.
func List(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	children, err := os.ReadDir(path)
	var files []string
	for _, child := range children {
		file := filepath.Join(path, child.Name())
		info, err := os.Stat(file)
		if (err != nil || info.Mode().IsRegular()) && !ignoredName().MatchString(child.Name()) {
			files = append(files, file)
		}
	}
	padded := func(name string) string {
		return digitRun().ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%020s", digits) })
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(padded(a), padded(b)) })
	return files, err
}

// RealPath returns the absolute form of path, with its links resolved.
func RealPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// IsEmpty reports whether path is missing, or a folder with nothing visible in it.
func IsEmpty(path string) bool {
	children, err := os.ReadDir(path)
	return !Exists(path) || err == nil && !slices.ContainsFunc(children, func(d os.DirEntry) bool { return d.Name()[0] != '.' })
}

// ReadSmallFile reads an answer or a roster, and refuses at once what is too large to be one.
func ReadSmallFile(path string) ([]byte, error) { return bounded.ReadFile(path, bounded.Small) }
