package entry

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// A Driver is the organiser's files, which are laid over an entry when it is built.
// They are never stored with it. The zero value changes nothing.
type Driver struct {
	Hash string // identifies the files; "" if there are none

	files    map[string]record.File
	main     string // the file that starts the program, or "" if the entry's own does
	language contest.Language
	imported map[string]bool // the words in its imports
}

// Drivers is empty, or holds the Driver of each language and lastly that of all other entries.
type Drivers []Driver

// DefaultDriver names the folder for the languages that have none of their own.
const DefaultDriver = "default"

// NewDrivers takes the files of each language by its name, and those of the DefaultDriver.
func NewDrivers(languages contest.Languages, folders map[string][]record.File) (Drivers, error) {
	if len(folders) == 0 {
		return nil, nil
	}
	var drivers Drivers
	for _, language := range append(slices.Clip(languages), contest.Language{}) {
		folder := language.Name
		if folders[folder] == nil {
			folder = DefaultDriver
		}
		driver, err := newDriver(language, folders[folder])
		if err != nil {
			return nil, fmt.Errorf("include/%s: %w", folder, err)
		}
		drivers = append(drivers, driver)
	}
	return drivers, nil
}

func newDriver(language contest.Language, files []record.File) (Driver, error) {
	if files == nil {
		return Driver{language: language}, nil
	}
	driver := Driver{Hash: program.Digest(files), files: map[string]record.File{}, language: language, imported: map[string]bool{}}
	d := draft{reader: reader{ctx: context.Background()}}
	for _, f := range files {
		driver.files[f.Name] = f
		if language.Owns(f.Name) {
			d.files = append(d.files, &file{node: node{name: path.Base(f.Name)}, location: location{path: f.Name},
				role: roleSource, language: &language, data: append([]byte{}, f.Data...)})
		}
	}
	for _, f := range d.files {
		for word := range d.imports(f) {
			driver.imported[word] = true
		}
	}
	namedMain := func(f *file) bool { return strings.EqualFold(strings.Trim(stem(f.name), "_"), "main") }
	mains := least(prefer(where(d.files, func(f *file) bool { return namedMain(f) || d.hasMain(f) }), namedMain), depth)
	if len(mains) > 1 {
		return driver, fmt.Errorf("it is not clear which file starts the program: %s; name that one main%s", paths(mains), language.Extensions[0])
	} else if len(mains) == 1 {
		driver.main = mains[0].path
	}
	return driver, d.failure
}

// For returns the Driver of an entry with this main file.
func (all Drivers) For(main string) Driver {
	for _, d := range all {
		if d.language.Owns(main) {
			return d
		}
	}
	// An entry may be no more than a header.
	if i := slices.IndexFunc(all, func(d Driver) bool { return cFamily(d.main) }); i >= 0 && header(main) {
		return all[i]
	} else if len(all) == 0 {
		return Driver{}
	}
	return all[len(all)-1]
}

// HaveMain reports whether any of them starts the program.
func (all Drivers) HaveMain() bool {
	return slices.ContainsFunc(all, func(d Driver) bool { return d.main != "" })
}

// drives reports whether an entry that starts from f would be started by its Driver instead.
func (all Drivers) drives(f *file) bool { return all.For(f.name).main != "" }

func (d Driver) replaces(name string) bool { return d.files[name].Name != "" }

// Without returns the files of an entry that d does not replace.
func (d Driver) Without(files []record.File) []record.File {
	return slices.DeleteFunc(slices.Clone(files), func(f record.File) bool { return d.replaces(f.Name) })
}

// Over returns what is built of an entry, and notes for its author. An entry
// with commands of its own keeps its layout, since they name its paths.
func (d Driver) Over(src execute.Source, ownCommands bool) (_ execute.Source, notes []string) {
	if d.Hash == "" {
		return src, nil
	}
	if d.main != "" && !ownCommands {
		src.Files, notes = d.asLibrary(src)
	}
	files := maps.Clone(d.files)
	for _, f := range src.Files {
		if theirs, replaced := d.files[f.Name]; !replaced {
			files[f.Name] = f
		} else if !bytes.Equal(theirs.Data, f.Data) {
			notes = append(notes, excerpt(f.Name)+" is replaced by the organiser's file of that name")
		}
	}
	byName := func(a, b record.File) int { return cmp.Compare(a.Name, b.Name) }
	return execute.Source{Main: cmp.Or(d.main, src.Main), Files: slices.SortedFunc(maps.Values(files), byName)}, notes
}

// asLibrary returns an entry's files as the driver can call them: beside it,
// under the name that it imports, and with no build or main of their own.
func (d Driver) asLibrary(src execute.Source) (files []record.File, notes []string) {
	var sources []int // the entrant's own, by their place in files
	for _, f := range src.Files {
		if slices.Contains(d.language.ProjectFiles, path.Base(f.Name)) {
			continue
		}
		if path.Dir(d.main) == "." {
			f.Name = strings.TrimPrefix(f.Name, path.Dir(src.Main)+"/")
		}
		if !d.replaces(f.Name) && (d.language.Compiles(f.Name) || header(f.Name)) {
			f.Data, sources = withoutMain(f), append(sources, len(files))
		}
		files = append(files, f)
	}
	if len(sources) != 1 {
		return files, nil
	}
	f := &files[sources[0]]
	unnumbered, _ := original(f.Name)
	names := []string{f.Name, unnumbered, "solver" + path.Ext(f.Name)}
	if i := slices.IndexFunc(names, func(name string) bool { return d.imported[stem(name)] && !d.replaces(name) }); i > 0 {
		notes, f.Name = append(notes, fmt.Sprintf("%s is taken as %s", excerpt(f.Name), names[i])), names[i]
	}
	return files, notes
}

var mainOrNesting = lazy.Regexp(noCode().String() + `|[{}]|(?:\b(?:int|int32_t|signed|auto|void|func)\s+|(?m:^))main\s*\(`)

// withoutMain renames the main with which an entrant tests a function, in the
// languages where a program cannot have two. Every line keeps its number.
func withoutMain(f record.File) []byte {
	// Only main may end without returning a value.
	before, name := `_Pragma("GCC diagnostic ignored \"-Wreturn-type\"") static `, "entry_main"
	if extension(f.Name) == ".go" {
		before, name = "", "_"
	} else if !cFamily(f.Name) && !header(f.Name) {
		return f.Data
	}
	nesting := 0
	return mainOrNesting().ReplaceAllFunc(f.Data, func(match []byte) []byte {
		switch match[0] {
		case '{':
			nesting++
		case '}':
			nesting--
		case '/', '"', '\'': // a comment or a literal
		default:
			if nesting == 0 {
				return append([]byte(before), bytes.Replace(match, []byte("main"), []byte(name), 1)...)
			}
		}
		return match
	})
}
