package kind

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// newPackage returns the kind whose cases and validator are the organiser's own, in an ICPC problem package.
// A stored case holds all that a run needs, so only a kind that is to load cases is given the package.
func newPackage(spec contest.KindSpec) *Kind {
	rules := score.Rules{Text: "Ranked by points, then by mazes solved.", HasPoints: true, Criteria: []score.Criterion{score.ByPoints, score.BySolved}}
	defaults := contest.ScoringTable{Ranking: "points", PerMaze: new(10.0), Maximum: new(math.Inf(1)), CheatPenalty: new(50.0)}
	if spec.Ranking == "length" {
		rules = score.Rules{Text: "Entries that solve every maze are ranked by total score, lowest first, then by source size.",
			MustSolveAll: true, Criteria: []score.Criterion{score.ByScore, score.BySource}}
		defaults = contest.ScoringTable{Ranking: "length"}
	}
	rules.Opaque, rules.Measure = true, score.Measure{Name: "score", Optimum: "optimum", Scored: true}
	return &Kind{Rules: rules, Source: &packageSource{spec: spec}, defaults: defaults, Style: Style{Length: "Score", Picture: "result"},
		Handout: Handout{Template: templateOf(contest.Package)}, protocol: protocolOf(spec.IO), protocolKey: "[package]"}
}

// protocolOf identifies how a run gets its input and gives its answer. It is "" for standard input and output.
func protocolOf(io contest.IO) string {
	if io.InputFile()+io.Words()+io.OutputFile() == "" {
		return ""
	}
	return program.Digest(nil, io.InputFile(), io.Words(), io.OutputFile())
}

// packageOf returns the kind of the package that goes with some settings.
func packageOf(s contest.Settings) (*Kind, error) {
	p, err := s.Problem()
	if err != nil {
		return nil, err
	}
	spec := s.KindSpec(contest.Package)
	switch {
	case p.Minimise && spec.Ranking == "points":
		return nil, fmt.Errorf(`%s: scoring.ranking: a lower score is better in this package, so it gives no points; write ranking = "length"`, contest.FileName)
	case p.Minimise && spec.Ranking == "" && p.Groups.NotSummed() != "":
		return nil, fmt.Errorf(`%s: grader_flags: where a lower score is better, mazejudge ranks only by the sum of the cases' scores; to accept that, write ranking = "length" under [scoring] in %s`,
			SetPath(p.Groups.NotSummed()), contest.FileName)
	case spec.Ranking == "length" && p.Validators == nil && !p.Withheld:
		return nil, fmt.Errorf(`%s: scoring.ranking: "length" needs a validator that writes score.txt, such as %s/output_validator/check.py`, contest.FileName, problem.Folder)
	case p.Interactive && protocolOf(spec.IO) != "":
		return nil, fmt.Errorf(`%s: package: an interactive problem is played on standard input and output; remove input, arguments and output`, contest.FileName)
	}
	if p.Minimise {
		spec.Ranking = "length"
	}
	k := newPackage(spec)
	k.Spec, k.Problem, k.Source = spec, p, &packageSource{spec, p}
	k.LiveOnSamples = len(p.Set(problem.Provisional)) == 0
	if most, bounded := p.Most(problem.Secret); k.HasPoints && p.Groups != nil {
		if k.Groups = p.Groups; bounded {
			k.MostPoints = most
		}
	}
	return k, nil
}

// NotForPackages is the error of a command that needs to understand the cases.
func NotForPackages(command string) error {
	return fmt.Errorf("%s does not apply to a package contest: its cases are the organiser's own, and only its validator understands them", command)
}

// A packageSource is the Source of a package's cases.
type packageSource struct {
	spec    contest.KindSpec
	problem *problem.Problem // nil in a kind that New built
}

// SetPath returns where a set of a package's cases lies in the contest's folder.
func SetPath(set string) string { return path.Join(problem.Folder, "data", set) }

func (s *packageSource) Load(r *record.Round, request Request) (err error) {
	p, set := s.problem, problem.Sample
	switch {
	case request.Extra != "":
		return fmt.Errorf("mazes.extra does not apply to a package contest; put those cases in %s", SetPath(problem.Secret))
	case r.Plan.Path != "":
		set = filepath.Base(r.Plan.Path)
		if request.Resolve(r.Plan.Path) != request.Resolve(SetPath(set)) {
			return fmt.Errorf("the cases of a package contest are in %s, sample or provisional, and not in %s", SetPath(problem.Secret), r.Plan.Path)
		}
	case request.Set == record.ProvisionalMazes && len(p.Set(problem.Provisional)) > 0:
		set = problem.Provisional
	}
	cases := p.Set(set)
	if len(cases) > contest.MaxMazes {
		return fmt.Errorf("%s holds %d cases, and a contest may have %d", SetPath(set), len(cases), contest.MaxMazes)
	} else if err := p.Require(set); err != nil && r.Plan.Path != "" { // A contest can be served without samples.
		return err
	}
	r.Plan, r.Mazes = record.Plan{Path: SetPath(set)}, make([]record.Case, len(cases))
	writer := caseWriter{problem: p, byLength: s.spec.Ranking == "length"}
	for _, v := range p.Validators {
		source, _ := json.Marshal(v.Files) // Files cannot fail.
		writer.validators = append(writer.validators, record.Part{Hash: string(execute.HashOf(source)), Read: func() ([]byte, error) { return source, nil }})
	}
	for i := 0; i < len(cases) && err == nil; i++ {
		r.Mazes[i], err = writer.record(cases[i])
	}
	return err
}

// A caseWriter turns a package's cases into records. It holds one file at a time.
type caseWriter struct {
	problem    *problem.Problem
	byLength   bool
	validators []record.Part

	// These are of the case in hand.
	parts map[string]record.Part
	err   error
}

func (w caseWriter) record(c problem.Case) (record.Case, error) {
	p := w.problem
	w.parts = map[string]record.Part{}
	m := manifest{Input: w.attach(c.Input, p.Text, !p.Interactive), Answer: w.attach(c.Answer, p.Text, !p.Interactive),
		Files: map[string]attached{}, Args: c.Args, ValidatorArgs: c.ValidatorArgs, Worth: c.Worth}
	for name, file := range c.Files {
		m.Files[name] = w.attach(file, p.File, false)
	}
	for i, part := range w.validators {
		if w.parts[part.Hash] = part; i == 0 {
			m.Validator = &validatorSpec{Source: execute.Hash(part.Hash), Interactive: p.Interactive, Limits: p.ValidatorLimits}
		} else {
			m.Validator.More = append(m.Validator.More, execute.Hash(part.Hash))
		}
	}
	if w.byLength {
		m.Worth = problem.Worth{Required: true, Signed: c.Worth.Signed, Most: c.Worth.Most}
	}
	text, err := json.Marshal(m)
	stored := record.Case{Name: c.Name, Algorithm: c.Group, Text: text, Digest: program.Digest([]record.File{{Name: string(contest.Package), Data: text}})}
	for _, hash := range slices.Sorted(maps.Keys(w.parts)) {
		stored.Parts = append(stored.Parts, w.parts[hash])
	}
	return stored, cmp.Or(w.err, err)
}

// attach reads a file of the package. Shown says that its beginning may stand in the manifest.
func (w *caseWriter) attach(name string, read func(string) ([]byte, error), shown bool) (a attached) {
	data, err := read(name)
	if w.err = cmp.Or(w.err, err); shown {
		a.Head = bytes.Clone(data[:min(len(data), maxHead)])
	}
	if len(a.Head) == len(data) {
		return a
	}
	hash := execute.HashOf(data)
	a.Hash, w.parts[string(hash)] = hash, record.Part{Hash: string(hash), Read: func() ([]byte, error) {
		data, err := read(name)
		if err == nil && execute.HashOf(data) != hash {
			err = fmt.Errorf("%s/%s changed while it was being read", problem.Folder, name)
		}
		return data, err
	}}
	return a
}

func (s *packageSource) Ladder(record.Plan, []Size, []generator.Algorithm) ([]record.Case, error) {
	return nil, NotForPackages("a ladder of sizes or algorithms")
}

// Smallest has no case to offer, since none is known to take no time.
func (s *packageSource) Smallest() (record.Case, error) { return record.Case{}, nil }

// Samples has none, since they are in the files that Kind.Public returns.
func (s *packageSource) Samples(record.Plan) ([]record.File, error) { return nil, nil }

func (s *packageSource) HasDesign() bool                          { return false }
func (s *packageSource) Design(record.File) *score.Design         { return nil }
func (s *packageSource) NeedsReview(record.Case, record.Run) bool { return false }

func (s *packageSource) Open(stored record.Case) (Case, error) {
	c := &packageCase{spec: s.spec}
	if err := json.Unmarshal(stored.Text, &c.manifest); err != nil {
		return nil, fmt.Errorf("case %s is not a package's: %w", stored.Name, err)
	}
	return c, nil
}

// Probes returns the texts of a package's smallest samples, without their answers. A build runs a
// script on them to confirm a syntax error, as it does on generated mazes in the other kinds.
func (k *Kind) Probes() (probes []record.File) {
	const most, largest = 3, 2 << 10 // Every task carries them.
	if k.Problem == nil || k.Problem.Interactive {
		return nil
	}
	for _, c := range k.Problem.Set(problem.Sample) {
		if len(probes) == most || c.Files != nil {
			break
		}
		if input, err := k.Problem.Text(c.Input); err == nil && len(input) <= largest {
			text, _ := json.Marshal(manifest{Input: attached{Head: input}, Args: c.Args}) // Without a score it cannot fail.
			probes = append(probes, record.File{Name: c.Name, Data: text})
		}
	}
	return probes
}

// Refusal says why a package does not allow a version, or returns "".
func (k *Kind) Refusal(v record.Version, languages contest.Languages) string {
	if k.Problem == nil {
		return ""
	}
	language, _ := languages.ForFile(v.Main)
	if allowed := k.Problem.Languages(); allowed != nil && !slices.Contains(allowed, language.Name) {
		return "this problem allows only " + strings.Join(allowed, ", ")
	} else if most := k.Problem.MaxSource(); most > 0 && v.SourceBytes > most {
		return fmt.Sprintf("its source has %d bytes, and this problem allows %d", v.SourceBytes, most)
	}
	return ""
}

// PackageLimits returns the limits that a package sets, with room for twice its largest answer.
func PackageLimits(p *problem.Problem) record.Limits {
	limits, room := p.Limits, contest.DefaultLimits().Output
	for _, c := range p.Cases {
		for room < 2*c.AnswerSize && p.Limits.Output == 0 {
			room *= 2
			limits.Output = room
		}
	}
	return limits
}

// Public returns what a package adds to the handout: its statement as Markdown, and files named as they lie there.
// The first of its code templates is the starter.
func (k *Kind) Public(withValidator bool) (statement string, files []record.File, err error) {
	if k.Problem == nil {
		return "", nil, nil
	}
	statement, files, err = k.Problem.Statement()
	public, errPublic := k.Problem.Public(withValidator)
	const templates = "attachments/templates/"
	starter := ""
	for i, f := range public {
		if below, isTemplate := strings.CutPrefix(f.Name, templates); isTemplate {
			language, name, _ := strings.Cut(below, "/")
			if starter = cmp.Or(starter, language); starter == language && name != "" {
				public[i].Name = "starter/" + name
			}
		}
	}
	return statement, append(files, public...), errors.Join(err, errPublic)
}

// ExamplePackage returns the files of a small working package, to be edited.
func ExamplePackage() (files []record.File) {
	example, _ := fs.Sub(kits, "kits/package/problem") // Reading embedded files cannot fail.
	fs.WalkDir(example, ".", func(name string, d fs.DirEntry, _ error) error {
		if data, err := fs.ReadFile(example, name); err == nil {
			files = append(files, record.File{Name: name, Data: data})
		}
		return nil
	})
	return files
}
