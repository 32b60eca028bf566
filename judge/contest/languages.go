package contest

import (
	_ "embed"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A Language says how to build and run the entries written in it. Commands
// are shell commands with placeholders such as {main}.
type Language struct {
	Name       string   `toml:"name"`
	Extensions []string `toml:"extensions"`
	Companions []string `toml:"companions"` // other extensions that are built along with them
	Build      string   `toml:"build"`      // "" if it is interpreted
	Fallbacks  []string `toml:"fallbacks"`  // other dialects to try when Build rejects a program
	Run        string   `toml:"run"`
	Env        []string `toml:"env"`

	// SyntaxCheck has a script's {interpreter} read {main} without running it. If
	// it fails, it must begin by printing the line that a run would print.
	SyntaxCheck string `toml:"syntax_check"`

	// Project builds an entry that has one of ProjectFiles, in place of Build. The
	// program is the executable that it makes. If it makes none, Build is tried.
	Project      string   `toml:"project"`
	ProjectFiles []string `toml:"project_files"`

	// Sample is a program that must work. If it does not, the toolchain is
	// broken and an entry's failure is not the entry's fault.
	Sample string `toml:"sample"`
	// ProjectSample is the first of ProjectFiles in a project that builds Sample.
	ProjectSample string `toml:"project_sample"`
	// Warm builds Sample once to fill {warm}, which every Build then starts from and Run may read.
	Warm string `toml:"warm"`

	// Precompile fills {warm} with a Header that is slow to read, and its compiled form.
	Header     string `toml:"header"`
	Precompile string `toml:"precompile"`

	Shebang     bool     `toml:"shebang"`       // a #! line overrules Run
	DeepStack   bool     `toml:"deep_stack"`    // the stack may grow to the memory limit
	OutOfMemory []string `toml:"out_of_memory"` // what its runtime prints when memory runs out

	Encoding string `toml:"-"` // of sources that are not UTF-8, or ""
	Changes  string `toml:"-"` // how the contest departs from the built-in language
}

// Languages is a table of languages. The first to claim an extension has it.
type Languages []Language

//go:embed languages.toml
var languagesFile string

func builtinLanguages() Languages {
	flags := strings.NewReplacer(
		"{any_c}", "-fcommon -fno-strict-aliasing -fwrapv -U_FORTIFY_SOURCE -iquote . -iquote include -o {program} {sources} -lm -pthread",
		"{modern_c}", "-O2 -Werror=implicit-int -Werror=implicit-function-declaration -Werror=return-type -Werror=int-conversion",
		"{old_c}", "-O0 -w -fpermissive -Wno-implicit-int -Wno-implicit-function-declaration -Wno-int-conversion "+
			"-Wno-incompatible-pointer-types -Wno-return-type -no-pie",
		"{any_cpp}", "-O2 -iquote . -iquote include -o {program} {sources} -pthread",
		"{make}", "CFLAGS=-O2 CXXFLAGS=-O2 make --always-make -C {project}",
		"{javac}", "-J-XX:+IgnoreUnrecognizedVMOptions -J-Xlog:disable -J-XX:+UseSerialGC -J-XX:ActiveProcessorCount=2 -J-XX:TieredStopAtLevel=1 "+
			"-J-XX:+UnlockDiagnosticVMOptions -J-XX:ArchiveRelocationMode=0 -J-XX:-UsePerfData -J-Xmx1g -encoding UTF-8 -proc:none -nowarn -XDstringConcat=inline -d classes",
		"{jvm}", "-XX:+IgnoreUnrecognizedVMOptions -Xlog:disable -XX:+UseG1GC -XX:ActiveProcessorCount=2 -XX:-UsePerfData -Dfile.encoding=UTF-8 "+
			"-XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 "+
			"-XX:Tier3InvocationThreshold=3000 -XX:Tier3MinInvocationThreshold=1500 -XX:Tier3CompileThreshold=20000")
	var file struct{ Language Languages }
	if err := toml.Unmarshal([]byte(flags.Replace(languagesFile)), &file); err != nil {
		panic(err) // the file is part of the program
	}
	return file.Language
}

// Languages returns the built-in languages and extra, with the contest's own
// added in front and its changes applied.
func (s Settings) Languages(extra ...Language) Languages {
	all := append(builtinLanguages(), extra...)
	for _, name := range slices.Sorted(maps.Keys(s.written.Language)) {
		table := s.written.Language[name]
		language := Language{Name: name}
		if i := all.index(name); i >= 0 {
			language = all[i]
			all = slices.Delete(all, i, i+1)
		}
		language = language.With(table.Build, table.Run)
		if table.Extensions != nil {
			language.Extensions = nil
			for _, extension := range table.Extensions {
				language.Extensions = append(language.Extensions, "."+strings.ToLower(strings.TrimLeft(extension, "*.")))
			}
		}
		all = slices.Insert(all, 0, language)
	}
	for i := range all {
		all[i].Encoding = s.Encoding
		all[i].Changes += s.Encoding
	}
	return all
}

// With returns the language with whichever of its commands are given replaced.
func (l Language) With(build, run string) Language {
	if build != "" {
		l.Build, l.Fallbacks, l.ProjectFiles, l.Header = build, nil, nil, ""
		if !strings.Contains(build, "{sources}") && !strings.Contains(build, "{main}") {
			l.Sample = "" // a command such as make cannot be expected to build it
		}
	}
	if run != "" {
		l.Run, l.Shebang = run, false
	}
	if build+run != "" {
		l.SyntaxCheck = ""
		l.Changes += fmt.Sprintf("%q %q\n", build, run)
	}
	if !strings.Contains(l.Build+l.Run, "{warm}") {
		l.Warm = ""
	}
	if l.Run == "" && l.Build != "" {
		l.Run = "{program}"
	}
	return l
}

// Named returns the language with this name.
func (all Languages) Named(name string) (Language, bool) { return all.at(all.index(name)) }

// ForFile returns the language that a file's extension belongs to.
func (all Languages) ForFile(name string) (Language, bool) {
	return all.at(slices.IndexFunc(all, func(l Language) bool { return l.Owns(name) }))
}

func (all Languages) at(i int) (Language, bool) {
	if i < 0 {
		return Language{}, false
	}
	return all[i], true
}

// Owns reports whether a file has one of the language's extensions.
func (l Language) Owns(name string) bool {
	return slices.Contains(l.Extensions, strings.ToLower(path.Ext(name)))
}

// Compiles reports whether a file is one of the {sources} of an entry in this language.
func (l Language) Compiles(name string) bool {
	return l.Owns(name) || slices.Contains(l.Companions, strings.ToLower(path.Ext(name)))
}

func (all Languages) index(name string) int {
	switch name = strings.ToLower(name); name {
	case "cpp": // "c++" needs quotes in a TOML heading
		name = "c++"
	case "python3":
		name = "python"
	case "js":
		name = "javascript"
	case "sh":
		name = "shell"
	}
	return slices.IndexFunc(all, func(l Language) bool { return l.Name == name })
}

// HeaderLanguage names the language of a keys contest's MazeSolver.h, which
// the judge supplies and contest.toml may change.
const HeaderLanguage = "mazesolver"

// A languageTable is [language.NAME] as it is written.
type languageTable struct {
	Extensions []string `toml:"extensions,omitempty"`
	Build      string   `toml:"build,omitempty"`
	Run        string   `toml:"run,omitempty"`
}

func checkLanguages(c *checker, tables map[string]languageTable) {
	if len(tables) == 0 {
		return
	}
	known := append(builtinLanguages(), Language{Name: HeaderLanguage})
	var names []string
	for _, language := range known {
		names = append(names, language.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		t := tables[name]
		c.commands("language."+name, t.Build, t.Run)
		c.require(known.index(name) >= 0 || len(t.Extensions) > 0 && t.Build+t.Run != "", "language."+name,
			"a new language needs extensions, and build or run; the built-in ones are "+strings.Join(names, ", "))
	}
}
