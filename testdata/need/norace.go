//go:build !race

package need

// Race reports whether the race detector is on, which takes memory of its own.
const Race = false
