package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render"
	"github.com/mazejudge/mazejudge/judge/contest"
)

// maxInput leaves room for the largest maze in UTF-16.
const maxInput = 256 << 20

// read returns the content of a file, or of standard input for "-", and its name for messages.
func (s *session) read(path string) (name string, data []byte, err error) {
	name, file := "standard input", s.stdin
	if path != "-" {
		name = path
		file, err = os.Open(path)
		if err != nil {
			return name, nil, err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	if err != nil {
		return name, nil, err
	}
	var content bytes.Buffer
	if info.Size() <= maxInput {
		content.Grow(int(info.Size()) + bytes.MinRead) // a large maze is then never copied
		_, err = content.ReadFrom(io.LimitReader(file, maxInput+1))
	}
	if info.Size() > maxInput || content.Len() > maxInput {
		return name, nil, fmt.Errorf("%s is larger than the limit of %s", name, contest.FormatSize(maxInput))
	}
	return name, content.Bytes(), err
}

// write sends what do writes to standard output, or else to the file of --out,
// which it replaces only once the new content is whole.
func (s *session) write(do func(io.Writer) error) error {
	if s.out == "" || s.out == "-" {
		if s.format == render.PNG && term.IsTerminal(int(s.stdout.Fd())) {
			return errors.New("a PNG cannot be shown on a terminal; add --out FILE")
		}
		return do(s.stdout)
	}
	info, err := os.Lstat(s.out)
	if err == nil && !info.Mode().IsRegular() { // a device, a pipe or a link must stay what it is
		file, err := os.OpenFile(s.out, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
		if err != nil {
			return err
		}
		return cmp.Or(do(file), file.Close())
	}
	file, err := renameio.NewPendingFile(s.out, renameio.WithTempDir(filepath.Dir(s.out)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return fmt.Errorf("write %s: %w", s.out, cmp.Or(errors.Unwrap(err), err))
	}
	defer file.Cleanup()
	if err := do(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// formatsByExtension are the formats, other than text, that a file's name stands for.
var formatsByExtension = map[string]render.Format{
	".svg": render.SVG, ".png": render.PNG, ".html": render.HTML, ".htm": render.HTML,
	".pdf": "pdf", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".xlsx": "xlsx", // no command writes these
}

// chooseFormat lets the extension of --out choose the format, unless --format does.
func (s *session) chooseFormat(c *cli.Context) error {
	flag, hasFormats := c.Generic("format").(*value)
	implied := formatsByExtension[strings.ToLower(filepath.Ext(s.out))]
	switch {
	case !hasFormats || implied == "" || implied == s.format:
	case s.format == "" && slices.Contains(flag.choices, string(implied)):
		s.format = implied
	case s.format == "":
		return usageError(c, "--out %s: %s does not write %s, only %s", s.out, c.Command.Name, implied, strings.Join(flag.choices, ", "))
	default:
		s.warn(fmt.Sprintf("%s will hold %s, not %s", s.out, s.format, implied))
	}
	return nil
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// shellWord quotes a path so that it can be pasted into a shell.
func shellWord(path string) string {
	if strings.ContainsAny(path, " \t\n'\"\\$`!&|;<>()[]{}*?#~") {
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return path
}
