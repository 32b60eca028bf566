package problem

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mazejudge/mazejudge/judge/bounded"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// The bounds of a package. Links can make a folder endless.
const (
	MaxFile     = 512 * bounded.MiB
	maxSettings = bounded.MiB
	maxBundle   = 64 * bounded.MiB // of a program, or of the attachments
	maxDepth    = 32
	maxVisits   = 500_000
)

// files reads a package's files. Its errors name them as they lie in a contest.
type files struct{ fs.FS }

func unreadable(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if strings.Contains(err.Error(), "path escapes") {
		err = errors.New("a link must stay inside the package, as one to ../sample/1.in does")
	}
	return fmt.Errorf("%s/%s: %w", Folder, name, err)
}

// exists is also true of what cannot be read, so that reading it says why.
func (f files) exists(name string) bool {
	_, err := fs.Lstat(f.FS, name)
	return !errors.Is(err, fs.ErrNotExist)
}

// first returns the first of the names that exists, or "".
func (f files) first(names ...string) string {
	if i := slices.IndexFunc(names, f.exists); i >= 0 {
		return names[i]
	}
	return ""
}

func (f files) read(name string, limit int64) ([]byte, error) {
	info, err := fs.Stat(f.FS, name)
	switch {
	case err != nil:
		return nil, unreadable(name, err)
	case !info.Mode().IsRegular():
		return nil, unreadable(name, errors.New("it is not a regular file"))
	case info.Size() > limit:
		return nil, unreadable(name, fmt.Errorf("it is larger than the limit of %d MiB", limit/bounded.MiB))
	}
	data, err := fs.ReadFile(f.FS, name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	return data, nil
}

// children returns the names in a folder that the format does not ignore, in order. A missing folder has none.
func (f files) children(dir string) (names []string, err error) {
	if !f.exists(dir) {
		return nil, nil
	}
	if info, err := fs.Stat(f.FS, dir); err == nil && !info.IsDir() {
		return nil, unreadable(dir, errors.New("it is not a folder"))
	}
	all, err := fs.ReadDir(f.FS, dir)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	for _, child := range all {
		if name := child.Name(); !isIgnored(name) {
			names = append(names, name)
		}
	}
	return names, nil
}

func isIgnored(name string) bool { return name[0] == '.' || name[0] == '-' || name == "__pycache__" }

// A listed file has its path from the top of the package.
type listed struct {
	path string
	size int64
}

// list returns the files at or below a path, in order.
func (f files) list(top string) (found []listed, err error) {
	visits := 0
	var visit func(name string) error
	visit = func(name string) error {
		info, err := fs.Stat(f.FS, name)
		if visits++; err != nil {
			return unreadable(name, err)
		} else if visits > maxVisits || strings.Count(name, "/") > maxDepth {
			return unreadable(top, fmt.Errorf("it has over %d files, or lies over %d folders deep", maxVisits, maxDepth))
		} else if !info.IsDir() {
			found = append(found, listed{name, info.Size()})
			return nil
		}
		children, err := f.children(name)
		for i := 0; i < len(children) && err == nil; i++ {
			err = visit(path.Join(name, children[i]))
		}
		return err
	}
	if f.exists(top) {
		err = visit(top)
	}
	return found, err
}

// Stamp returns a short text that changes whenever a file of the package in dir does. It reads none of them.
func Stamp(dir string) []byte {
	hash := sha256.New()
	// Links are not followed: what a good one leads to is in the package too, and a bad one may lie where nothing reads it.
	fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		switch skipped := isIgnored(d.Name()) && name != timeLimitFile; {
		case skipped && d.IsDir():
			return fs.SkipDir
		case !skipped && !d.IsDir():
			if info, err := d.Info(); err == nil {
				fmt.Fprintln(hash, name, info.Size(), info.ModTime().UnixNano())
			}
		}
		return nil
	})
	return hex.AppendEncode(nil, hash.Sum(nil))
}

// bundle reads a file, or those below a folder, and names them from there.
func (f files) bundle(top string) (bundle []record.File, err error) {
	found, err := f.list(top)
	room := int64(maxBundle)
	for _, file := range found {
		if room -= file.size; room < 0 {
			return nil, unreadable(top, fmt.Errorf("it is larger than the limit of %d MiB", maxBundle/bounded.MiB))
		}
		data, err := f.read(file.path, maxBundle)
		if err != nil {
			return nil, err
		}
		name, isBelow := strings.CutPrefix(file.path, top+"/")
		if !isBelow {
			name = path.Base(top)
		}
		bundle = append(bundle, record.File{Name: name, Data: data, Executable: bytes.HasPrefix(data, []byte("#!"))})
	}
	return bundle, err
}

// sources is bundle with the constants filled in.
func (p *Problem) sources(top string) ([]record.File, error) {
	bundle, err := p.files.bundle(top)
	for i := range bundle {
		bundle[i].Data = []byte(p.constants.Replace(string(bundle[i].Data)))
	}
	return bundle, err
}

// Text reads a case's input or answer. The format wants plain line feeds and no byte order mark,
// and programs rely on that, so what an editor has added to a text is taken out.
func (p *Problem) Text(name string) ([]byte, error) {
	if name == "" {
		return nil, nil
	}
	data, err := p.files.read(name, MaxFile)
	if text := maze.DecodeText(data); bytes.IndexByte(text, 0) < 0 && !bytes.Contains(text, []byte("\uFFFD")) {
		if data = text; bytes.Contains(data, []byte("\r\n")) {
			data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		}
	}
	return data, err
}

// File reads any file of the package as it is.
func (p *Problem) File(name string) ([]byte, error) { return p.files.read(name, MaxFile) }

// examples has a value for each key that a file of settings may have.
type examples map[string]string

func (e examples) mistake(file, key, format string, args ...any) error {
	return fmt.Errorf("%s/%s: %s: %s; for example, `%s: %s`", Folder, file, key, fmt.Sprintf(format, args...), key, e[key])
}

// decode reads a YAML file into a struct, whose other fields stay as they are, and returns the keys that it sets. A missing file sets none.
func (p *Problem) decode(file string, allowed examples, into any) (keys []string, err error) {
	if file == "" || !p.files.exists(file) {
		return nil, nil
	}
	data, err := p.files.read(file, maxSettings)
	if err != nil {
		return nil, err
	}
	var values map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(p.constants.Replace(string(maze.TidyText(data)))), &values); err != nil {
		return nil, fmt.Errorf("%s/%s: %s; a line is `key: value`, indented with spaces", Folder, file, strings.Join(strings.Fields(err.Error()), " "))
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := values[key]
		if _, known := allowed[key]; !known && allowed != nil {
			return nil, fmt.Errorf("%s/%s: unknown key %.80q; allowed: %s", Folder, file, key, strings.Join(slices.Sorted(maps.Keys(allowed)), ", "))
		}
		// One key at a time, since the decoder's errors speak of Go's types and name no key.
		one := yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: key}, &value}}
		if one.Decode(into) != nil {
			return nil, allowed.mistake(file, key, "the value on line %d has the wrong form", value.Line)
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// words are written as a list, or as one text with spaces.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	if *w = nil; node.Kind == yaml.ScalarNode {
		*w = strings.Fields(node.Value)
		return nil
	}
	return node.Decode((*[]string)(w))
}

// other returns the first word that is none of the known ones, or "".
func (w words) other(known ...string) string {
	for _, word := range w {
		if !slices.Contains(known, word) {
			return word
		}
	}
	return ""
}
