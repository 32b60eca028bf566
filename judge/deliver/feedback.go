package deliver

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/report/page"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
	"github.com/mazejudge/mazejudge/validator/picture"
)

// A FeedbackRequest says which feedback to make.
type FeedbackRequest struct {
	For       record.System // Canvas or Moodle, which take it back as a zip; or ""
	Worksheet course.Export // for Moodle, since only that shows whom it would give each file
	HideMazes *bool         // as for judge.Contest.Feedback
}

// Feedback is a page and a text for each entrant.
type Feedback struct {
	Notes Notes

	title      string
	recipients []score.Recipient
	stems      []string // the path of each one's files, without an extension
	outputs    report.Outputs
}

// NewFeedback works out who gets feedback, and under which name.
func NewFeedback(c *judge.Contest, request FeedbackRequest) (f Feedback, err error) {
	if request.For == record.Moodle {
		if err := storeTimes(c, &request.Worksheet); err != nil {
			return f, err
		}
	}
	all, err := c.Feedback(request.HideMazes)
	if err != nil {
		return f, err
	}
	f = Feedback{title: all.Contest, recipients: all.Recipients, outputs: c.Output}
	f.Notes.warn(all.Warnings...)
	if all.WhyHidden != "" && request.HideMazes == nil {
		f.Notes.tell("the mazes are hidden, since %s; --show-mazes overrules that", all.WhyHidden)
	}
	switch request.For {
	case "":
		f.stems = sheetNames(f.recipients)
		return f, nil
	case record.Moodle:
		if err := f.withholdStrays(request.Worksheet); err != nil {
			return f, err
		}
	}
	err = f.addressTo(request.For)
	return f, err
}

// Pages returns the number of pages.
func (f Feedback) Pages() int { return len(f.recipients) }

// withholdStrays takes its number from each sheet that Moodle might give to another student.
func (f *Feedback) withholdStrays(worksheet course.Export) error {
	participants, err := worksheet.Participants()
	if err != nil {
		return err
	}
	for i, to := range f.recipients {
		if stranger := participants.Stranger(to.Entry, to.MoodleNumber); stranger != "" {
			f.Notes.warn(fmt.Sprintf("the number %s of %s is also that of the participant %s, whom some releases of Moodle would give its feedback", to.MoodleNumber, to.Entry, stranger))
			f.recipients[i].MoodleNumber = ""
		}
	}
	return nil
}

// addressTo keeps the sheets that a course system has a place for.
func (f *Feedback) addressTo(system record.System) error {
	all := f.recipients
	f.recipients = nil
	var leftOut []string
	for _, to := range all {
		if stem := nameIn(system, to); stem != "" {
			f.recipients, f.stems = append(f.recipients, to), append(f.stems, stem)
		} else {
			leftOut = append(leftOut, report.Addressee(to.Entry, to.Member))
		}
	}
	if f.recipients == nil {
		return fmt.Errorf("no entry has the numbers by which %s knows it; judge its download with `mazejudge run --entries`, or leave out --for", system)
	} else if leftOut != nil {
		f.Notes.warn(fmt.Sprintf("%s has no place for the pages of %s; without --for, feedback writes those too", system, strings.Join(leftOut, ", ")))
	}
	return nil
}

// write hands the text and the page of one sheet to put, which makes a file of what it is given.
func (f Feedback) write(ctx context.Context, i int, put func(name string, write func(io.Writer) error) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	sheet, err := f.recipients[i].Sheet()
	if err != nil {
		return err
	}
	err = put(f.stems[i]+".txt", func(file io.Writer) error {
		p := report.NewPrinter(file, report.Text, picture.Window{Columns: 160, Rows: 120})
		p.Sheet(f.title, sheet, f.outputs)
		return p.Flush()
	})
	if err != nil {
		return err
	}
	return put(f.stems[i]+".html", func(file io.Writer) error { return page.WriteSheet(file, f.title, "", sheet, f.outputs) })
}

// Save writes every sheet into dir, or none if one would replace anything but earlier feedback.
// It returns the earlier pages that it did not replace, such as that of a removed entry.
func (f Feedback) Save(ctx context.Context, dir string) (stale []string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, stem := range f.stems {
		for _, name := range []string{stem + ".txt", stem + ".html"} {
			if old, err := root.Stat(name); err == nil && old.Size() > 0 && !isFeedback(root, name) {
				return nil, fmt.Errorf("%s is not earlier feedback, so nothing is written; choose another folder with --out", filepath.Join(dir, name))
			}
		}
	}
	buffers := sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 256<<10) }}
	put := func(name string, write func(io.Writer) error) error {
		if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		file, err := root.Create(name)
		if err != nil {
			return err
		}
		buffer := buffers.Get().(*bufio.Writer)
		defer buffers.Put(buffer)
		buffer.Reset(file)
		return cmp.Or(write(buffer), buffer.Flush(), file.Close())
	}
	sheets, ctx := errgroup.WithContext(ctx)
	sheets.SetLimit(runtime.GOMAXPROCS(0))
	for i := range f.recipients {
		sheets.Go(func() error { return f.write(ctx, i, put) })
	}
	if err := sheets.Wait(); err != nil {
		return nil, err
	}
	return otherPages(root, f.stems), nil
}

// isFeedback reports whether a file can be read, and begins as feedback does.
func isFeedback(root *os.Root, name string) bool {
	file, err := root.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 200))
	return err == nil && bytes.Contains(start, []byte(report.FeedbackTitle))
}

// otherPages lists the pages of feedback in root that have none of the stems.
func otherPages(root *os.Root, stems []string) (names []string) {
	for _, pattern := range []string{"*.html", "members/*.html"} {
		pages, _ := fs.Glob(root.FS(), pattern) // The patterns are valid.
		for _, name := range pages {
			if !slices.Contains(stems, strings.TrimSuffix(name, ".html")) && isFeedback(root, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

const zipComment = "Feedback by mazejudge"

// IsFeedbackZip reports whether writing to path loses nothing, as it would if that were the download.
func IsFeedbackZip(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return os.IsNotExist(err)
	}
	defer archive.Close()
	return archive.Comment == zipComment
}

// Pack writes every sheet into a zip.
func (f Feedback) Pack(ctx context.Context, file io.Writer) error {
	archive := zip.NewWriter(file)
	put := func(name string, write func(io.Writer) error) error {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err == nil {
			err = write(member)
		}
		return err
	}
	for i := range f.recipients {
		if err := f.write(ctx, i, put); err != nil {
			return err
		}
	}
	if err := archive.SetComment(zipComment); err != nil {
		return err
	}
	return archive.Close()
}

// nameIn returns a sheet's name in a system's zip, without an extension, or "" if it has no place there.
// Both systems give a group's files to all its members, so one member's sheet has none.
func nameIn(system record.System, s score.Recipient) string {
	switch {
	case s.Member != "":
	case system == record.Canvas && s.CanvasPrefix != "":
		return unsafeInName().ReplaceAllString(s.CanvasPrefix, "-") + "feedback"
	case system == record.Moodle && s.MoodleNumber != "":
		// Moodle takes whatever follows the first underscore for the number.
		return strings.ReplaceAll(safeName(s.Entry), "_", " ") + "_" + s.MoodleNumber + "_assignsubmission_file_feedback"
	}
	return ""
}

var (
	unsafeInName  = lazy.Regexp(`[\pC/\\:*?"<>|]|^[-.~ ]|[. ]$`)
	windowsDevice = lazy.Regexp(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// safeName makes a name one element of a path on any system.
func safeName(name string) string {
	const maxBytes = 200
	name = unsafeInName().ReplaceAllString(strings.ToValidUTF8(name[:min(len(name), maxBytes)], ""), "_")
	if name == "" || windowsDevice().MatchString(name) {
		return "_" + name
	}
	return name
}

// sheetNames returns the path of each sheet, without an extension. No two are the
// same even where letter case does not count, and a name that needs no change gets none.
func sheetNames(sheets []score.Recipient) []string {
	names, taken := make([]string, len(sheets)), map[string]bool{}
	key := func(name string) string { return strings.ToLower(norm.NFC.String(name)) }
	for _, changed := range []bool{false, true} {
		for i, s := range sheets {
			wanted := safeName(s.Entry)
			if s.Member != "" {
				wanted = "members/" + safeName(s.Member)
			}
			if changed != (wanted != s.Entry) {
				continue
			}
			names[i] = wanted
			for n := 2; taken[key(names[i])]; n++ {
				names[i] = fmt.Sprintf("%s (%d)", wanted, n)
			}
			taken[key(names[i])] = true
		}
	}
	return names
}
