package web

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/testdata/need"
)

func TestBodiesAreBounded(t *testing.T) {
	t.Parallel()
	f := serve(t, small, func(s *Site) { s.API = http.NotFoundHandler() })
	c := f.member("entrant", live.Entrant)
	c.post("/questions", "question", strings.Repeat("?", maxForm)).want(http.StatusRequestEntityTooLarge, "256 KiB")
	c.upload("/submit", "files", "big.c", strings.Repeat(" ", live.MaxUploadBytes+1)).want(http.StatusRequestEntityTooLarge, "8 MiB")
	c.upload("/submit", "files", strings.Fields(strings.Repeat("a.c x ", 1100))...).want(http.StatusRequestEntityTooLarge, "one zip")
	undeclared := c.form("/questions", "question", strings.Repeat("?", maxForm))
	undeclared.ContentLength = -1
	c.do(undeclared).want(http.StatusRequestEntityTooLarge)

	// A declared length is refused before any of it is sent.
	for path, want := range map[string]string{"/login": "Too large", "/api/contests": `{"code":413,`} {
		conn := f.dial("POST %s HTTP/1.1\r\nHost: x\r\nContent-Length: 99999999\r\n\r\n", path)
		if answer := readAll(conn); !strings.HasPrefix(answer, "HTTP/1.1 413") || !strings.Contains(answer, want) {
			t.Errorf("%s answered %s", path, answer)
		}
	}
}

// dial begins a request by hand.
func (f *fixture) dial(format string, args ...any) net.Conn {
	conn := must(net.Dial("tcp", strings.TrimPrefix(f.url, "http://")))
	f.Cleanup(func() { conn.Close() })
	conn.SetDeadline(time.Now().Add(time.Minute))
	fmt.Fprintf(conn, format, args...)
	return conn
}

func readAll(conn net.Conn) string { return string(must(io.ReadAll(conn))) }

// beginUpload sends the head of a paste of some length, and waits until the server has begun to read its body.
func (c *client) beginUpload(length int) net.Conn {
	c.Helper()
	cookie := c.http.Jar.Cookies(c.request("GET", "/", nil).URL)[0]
	conn := c.dial("POST /submit HTTP/1.1\r\nHost: %s\r\nCookie: %s\r\nConnection: close\r\nExpect: 100-continue\r\n"+
		"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: %d\r\n\r\n", strings.TrimPrefix(c.url, "http://"), cookie, length)
	const want = "HTTP/1.1 100 Continue\r\n\r\n"
	answer := make([]byte, len(want))
	must(io.ReadFull(conn, answer))
	if string(answer) != want {
		c.Fatalf("the upload was answered with %q", answer)
	}
	return conn
}

func TestSlowClientsAreCutOffAndStreamsAreNot(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	f := serve(t, small, func(s *Site) { s.limits.headerTime, s.limits.bodyTime = time.Second, 2*time.Second })
	c := f.member("entrant", live.Entrant)
	stream := c.watch("/questions")
	head, body := f.dial("GET / HTTP/1.1\r\nHost"), c.beginUpload(100)
	readAll(head)
	if answer := readAll(body); !strings.HasPrefix(answer, "HTTP/1.1 408") {
		t.Errorf("a stalled upload was answered with %s", answer)
	}
	must(f.contest.Announce(live.Operator(), "still here"))
	stream.until("live", "still here")
}

func TestOneClientsFloodLeavesRoomForOthers(t *testing.T) {
	t.Parallel()
	f := serve(t, small, func(s *Site) {
		s.limits.streamsByAddress.each, s.limits.streamsByAccount.each, s.limits.largeBodies.each = 1, 1, 1
	})
	flooder, other, visitor := f.member("flooder", live.Entrant), f.member("other", live.Entrant), f.visitor()
	first := visitor.watch("/scoreboard")
	visitor.get("/scoreboard?stream=1").want(http.StatusTooManyRequests, "too many live pages")
	flooder.watch("/scoreboard")
	flooder.get("/?stream=1").want(http.StatusTooManyRequests)
	other.watch("/scoreboard")
	first.close()
	f.eventually("the closed stream's place", func() bool {
		response := must(visitor.http.Get(f.url + "/scoreboard?stream=1"))
		response.Body.Close()
		return response.StatusCode == http.StatusOK
	})

	defer flooder.beginUpload(smallBody + 1).Close()
	large := "#" + strings.Repeat(" ", smallBody)
	flooder.upload("/submit", "files", "large.sh", large).want(http.StatusTooManyRequests, "too many large uploads")
	flooder.upload("/submit", "files", "small.sh", "true").want(http.StatusSeeOther)
	other.upload("/submit", "files", "large.sh", large).want(http.StatusSeeOther)
}

func TestAnAccountsLargeUploadsAreBoundedInTheAPI(t *testing.T) {
	t.Parallel()
	entered := make(chan bool, 5)
	f := serve(t, small, func(s *Site) {
		s.limits.largeBodies.each = 1
		s.API = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			entered <- true
			io.ReadAll(r.Body)
		})
	})
	const head = "%s /api/%s HTTP/1.1\r\nHost: x\r\nAuthorization: Basic %s\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
	begin := func(method, path, credentials string) net.Conn {
		return f.dial(head, method, path, base64.StdEncoding.EncodeToString([]byte(credentials)))
	}
	begin("GET", "event-feed", "visitor:")
	<-entered
	if open := f.limits.largeBodies.count(); open != 0 {
		t.Errorf("a feed counts as %d large uploads", open)
	}
	begin("POST", "submissions", "ann:TOKEN")
	<-entered
	for credentials, want := range map[string]string{"ANN:TOKEN": "HTTP/1.1 429", "ann:OTHER": "HTTP/1.1 200"} {
		conn := begin("POST", "submissions", credentials)
		io.WriteString(conn, "0\r\n\r\n")
		if answer := readAll(conn); !strings.HasPrefix(answer, want) {
			t.Errorf("%s was answered with %s", credentials, answer)
		}
	}
}

func TestConnectionsAreBounded(t *testing.T) {
	t.Parallel()
	f := serve(t, small, func(s *Site) { s.limits.connections.each = 1 })
	first := f.dial("")
	if answer := readAll(f.dial("")); answer != "" {
		t.Errorf("a second connection got %q", answer)
	}
	first.Close()
	f.eventually("the closed connection's place", func() bool {
		response, err := f.visitor().http.Get(f.url + "/healthz")
		return err == nil && response.Body.Close() == nil
	})
}

func TestAShutdownEndsStreamsAndFinishesUploads(t *testing.T) {
	t.Parallel()
	f := serve(t, small)
	c := f.member("entrant", live.Entrant)
	const form = "language=awk&source=BEGIN"
	f.dial("")
	stream, upload := c.watch("/scoreboard"), c.beginUpload(len(form))
	go f.stop()
	must(io.ReadAll(stream.lines))
	io.WriteString(upload, form)
	if answer := readAll(upload); !strings.HasPrefix(answer, "HTTP/1.1 303") {
		t.Errorf("the upload was answered with %s", answer)
	}
	f.stop()
	if strings.Contains(f.log.String(), "cut off") {
		t.Error("the shutdown waited for a connection that had nothing to say")
	}
}

func TestAClientThatStopsReadingIsCutOff(t *testing.T) {
	t.Parallel()
	ended := make(chan error, 1)
	f := serve(t, small, func(s *Site) {
		s.limits.writeTime = 100 * time.Millisecond
		s.mount(route{"GET /long", bare, func(r *request) error {
			_, err := r.w.Write(make([]byte, 32<<20)) // more than the sockets hold
			ended <- err
			return nil
		}})
	})
	stream := f.visitor().watch("/questions")
	stream.until("live", "")
	f.dial("GET /long HTTP/1.1\r\nHost: x\r\n\r\n")
	select {
	case err := <-ended:
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("the reply ended with %v", err)
		}
	case <-time.After(time.Minute):
		t.Error("the server is still writing")
	}
	// The limit is on each write, and not on a stream that has nothing to say.
	must(f.contest.Announce(live.Operator(), "still here"))
	stream.until("live", "still here")
}

func TestTheAPIKnowsAClientByTheSitesAddress(t *testing.T) {
	t.Parallel()
	c := serve(t, small, func(s *Site) {
		s.BehindProxy = true
		s.API = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "<%s>", r.RemoteAddr) })
	}).visitor()
	c.do(c.request("GET", "/api", nil, "X-Forwarded-For", "192.0.2.1")).want(http.StatusOK, "<192.0.2.1>")
}
