//go:build !linux

package referee

import "io"

// eager returns r. Only on Linux does the referee poll before it sleeps.
func eager(r io.Reader) io.Reader { return r }
