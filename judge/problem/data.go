package problem

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The sets of cases, which are folders in data/.
const (
	Secret      = "secret"
	Sample      = "sample"
	Provisional = "provisional"
)

// A Case is a test case. It names its files by their paths in the package.
type Case struct {
	Set, Name     string // its path below data/, in two
	Group         string // the path of its group below data/, which may be the Set
	Input, Answer string // the second may be "", for an empty one
	AnswerSize    int64
	Files         map[string]string // by their names in the entry's working folder

	Args, ValidatorArgs []string
	Worth               Worth
}

// Worth says what score an accepted answer gets.
type Worth struct {
	Default  float64 // without score.txt; score_multiplier.txt scales it
	Required bool    `json:",omitempty"` // there is no default
	Bounded  bool    `json:",omitempty"` // the default is also the most
	Fixed    bool    `json:",omitempty"` // the validator has no say
	Informal bool    `json:",omitempty"` // the score counts for nothing, so a bad one is passed over
	Signed   bool    `json:",omitempty"` // it may be below 0

	Most *float64 `json:",omitempty"` // where the range of a group around it ends
}

// Of returns the score, given the validator's score.txt and score_multiplier.txt, each nil if it wrote none.
func (w Worth) Of(score, multiplier []byte) (float64, error) {
	x, err := w.read(score, multiplier)
	if err != nil && w.Informal {
		return w.Default, nil
	}
	return x, err
}

func (w Worth) read(score, multiplier []byte) (float64, error) {
	text, file, scale := score, "score.txt", 1.0
	switch {
	case w.Fixed:
		return w.Default, nil
	case multiplier != nil && (score != nil || w.Required):
		return 0, errors.New("wrote score_multiplier.txt, which needs a group with a max_score and no score.txt")
	case multiplier != nil:
		text, file, scale = multiplier, "score_multiplier.txt", w.Default
	case score == nil && w.Required:
		return 0, errors.New("accepted the answer, but wrote no score.txt")
	case score == nil:
		return w.Default, nil
	}
	x, isNumber := parseNumber([]byte(strings.TrimSpace(string(text))))
	switch x *= scale; {
	case !isNumber || !(math.Abs(x) <= 1e15):
		return 0, fmt.Errorf("wrote %.40q to %s, which is not a number of at most 15 digits", text, file)
	case x < 0 && !w.Signed:
		return 0, fmt.Errorf("gave the score %v, where none may be below 0", x)
	case w.Bounded && exceeds(x, w.Default):
		return 0, fmt.Errorf("gave the score %v, where the most is %v", x, w.Default)
	case w.Most != nil && exceeds(x, *w.Most):
		return 0, fmt.Errorf("gave the score %v, where the range of its group ends at %v", x, *w.Most)
	}
	return x + 0, nil // Adding 0 turns -0 into 0.
}

// exceeds allows for the rounding of a printed score.
func exceeds(score, most float64) bool { return score > most+1e-6*math.Abs(most) }

// groupSettings are test_group.yaml, testdata.yaml or a case's own file, in any version.
type groupSettings struct {
	Args           words `yaml:"args"`
	ValidatorArgs  words `yaml:"output_validator_args"`
	ValidatorFlags words `yaml:"output_validator_flags"`

	OnReject    string  `yaml:"on_reject"`
	Grading     string  `yaml:"grading"`
	GraderFlags words   `yaml:"grader_flags"`
	AcceptScore float64 `yaml:"accept_score"`
	RejectScore float64 `yaml:"reject_score"`
	Range       words   `yaml:"range"`

	// These are not inherited.
	MaxScore    string `yaml:"max_score"`
	Aggregation string `yaml:"score_aggregation"`
	Requires    words  `yaml:"require_pass"`
	Draft       struct {
		MaxScore    string `yaml:"score"`
		Aggregation string `yaml:"aggregation"`
		Requires    words  `yaml:"require_pass"`
	} `yaml:"scoring"`
}

var groupKeys = examples{"args": "[--fast]", "output_validator_args": `[float_tolerance, "1e-6"]`, "output_validator_flags": "float_tolerance 1e-6",
	"on_reject": "continue", "grading": "default", "grader_flags": "min", "accept_score": "25", "reject_score": "0", "range": "0 100",
	"max_score": "25", "score_aggregation": "sum", "require_pass": "[secret/group1]", "scoring": "{score: 25, aggregation: min}",
	"input_validator_args": "", "input_validator_flags": "", "input_visualizer_args": "", "output_visualizer_args": "",
	"static_validation_score": "", "static_validator_args": "", "full_feedback": "", "hint": "", "description": ""}

// A folder is one below data/, with the settings that hold in it.
type folder struct {
	groupSettings
	file string // of its own settings, or ""
}

// A dataReader reads data/.
type dataReader struct {
	*Problem
	folders map[string]folder // by their paths below data/, which is root
	graded  bool              // by the legacy version's grader
}

func (p *Problem) readData() error {
	r := dataReader{p, map[string]folder{}, p.isLegacy()}
	for _, set := range []string{Sample, Secret, Provisional} {
		if err := r.readSet(set); err != nil {
			return err
		}
	}
	if !p.is("scoring") {
		return nil
	}
	p.Groups = Groups{}
	if r.graded {
		return r.gradeGroups()
	}
	return r.scoreGroups()
}

func (r *dataReader) readSet(set string) error {
	found, err := r.files.list("data/" + set)
	if err != nil {
		return err
	}
	sizes, extra := map[string]int64{}, map[string]map[string]string{}
	var stems []string
	for _, file := range found {
		if stem, name, isExtra := strings.Cut(file.path, ".files/"); isExtra {
			if extra[stem] == nil {
				extra[stem] = map[string]string{}
			}
			extra[stem][name] = file.path
			continue
		}
		sizes[file.path] = file.size
		if stem, isInput := strings.CutSuffix(file.path, ".in"); isInput {
			stems = append(stems, stem)
		}
	}
	has := func(name string) bool { _, found := sizes[name]; return found }
	for _, file := range found {
		if stem, isAnswer := strings.CutSuffix(file.path, ".ans"); isAnswer && has(file.path) && !has(stem+".in") && !has(stem+".interaction") {
			return fmt.Errorf("%s/%s has no %s.in beside it; a case is a pair such as 1.in and 1.ans", Folder, file.path, path.Base(stem))
		}
	}
	slices.SortFunc(stems, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	for _, stem := range stems {
		if !utf8.ValidString(stem) || strings.ContainsFunc(stem, unicode.IsControl) {
			return fmt.Errorf("%s/%q: name a case in plain text, such as big-1.in", Folder, stem+".in")
		}
		answer := stem + ".ans"
		if !has(answer) && r.Interactive {
			answer = "" // Its validator seldom needs one, so packages leave it out.
		} else if !has(answer) {
			return fmt.Errorf("%s/%s.in has no %s.ans beside it; a case is a pair such as 1.in and 1.ans", Folder, stem, path.Base(stem))
		}
		dir := path.Dir(strings.TrimPrefix(stem, "data/"))
		f, err := r.folder(dir)
		if err == nil && has(stem+".yaml") {
			f, err = r.overrule(f, stem+".yaml")
		}
		if err != nil {
			return err
		}
		r.Cases = append(r.Cases, Case{Set: set, Name: strings.TrimPrefix(stem, "data/"+set+"/"), Group: dir,
			Input: stem + ".in", Answer: answer, AnswerSize: sizes[answer], Files: extra[stem],
			Args: f.Args, ValidatorArgs: r.validatorArgs(f), Worth: Worth{Default: 1, Informal: true}})
	}
	return nil
}

func (r *dataReader) validatorArgs(f folder) []string {
	return slices.Concat(r.meta.ValidatorFlags, f.ValidatorFlags, f.ValidatorArgs)
}

func (r *dataReader) folder(dir string) (f folder, err error) {
	if known, found := r.folders[dir]; found {
		return known, nil
	}
	f.AcceptScore = 1
	if dir != root {
		if f, err = r.folder(path.Dir(dir)); err != nil {
			return f, err
		}
	}
	f.MaxScore, f.Aggregation, f.Requires, f.Draft = "", "", nil, groupSettings{}.Draft
	f, err = r.overrule(f, r.files.first(path.Join("data", dir, "test_group.yaml"), path.Join("data", dir, "testdata.yaml")))
	r.folders[dir] = f
	return f, err
}

// overrule returns some settings with those of a file laid over them.
func (r *dataReader) overrule(f folder, file string) (folder, error) {
	keys, err := r.decode(file, groupKeys, &f.groupSettings)
	if f.file = file; err != nil {
		return f, err
	}
	sets := func(some ...string) bool {
		return slices.ContainsFunc(some, func(key string) bool { return slices.Contains(keys, key) })
	}
	r.graded = r.graded || sets("on_reject", "grader_flags", "accept_score", "range") // Drafts of the newer version kept these.
	switch {
	case sets("static_validation_score"):
		return f, decline(file+": static_validation_score", "static validators")
	case f.Grading == "custom":
		return f, decline(file+": grading", "with a package's own graders")
	case sets("max_score", "score_aggregation", "require_pass", "scoring") && (r.isLegacy() || !r.is("scoring")):
		return f, fmt.Errorf("%s/%s: these scores need `problem_format_version: 2025-09` and `type: scoring` in %s", Folder, file, metadataFile)
	case sets("accept_score") && !r.is("scoring"):
		return f, fmt.Errorf("%s/%s: accept_score needs `type: scoring` in %s", Folder, file, metadataFile)
	case f.OnReject != "" && f.OnReject != "break" && f.OnReject != "continue":
		return f, groupKeys.mistake(file, "on_reject", "it is break or continue")
	case !(math.Abs(f.AcceptScore) <= maxScore):
		return f, groupKeys.mistake(file, "accept_score", "it is a number from -%[1]v to %[1]v", maxScore)
	case !(math.Abs(f.RejectScore) <= maxScore):
		return f, groupKeys.mistake(file, "reject_score", "it is a number from -%[1]v to %[1]v", maxScore)
	}
	if word := f.GraderFlags.other("worst_error", "first_error", "no_errors", "always_accept", "sum", "avg", "min", "max", "ignore_sample", "accept_if_any_accepted"); word != "" {
		return f, groupKeys.mistake(file, "grader_flags", "the default grader has no flag %q", word)
	}
	if _, err := NewComparison(r.validatorArgs(f)); err != nil && r.Validators == nil && !r.Withheld {
		keys = slices.DeleteFunc(keys, func(key string) bool { return !strings.HasPrefix(key, "output_validator_") })
		if len(keys) == 0 {
			return f, metadataKeys.mistake(metadataFile, "validator_flags", "%v", err)
		}
		return f, groupKeys.mistake(file, keys[0], "%v", err)
	}
	return f, nil
}

const maxScore = 1e9

// gradeGroups gives each folder the rules of the legacy version's default grader.
func (r *dataReader) gradeGroups() error {
	for dir, f := range r.folders {
		g := Group{Aggregation: "sum", Least: math.Inf(-1), Most: math.Inf(1), StopsAtFailure: f.OnReject != "continue", Failure: f.RejectScore}
		for _, flag := range f.GraderFlags {
			switch flag {
			case "sum", "avg", "min", "max":
				g.Aggregation = flag
			case "accept_if_any_accepted":
				g.PassesIfAny = true
			case "always_accept", "worst_error", "first_error", "no_errors":
				g.AlwaysPasses = flag == "always_accept"
			}
		}
		if f.Range != nil {
			if _, err := fmt.Sscanf(strings.Join(f.Range, " ")+"\n", "%g %g\n", &g.Least, &g.Most); err != nil || !(g.Least <= g.Most) {
				return groupKeys.mistake(cmp.Or(f.file, "data/testdata.yaml"), "range", "it is two numbers, the lower first")
			}
		}
		r.Groups[dir] = g
	}
	if g, found := r.Groups[root]; found && !slices.Contains(r.folders[root].GraderFlags, "ignore_sample") {
		g.CountsSamples = true
		r.Groups[root] = g
	}
	signed := map[string]bool{} // The groups in which some score may be below 0.
	for name, g := range r.Groups {
		for dir := name; g.Least < 0 && !signed[dir]; dir = path.Dir(dir) {
			signed[dir] = true
		}
	}
	for i, c := range r.Cases {
		w := Worth{Default: r.folders[c.Group].AcceptScore, Informal: c.Set == Sample && !r.Groups[root].CountsSamples, Signed: r.Groups[c.Group].Least < 0}
		// A maximum is at least each of its parts, and so is a sum of which none is negative.
		for dir := c.Group; r.Groups[dir].Aggregation == "sum" && !signed[dir] || r.Groups[dir].Aggregation == "max"; dir = path.Dir(dir) {
			if most := r.Groups[dir].Most; !math.IsInf(most, 0) && (w.Most == nil || most < *w.Most) {
				w.Most = &most
			}
			if dir == root {
				break
			}
		}
		r.Cases[i].Worth = w
	}
	return nil
}

// scoreGroups gives the groups of the 2025-09 version their rules. There a folder is a group only if it has settings.
func (r *dataReader) scoreGroups() error {
	members := map[string]float64{}
	for i := range r.Cases {
		c := &r.Cases[i]
		for c.Group != c.Set && r.folders[c.Group].file == "" {
			c.Group = path.Dir(c.Group)
		}
		members[c.Group]++
	}
	for i := range r.Cases {
		c := &r.Cases[i]
		if c.Set == Sample {
			continue
		}
		g, err := r.scoreGroup(c.Group)
		switch {
		case err != nil:
			return err
		case g.Aggregation == passFail:
			c.Worth = Worth{Default: 1, Fixed: true}
		case math.IsInf(g.Most, 1):
			c.Worth = Worth{Required: true}
		case g.Aggregation == "min":
			c.Worth = Worth{Default: g.Most, Bounded: true}
		default:
			c.Worth = Worth{Default: g.Most / members[c.Group], Bounded: true}
		}
	}
	return r.checkGroups(members)
}

// scoreGroup adds a group, and those around it.
func (r *dataReader) scoreGroup(name string) (g Group, err error) {
	if known, found := r.Groups[name]; found {
		return known, nil
	}
	f, most, aggregation := r.folders[name], "100", "sum"
	if strings.Contains(name, "/") {
		most, aggregation = "unbounded", passFail
		if _, err := r.scoreGroup(path.Dir(name)); err != nil {
			return g, err
		}
	}
	g = Group{Aggregation: cmp.Or(f.Aggregation, f.Draft.Aggregation, aggregation), Most: math.Inf(1), AlwaysPasses: true, Requires: slices.Concat(f.Requires, f.Draft.Requires)}
	file := cmp.Or(f.file, "data/"+name+"/test_group.yaml")
	if most = cmp.Or(f.MaxScore, f.Draft.MaxScore, most); most != "unbounded" {
		if g.Most, err = strconv.ParseFloat(most, 64); err != nil || !(g.Most >= 0 && g.Most <= maxScore) {
			return g, groupKeys.mistake(file, "max_score", "it is a number from 0 to %v, or unbounded", maxScore)
		}
	}
	around, isInner := r.Groups[path.Dir(name)]
	switch {
	case !slices.Contains([]string{passFail, "sum", "min"}, g.Aggregation):
		return g, groupKeys.mistake(file, "score_aggregation", "it is pass-fail, sum or min")
	case math.IsInf(g.Most, 1) && (g.Aggregation == passFail || isInner && !math.IsInf(around.Most, 1)):
		return g, groupKeys.mistake(file, "max_score", "this group needs one")
	}
	r.Groups[name] = g
	return g, nil
}

// checkGroups refuses scores that cannot add up, and a requirement that is not decided before its group.
func (r *dataReader) checkGroups(members map[string]float64) error {
	inner := map[string]float64{}
	for _, name := range r.Groups.names() {
		around := path.Dir(name)
		inner[around] += r.Groups[name].Most
		if g := r.Groups[around]; members[around] > 0 {
			return fmt.Errorf("%s/data/%s has both groups and cases outside them; put each case in a folder with a test_group.yaml", Folder, around)
		} else if g.Aggregation == "sum" && inner[around] > g.Most*(1+1e-9) {
			return groupKeys.mistake("data/"+around+"/test_group.yaml", "max_score", "its groups are worth more than its %v", g.Most)
		}
		for _, needed := range r.Groups[name].Requires {
			set, _, _ := strings.Cut(name, "/")
			if _, isGroup := r.Groups[needed]; needed != Sample && (!isGroup || needed >= name || strings.HasPrefix(name, needed+"/") || !strings.HasPrefix(needed, set+"/")) {
				return groupKeys.mistake(r.folders[name].file, "require_pass", "%q is not sample or an earlier group", needed)
			}
		}
	}
	return nil
}

// Set returns the cases of a set. If its scores depend on the samples, those come first, named sample/NAME.
func (p *Problem) Set(set string) (cases []Case) {
	needsSamples := false
	for name, g := range p.Groups {
		needsSamples = needsSamples || within(name, set) && slices.Contains(g.Requires, Sample)
	}
	for _, c := range p.Cases {
		if c.Set == set {
			cases = append(cases, c)
		} else if c.Set == Sample && (needsSamples || p.Groups[root].CountsSamples && slices.ContainsFunc(p.Cases, func(c Case) bool { return c.Set == set })) {
			if c.Name = Sample + "/" + c.Name; needsSamples {
				c.Worth = Worth{Fixed: true}
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// Require fails unless a set can be judged.
func (p *Problem) Require(set string) error {
	if p.Withheld {
		return fmt.Errorf("%[1]s/%[2]s: it needs a validator of its own, such as %[1]s/output_validator/check.py, and has none "+
			"(a handout has it only if the organiser has set share_validator under [package])", Folder, metadataFile)
	} else if p.Set(set) == nil {
		return fmt.Errorf("%s/data/%s holds no cases; a case is a pair such as 1.in and 1.ans", Folder, set)
	}
	named := map[string]string{}
	for _, c := range p.Set(set) {
		if other, taken := named[c.Name]; taken {
			return fmt.Errorf("%[1]s/%[2]s and %[1]s/%[3]s both count, and would both be named %[4]s; rename one", Folder, other, c.Input, c.Name)
		}
		named[c.Name] = c.Input
	}
	return nil
}

// within reports whether a path is that of a folder, or lies below it.
func within(name, dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }
