package handout

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync"

	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// releasedStarters holds the fingerprints of starters that earlier releases handed out.
var releasedStarters = []string{
	"d26033068d0d11605214b847769e7c7c10b7fabd02296fdc5a4904a1b7060da6", // Homework2.java
	"9976c758f0f81b8d23f96a356245ed6c58aa259512d2871fa307a987491f5603", // solver.c
	"d30228ef5fea22bc2f9cb69510ffe1ab192ddc6b3e688c9c38b3223f5b046cee", // solver.c, answering on standard output
	"590ea95928619564006cfdf05534c520fa0f9db2d3f2b2ea894e482fdce1862e", // MazeSolver.h
}

var starters = sync.OnceValue(func() []string {
	all := slices.Clone(releasedStarters)
	for _, kit := range kits {
		for _, f := range kit.starter {
			all = append(all, fingerprint(f.Data), fingerprint(answerOnStdout(f.Data)))
		}
	}
	return all
})

// StarterFolder is where, in a contest's folder, Init writes the starter.
const StarterFolder = "handout/starter/"

// Starter returns the built-in starter of a kind.
func Starter(kind maze.Kind) []record.File { return kits.Must(kind).starter }

// IsStarter reports whether source is a file of a starter, changed at most in
// its white space and byte order mark.
func IsStarter(source []byte) bool { return slices.Contains(starters(), fingerprint(source)) }

func fingerprint(source []byte) string {
	hash := sha256.New()
	for field := range bytes.FieldsSeq(maze.DecodeText(source)) {
		hash.Write(field)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// answerOnStdout adapts a starter to a contest that takes answers from standard output.
func answerOnStdout(source []byte) []byte {
	return bytes.Replace(source, []byte(`fopen(argv[1], "w")`), []byte("stdout"), 1)
}
