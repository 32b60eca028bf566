package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/sync/errgroup"

	"github.com/mazejudge/mazejudge/judge/bounded"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/web"
	"github.com/mazejudge/mazejudge/judge/web/clics"
)

// A server is one run of the serve command.
type server struct {
	*session
	listen          string
	tlsCert, tlsKey string
	site            web.Options
}

func (s *session) serveCommand() *cli.Command {
	sv := &server{session: s, listen: "127.0.0.1:8080"}
	return &cli.Command{
		Name: "serve", Usage: "run the contest, or all of a site, on the web, and judge submissions as they arrive",
		Description: "It prints its address and, while there is no organiser, a link that makes one.\n" +
			"The log goes to standard error, one JSON object a line.\n\n" + examples(
			"mazejudge serve",
			"mazejudge serve --dir course",
			"mazejudge serve --listen :443 --tls-cert fullchain.pem --tls-key privkey.pem",
			"mazejudge serve --base-url https://maze.example.org --behind-proxy"),
		Flags: s.judgingFlags(
			textFlag(s, "listen", "the `HOST:PORT` to listen on; port 0 takes a free one (default: 127.0.0.1:8080)", &sv.listen),
			valueFlag(s, "base-url", "the `URL` that entrants use, if it is not the one listened on", &sv.site.BaseURL, parseBaseURL),
			textFlag(s, "tls-cert", "serve HTTPS with the certificates in this PEM `FILE`", &sv.tlsCert),
			textFlag(s, "tls-key", "the PEM `FILE` with the certificate's key", &sv.tlsKey),
			switchFlag("behind-proxy", "take each client's address from the proxy's X-Forwarded-For", &sv.site.BehindProxy),
			s.cacheSizeFlag(), s.formatFlag(report.Text, report.JSON), s.rosterFlag(), s.algorithmFlag()),
		Action: sv.run,
	}
}

// parseBaseURL returns the URL as a browser writes an origin.
func parseBaseURL(text string) (*url.URL, error) {
	origin, err := parseSite(text)
	if err != nil {
		return nil, err
	} else if !strings.EqualFold(origin.String(), strings.TrimSuffix(text, "/")) {
		return nil, fmt.Errorf("the site lives at the root of its host, so write only %s", origin)
	}
	origin.Host = strings.TrimSuffix(origin.Host, map[string]string{"http": ":80", "https": ":443"}[origin.Scheme])
	return origin, nil
}

func (sv *server) run(c *cli.Context) error {
	debug.SetGCPercent(50) // Connections and scoreboards stay in memory, and by default garbage would double them.
	secure, err := sv.tlsConfig()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", sv.listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen HOST:PORT", err)
	}
	defer listener.Close()

	log := slog.New(slog.NewJSONHandler(sv.stderr, nil))
	sv.options.Log = log
	site, err := live.OpenSite(c.Context, sv.contestDir(), live.Options{Options: sv.options})
	if err != nil {
		return err
	}
	defer site.Close()
	sv.site.Log, sv.site.API = log, clics.New(site, version(), log)
	handler, err := web.New(site, sv.site)
	if err != nil {
		return err
	}
	key, err := site.Registry().SetupKey()
	if err != nil {
		return err
	}

	sv.serving.Store(true)
	if err := sv.announce(listener.Addr().(*net.TCPAddr), key); err != nil {
		return err
	}
	// Judging outlasts the requests, so that the last uploads are queued like any other.
	judging, stopJudging := context.WithCancel(context.WithoutCancel(c.Context))
	group, ctx := errgroup.WithContext(c.Context)
	group.Go(func() error {
		site.Serve(judging)
		return nil
	})
	group.Go(func() error {
		defer stopJudging()
		return handler.Serve(ctx, listener, secure)
	})
	defer log.Info("stopped")
	return group.Wait()
}

func (sv *server) tlsConfig() (*tls.Config, error) {
	if sv.tlsCert == "" && sv.tlsKey == "" {
		return nil, nil
	} else if sv.tlsCert == "" || sv.tlsKey == "" {
		return nil, errors.New("--tls-cert and --tls-key go together")
	}
	chain, err := bounded.ReadFile(sv.tlsCert, bounded.Small)
	if err != nil {
		return nil, err
	}
	key, err := bounded.ReadFile(sv.tlsKey, bounded.Small)
	if err != nil {
		return nil, err
	}
	certificate, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return nil, fmt.Errorf("read %s and %s: %w", sv.tlsCert, sv.tlsKey, err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, nil
}

// announce prints the address alone on the first line, for scripts. The link is a secret, and stays out of the log.
func (sv *server) announce(listening *net.TCPAddr, setupKey string) error {
	address := &url.URL{Scheme: "http", Host: listening.String()}
	if listening.IP.IsUnspecified() {
		address.Host = net.JoinHostPort("localhost", strconv.Itoa(listening.Port))
	}
	if sv.tlsCert != "" {
		address.Scheme = "https"
	}
	public := cmp.Or(sv.site.BaseURL, address)
	sv.site.Log.Info("serving", "listen", listening.String(), "url", public.String(), "version", version())
	local := public.Hostname() == "localhost" || net.ParseIP(public.Hostname()).IsLoopback()
	if address.Scheme == "http" && !listening.IP.IsLoopback() || public.Scheme == "http" && !local {
		sv.site.Log.Warn("this is plain HTTP beyond this machine, so passwords and sources travel unencrypted; " +
			"use --tls-cert and --tls-key, or listen on 127.0.0.1 behind a proxy with HTTPS")
	}

	link := ""
	if setupKey != "" {
		link = public.String() + web.SetupPath(setupKey)
	}
	if sv.format == report.JSON {
		return json.NewEncoder(sv.stdout).Encode(struct {
			Address   string `json:"address"`
			SetupLink string `json:"setup_link,omitempty"`
		}{address.String(), link})
	}
	text := address.String() + "\n"
	if link != "" {
		text += "Open this link to become the organiser. It works once: " + link + "\n"
	}
	_, err := fmt.Fprint(sv.stdout, text)
	return err
}
