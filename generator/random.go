package generator

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
)

// A random is a SplitMix64 stream. It is ours, and uses integers only, because
// a seed must give the same maze on every machine and under every Go release.
// For that reason, too, no draw in this package may be added, dropped or moved.
type random struct{ state uint64 }

func (r *random) next() uint64 {
	r.state += 0x9e3779b97f4a7c15
	z := r.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// below returns a number from 0 to n-1. Its bias is under n in 2^64.
func (r *random) below(n int) int {
	high, _ := bits.Mul64(r.next(), uint64(n))
	return int(high)
}

// A share is a fraction from 0 to 1, in millionths.
type share int

const (
	percent share = 10_000
	whole         = 100 * percent
)

// of returns the share of n, rounded up.
func (s share) of(n int) int { return int((int64(n)*int64(s) + int64(whole) - 1) / int64(whole)) }

func (r *random) chance(s share) bool { return r.below(int(whole)) < int(s) }

// mazeSeed derives the seed of maze i from the seed of its contest, one way.
func mazeSeed(contest uint64, i int) uint64 {
	message := binary.BigEndian.AppendUint64([]byte("mazejudge maze"), contest)
	sum := sha256.Sum256(binary.BigEndian.AppendUint64(message, uint64(i)))
	return binary.BigEndian.Uint64(sum[:])
}
