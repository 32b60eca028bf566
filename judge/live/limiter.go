package live

import (
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A limiter allows each key a burst of attempts, and then one in every interval.
type limiter struct {
	burst    int
	interval time.Duration
	refusal  string

	mutex   sync.Mutex
	buckets map[string]*rate.Limiter
	sweepAt int // the number of buckets at which the full ones are forgotten
}

func newLimiter(burst int, interval time.Duration, refusal string) *limiter {
	return &limiter{burst: burst, interval: interval, refusal: refusal, buckets: map[string]*rate.Limiter{}}
}

// take uses up one attempt, or refuses.
func (l *limiter) take(key string, now time.Time) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.buckets) > l.sweepAt {
		maps.DeleteFunc(l.buckets, func(_ string, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(l.burst) })
		l.sweepAt = 2*len(l.buckets) + 1000
	}
	if l.buckets[key] == nil {
		l.buckets[key] = rate.NewLimiter(rate.Every(l.interval), l.burst)
	}
	bucket := l.buckets[key]
	if !bucket.AllowN(now, 1) {
		return tooOften(l.refusal, time.Duration((1-bucket.TokensAt(now))*float64(l.interval)))
	}
	return nil
}

// giveBack returns an attempt that should not count.
func (l *limiter) giveBack(key string, now time.Time) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if bucket := l.buckets[key]; bucket != nil {
		bucket.AllowN(now, -1)
	}
}

// acquire puts a token into a semaphore.
func acquire(ctx context.Context, semaphore chan struct{}) (release func(), err error) {
	select {
	case semaphore <- struct{}{}:
		return func() { <-semaphore }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
