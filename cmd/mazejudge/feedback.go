package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render"
	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render/page"
	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/validator/picture"
)

func (s *session) feedbackCommand() *cli.Command {
	var out string
	var system courseSystem
	var hide, show bool
	return &cli.Command{
		Name: "feedback", Usage: "write each entrant's own page and text; runs nothing",
		Description: "ENTRY.html and ENTRY.txt hold the points item by item, each maze with its fault, and the compiler's\n" +
			"output, and nothing of anyone else. The mazes are hidden while anyone's work can still count.\n\n" +
			examples("mazejudge feedback --out feedback", "mazejudge feedback --for moodle --out feedback.zip"),
		Flags: s.resultFlags(
			textFlag(s, "out", "the `DIR` to write; with --for, it may be the name of a zip", &out),
			choiceFlag(s, "for", "write the zip that this `SYSTEM` takes back", &system, canvas, moodle),
			switchFlag("hide-mazes", "leave out the mazes, and whatever would reveal them", &hide),
			switchFlag("show-mazes", "show the mazes even if work can still count", &show)),
		Action: s.withContest(func(c *cli.Context, contest *judge.Contest) error {
			var hideMazes *bool
			switch {
			case out == "":
				return usageError(c, "--out DIR is missing")
			case hide && show:
				return usageError(c, "--hide-mazes and --show-mazes contradict each other")
			case system == "" && isZip(out):
				return usageError(c, "a zip needs --for canvas or --for moodle")
			case hide || show:
				hideMazes = &hide
			}
			feedback, err := contest.Feedback(hideMazes)
			if err != nil {
				return err
			}
			s.warn(feedback.Warnings...)
			if feedback.WhyHidden != "" && !hide {
				s.notify("the mazes are hidden, since " + feedback.WhyHidden + "; --show-mazes overrules that")
			}
			w := sheetWriter{feedback, contest.Output}
			if system != "" {
				return s.packFeedback(w, system, out)
			}
			stale, err := w.save(out)
			if err != nil {
				return err
			}
			if stale != nil {
				s.warn(fmt.Sprintf("%s also holds earlier feedback that is out of date; delete these pages and their texts: %s", out, strings.Join(stale, ", ")))
			}
			return s.print(func(p *render.Printer) {
				p.Line("Pages written to %s, each with its text: %d", out, len(feedback.Sheets))
			})
		}),
	}
}

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// A sheetWriter writes the sheets of some feedback as files.
type sheetWriter struct {
	standings.Feedback
	outputs render.Outputs
}

// write hands a sheet's text and its page to put.
func (w sheetWriter) write(sheet standings.Sheet, stem string, put func(name string, data []byte) error) error {
	var text, html bytes.Buffer
	p := render.NewPrinter(&text, render.Text, picture.Window{Columns: 160, Rows: 120})
	p.Sheet(w.Contest, sheet, w.outputs)
	if err := cmp.Or(p.Flush(), page.WriteSheet(&html, w.Contest, sheet, w.outputs)); err != nil {
		return err
	}
	return cmp.Or(put(stem+".txt", text.Bytes()), put(stem+".html", html.Bytes()))
}

// save writes every sheet into dir, where it replaces only earlier feedback.
// It returns the earlier pages that it did not replace, such as that of a removed entry.
func (w sheetWriter) save(dir string) (stale []string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	put := func(name string, data []byte) error {
		old, _ := root.ReadFile(name) // If it cannot be read, it is new or cannot be written either.
		if len(old) > 0 && !isFeedback(old) {
			return fmt.Errorf("%s is not earlier feedback, so it is not replaced; choose another folder with --out", filepath.Join(dir, name))
		}
		return cmp.Or(root.MkdirAll(filepath.Dir(name), 0o700), root.WriteFile(name, data, 0o666))
	}
	stems := sheetNames(w.Sheets)
	for i, stem := range stems {
		if err := w.write(w.Sheets[i], stem, put); err != nil {
			return nil, err
		}
	}
	return otherPages(root, stems), nil
}

func isFeedback(data []byte) bool {
	return bytes.Contains(data[:min(len(data), 200)], []byte(render.FeedbackTitle))
}

// otherPages lists the pages of feedback in root that have none of the stems.
func otherPages(root *os.Root, stems []string) (names []string) {
	for _, pattern := range []string{"*.html", "members/*.html"} {
		pages, _ := fs.Glob(root.FS(), pattern) // The patterns are valid.
		for _, name := range pages {
			if slices.Contains(stems, strings.TrimSuffix(name, ".html")) {
				continue
			}
			data, _ := root.ReadFile(name) // What cannot be read is not feedback.
			if isFeedback(data) {
				names = append(names, name)
			}
		}
	}
	return names
}

// packFeedback writes the zip that a course system takes back.
func (s *session) packFeedback(w sheetWriter, system courseSystem, out string) error {
	var packed []standings.Sheet
	var leftOut []string
	for _, sheet := range w.Sheets {
		if system.name(sheet) != "" {
			packed = append(packed, sheet)
		} else {
			leftOut = append(leftOut, render.Addressee(sheet))
		}
	}
	if packed == nil {
		return fmt.Errorf("no entry has the numbers by which %s knows it; judge its download with `mazejudge run --entries`, or leave out --for", system)
	}
	path := out
	if !isZip(out) {
		path = filepath.Join(out, string(system)+".zip")
		if err := os.MkdirAll(out, 0o700); err != nil {
			return err
		}
	}
	if !isFeedbackZip(path) {
		return fmt.Errorf("%s is not earlier feedback, so it is not replaced; choose another name with --out", path)
	}
	s.out = path
	if err := s.write(func(file io.Writer) error { return w.pack(file, system, packed) }); err != nil {
		return err
	}
	if leftOut != nil {
		s.warn(fmt.Sprintf("%s has no place for the pages of %s; without --for, feedback writes those too", system, strings.Join(leftOut, ", ")))
	}
	s.out = ""
	return s.print(func(p *render.Printer) { p.Line("Pages written to %s, each with its text: %d", path, len(packed)) })
}

const zipComment = "Feedback by mazejudge"

// isFeedbackZip reports whether writing to path loses nothing, as it would if that were the download.
func isFeedbackZip(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return os.IsNotExist(err)
	}
	defer archive.Close()
	return archive.Comment == zipComment
}

func (w sheetWriter) pack(file io.Writer, system courseSystem, sheets []standings.Sheet) error {
	archive := zip.NewWriter(file)
	put := func(name string, data []byte) error {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err == nil {
			_, err = member.Write(data)
		}
		return err
	}
	for _, sheet := range sheets {
		if err := w.write(sheet, system.name(sheet), put); err != nil {
			return err
		}
	}
	return cmp.Or(archive.SetComment(zipComment), archive.Close())
}
