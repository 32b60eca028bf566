package web

import (
	"context"
	"io"
	"path"
	"strings"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/deliver"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/picture"
)

// These are the preparers. Each gives what the command of its name writes.

// A page that is downloaded carries its own scripts, so no browser is told that it is one.
const pageFile = "application/octet-stream"

func gradesFile(_ *request, _ order, c *judge.Contest) (download, error) {
	board, notes, err := deliver.Grades(c)
	write := func(_ context.Context, w io.Writer) error {
		p := report.NewPrinter(w, report.CSV, picture.Window{})
		p.Grades(board)
		return p.Flush()
	}
	return download{deliver.File{Notes: notes, Write: write}, "grades.csv", "text/csv"}, err
}

func (o order) gradebook() course.Export {
	return course.Export{Name: o.upload.Name, Data: o.upload.Data, Column: o.fields.Get("column")}
}

func gradebookFile(_ *request, o order, c *judge.Contest) (download, error) {
	if o.upload.Name == "" {
		return download{}, refusal.New(live.ErrInvalid, "choose the CSV file that Canvas or Moodle exported")
	}
	file, err := deliver.Gradebook(c, o.gradebook())
	if file.Write == nil {
		return download{File: file}, err
	}
	return download{file, strings.TrimSuffix(o.upload.Name, path.Ext(o.upload.Name)) + "-filled.csv", "text/csv"}, err
}

func feedbackFile(_ *request, o order, c *judge.Contest) (download, error) {
	request, name := deliver.FeedbackRequest{For: record.System(o.fields.Get("for")), Worksheet: o.gradebook()}, "feedback"
	switch {
	case request.For == record.Moodle && o.upload.Name == "":
		return download{}, refusal.New(live.ErrInvalid, "add the grading worksheet: only that shows whom Moodle would give each file")
	case request.For == record.Moodle, request.For == record.Canvas:
		name += "-for-" + string(request.For)
	case request.For != "":
		return download{}, errNoPage
	}
	if mazes := o.fields.Get("mazes"); mazes != "" {
		request.HideMazes = new(mazes != "show")
	}
	feedback, err := deliver.NewFeedback(c, request)
	return download{deliver.File{Notes: feedback.Notes, Write: feedback.Pack}, name + ".zip", "application/zip"}, err
}

func reportFile(_ *request, o order, c *judge.Contest) (download, error) {
	audience := deliver.Audience{Public: o.fields.Get("for") == "public", Pseudonyms: o.fields.Get("for") == "pseudonyms"}
	file, _, err := audience.Report(c)
	if audience == (deliver.Audience{}) {
		return download{file, "report.html", pageFile}, err
	}
	return download{file, "public-report.html", pageFile}, err
}

func exportFile(r *request, _ order, c *judge.Contest) (download, error) {
	feed, err := r.contest.Archive(r.who)
	export := deliver.NewExport(c, feed)
	write := func(ctx context.Context, w io.Writer) error {
		return r.contest.WithScratch(r.who, func(dir string) error { return export.Pack(ctx, w, dir) })
	}
	return download{deliver.File{Notes: export.Notes, Write: write}, "export.tar.gz", "application/gzip"}, err
}
