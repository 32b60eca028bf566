package clics

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge"
	settings "github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Client is an entrant's account at a site.
type Client struct {
	Site        *url.URL
	Name, Token string
	Contest     string // its ID, which FindContest can tell
}

const (
	patience     = 2 * time.Minute // with a server that is silent or cannot be reached
	maxReportLen = 256 << 20
)

// A redirect would turn an upload into a GET, or take the token elsewhere.
var noRedirects = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// FindContest returns the ID of the one contest that is open to the account, or else of the only one that it sees.
func (c Client) FindContest(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	response, err := c.send(ctx, http.MethodGet, "", nil, "contests?onlyActive=true")
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var contests []identified
	switch err := json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&contests); {
	case err != nil:
		return "", fmt.Errorf("%s did not answer with its contests; is that the contest's address?", c.Site)
	case len(contests) == 0:
		return "", errors.New("no contest is open to this account")
	case len(contests) > 1:
		ids := convert(contests, func(c identified) string { return string(c.ID) })
		return "", fmt.Errorf("choose the contest with --contest, from: %s", strings.Join(ids, ", "))
	}
	return string(contests[0].ID), nil
}

// Submit uploads a file, and returns the ID of the submission.
func (c Client) Submit(ctx context.Context, file record.File) (string, error) {
	var body bytes.Buffer // which cannot fail
	form := multipart.NewWriter(&body)
	form.WriteField("problem", problemID)
	form.WriteField("language", string(otherLanguage.ID))
	part, _ := form.CreateFormFile("code[]", file.Name)
	part.Write(file.Data)
	form.Close()

	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	response, err := c.send(ctx, http.MethodPost, form.FormDataContentType(), &body, contestPath(c.Contest)+"/submissions")
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var created identified
	json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&created)
	if !validID().MatchString(string(created.ID)) {
		return "", fmt.Errorf("%s did not answer with a submission; is that the contest's address?", c.Site)
	}
	return string(created.ID), nil
}

// SystemTest waits for a submission's system test, even while the server is restarted, and tells of its progress.
func (c Client) SystemTest(ctx context.Context, id string, tell func(Progress)) (judge.Trial, error) {
	heard := time.Now()
	for {
		packed, err := c.follow(ctx, id, &heard, tell)
		if err == nil {
			return packed.unpack()
		}
		told, refused := errors.AsType[*refusal.Reply](err)
		_, garbled := errors.AsType[garbledError](err)
		if refused && told.Code < 500 && told.Code != http.StatusTooManyRequests || garbled || time.Since(heard) > patience {
			return judge.Trial{}, err
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return judge.Trial{}, ctx.Err()
		}
	}
}

type garbledError struct{ error }

// follow reads reports until one has the trial. It notes when it last heard from the server.
func (c Client) follow(ctx context.Context, id string, heard *time.Time, tell func(Progress)) (*trial, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(errors.New("the server has gone silent")) })
	defer silence.Stop()
	response, err := c.send(ctx, http.MethodGet, "", nil, contestPath(c.Contest)+"/submissions/"+id+"/system-test")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	lines := bufio.NewReader(io.LimitReader(response.Body, maxReportLen))
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return nil, fmt.Errorf("the connection was lost: %w", err)
		}
		*heard = time.Now()
		silence.Reset(patience)
		if len(line) == 1 {
			continue
		}
		var r report
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, garbledError{fmt.Errorf("the server's report cannot be read: %w", err)}
		}
		tell(r.Progress)
		if r.Trial != nil {
			return r.Trial, nil
		}
	}
}

// send returns a successful response. Any other becomes a *refusal.Reply.
func (c Client) send(ctx context.Context, method, contentType string, body io.Reader, path string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.Site.JoinPath("api").String()+"/"+path, body)
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth(c.Name, c.Token)
	if body != nil {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := noRedirects.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no answer from %s: %w", c.Site, errors.Unwrap(err))
	} else if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	var told refusal.Reply
	json.NewDecoder(io.LimitReader(response.Body, 4<<10)).Decode(&told)
	location, err := response.Location()
	if err == nil && response.StatusCode/100 == 3 {
		told.Message = fmt.Sprintf("%s redirects to %s://%s; if the contest is there, use that address", c.Site, location.Scheme, location.Host)
	} else if told.Message == "" {
		told.Message = fmt.Sprintf("%s answered %d %s; is that the contest's address?", c.Site, response.StatusCode, http.StatusText(response.StatusCode))
	}
	told.Code = response.StatusCode
	return nil, &told
}

// Pack returns the one file in which a file, a folder or an archive is uploaded.
func Pack(name string) (record.File, error) {
	full, err := filepath.Abs(name)
	if err != nil {
		return record.File{}, err
	}
	info, err := os.Stat(name)
	if err != nil {
		return record.File{}, err
	} else if !info.IsDir() && !info.Mode().IsRegular() {
		return record.File{}, fmt.Errorf("%s is neither a file nor a folder", name)
	}
	files, err := readFiles(full)
	if err != nil {
		return record.File{}, fmt.Errorf("%s: %w", name, err)
	} else if len(files) == 0 {
		return record.File{}, fmt.Errorf("%s holds no files", name)
	}
	// Only an archive can say that a file is executable, which matters to one without an extension.
	if !info.IsDir() && path.Ext(files[0].Name) != "" {
		return files[0], nil
	}
	archive, err := Zip("", files)
	return record.File{Name: "files.zip", Data: archive}, err
}

var errTooMuch = fmt.Errorf("a submission may have at most %s in %d files", settings.FormatSize(live.MaxUploadBytes), live.MaxUploadFiles)

// readFiles reads a file, or the regular files of a folder without hidden ones and caches, such as Cargo's target.
// Their names begin with the folder's own, which may be that of a package.
func readFiles(root string) (files []record.File, err error) {
	base, size := strings.TrimLeft(filepath.Base(root), "./"), int64(0)
	root, err = filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(root, func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != root && strings.HasPrefix(d.Name(), ".")
		if d.IsDir() {
			_, notCache := os.Stat(filepath.Join(name, "CACHEDIR.TAG"))
			if hidden || notCache == nil {
				return filepath.SkipDir
			}
		}
		if hidden || !d.Type().IsRegular() {
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		size += info.Size()
		if size > live.MaxUploadBytes || len(files) == live.MaxUploadFiles {
			return errTooMuch
		}
		data, err := os.ReadFile(name)
		files = append(files, record.File{Name: path.Join(cmp.Or(base, "entry"), name[len(root):]), Data: data, Executable: info.Mode()&0o100 != 0})
		return err
	})
	return files, err
}

// Zip returns an archive that unpacks into one folder, or into none for "".
func Zip(folder string, files []record.File) ([]byte, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, f := range files {
		header := &zip.FileHeader{Name: path.Join(folder, f.Name), Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(0o644)
		if f.Executable {
			header.SetMode(0o755)
		}
		member, err := w.CreateHeader(header)
		if err == nil {
			_, err = member.Write(f.Data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return archive.Bytes(), err
}
