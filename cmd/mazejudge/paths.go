package main

import (
	"os"
	"strings"
)

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// shellWord quotes a path so that it can be pasted into a shell.
func shellWord(path string) string {
	if strings.ContainsAny(path, " \t\n'\"\\$`!&|;<>()[]{}*?#~") {
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return path
}
