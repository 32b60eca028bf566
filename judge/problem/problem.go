// Package problem reads an ICPC problem package, in the format's legacy and 2025-09 versions.
// It also has the format's default validator, and its rules for the scores of groups.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// Folder is where a contest keeps its package.
const Folder = "problem"

// A Problem is a package. It holds the settings, and reads the cases and programs when they are asked for.
type Problem struct {
	Name        string
	Interactive bool
	Minimise    bool          // a lower score is better
	Limits      record.Limits // zero where the package sets none
	Validators  []Program     // all must accept; nil for the default one, or if they are Withheld
	Withheld    bool          // it needs a validator that it does not hold, as in a handout
	Cases       []Case        // of every set, each in the format's order
	Groups      Groups        // nil unless it has scores of its own

	ValidatorLimits record.Limits

	files     files
	meta      metadata
	constants *strings.Replacer
}

// metadata is problem.yaml, less what has no part in judging.
type metadata struct {
	Version        string               `yaml:"problem_format_version,omitempty"`
	Type           words                `yaml:"type,omitempty"`
	Name           yaml.Node            `yaml:"name,omitempty"` // text, or a text for each language
	Validation     words                `yaml:"validation,omitempty"`
	ValidatorFlags words                `yaml:"validator_flags,omitempty"`
	Languages      words                `yaml:"languages,omitempty"`
	Constants      map[string]yaml.Node `yaml:"constants,omitempty"`
	Grading        objective            `yaml:"grading,omitempty"`
	Scoring        objective            `yaml:"scoring,omitempty"` // as some tools spell it
	Limits         struct {
		Time             float64 `yaml:"time_limit,omitempty"`
		Memory           float64 `yaml:"memory,omitempty"`
		Output           float64 `yaml:"output,omitempty"`
		Code             float64 `yaml:"code,omitempty"`
		ValidationTime   float64 `yaml:"validation_time,omitempty"`
		ValidationMemory float64 `yaml:"validation_memory,omitempty"`
		ValidationOutput float64 `yaml:"validation_output,omitempty"`
		Resolution       float64 `yaml:"time_resolution,omitempty"`
		Multiplier       float64 `yaml:"time_multiplier,omitempty"`
		Multipliers      struct {
			Accepted float64 `yaml:"ac_to_time_limit,omitempty"`
		} `yaml:"time_multipliers,omitempty"`
	} `yaml:"limits,omitempty"`
}

type objective struct {
	Objective string `yaml:"objective,omitempty"`
}

const metadataFile, timeLimitFile = "problem.yaml", ".timelimit"

// metadataKeys has an example for each key that is read, and "" for each that is allowed and has no effect.
var metadataKeys = examples{"problem_format_version": "2025-09", "type": "[scoring, interactive]", "name": "A maze", "validation": "custom",
	"validator_flags": "float_tolerance 1e-6", "languages": "[python3, cpp]", "constants": "{most_rows: 100}", "grading": "{objective: min}", "scoring": "{objective: min}",
	"limits": "{time_limit: 2, memory: 512}", "uuid": "", "version": "", "author": "", "credits": "", "source": "", "source_url": "", "license": "",
	"rights_owner": "", "embargo_until": "", "keywords": "", "allow_file_writing": "", "libraries": ""}

// Open reads the package in dir. Links are followed as long as they stay inside it.
func Open(dir string) (*Problem, error) {
	root, err := os.OpenRoot(dir) // It is closed when the Problem is collected.
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no folder %s; `mazejudge init --package PATH` copies a package there, and `mazejudge init --kind package` writes one", dir)
	} else if err != nil {
		return nil, err
	}
	return Read(root.FS())
}

// Read reads a package, and checks all but the contents of its cases. Its errors name files as they lie in a contest.
func Read(fsys fs.FS) (*Problem, error) {
	p := &Problem{files: files{fsys}, constants: strings.NewReplacer()}
	if _, err := p.decode(metadataFile, metadataKeys, &p.meta); err != nil {
		return nil, err
	}
	for _, step := range []func() error{p.readType, p.readConstants, p.readLimits, p.readValidators, p.readData} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Problem) isLegacy() bool {
	return p.meta.Version == "" || strings.HasPrefix(p.meta.Version, "legacy")
}

// is reports whether the problem has a trait, which the versions write under different keys.
func (p *Problem) is(trait string) bool {
	return slices.Contains(p.meta.Type, trait) || slices.Contains(p.meta.Validation, trait)
}

func (p *Problem) readType() error {
	m := p.meta
	if !p.isLegacy() && !slices.Contains([]string{"2023-07", "2025-09", "draft"}, strings.TrimSuffix(m.Version, "-draft")) {
		return metadataKeys.mistake(metadataFile, "problem_format_version", "only legacy, 2023-07 and 2025-09 are known")
	}
	for _, declined := range []string{"multi-pass", "submit-answer"} {
		if p.is(declined) {
			return decline(metadataFile+": type", declined+" problems")
		}
	}
	if p.files.exists("static_validator") {
		return decline("static_validator", "static validators")
	}
	if word := m.Type.other("pass-fail", "scoring", "interactive"); word != "" {
		return metadataKeys.mistake(metadataFile, "type", "%q is not pass-fail, scoring or interactive", word)
	}
	if word := m.Validation.other("default", "custom", "score", "interactive"); word != "" {
		return metadataKeys.mistake(metadataFile, "validation", "%q is not default, custom, score or interactive", word)
	}
	goal := cmp.Or(m.Grading.Objective, m.Scoring.Objective, "max")
	if goal != "min" && goal != "max" {
		return metadataKeys.mistake(metadataFile, "grading", "the objective is min or max")
	}
	p.Interactive, p.Minimise, p.Name = p.is("interactive"), goal == "min", m.Name.Value
	var names map[string]string
	if m.Name.Decode(&names) == nil && len(names) > 0 {
		p.Name = cmp.Or(names["en"], m.Name.Content[1].Value)
	}
	return nil
}

func (p *Problem) readConstants() error {
	var pairs []string
	for name, node := range p.meta.Constants {
		variants := map[string]string{"value": node.Value}
		if node.Kind != yaml.ScalarNode && node.Decode(&variants) != nil {
			return metadataKeys.mistake(metadataFile, "constants", "%s is not a number or a text", name)
		}
		pairs = append(pairs, "{{"+name+"}}", variants["value"])
		for variant, value := range variants {
			pairs = append(pairs, "{{"+name+"."+variant+"}}", value)
		}
	}
	p.constants = strings.NewReplacer(pairs...)
	return nil
}

var iniTimeLimit = lazy.Regexp(`(?m)^timelimit\s*=\s*['"]?([\d.]+)`)

func (p *Problem) readLimits() error {
	l := &p.meta.Limits
	// Legacy packages have no key for the time, so their tools keep it in a file.
	if stated, err := p.files.read(timeLimitFile, maxSettings); err == nil && l.Time == 0 {
		if l.Time, err = strconv.ParseFloat(strings.TrimSpace(string(stated)), 64); err != nil {
			return fmt.Errorf("%s/.timelimit: it must hold only a number of seconds, such as 2", Folder)
		}
	}
	if stated, err := p.files.read("domjudge-problem.ini", maxSettings); err == nil && l.Time == 0 {
		if m := iniTimeLimit().FindSubmatch(stated); m != nil {
			l.Time, _ = parseNumber(m[1])
		}
	}
	const most = 1 << 16
	for _, limit := range []float64{l.Time, l.Memory, l.Output, l.Code, l.ValidationTime, l.ValidationMemory, l.ValidationOutput, l.Resolution, l.Multiplier, l.Multipliers.Accepted} {
		if !(limit == 0 || limit >= 0.001 && limit <= most) {
			return metadataKeys.mistake(metadataFile, "limits", "%v is not a number from 0.001 to %d, of seconds or MiB", limit, most)
		}
	}
	p.Limits = record.Limits{Time: seconds(l.Time), Memory: mebibytes(l.Memory), Output: mebibytes(l.Output)}
	p.ValidatorLimits = record.Limits{Time: seconds(cmp.Or(l.ValidationTime, 30)), Memory: mebibytes(cmp.Or(l.ValidationMemory, 2048)),
		Output: mebibytes(max(l.ValidationOutput, 64)), Processes: 64}
	return nil
}

func seconds(x float64) time.Duration {
	return time.Duration(x * float64(time.Second)).Round(time.Millisecond)
}

func mebibytes(x float64) int64 { return int64(x * (1 << 20)) }

// MaxSource returns the most bytes that an entry's files may have, or 0 for no limit.
func (p *Problem) MaxSource() int64 { return int64(p.meta.Limits.Code * 1024) }

// TimeLimitFor returns the time limit that the format derives from the slowest run of an accepted submission.
func (p *Problem) TimeLimitFor(slowest time.Duration) time.Duration {
	l, margin := p.meta.Limits, 2.0
	if p.isLegacy() {
		margin = 5
	}
	step := seconds(cmp.Or(l.Resolution, 1))
	return seconds(slowest.Seconds()*cmp.Or(l.Multipliers.Accepted, l.Multiplier, margin)).Truncate(step) + step
}

func decline(where, what string) error {
	return fmt.Errorf("%s/%s: mazejudge does not judge %s", Folder, where, what)
}
