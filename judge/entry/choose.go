package entry

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/validator/lazy"
)

// pick finds the file that Rules.Main names, if any.
func (d *draft) pick() error {
	if d.Main == nil {
		return nil
	}
	pick := d.Main(d.name, d.place)
	if pick.File == "" {
		return nil
	}
	// The name may begin above the entry, as a shell completes it.
	wanted := path.Clean("/" + pick.File)
	named := where(d.files, func(f *file) bool { return strings.HasSuffix(path.Join("/", d.place, f.path), wanted) })
	named = least(least(prefer(named, func(f *file) bool { return "/"+f.path == wanted }), sideFolders), depth)
	switch {
	case len(named) == 0 && pick.Required:
		return fmt.Errorf("its main file is set to %s, but it has only %s", excerpt(pick.File), cmp.Or(paths(d.files), "hidden files"))
	case len(named) == 0:
		return nil
	case len(named) > 1:
		return fmt.Errorf("its main file is set to %s, which could be any of %s; give the folder too", excerpt(pick.File), paths(named))
	}
	f := named[0]
	d.picked, f.starter = f, false
	switch {
	case d.own.HasCommands() || f.role == roleImage:
	case d.Sole && header(f.name):
		d.makeSource(f, d.Expected)
	case f.role == roleSource || d.language(f.name) != nil:
		d.makeSource(f, f.name)
	default:
		return fmt.Errorf("its main file is set to %s%s", excerpt(f.path), describe(f.name))
	}
	return nil
}

// chooseMain finds the file that the entry starts from.
func (d *draft) chooseMain() (*file, error) {
	if d.picked != nil {
		return d.picked, nil
	}
	d.passOverStarters()
	copies := d.copiesOfExpected()
	if len(copies) > 0 {
		return d.chooseExpected(copies), nil
	}
	if d.Sole {
		f, err := d.findKeysSolver()
		if f != nil || err != nil {
			return f, err
		}
	}
	if len(d.withRole(roleSource)) == 0 {
		for _, f := range d.files {
			// Notepad and mail programs turn solver.c into solver.c.txt.
			if extension(f.name) == ".txt" && d.language(stem(f.name)) != nil {
				d.makeSource(f, stem(f.name))
			} else if len(d.files) == 1 && d.language(f.name) != nil { // With nothing to build, make.sh is the program.
				d.makeSource(f, f.name)
			}
		}
	}
	for _, r := range []role{roleSource, roleImage} {
		if candidates := d.withRole(r); len(candidates) > 0 {
			return d.chooseAmong(candidates)
		}
	}
	if headers := where(d.files, func(f *file) bool { return header(f.name) && d.Drivers.drives(f) }); headers != nil {
		return least(headers, sideFolders)[0], nil
	}
	return nil, d.nothingUsable()
}

// passOverStarters leaves the unchanged starters marked, and so out of the
// choice, only if the entrant has written a program beside them.
func (d *draft) passOverStarters() {
	starters := where(d.files, func(f *file) bool { return f.starter })
	if starters == nil {
		return
	}
	written := slices.ContainsFunc(d.copiesOfExpected(), func(f *file) bool { return f.size > 0 }) || slices.ContainsFunc(d.files, func(f *file) bool {
		if f.starter || f.sideFolders > 0 || auxiliary(f.name) || d.Sole && courseFile(f.name) {
			return false
		}
		return f.role == roleSource && d.canStart(f) || d.Sole && d.definesSolveMaze(f)
	})
	for _, f := range starters {
		f.starter = written
	}
	if written {
		d.notef("the unchanged starter is not judged: %s", paths(starters))
	}
}

func (d *draft) canStart(f *file) bool { return !needsMain(f) || d.hasMain(f) }

func (d *draft) copiesOfExpected() []*file {
	return where(d.files, func(f *file) bool {
		_, ok := resembles(f.name, d.Expected)
		return ok && !f.starter
	})
}

func (d *draft) chooseExpected(copies []*file) *file {
	best := prefer(copies, func(f *file) bool { return f.size > 0 })
	best = least(best, sideFolders)
	best = prefer(best, func(f *file) bool { return !starterFolder(f.folder) }) // The organiser may hand out a starter of their own.
	best = least(best, depth)
	best = least(best, func(f *file) int {
		number, _ := resembles(f.name, d.Expected)
		return -number
	})
	best = prefer(best, func(f *file) bool { return f.name == d.Expected })
	slices.Reverse(best) // Of equally new ones, v2 then beats v1.
	chosen := slices.MaxFunc(best, func(a, b *file) int { return a.modified.Compare(b.modified) })

	for _, f := range copies {
		d.makeSource(f, d.Expected)
	}
	if len(copies) > 1 {
		others := where(copies, func(f *file) bool { return f != chosen })
		d.notef("there are %d copies of %s: %s is judged, not %s", len(copies), d.Expected, excerpt(chosen.path), paths(others))
	}
	if d.Sole || d.hasMain(chosen) {
		return chosen
	}
	drivers := where(d.withRole(roleSource), func(f *file) bool {
		return f.language == chosen.language && f.name != chosen.name && f.folder == chosen.folder && d.hasMain(f)
	})
	if len(drivers) == 1 {
		d.notef("%s has no main method, so %s is started", d.Expected, excerpt(drivers[0].path))
		return drivers[0]
	}
	return chosen
}

// chooseAmong applies one rule after another. Contents are
// read only where names leave a doubt.
func (d *draft) chooseAmong(candidates []*file) (*file, error) {
	candidates = prefer(candidates, d.Drivers.drives) // or a run.sh beside them would take the driver's place
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	all := prefer(candidates, func(f *file) bool { return !auxiliary(f.name) })
	candidates = least(all, sideFolders)
	if !slices.ContainsFunc(candidates, d.canStart) { // The program may lie in a package such as out.
		candidates = least(prefer(all, d.canStart), sideFolders)
	}
	candidates = withoutPackageModules(candidates)
	named := least(candidates, d.nameRank)
	byName := len(named) < len(candidates) || isGeneric(named[0].name)
	if len(candidates) > 1 && candidates[0].role == roleSource {
		// Solver.java may be a mere helper of the class that has the main.
		withMain := where(candidates, d.hasMain)
		compiledMain := slices.ContainsFunc(withMain, needsMain)
		namedWithMain := where(named, func(f *file) bool {
			return d.hasMain(f) || byName && !(needsMain(f) && compiledMain)
		})
		switch {
		case len(namedWithMain) > 0:
			named = namedWithMain
		case len(withMain) > 0:
			named = withMain
		default:
			named = d.unreferenced(candidates)
		}
	}
	named = prefer(least(named, depth), func(f *file) bool { return !strings.HasPrefix(f.name, "test") })
	if len(named) > 1 && named[0].role == roleSource && !needsMain(named[0]) && !d.Drivers.drives(named[0]) {
		imported := d.imported(named) // A module may have a start of its own, which tests it.
		named = prefer(named, func(f *file) bool { return !imported[stem(f.name)] })
	}
	isRival := func(f *file) bool { return f.language != named[0].language || needsMain(f) && d.hasMain(f) }
	if len(named) > 1 && (!d.Drivers.drives(named[0]) || slices.ContainsFunc(named, isRival)) {
		return nil, fmt.Errorf("it is not clear which file starts the program: %s; name that one, and no other, main%s%s", paths(named), extension(named[0].name), pickMain)
	}
	return named[0], nil
}

// withoutPackageModules drops the modules of a Python package that has a __main__.py.
func withoutPackageModules(files []*file) []*file {
	marks := map[string]int{}
	for _, f := range where(files, func(f *file) bool { return f.name == "__init__.py" || f.name == "__main__.py" }) {
		marks[f.folder]++
	}
	return where(files, func(f *file) bool { return marks[f.folder] < 2 || f.name == "__main__.py" })
}

// nameRank is lower the more surely a file's name marks the start of the program.
func (d *draft) nameRank(f *file) int {
	name := strings.ToLower(stem(f.name))
	preferred := []string{"main", "__main__", "solver", strings.ToLower(d.name)}
	if i := slices.Index(preferred, name); i >= 0 {
		return i
	}
	if hasStem(name, d.Expected) {
		return len(preferred)
	}
	return len(preferred) + 1
}

// unreferenced returns the scripts that no other names, or all if there is none.
func (d *draft) unreferenced(scripts []*file) []*file {
	referenced := map[string]bool{}
	for _, f := range scripts {
		referenced[stem(f.name)] = false
	}
	for _, f := range scripts {
		for word := range words(d.code(f), "_") {
			if _, isScript := referenced[word]; isScript && word != stem(f.name) {
				referenced[word] = true
			}
		}
	}
	return prefer(scripts, func(f *file) bool { return !referenced[stem(f.name)] })
}

// imported returns the names that some sources import, other than their own.
func (d *draft) imported(sources []*file) map[string]bool {
	names := map[string]bool{}
	for _, f := range sources {
		for name := range d.imports(f) {
			names[name] = names[name] || name != stem(f.name)
		}
	}
	return names
}

// A noProgram is the error of an entry whose files could all be listed, and hold no program.
type noProgram struct{ error }

// nothingUsable says what was found in place of a program.
func (d *draft) nothingUsable() error {
	if len(d.files) == 0 {
		return errors.New("the submission holds no files, or only hidden and temporary ones")
	}
	found := paths(d.files)
	notable := where(d.files, func(f *file) bool { return buildProduct(f.name) || archive(f.name) })
	if len(d.files) == 1 {
		found += describe(d.files[0].name)
	} else if notable != nil {
		found += "; among them " + excerpt(notable[0].name) + describe(notable[0].name)
	}
	return noProgram{fmt.Errorf("no %s was handed in, only %s", cmp.Or(d.Expected, "program"), found)}
}

const pickMain = `, or pick it with --main FILE, or with main = "FILE" under [entry.NAME] in contest.toml`

var askFor = lazy.Regexp(`(; |, or )ask for (the source|the source as plain text|the \.java files|a zip)$`)

// ForEntrant rewords the advice at the end of a Problem for the person who handed the entry in. Any other text stays as it is.
func ForEntrant(problem string) string {
	if start, found := strings.CutSuffix(problem, pickMain); found {
		return start + ", or hand in only that program"
	}
	return askFor().ReplaceAllString(problem, "${1}hand in $2")
}

func describe(name string) string {
	switch ext := extension(name); {
	case ext == ".exe":
		return ", a Windows program, which cannot run here; ask for the source"
	case ext == ".class" || ext == ".jar":
		return ", compiled Java; ask for the .java files"
	case buildProduct(name):
		return ", a product of a build; ask for the source"
	case archive(name):
		return ", an archive that is not a zip or a .tar.gz; unpack it, or ask for a zip"
	case document(name):
		return ", a document or picture; ask for the source as plain text"
	}
	return ", which has neither the extension of a known language nor a #! line"
}

var (
	courseFile   = anyOf(`main\.c`, `maze\.c`, `maze\.h`)
	courseWords  = lazy.Regexp(`(?i:MazeSolver\.h)|\bgetCurrentPosition\b`)
	solveMazeDef = lazy.Regexp(`\bsolveMaze\s*\(\s*(void\s*)?\)\s*\{`)
)

func (d *draft) definesSolveMaze(f *file) bool {
	ext := extension(f.name)
	return (ext == ".h" || ext == ".c" && !d.hasMain(f)) && solveMazeDef().MatchString(noCode().ReplaceAllString(d.code(f), " "))
}

// findKeysSolver looks for the keys solver under another name than the expected one.
// With no file and no error, the entry may be a program that plays by itself.
func (d *draft) findKeysSolver() (*file, error) {
	// A program of the entrant's own may have a main.c and a maze.h too.
	course := where(d.files, func(f *file) bool { name, _ := original(f.name); return courseFile(name) })
	exact := where(course, func(f *file) bool { return slices.Contains([]string{"Main.c", "Maze.c", "Maze.h"}, f.name) })
	if len(exact) < 2 && !slices.ContainsFunc(course, func(f *file) bool { return courseWords().MatchString(d.code(f)) }) {
		course = nil
	}
	for _, f := range course {
		f.role = roleOmitted
	}
	own := where(d.files, func(f *file) bool { return f.role != roleOmitted && !f.starter })

	solvers := least(where(own, d.definesSolveMaze), sideFolders)
	switch {
	case len(solvers) == 1:
		d.makeSource(solvers[0], d.Expected)
		return solvers[0], nil
	case len(solvers) > 1:
		return nil, fmt.Errorf("there is no %s, and several files define solveMaze: %s; give the right one that name", d.Expected, paths(solvers))
	case len(course) > 0 && !slices.ContainsFunc(own, func(f *file) bool { return f.role == roleSource }):
		return nil, fmt.Errorf("no %s was handed in, only the course's own files: %s", d.Expected, paths(course))
	}
	return nil, nil
}
