package problem

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// StatementFolder is where a handout has the statement's PDF or its images.
const StatementFolder = "statement"

// localImage matches an image in Markdown that lies beside the text.
var localImage = lazy.Regexp(`(!\[[^\]]*\]\(\s*)(?:\./)?([\w.-]+\.(?i:png|jpe?g|svg))`)

// Statement returns the statement as Markdown, with the files that it links to, in English if there is a choice.
// For a PDF the text is a link. It returns "" if there is neither.
func (p *Problem) Statement() (text string, linked []record.File, err error) {
	dir := cmp.Or(p.files.first("statement", "problem_statement"), "statement")
	names, err := p.files.children(dir)
	var chosen string
	for _, pattern := range []string{"problem.en.md", "problem.md", "problem.en.pdf", "problem.pdf", "problem.*.md", "problem.*.pdf"} {
		for _, name := range names {
			if matched, _ := path.Match(pattern, name); matched {
				chosen = cmp.Or(chosen, path.Join(dir, name))
			}
		}
	}
	if chosen = cmp.Or(chosen, p.files.first("problem.pdf")); chosen == "" || err != nil {
		return "", nil, err
	}
	data, err := p.files.read(chosen, maxBundle)
	if path.Ext(chosen) == ".pdf" {
		const name = StatementFolder + "/problem.pdf"
		return "The problem is stated in [problem.pdf](" + name + ").", []record.File{{Name: name, Data: data}}, err
	}
	text = strings.NewReplacer("{{nextsample}}", "", "{{remainingsamples}}", "").Replace(p.constants.Replace(string(maze.TidyText(data))))
	for _, name := range names {
		if err == nil && slices.ContainsFunc(localImage().FindAllStringSubmatch(text, -1), func(m []string) bool { return m[2] == name }) {
			data, err = p.files.read(path.Join(dir, name), maxBundle)
			linked = append(linked, record.File{Name: path.Join(StatementFolder, name), Data: data})
		}
	}
	return strings.TrimSpace(localImage().ReplaceAllString(text, "${1}"+StatementFolder+"/$2")), linked, err
}

// Public returns the files that entrants may have: the attachments, and a package with only the samples. Without its own
// validator that cannot be judged, and then it leaves out the inputs of an interactive problem, which are the validator's.
func (p *Problem) Public(withValidator bool) (public []record.File, err error) {
	tops := []string{"attachments", "data/test_group.yaml", "data/testdata.yaml", "data/" + Sample}
	if withValidator && p.Validators != nil {
		tops = append(tops, strings.Split(p.Validators[0].Path, "/")[0])
	}
	for _, top := range tops {
		found, err := p.files.list(top)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			isShown := withValidator || !p.Interactive || path.Ext(file.path) == ".interaction" || path.Ext(file.path) == ".download"
			if top == "data/"+Sample && !isShown {
				continue
			}
			data, err := p.File(file.path)
			if err != nil {
				return nil, err
			}
			name := file.path
			if top != "attachments" {
				name = path.Join(Folder, name)
			}
			public = append(public, record.File{Name: name, Data: data, Executable: strings.HasPrefix(string(data[:min(2, len(data))]), "#!")})
		}
	}
	meta := p.meta
	if p.Validators != nil && !p.is("custom") { // or a handout without it would be judged by the default one
		meta.Validation = words{"custom"}
	}
	settings, err := yaml.Marshal(meta)
	return append(public, record.File{Name: path.Join(Folder, metadataFile), Data: settings}), err
}
