package program

// A script's build is its interpreter's syntax check. A failed check proves nothing
// by itself: a shell reads no further than it runs, Perl's check runs BEGIN blocks
// without a maze, and a file may never be imported. So this package only collects
// the complaints, and the executor rejects a script whose run ends with one.

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/internal/shell"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// maxChecked bounds the files of one entry that are checked, since each takes a process.
const maxChecked = 32

// A Complaint is the output of a syntax check that failed.
type Complaint struct {
	File string
	Log  []byte
}

// RepeatedIn reports whether the error output of a run makes the same complaint.
// It compares from the file's name on, since a run may reach the file by another path.
func (c Complaint) RepeatedIn(stderr []byte) bool {
	first, _, _ := bytes.Cut(c.Log, []byte("\n"))
	first = first[max(0, bytes.Index(first, []byte(path.Base(c.File)))):]
	return bytes.Contains(stderr, slices.Concat(first, []byte("\n")))
}

var complaintPattern = lazy.Regexp(`^\w*Error\b|\bline \d+|^\S+: \d+: `)

// Summary returns the line that says what is wrong.
func (c Complaint) Summary() string { return TellingLine(c.Log, complaintPattern()) }

// checkSyntax checks the main file and then the language's other files, each in the sandbox as a run would be.
func (p *Program) checkSyntax(ctx context.Context, box *sandbox.Box, files []record.File) (complaints []Complaint, err error) {
	if p.Language.SyntaxCheck == "" {
		return nil, nil
	}
	names := []string{p.Main}
	for _, f := range files {
		if f.Name != p.Main && p.Language.Owns(f.Name) && len(names) < maxChecked {
			names = append(names, f.Name)
		}
	}
	job := p.Job(Input{}, contest.DefaultLimits())
	values := shell.Values{"{interpreter}": {job.Argv[0]}, "{options}": p.Options}
	for _, name := range names {
		values["{main}"] = []string{filepath.Join(p.files.Dir, name)}
		job.Argv = p.tools.argv(p.Language.SyntaxCheck, values)
		result, err := box.Run(ctx, job)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		if result.Ending != sandbox.Exited {
			break // The runs will tell what is wrong.
		}
		if output := p.Tidy(bytes.TrimLeft(result.StderrLog, "\n")); result.ExitCode != 0 && len(output) > 0 {
			complaints = append(complaints, Complaint{name, output})
		}
	}
	return complaints, nil
}

// syntaxCheckFor returns the check of the language that an interpreter is a
// variant of, as dash is of sh, gawk of awk and python3.12 of python3, or "".
func syntaxCheckFor(languages contest.Languages, interpreter string) string {
	for _, language := range languages {
		tools := shell.Tools(language.Run)
		if language.SyntaxCheck != "" && strings.Contains(interpreter, strings.TrimRight(path.Base(tools[0]), "3")) {
			return language.SyntaxCheck
		}
	}
	return ""
}
