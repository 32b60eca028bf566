package site

import (
	"archive/zip"
	"bytes"
	"io"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

func (s *Site) handout(r *request) error {
	files, err := s.contest.Handout(r.who)
	if err != nil {
		return err
	}
	return s.sendFixedArchive(r, "handout", files)
}

func (s *Site) finalMazes(r *request) error {
	files, err := s.contest.FinalMazes(r.who)
	if err != nil {
		return err
	}
	return s.sendFixedArchive(r, "final-mazes", files)
}

// sendFixedArchive sends files that never change, which it compresses only once.
func (s *Site) sendFixedArchive(r *request, name string, files []record.File) error {
	once, _ := s.archives.LoadOrStore(name, sync.OnceValues(func() ([]byte, error) { return zipFolder(name, files) }))
	archive, err := once.(func() ([]byte, error))()
	if err == nil {
		sendFile(r, name+".zip", "application/zip", bytes.NewReader(archive))
	}
	return err
}

func (s *Site) sourceArchive(r *request) error {
	files, err := s.contest.Source(r.who, r.PathValue("id"))
	if err != nil {
		return err
	}
	name := "submission-" + r.PathValue("id")
	archive, err := zipFolder(name, files)
	if err == nil {
		sendFile(r, name+".zip", "application/zip", bytes.NewReader(archive))
	}
	return err
}

// zipFolder returns an archive that unpacks into one folder.
func zipFolder(folder string, files []record.File) ([]byte, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, f := range files {
		header := &zip.FileHeader{Name: path.Join(folder, f.Name), Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(0o644)
		if f.Executable {
			header.SetMode(0o755)
		}
		member, err := w.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		member.Write(f.Data) // Close reports a failure.
	}
	err := w.Close()
	return archive.Bytes(), err
}

func (s *Site) backup(r *request) error {
	dir, err := os.MkdirTemp("", "mazejudge-backup-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	name := time.Now().UTC().Format("mazejudge-2006-01-02-150405.db")
	if err := s.contest.Backup(r.who, filepath.Join(dir, name)); err != nil {
		return err
	}
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	sendFile(r, name, "application/vnd.sqlite3", file)
	return nil
}

func sendFile(r *request, name, contentType string, content io.ReadSeeker) {
	r.w.Header().Set("Content-Type", contentType)
	r.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	http.ServeContent(r.w, r.Request, name, time.Time{}, content)
}
