package contest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mazejudge/mazejudge/judge/bounded"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
)

// SiteFileName is the name of the file that makes a folder a site of several contests.
const SiteFileName = "site.toml"

// A Site holds the settings that all contests of a site share.
type Site struct {
	Name       string // may be ""
	Signup     Signup // "" is SignupClosed
	SignupCode string
}

// A siteDocument is site.toml as it is written.
type siteDocument struct {
	Name       string `toml:"name"`
	Signup     string `toml:"signup"`
	SignupCode string `toml:"signup_code"`
}

// IsSite reports whether dir is a site's own folder.
func IsSite(dir string) bool { return disk.Exists(filepath.Join(dir, SiteFileName)) }

// SiteOf returns the absolute path of the site that the folder dir lies directly in, or "".
func SiteOf(dir string) string {
	real, err := disk.RealPath(dir)
	if parent := filepath.Dir(real); err == nil && parent != real && IsSite(parent) {
		return parent
	}
	return ""
}

// LoadSite reads the settings of the site in dir.
func LoadSite(dir string) (Site, error) {
	if disk.Exists(filepath.Join(dir, FileName)) {
		return Site{}, fmt.Errorf("%s has both %s and %s; each contest of a site needs a folder of its own in it", dir, SiteFileName, FileName)
	}
	path := filepath.Join(dir, SiteFileName)
	data, err := bounded.ReadFile(path, maxFileSize)
	if err != nil {
		return Site{}, err
	}
	var d siteDocument
	if err := decode(path, data, &d); err != nil {
		return Site{}, err
	}
	var c checker
	site := Site{d.Name, c.signup("", d.Signup, d.SignupCode), d.SignupCode}
	if c.err != nil {
		return Site{}, fmt.Errorf("%s: %w", path, c.err)
	}
	return site, nil
}

// NewSiteFile returns the site.toml of a new site.
func NewSiteFile(name string) []byte {
	line, _ := toml.Marshal(map[string]string{"name": name}) // A string always can be.
	return fmt.Appendf(nil, `# This site's settings. Each folder beside this file that has a contest.toml is one of its contests.

%ssignup = "closed"   # or "open", or "code" with signup_code
signup_code = ""
`, line)
}

// FoldersOf returns the names of the contests of the site in dir, in order. A name that begins with a dot is left out.
func FoldersOf(dir string) (names []string, err error) {
	files, err := os.ReadDir(dir)
	for _, f := range files {
		if !strings.HasPrefix(f.Name(), ".") && disk.Exists(filepath.Join(dir, f.Name(), FileName)) {
			names = append(names, f.Name())
		}
	}
	return names, err
}

// refuseSite fails if dir is a site's own folder, where a contest's is needed.
func refuseSite(dir string) error {
	if !IsSite(dir) {
		return nil
	}
	const isSite = "%s is a site of several contests, and not a contest; "
	names, _ := FoldersOf(dir) // They are only advice.
	if len(names) == 0 {
		return fmt.Errorf(isSite+"make its first with `mazejudge init %s`", dir, filepath.Join(dir, "NAME"))
	}
	return fmt.Errorf(isSite+"name one with `--dir %s`, where FOLDER is one of: %s", dir, filepath.Join(dir, "FOLDER"), strings.Join(names, ", "))
}
