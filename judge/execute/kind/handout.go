package kind

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"slices"
	"sync"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// kits has a folder for each kind, with its README.md.tmpl, its starter/ and perhaps a solution/.
//
//go:embed kits
var kits embed.FS

// A Handout is what a new contest of a kind is given.
type Handout struct {
	// Template is the entrants' README.md. It also defines the blocks that the template of contest.toml leaves to the kind.
	Template string
	// Algorithm is written into a new contest.toml; "" leaves the kind's own plan.
	Algorithm string
	Count     int // of cases, unless the contest sets one
	// The Starter of a graded kind solves nothing, since it would earn the
	// grade. The Solution is then for the organiser; other kinds have none.
	Starter, Solution []record.File
}

// Solved returns the files of the Solution that are not also in the Starter.
func (h Handout) Solved() []record.File {
	return slices.DeleteFunc(slices.Clone(h.Solution), func(f record.File) bool {
		return slices.ContainsFunc(h.Starter, func(given record.File) bool { return bytes.Equal(given.Data, f.Data) })
	})
}

// newHandout returns what the folder of a kind in kits holds.
func newHandout(name maze.Kind, algorithm generator.Algorithm) Handout {
	dir := "kits/" + string(name)
	files := func(dir string) (files []record.File) {
		children, _ := kits.ReadDir(dir) // It may have no such folder.
		for _, child := range children {
			data, _ := kits.ReadFile(dir + "/" + child.Name())
			files = append(files, record.File{Name: child.Name(), Data: data})
		}
		return files
	}
	return Handout{templateOf(name), string(algorithm), generator.DefaultCount(name), files(dir + "/starter"), files(dir + "/solution")}
}

func templateOf(name maze.Kind) string {
	template, _ := kits.ReadFile("kits/" + string(name) + "/README.md.tmpl")
	return string(template)
}

// releasedStarters holds the fingerprints of starters that earlier releases handed out.
var releasedStarters = []string{
	"d26033068d0d11605214b847769e7c7c10b7fabd02296fdc5a4904a1b7060da6", // Homework2.java
	"9976c758f0f81b8d23f96a356245ed6c58aa259512d2871fa307a987491f5603", // solver.c
	"d30228ef5fea22bc2f9cb69510ffe1ab192ddc6b3e688c9c38b3223f5b046cee", // solver.c, answering on standard output
	"590ea95928619564006cfdf05534c520fa0f9db2d3f2b2ea894e482fdce1862e", // MazeSolver.h
}

var starters = sync.OnceValue(func() []string {
	all := slices.Clone(releasedStarters)
	for _, k := range append(All(), newPotm(contest.KindSpec{AnswerOnStdout: true})) {
		for _, f := range k.Handout.Starter {
			all = append(all, fingerprint(f.Data))
		}
	}
	return all
})

// IsStarter reports whether source is a file of a starter, changed at most in its white
// space and byte order mark: of this kind as its settings shape it, or of any by default.
func (k *Kind) IsStarter(source []byte) bool {
	given := fingerprint(source)
	return slices.Contains(starters(), given) || slices.ContainsFunc(k.Handout.Starter, func(f record.File) bool { return fingerprint(f.Data) == given })
}

func fingerprint(source []byte) string {
	hash := sha256.New()
	for field := range bytes.FieldsSeq(maze.DecodeText(source)) {
		hash.Write(field)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
