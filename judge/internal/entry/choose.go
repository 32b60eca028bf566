package entry

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// chooseMain finds the file that the entry starts from.
func (d *draft) chooseMain() (*file, error) {
	if copies := d.copiesOfExpected(); len(copies) > 0 {
		return d.chooseExpected(copies), nil
	}
	if d.Sole {
		if f, err := d.standIn(); f != nil || err != nil {
			return f, err
		}
	}
	if len(d.withRole(roleSource)) == 0 {
		for _, f := range d.files {
			// Notepad and mail programs turn solver.c into solver.c.txt.
			if extension(f.name) == ".txt" && d.language(stem(f.name)) != nil {
				d.makeSource(f, stem(f.name))
			}
		}
	}
	for _, r := range []role{roleSource, roleImage} {
		if candidates := d.withRole(r); len(candidates) > 0 {
			return d.chooseAmong(candidates)
		}
	}
	return nil, d.nothingUsable()
}

func (d *draft) copiesOfExpected() []*file {
	return where(d.files, func(f *file) bool {
		_, ok := resembles(f.name, d.Expected)
		return ok
	})
}

func (d *draft) chooseExpected(copies []*file) *file {
	best := least(copies, func(f *file) int { return unless(f.size > 0) })
	best = least(best, func(f *file) int { return sideFolders(f.path) })
	best = least(best, func(f *file) int { return strings.Count(f.path, "/") })
	best = least(best, func(f *file) int {
		number, _ := resembles(f.name, d.Expected)
		return -number
	})
	best = least(best, func(f *file) int { return unless(f.name == d.Expected) })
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
		return f.language == chosen.language && f.name != chosen.name && f.folder() == chosen.folder() && d.hasMain(f)
	})
	if len(drivers) == 1 {
		d.notef("%s has no main method, so %s is started", d.Expected, excerpt(drivers[0].path))
		return drivers[0]
	}
	return chosen
}

// chooseAmong narrows the candidates by one sign after another. Contents are
// read only where names leave a doubt.
func (d *draft) chooseAmong(candidates []*file) (*file, error) {
	candidates = least(candidates, func(f *file) int { return sideFolders(f.path) + unless(!unitTest(f.name)) })
	named := least(candidates, d.nameRank)
	byName := len(named) < len(candidates) || isGeneric(named[0].name)
	if len(candidates) > 1 && candidates[0].role == roleSource {
		// Solver.java may be a mere helper of the class that has the main.
		starters := where(candidates, d.hasMain)
		namedStarters := where(named, func(f *file) bool {
			return d.hasMain(f) || byName && !(needsMain(f) && slices.ContainsFunc(starters, needsMain))
		})
		switch {
		case len(namedStarters) > 0:
			named = namedStarters
		case len(starters) > 0:
			named = starters
		default:
			named = d.unreferenced(candidates)
		}
	}
	named = least(named, func(f *file) int { return strings.Count(f.path, "/") })
	if len(named) > 1 {
		return nil, fmt.Errorf("it is not clear which file starts the program: %s; name that one, and no other, main%s, or give the entry its own run command in contest.toml",
			paths(named), extension(named[0].name))
	}
	return named[0], nil
}

// nameRank is lower the more surely a file's name marks the start of the program.
func (d *draft) nameRank(f *file) int {
	name := strings.ToLower(stem(f.name))
	telling := []string{"main", "__main__", "solver", strings.ToLower(d.name)}
	if i := slices.Index(telling, name); i >= 0 {
		return i
	}
	expected := strings.ToLower(stem(d.Expected))
	return len(telling) + unless(strings.Contains(name, expected))
}

// unreferenced returns the scripts that no other names, or all if there is none.
func (d *draft) unreferenced(scripts []*file) []*file {
	referenced := map[string]bool{}
	for _, f := range scripts {
		for word := range d.words(f) {
			referenced[word] = referenced[word] || word != stem(f.name)
		}
	}
	return least(scripts, func(f *file) int { return unless(!referenced[stem(f.name)]) })
}

// nothingUsable says what was found in place of a program.
func (d *draft) nothingUsable() error {
	if len(d.files) == 0 {
		return errors.New("the submission holds no files, or only hidden and temporary ones")
	}
	found := paths(d.files)
	if len(d.files) == 1 {
		found += describe(d.files[0].name)
	} else if i := slices.IndexFunc(d.files, func(f *file) bool { return product(f.name) || archive(f.name) }); i >= 0 {
		found += "; among them " + excerpt(d.files[i].name) + describe(d.files[i].name)
	}
	return fmt.Errorf("no %s was handed in, only %s", cmp.Or(d.Expected, "program"), found)
}

func describe(name string) string {
	switch ext := extension(name); {
	case ext == ".exe":
		return ", a Windows program, which cannot run here; ask for the source"
	case ext == ".class" || ext == ".jar":
		return ", compiled Java; ask for the .java files"
	case product(name):
		return ", a product of a build; ask for the source"
	case archive(name):
		return ", an archive that is not a zip or a .tar.gz; unpack it, or ask for a zip"
	case document(name):
		return ", a document or picture; ask for the source as plain text"
	}
	return ", which has neither the extension of a known language nor a #! line"
}
