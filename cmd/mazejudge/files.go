package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render"
	"github.com/mazejudge/mazejudge/judge/contest"
)

// maxInput leaves room for the largest maze in UTF-16.
const maxInput = 256 << 20

// read returns the content of a file, or of standard input for "-", and its name for messages.
func (s *session) read(path string) (name string, data []byte, err error) {
	if info, err := os.Stat(path); path != "-" && err == nil && info.Mode().IsRegular() {
		if info.Size() > maxInput {
			return path, nil, tooLarge(path)
		}
		data, err = os.ReadFile(path)
		return path, data, err
	}
	name, stream := "standard input", s.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return path, nil, err
		}
		defer file.Close()
		name, stream = path, file
	}
	if data, err = io.ReadAll(io.LimitReader(stream, maxInput+1)); len(data) > maxInput {
		return name, nil, tooLarge(name)
	}
	return name, data, err
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is larger than the limit of %s", name, contest.FormatSize(maxInput))
}

// write sends what do writes to standard output, or else to the file of --out,
// which it replaces only once the new content is whole.
func (s *session) write(do func(io.Writer) error) error {
	if s.out == "" || s.out == "-" {
		if _, _, ok := terminalSize(s.stdout); ok && s.format == render.PNG {
			return errors.New("a PNG cannot be shown on a terminal; add --out FILE")
		}
		return do(s.stdout)
	}
	if info, err := os.Lstat(s.out); err == nil && !info.Mode().IsRegular() {
		return writeTo(s.out, os.O_TRUNC, do) // a device, a pipe or a link must stay what it is
	}
	partial := filepath.Join(filepath.Dir(s.out), ".mazejudge-"+rand.Text())
	defer os.Remove(partial)
	if err := writeTo(partial, os.O_EXCL, do); err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), partial, s.out))
	}
	return os.Rename(partial, s.out)
}

func writeTo(path string, flag int, do func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err != nil {
		return err
	}
	return cmp.Or(do(file), file.Close())
}

// formatFromOut lets the extension of --out choose a picture's format.
func (s *session) formatFromOut() {
	if format := render.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(s.out), "."))); s.format == "" && format.IsPicture() {
		s.format = format
	}
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// shellWord spells a path so that it can be pasted into a shell.
func shellWord(path string) string {
	if strings.ContainsAny(path, " \t\n'\"\\$`!&|;<>()[]{}*?#~") {
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return path
}
