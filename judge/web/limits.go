package web

import (
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
)

// The limits on a request's body.
const (
	maxForm   = smallBody
	maxUpload = live.MaxUploadBytes * 3 / 2 // room for base64
	// A body up to this size is never made to wait for others, so an ordinary source file always gets in.
	smallBody = 256 << 10
)

const retryInterval = 5 * time.Second

// limits keep one client from using up the server. A whole class may share one
// address, so those by address are wide, and the narrow ones are by account.
// Logins, sign-ups and submissions are limited in package live.
type limits struct {
	connections      *gauge // by address
	streamsByAddress *gauge
	streamsByAccount *gauge
	largeBodies      *gauge // by account

	headerTime, bodyTime time.Duration // for sending a request
	writeTime            time.Duration // for taking a piece of a reply
}

func newLimits() limits {
	return limits{
		connections:      newGauge(5000, 20_000),
		streamsByAddress: newGauge(2500, 10_000),
		streamsByAccount: newGauge(100, 10_000),
		largeBodies:      newGauge(4, 32),
		headerTime:       10 * time.Second,
		bodyTime:         2 * time.Minute,
		writeTime:        30 * time.Second,
	}
}

// admitBody bounds a request's body, and the memory that all bodies take together.
func (l limits) admitBody(r *request, most int64, account string) (done func(), err error) {
	if r.ContentLength > most {
		return nil, refusal.TooLarge(most)
	}
	r.Body = http.MaxBytesReader(r.w.ResponseWriter, r.Body, most)
	if most <= smallBody || r.ContentLength >= 0 && r.ContentLength <= smallBody {
		return func() {}, nil
	}
	return l.largeBodies.enter(account, "large uploads are under way")
}

// admitStream counts an open stream. Those of an account are counted apart from
// its address, so that visitors cannot use up what the entrants beside them need.
func (l limits) admitStream(r *request, account string) (done func(), err error) {
	if account == "" {
		return l.streamsByAddress.enter(r.address, "live pages are open")
	}
	return l.streamsByAccount.enter(account, "live pages are open")
}

// A gauge bounds how many things are open at once, for each key and in all.
type gauge struct {
	each, all int

	mutex sync.Mutex
	open  map[string]int
	total int
}

func newGauge(each, all int) *gauge { return &gauge{each: each, all: all, open: map[string]int{}} }

func (g *gauge) enter(key, what string) (leave func(), err error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.open[key] >= g.each || g.total >= g.all {
		return nil, &live.Refusal{Reason: live.ErrTooOften, Message: fmt.Sprintf("too many %s; try again in a moment", what), RetryAfter: retryInterval}
	}
	g.open[key]++
	g.total++
	return func() {
		g.mutex.Lock()
		defer g.mutex.Unlock()
		g.open[key]--
		g.total--
		if g.open[key] == 0 {
			delete(g.open, key)
		}
	}, nil
}

func (g *gauge) count() int {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.total
}

// clientAddress returns the address that limits and the log know a client by.
// A proxy appends it to X-Forwarded-For; what stands before that is the client's own claim.
func clientAddress(r *http.Request, behindProxy bool) string {
	forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	if behindProxy && forwarded != "" {
		return network(strings.TrimSpace(forwarded[strings.LastIndex(forwarded, ",")+1:]))
	}
	return network(r.RemoteAddr)
}

// network drops an address's port, and widens IPv6 to the /64 that one subscriber has.
func network(address string) string {
	ip, err := netip.ParseAddr(address)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(address) // All that are malformed share one key.
		ip = withPort.Addr()
	}
	ip = ip.Unmap()
	if ip.Is6() {
		return netip.PrefixFrom(ip, 64).Masked().String()
	}
	return ip.String()
}
