package main

import (
	"cmp"
	"runtime/debug"
)

// release is set by the linker when a release is built.
var release string

// version returns the release, or else what Go knows of the commit.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Version != "(devel)" {
		return cmp.Or(release, info.Main.Version, "0.1.0-dev")
	}
	return cmp.Or(release, "0.1.0-dev")
}
