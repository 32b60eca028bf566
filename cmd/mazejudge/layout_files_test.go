package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A listedPackage is what "go list" says of a package.
type listedPackage struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
}

func TestFilesDependOneWay(t *testing.T) {
	t.Parallel()
	listing := must(exec.Command("go", "list", "-export", "-deps", "-json=ImportPath,Dir,Export,GoFiles", module+"...").Output())
	packages := map[string]listedPackage{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages[p.ImportPath] = p
	}
	positions := token.NewFileSet()
	imports := importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(packages[path].Export) })
	for _, layer := range layers() {
		p := packages[module+layer]
		var files []*ast.File
		for _, name := range p.GoFiles {
			files = append(files, must(parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, 0)))
		}
		for _, cycle := range usesAmong(files, positions, imports).cycles() {
			t.Errorf("%s: %s", layer, cycle)
		}
	}
}

func TestCyclesAmongFilesAreFound(t *testing.T) {
	positions := token.NewFileSet()
	var files []*ast.File
	for name, source := range map[string]string{
		"a.go": "type T struct{ field int }; func a(t T) { t.method() }",
		"b.go": "func (T) method() { c() }",
		"c.go": "func c() { _ = value.field }",
		"d.go": "var value T",
		"e.go": "func e() { c() }",
	} {
		files = append(files, must(parser.ParseFile(positions, name, "package p; "+source, 0)))
	}
	got := usesAmong(files, positions, nil).cycles()
	want := []string{
		"a.go uses method of b.go, which uses T of a.go",
		"c.go uses field of a.go, which uses method of b.go, which uses c of c.go",
		"d.go uses T of a.go, which uses method of b.go, which uses c of c.go, which uses value of d.go",
	}
	if !slices.Equal(got, want) {
		t.Errorf("cycles %q, want %q", got, want)
	}
}

// fileUses holds, for each file of a package, the names that it uses of each other file.
type fileUses map[string]map[string][]string

func usesAmong(files []*ast.File, positions *token.FileSet, imports types.Importer) fileUses {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	own := must((&types.Config{Importer: imports}).Check("", positions, files, info))
	fileOf := func(at token.Pos) string { return filepath.Base(positions.Position(at).Filename) }
	uses := fileUses{}
	for _, file := range files {
		uses[fileOf(file.Pos())] = map[string][]string{}
	}
	for name, declared := range info.Uses {
		if declared.Pkg() != own {
			continue
		}
		if from, to := fileOf(name.Pos()), fileOf(declared.Pos()); from != to {
			uses[from][to] = append(uses[from][to], name.Name)
		}
	}
	return uses
}

// cycles describes enough cycles to name every file that lies on one.
func (uses fileUses) cycles() (descriptions []string) {
	named := map[string]bool{}
	for _, start := range slices.Sorted(maps.Keys(uses)) {
		cycle := uses.shortestCycle(start)
		if cycle == nil || named[start] {
			continue
		}
		var steps []string
		for i, to := range cycle[1:] {
			named[to] = true
			names := slices.Compact(slices.Sorted(slices.Values(uses[cycle[i]][to])))
			steps = append(steps, fmt.Sprintf("uses %s of %s", strings.Join(names, ", "), to))
		}
		descriptions = append(descriptions, start+" "+strings.Join(steps, ", which "))
	}
	return descriptions
}

// shortestCycle returns a path from start back to start, or nil.
func (uses fileUses) shortestCycle(start string) []string {
	seen := map[string]bool{}
	for paths := [][]string{{start}}; len(paths) > 0; paths = paths[1:] {
		path := paths[0]
		for _, next := range slices.Sorted(maps.Keys(uses[path[len(path)-1]])) {
			longer := append(slices.Clone(path), next)
			if next == start {
				return longer
			}
			if !seen[next] {
				seen[next] = true
				paths = append(paths, longer)
			}
		}
	}
	return nil
}
