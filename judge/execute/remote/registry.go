package remote

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// Add admits a worker to the contest in dir, whose coordinator it will dial at address.
//
// Add, List and Remove work while another process judges. They open the
// database, so a process that has it open must not call them.
func Add(dir, name, address string) (JoinFile, error) {
	if err := checkWorker(name, address); err != nil {
		return JoinFile{}, err
	}
	db, err := openDatabase(dir, true)
	if err != nil {
		return JoinFile{}, err
	}
	defer db.Close()
	pair, err := contestCertificate(db)
	if err != nil {
		return JoinFile{}, err
	}
	j := JoinFile{Name: name, Address: address, Certificate: string(pair.Certificate), Secret: rand.Text()}
	added, err := db.AddWorker(name, hashSecret(j.Secret))
	if err == nil && !added {
		err = fmt.Errorf("there is a worker %s already; to give it a new secret, first run `mazejudge worker remove %[1]s`", name)
	}
	return j, err
}

// List returns the workers of the contest in dir.
func List(dir string) ([]record.Worker, error) {
	db, err := openDatabase(dir, false)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	workers, err := db.Workers()
	return slices.DeleteFunc(workers, func(w record.Worker) bool { return w.Removed }), err
}

// Remove cuts a worker off from the contest in dir. The runs that it made stay.
func Remove(dir, name string) error {
	db, err := openDatabase(dir, false)
	if err != nil {
		return err
	}
	defer db.Close()
	found, err := db.RemoveWorker(name)
	if err == nil && !found {
		return fmt.Errorf("there is no worker %q; `mazejudge worker list` shows them", name)
	}
	return err
}

// openDatabase reads no settings, so that a worker can be cut off while they are faulty.
// The workers of a contest in a site are the site's.
func openDatabase(dir string, create bool) (*store.Store, error) {
	path, err := contest.DatabasePath(cmp.Or(contest.SiteOf(dir), dir))
	if err != nil {
		return nil, err
	}
	if !create && !disk.Exists(path) {
		return store.OpenMemory()
	}
	return store.Open(path)
}

// A JoinFile is all that a worker needs in order to reach its coordinator. It is kept as JSON.
type JoinFile struct {
	Name        string `json:"name"`
	Address     string `json:"address"`
	Certificate string `json:"certificate"` // the contest's, in PEM
	Secret      string `json:"secret"`
}

func readJoinFile(path string) (j JoinFile, err error) {
	data, err := disk.ReadSmallFile(path)
	if err != nil {
		return j, err
	}
	err = json.Unmarshal(text.Decode(data, ""), &j)
	if err == nil {
		err = j.check()
	}
	if err != nil {
		return j, fmt.Errorf("%s is not a join file as `mazejudge worker add` prints it: %w", path, err)
	}
	return j, nil
}

func (j JoinFile) check() error {
	switch {
	case j.Secret == "":
		return errors.New("it has no secret")
	case !x509.NewCertPool().AppendCertsFromPEM([]byte(j.Certificate)):
		return errors.New("its certificate is damaged")
	}
	return checkWorker(j.Name, j.Address)
}

// checkWorker accepts a worker's name, and an address that it can dial.
func checkWorker(name, address string) error {
	if err := checkName(name); err != nil {
		return err
	}
	host, port, err := splitAddress(address)
	if err == nil && (host == "" || port == 0 || strings.ContainsAny(host, "/@, ")) {
		return fmt.Errorf("a worker cannot dial %q; give the coordinator's host and port, such as judge.example.org:4222", address)
	}
	return err
}

func (j JoinFile) options() []nats.Option {
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(j.Certificate))
	return []nats.Option{nats.UserInfo(j.Name, j.Secret), nats.IgnoreDiscoveredServers(),
		nats.Secure(&tls.Config{RootCAs: trusted, ServerName: serverName, MinVersion: tls.VersionTLS13})}
}
