package program

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
)

// A toolchain is the installed programs that one entry needs.
type toolchain struct {
	tools    map[string]tool
	path     string   // the PATH that finds them
	read     []string // what they must be able to read
	identity string   // changes when one of them is replaced
}

// A tool is one installed program.
type tool struct {
	path     string
	read     []string // nil if it is part of the system, which every entry may read
	identity string
}

func (b *Builder) toolchain(commands ...string) (toolchain, error) {
	t := toolchain{tools: map[string]tool{}}
	var dirs []string
	for _, name := range toolsOf(strings.Join(commands, "\n")) {
		found, err := b.tools.get(name, func() (tool, error) { return locate(name) })
		if err != nil {
			return t, err
		}
		t.tools[name] = found
		t.read = append(t.read, found.read...)
		t.identity += found.identity
		if dir := filepath.Dir(found.path); dir != "/usr/bin" && dir != "/bin" {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(t.read)
	t.read = slices.Compact(t.read)
	t.path = strings.Join(append(slices.Compact(dirs), "/usr/local/bin", "/usr/bin", "/bin"), ":")
	return t, nil
}

// resolve returns the absolute path of a command's first word.
func (t toolchain) resolve(word string) string {
	if found, ok := t.tools[word]; ok {
		return found.path
	}
	if filepath.IsAbs(word) {
		return word
	}
	return sandbox.Dir + "/" + word
}

// A MissingError says that a program which an entry needs is not installed.
type MissingError struct{ Tool string }

func (e *MissingError) Error() string {
	return e.Tool + " is not installed on the judge's machine, or is not on its PATH"
}

// locate finds a program on the organiser's PATH, and what must be readable for it to work.
func locate(name string) (tool, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return tool{}, &MissingError{name}
	}
	if manager := versionManager(path); manager != "" {
		// A shim needs the organiser's home, so the real program runs in its place.
		real, err := exec.Command(manager, "which", filepath.Base(name)).Output()
		if err != nil {
			return tool{}, &MissingError{name}
		}
		path = strings.TrimSpace(string(real))
	}
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return tool{}, err
	}
	info, err := os.Stat(real)
	if err != nil {
		return tool{}, err
	}

	found := tool{path: path, identity: fmt.Sprintln(real, info.Size(), info.ModTime().UnixNano())}
	if isSystem(path) && isSystem(real) {
		return found, nil
	}
	// Some programs act by the name they are called by, so that is kept if it can be.
	found.path = real
	if namesake := filepath.Join(filepath.Dir(real), filepath.Base(path)); sameFile(namesake, real) {
		found.path = namesake
	}
	if !isSystem(real) {
		found.read = installation(found.path)
	}
	return found, nil
}

// versionManager returns the manager, such as pyenv or rustup, that path is a shim of.
func versionManager(path string) string {
	dir := filepath.Dir(path)
	if rustup := filepath.Join(dir, "rustup"); sameFile(rustup, path) {
		return rustup
	}
	root := filepath.Dir(dir)
	name := strings.TrimPrefix(filepath.Base(root), ".")
	if filepath.Base(dir) != "shims" && name != "volta" {
		return ""
	}
	for _, candidate := range []string{filepath.Join(root, "bin", name), name} {
		if manager, err := exec.LookPath(candidate); err == nil {
			return manager
		}
	}
	return ""
}

// installation returns the folder that a program is installed in. Where that
// is not plainly a toolchain's own, it returns as little as may do.
func installation(program string) []string {
	if before, _, ok := strings.Cut(program, "/Cellar/"); ok {
		return []string{before} // Homebrew's packages link to one another
	}
	if strings.HasPrefix(program, "/nix/store/") {
		return []string{"/nix/store"}
	}
	prefix := filepath.Dir(filepath.Dir(program))
	lib := filepath.Join(prefix, "lib")
	if _, err := os.Stat(lib); err != nil || filepath.Base(filepath.Dir(program)) != "bin" {
		return []string{program}
	}
	home, _ := os.UserHomeDir()
	if real, err := filepath.EvalSymlinks(home); err == nil {
		home = real
	}
	if prefix == "/" || strings.HasPrefix(home+"/", prefix+"/") || filepath.Base(prefix) == ".local" {
		return []string{program, lib}
	}
	return []string{prefix}
}

func isSystem(path string) bool {
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 && strings.HasPrefix(path, home+"/") {
		return false
	}
	return slices.ContainsFunc([]string{"/usr/", "/bin/", "/sbin/"}, func(dir string) bool { return strings.HasPrefix(path, dir) })
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}
