package problem

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// A Program is a validator or a submission, with the constants filled in.
type Program struct {
	Path  string // in the package
	Files []record.File
}

// Has reports whether the program has a file.
func (p Program) Has(name string) bool {
	return slices.ContainsFunc(p.Files, func(f record.File) bool { return f.Name == name })
}

func (p *Problem) readValidators() error {
	top := p.files.first("output_validator", "output_validators")
	isNeeded := p.Interactive || p.is("custom")
	if p.isLegacy() && !isNeeded && top == "output_validators" && p.files.exists(metadataFile) {
		return nil // That version uses one only if it is asked for.
	}
	var children []string
	if top != "" {
		var err error
		if children, err = p.files.children(top); err != nil {
			return err
		}
	}
	if len(children) == 0 {
		p.Withheld = isNeeded
		return nil
	}
	isHeader := func(name string) bool { return path.Ext(name) == ".h" || path.Ext(name) == ".hpp" }
	programs := slices.DeleteFunc(slices.Clone(children), isHeader)
	if len(children) > 1 && (top == "output_validator" || len(programs) < 2) {
		programs, children = []string{"."}, nil
	} else if len(children) == 1 {
		programs, children = children, nil
	} else if p.Interactive {
		return decline(top, "an interactive problem with several validators; keep one, in a folder of its own")
	}
	// In output_validators each file or folder is one, and the headers beside them are for all.
	for _, program := range programs {
		v := Program{Path: path.Join(top, program)}
		for _, name := range append(slices.DeleteFunc(slices.Clone(children), func(name string) bool { return !isHeader(name) }), program) {
			files, err := p.sources(path.Join(top, name))
			if err != nil {
				return err
			}
			v.Files = append(slices.DeleteFunc(v.Files, func(f record.File) bool { return Program{Files: files}.Has(f.Name) }), files...)
		}
		p.Validators = append(p.Validators, v)
	}
	return nil
}

// languageNames has our name for each of the format's that differs.
var languageNames = map[string]string{"cpp": "c++", "python3": "python"}

func languageName(code string) string { return cmp.Or(languageNames[code], code) }

// Languages returns the languages that entries may use, by our names, or nil if all may.
func (p *Problem) Languages() (names []string) {
	for _, code := range p.meta.Languages {
		if code == "all" {
			return nil
		}
		names = append(names, languageName(code))
	}
	return names
}

// Include returns the files that are added to entries, each named LANGUAGE/FILE with our name for the language.
func (p *Problem) Include() ([]record.File, error) {
	files, err := p.sources("include")
	for i, f := range files {
		if code, name, found := strings.Cut(f.Name, "/"); found {
			files[i].Name = languageName(code) + "/" + name
		}
	}
	return files, err
}

// A Submission is one of the package's own solutions, right or wrong.
type Submission struct {
	Program
	Main     string // "" unless it is stated
	Language string // by our name; "" unless it is stated, or its extension would mislead
	rules    []rule
}

// A rule is what submissions.yaml says of some submissions.
type rule struct {
	Language  string `yaml:"language"`
	Main      string `yaml:"entrypoint"`
	Permitted words  `yaml:"permitted"`
	Required  words  `yaml:"required"`
	Score     words  `yaml:"score"`
	partial   bool
}

var folderRules = map[string]rule{
	"accepted":            {Permitted: words{"AC"}},
	"partially_accepted":  {partial: true},
	"rejected":            {Required: words{"WA", "TLE", "RTE"}},
	"wrong_answer":        {Permitted: words{"AC", "WA"}, Required: words{"WA"}},
	"time_limit_exceeded": {Permitted: words{"AC", "TLE"}, Required: words{"TLE"}},
	"run_time_error":      {Permitted: words{"AC", "RTE"}, Required: words{"RTE"}},
	"brute_force":         {Permitted: words{"AC", "TLE", "RTE"}, Required: words{"TLE", "RTE"}},
}

// legacyPermits has the verdicts that the legacy version permits besides.
var legacyPermits = map[string]words{"time_limit_exceeded": {"WA"}, "run_time_error": {"WA", "TLE"}}

// Submissions returns the programs in submissions/.
func (p *Problem) Submissions() (all []Submission, err error) {
	const top, rulesFile = "submissions", "submissions/submissions.yaml"
	stated := map[string]rule{}
	if _, err := p.decode(rulesFile, nil, &stated); err != nil {
		return nil, err
	}
	found, err := p.files.list(top)
	if err != nil {
		return nil, err
	}
	for _, file := range found {
		parts := strings.Split(file.path, "/")
		if len(parts) < 3 || len(all) > 0 && within(file.path, all[len(all)-1].Path) {
			continue
		}
		s := Submission{Program: Program{Path: path.Join(parts[:3]...)}}
		if s.Files, err = p.sources(s.Path); err != nil {
			return nil, err
		}
		own, isKnown := folderRules[parts[1]]
		if more := legacyPermits[parts[1]]; p.isLegacy() {
			own.Permitted = slices.Concat(own.Permitted, more)
		}
		for _, pattern := range slices.Sorted(maps.Keys(stated)) {
			r := stated[pattern]
			if pattern == parts[1] && r.Permitted != nil {
				own.Permitted = nil
			}
			if pattern == parts[1] && r.Required != nil {
				own.Required = nil
			}
			if matches(pattern, parts[1]+"/"+parts[2]) {
				s.Main, s.Language = cmp.Or(r.Main, s.Main), cmp.Or(languageName(r.Language), s.Language)
				s.rules, isKnown = append(s.rules, r), isKnown || r.Permitted != nil || r.Required != nil || r.Score != nil
			}
		}
		if s.rules = append(s.rules, own); !isKnown {
			s.rules = nil
		}
		s.Language = cmp.Or(s.Language, misleading(s.Files))
		all = append(all, s)
	}
	return all, nil
}

// matches reports whether a pattern with * and {a,b} matches a path or a folder around it.
func matches(pattern, name string) bool {
	pattern = strings.NewReplacer(`\*`, "[^/]*", `\{`, "(", `\}`, ")", ",", "|").Replace(regexp.QuoteMeta(pattern))
	matched, _ := regexp.MatchString("^("+pattern+")(/|$)", name) // Braces that do not pair match nothing.
	return matched
}

var python2 = lazy.Regexp(`^#!.*python2`)

// misleading returns the language of a program if the format takes its extension for another than we do.
func misleading(files []record.File) string {
	for _, f := range files {
		if python2().Match(f.Data) {
			return "python2"
		} else if path.Ext(f.Name) == ".pl" && !f.Executable {
			return "prolog"
		}
	}
	return ""
}

// Folder returns the name of the folder in submissions/ that the submission lies in.
func (s Submission) Folder() string { return strings.Split(s.Path, "/")[1] }

// HasExpectation reports whether the package says what the submission should get.
func (s Submission) HasExpectation() bool { return s.rules != nil }

var verdictCodes = map[record.Verdict]string{record.Accepted: "AC", record.WrongAnswer: "WA", record.OutputLimit: "WA", record.TimeLimit: "TLE",
	record.RuntimeError: "RTE", record.MemoryLimit: "RTE"}

// Check returns how a submission's results depart from what the package says of it, or nil.
// Score is nil unless the package has scores. A judge stops at the first failure, so where that
// is one that is required, later ones may be of any kind.
func (p *Problem) Check(s Submission, runs []Run, score *float64) error {
	var failures []Run
	for _, run := range runs {
		if verdictCodes[run.Verdict] == "" {
			return fmt.Errorf("%s", run)
		} else if run.Verdict != record.Accepted {
			failures = append(failures, run)
		}
	}
	most, bounded := p.Most(Secret)
	for _, r := range s.rules {
		isRequired := func(run Run) bool { return slices.Contains(r.Required, verdictCodes[run.Verdict]) }
		forbidden := slices.IndexFunc(runs, func(run Run) bool {
			return r.Permitted != nil && !slices.Contains(r.Permitted, verdictCodes[run.Verdict])
		})
		switch {
		case forbidden >= 0 && (failures == nil || !isRequired(failures[0])):
			return fmt.Errorf("%s", runs[forbidden])
		case r.Required != nil && !slices.ContainsFunc(runs, isRequired):
			return fmt.Errorf("no case gave %s", strings.Join(r.Required, " or "))
		case r.partial && failures == nil && (score == nil || bounded && *score >= most):
			return fmt.Errorf("it solved every case in full")
		case r.partial && (len(failures) == len(runs) || score != nil && *score == 0 && !p.Minimise):
			return fmt.Errorf("it earned nothing")
		case score != nil && len(r.Score) > 0:
			least, _ := parseNumber([]byte(r.Score[0]))
			greatest, _ := parseNumber([]byte(r.Score[len(r.Score)-1]))
			if *score < least-1e-6 || *score > greatest+1e-6 {
				return fmt.Errorf("it scored %v, not %s", *score, strings.Join(r.Score, " to "))
			}
		}
	}
	return nil
}

// A Run is a submission's result on one case.
type Run struct {
	Case    string
	Verdict record.Verdict
	Message string
}

func (r Run) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s on %s: %s", r.Verdict, r.Case, r.Message), ": ")
}
