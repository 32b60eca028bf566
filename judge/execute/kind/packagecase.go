package kind

import (
	"bytes"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/picture"
)

// A packageCase is a Case of a packageSource.
type packageCase struct {
	manifest
	spec contest.KindSpec
}

func (c *packageCase) Play(ctx context.Context, box *sandbox.Box, a Attempt) (o Outcome, err error) {
	input, err := c.Input.read(ctx, a.Host)
	if err != nil {
		return o, err
	}
	a.arguments = c.Args
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		data, err := c.Files[name].read(ctx, a.Host)
		if err != nil {
			return o, err
		}
		a.files = append(a.files, sandbox.File{Name: name, Data: data})
	}
	if c.Validator != nil && c.Validator.Interactive {
		v, err := c.newValidation(ctx, box, a.Host, c.Validator.Source, input)
		if err != nil {
			return o, err
		}
		return v.interact(ctx, box, a, a.job(program.Input{Interactive: true}))
	}

	o, output, err := a.batch(c.spec.IO, input).run(ctx, box)
	if len(output) == 0 {
		o.Hint = misdirected(c.spec.IO, o)
	}
	switch {
	case err != nil || o.Ending != sandbox.Exited || o.CPU > a.Limits.Time || o.Answer.Verdict != "":
		return o, err
	case o.ExitCode != 0:
		return o, nil // In this format that is a crash, whatever the answer.
	}
	const maxKept = 1 << 20
	o.Answer.Text = bytes.Clone(output[:min(len(output), maxKept)])
	if c.Validator == nil {
		return o, c.compare(ctx, &o, a.Host, output)
	}
	err = c.validate(ctx, box, a.Host, &o, input, output)
	return o, err
}

// compare gives an outcome what the default validator finds.
func (c *packageCase) compare(ctx context.Context, o *Outcome, host Host, output []byte) error {
	answer, err := c.Answer.read(ctx, host)
	if err != nil {
		return err
	}
	comparison, err := problem.NewComparison(c.ValidatorArgs)
	if err != nil {
		return err
	}
	if o.Answer.Message, o.Answer.Line = comparison.Difference(answer, output); o.Answer.Message != "" {
		o.Answer.Verdict = record.WrongAnswer
		return nil
	}
	score, err := c.Worth.Of(nil, nil)
	c.accept(o, score)
	return err
}

func (c *packageCase) accept(o *Outcome, score float64) {
	o.Answer.Verdict, o.Answer.Score = record.Accepted, &score
	if c.spec.Ranking == "length" {
		o.Answer.Length = int(min(max(math.Round(score), math.MinInt32), math.MaxInt32))
	}
}

// withFiles returns a job with the files of a case, which take the place of the entry's own.
func withFiles(job sandbox.Job, files []sandbox.File) sandbox.Job {
	taken := map[string]bool{}
	for _, f := range files {
		top, _, _ := strings.Cut(f.Name, "/")
		taken[top] = true
	}
	job.Files = append(slices.DeleteFunc(job.Files, func(f sandbox.File) bool { return taken[f.Name] }), files...)
	return job
}

func (c *packageCase) Shrink(context.Context, func(record.Case) bool) (record.Case, error) {
	return record.Case{}, NotForPackages("--shrink")
}

func (c *packageCase) Check([]byte) execute.Result {
	return execute.JudgeError(NotForPackages("--answers"))
}

// Since the kind is Opaque, it has no review, reference, cells or drawing.

func (c *packageCase) Review(run record.Run, _ record.Output, _ record.Limits) record.Run { return run }
func (c *packageCase) Reference() []byte                                                  { return nil }
func (c *packageCase) Marked([]byte) []maze.Point                                         { return nil }
func (c *packageCase) Draw([]byte, string, bool) picture.Scene                            { return picture.Scene{} }
