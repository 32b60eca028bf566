package judge

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"math"
	"os"
	"text/template"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

//go:embed handout
var handoutFiles embed.FS

const sampleCount = 6

// Init makes dir a contest of the given kind, with a folder handout/ for the
// entrants. It overwrites nothing: an existing contest.toml is kept, and
// shapes the handout. Init returns the files that it wrote and those it kept.
func Init(dir string, kind maze.Kind) (made, kept []string, err error) {
	out, err := newFolder(dir)
	if err != nil {
		return nil, nil, err
	}
	defer out.Close()
	c, err := Open(dir, Options{})
	if err != nil {
		return nil, nil, err
	}
	defer c.Close()
	last, err := c.db.Round()
	if err != nil {
		return nil, nil, err
	}
	if stated := cmp.Or(c.settings.Kind, maze.Kind(last.Kind)); kind != "" && stated != "" && kind != stated {
		return nil, nil, fmt.Errorf("%s is already a %s contest; choose another folder for a %s one", dir, stated, kind)
	}
	c.settings.Kind = cmp.Or(kind, c.settings.Kind)
	round := c.sampleTerms(last, []string{c.path(entriesFolder)})
	c.settings.Kind, c.settings.Limits = maze.Kind(round.Kind), round.Limits

	h := handout{Settings: c.settings, Round: round, Count: cmp.Or(round.Plan.Count, generator.DefaultCount(c.settings.Kind)), Seed: DrawSeed()}
	if last.Plan.Seed != nil {
		h.Seed = *last.Plan.Seed
	}
	if own, _ := mazeFiles(c.path(cmp.Or(c.settings.Plan.Path, mazesFolder))); len(own) > 0 {
		h.Count = len(own)
	}
	if h.Scoring, err = c.settings.Scoring(h.Kind); err != nil {
		return nil, nil, err
	}
	files, err := h.files()
	if err != nil {
		return nil, nil, err
	}
	for _, f := range files {
		out.writeFile(f.Name, f)
	}
	return out.made, out.kept, cmp.Or(out.err, os.MkdirAll(c.path(entriesFolder), 0o777))
}

// A handout is what the templates are filled from.
type handout struct {
	contest.Settings
	Scoring contest.Scoring
	Round   record.Round // with the samples' seed
	Count   int          // of the real mazes
	Seed    uint64       // of the real mazes
}

func (h handout) files() ([]record.File, error) {
	templates, err := template.New("").Funcs(template.FuncMap{
		"size": contest.FormatSize, "points": standings.FormatPoints, "finite": func(x float64) bool { return !math.IsInf(x, 0) },
	}).ParseFS(handoutFiles, "handout/*.tmpl")
	if err != nil {
		return nil, err
	}
	var settings, rules bytes.Buffer
	if err := cmp.Or(templates.ExecuteTemplate(&settings, "contest.toml.tmpl", h), templates.ExecuteTemplate(&rules, string(h.Kind)+".md.tmpl", h)); err != nil {
		return nil, err
	}
	forEntrants, err := h.ForEntrants()
	if err != nil {
		return nil, err
	}
	files := []record.File{
		{Name: contest.FileName, Data: settings.Bytes()},
		{Name: "handout/README.md", Data: rules.Bytes()},
		{Name: "handout/" + contest.FileName, Data: append([]byte("# The contest's rules, for `mazejudge try`.\n"), forEntrants...)},
	}
	for _, f := range kindOf(h.Kind).starter() {
		if h.Scoring.AnswerOnStdout {
			f.Data = bytes.Replace(f.Data, []byte(`fopen(argv[1], "w")`), []byte("stdout"), 1)
		}
		files = append(files, record.File{Name: "handout/starter/" + f.Name, Data: f.Data})
	}

	spec, err := specOf(h.Kind, h.Round.Plan)
	if err != nil {
		return nil, err
	}
	// The samples are spread over the contest's plan, from its first maze to its last.
	last := max(sampleCount, generator.DefaultCount(h.Kind)) - 1
	for i := range sampleCount {
		sample, err := generator.Nth(spec, i*last/(sampleCount-1))
		if err != nil {
			return nil, fmt.Errorf("mazes: %w", err)
		}
		files = append(files, record.File{Name: fmt.Sprintf("handout/%s/%02d.txt", samplesFolder, i+1), Data: sample.Maze.Bytes()})
	}
	return files, nil
}

// embeddedStarter returns a starter that is one file in handout/.
func embeddedStarter(name string) func() []record.File {
	return func() []record.File {
		data, err := handoutFiles.ReadFile("handout/" + name)
		if err != nil {
			panic(err) // the file is part of the program
		}
		return []record.File{{Name: name, Data: data}}
	}
}
