package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/bounded"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/web"
	"github.com/mazejudge/mazejudge/judge/web/clics"
	"github.com/mazejudge/mazejudge/validator/lazy"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func (s *session) submitCommand() *cli.Command {
	var client clics.Client
	var view report.TrialView
	var page string
	return &cli.Command{
		Name: "submit", ArgsUsage: "PATH", Usage: "hand in a file, folder or archive to a served contest, and show its system test",
		Description: "The account's token comes from " + tokenVariable + ", or else from the password for that host in ~/.netrc.\n" +
			"The exit status is 1 if the entry fails on a sample maze.\n\n" + examples(
			"mazejudge submit solver.c --to https://maze.example.org",
			tokenVariable+"=TOKEN mazejudge submit solver/ --to https://maze.example.org --user NAME"),
		Flags: []cli.Flag{
			valueFlag(s, "to", "the `URL` of the contest's site", &client.Site, func(text string) (*url.URL, error) {
				page = text
				return parseSite(text)
			}),
			textFlag(s, "contest", "the contest's `FOLDER`, if the site has several that are open to the account", &client.Contest),
			textFlag(s, "user", "the account's `NAME` (default: the login in ~/.netrc)", &client.Name),
			switchFlag("optimal", "count an answer that is not optimal as a failure", &view.Optimal),
			switchFlag("show-output", "show what the entry printed on each maze", &view.Output),
			s.tableFormatFlag(), s.outFlag()},
		Action: func(c *cli.Context) error {
			if client.Site == nil {
				return usageError(c, "--to URL is missing")
			} else if sameFile(s.out, c.Args().First()) {
				return fmt.Errorf("--out %s would overwrite the entry; choose another name", s.out)
			}
			client.Contest = cmp.Or(strings.TrimSuffix(client.Contest, "/"), web.FolderOf(page))
			trial, err := s.submit(c, client)
			if err != nil {
				return err
			}
			return s.reportTrials([]judge.Trial{trial}, view, saving{})
		},
	}
}

// parseSite takes the address of any page of a site, since that lives at the root of its host.
func parseSite(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("%q is not an address such as https://maze.example.org", text)
	}
	return &url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host)}, nil
}

func (s *session) submit(c *cli.Context, client clics.Client) (trial judge.Trial, err error) {
	file, err := clics.Pack(c.Args().First())
	if err != nil {
		return trial, err
	}
	client.Name, client.Token, err = credentials(client.Site, client.Name)
	if err != nil {
		return trial, err
	}
	address, _ := netip.ParseAddr(client.Site.Hostname())
	if client.Site.Scheme == "http" && !address.IsLoopback() && client.Site.Hostname() != "localhost" {
		s.warn("this is plain HTTP, so the token and the source travel unencrypted")
	}
	var id string
	if client.Contest == "" {
		client.Contest, err = client.FindContest(c.Context)
	}
	if err == nil {
		id, err = client.Submit(c.Context, file)
	}
	if err != nil {
		return trial, fmt.Errorf("submit as %s: %w", client.Name, err)
	}

	s.notify("received as " + client.Site.String() + web.SubmissionPath(client.Contest, id))
	var last clics.Progress
	trial, err = client.SystemTest(c.Context, id, func(now clics.Progress) {
		switch {
		case now.Practice && !last.Practice:
			s.warn("the contest is over, so this is practice and does not count")
		case now.Late && !last.Late:
			s.warn("this came after the deadline")
		}
		if now.ChosenInstead != last.ChosenInstead && now.ChosenInstead > 0 {
			s.warn(fmt.Sprintf("this will not count, since you chose submission %d; its page has a button to switch", now.ChosenInstead))
		}
		if now.Place > 0 && now.Place != last.Place {
			s.notify(fmt.Sprintf("place %d in the queue", now.Place))
		} else if now.Place == 0 && (last.Place > 0 || last.Mazes == 0) && now.Judged < now.Mazes {
			s.notify("the system test has begun")
		}
		last = now
	})
	if err != nil {
		return trial, fmt.Errorf("the submission is stored, but its system test cannot be shown: %w", err)
	}
	return trial, nil
}

const tokenVariable = "MAZEJUDGE_TOKEN"

// credentials returns the account and token for a site. The user may be "".
func credentials(site *url.URL, user string) (name, token string, err error) {
	token = strings.TrimSpace(os.Getenv(tokenVariable))
	if user != "" && token != "" {
		return user, token, nil
	}
	path := cmp.Or(os.Getenv("NETRC"), filepath.Join(os.Getenv("HOME"), ".netrc"))
	data, err := bounded.ReadFile(path, bounded.Small)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", err
	}
	for _, m := range parseNetrc(data) {
		forSite := strings.EqualFold(m.host, site.Hostname()) || strings.EqualFold(m.host, site.Host)
		if forSite && m.login != "" && (user == "" || strings.EqualFold(m.login, user)) && cmp.Or(token, m.password) != "" {
			return m.login, cmp.Or(token, m.password), nil
		}
	}
	if token != "" {
		return "", "", fmt.Errorf("%s is set, but --user NAME is missing", tokenVariable)
	}
	return "", "", fmt.Errorf("no token for %s: set %s and give --user, or add this line to %s:\nmachine %s login %s password TOKEN",
		site, tokenVariable, path, site.Hostname(), netrcQuote(cmp.Or(user, "NAME")))
}

// netrcQuote quotes only a word that needs it, since Python before 3.11 takes the quotes for part of the word.
func netrcQuote(word string) string {
	if strings.ContainsAny(word, " \t\"\\") || word[0] == '#' {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
	}
	return word
}

// A machine is one entry of a .netrc file.
type machine struct{ host, login, password string }

// netrcWord matches a macro up to its empty line, a comment, a quoted word or a plain one.
var netrcWord = lazy.Regexp(`macdef\s(?s:.*?)(?:\n\r?\n|$)|#.*|"((?:[^"\\\n]|\\.)*)"|(\S+)`)

var netrcEscape = lazy.Regexp(`\\(.)`)

// parseNetrc gives the default entry no host, as its password is meant for other servers.
func parseNetrc(data []byte) []machine {
	text := string(maze.DecodeText(data))
	machines := []machine{{}}
	var value *string // what the next word is
	for _, match := range netrcWord().FindAllStringSubmatch(text, -1) {
		word := netrcEscape().ReplaceAllString(match[1], "$1") + match[2]
		if value != nil {
			*value, value = word, nil
			continue
		}
		if word == "machine" || word == "default" {
			machines = append(machines, machine{})
		}
		m := &machines[len(machines)-1]
		value = map[string]*string{"machine": &m.host, "login": &m.login, "password": &m.password, "account": new(string)}[word]
	}
	return machines
}
