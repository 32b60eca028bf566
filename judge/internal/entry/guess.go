package entry

import "context"

// GuessExpected returns the file that most entries at path are built around,
// "Homework2.java" or "MazeSolver.h", or "" if there is no such majority. Path
// may be one entry or many. Only names are read, and in a large folder only
// those of the first entries.
func GuessExpected(ctx context.Context, path string) string {
	n, err := locate(path)
	if err != nil {
		return ""
	}
	r := reader{ctx: ctx}
	expected, _ := r.vote(n, 0, 0)
	return expected
}

// vote returns the expected file that n suggests. A folder takes the majority
// of its contents, and a file that could belong to any kind casts no vote.
func (r reader) vote(n node, depth, nesting int) (expected string, cast bool) {
	if isSystemLitter(n.name) && depth > 0 || installed(n.name) || depth > MaxDepth || r.ctx.Err() != nil {
		return "", false
	}
	if n.isArchive() && nesting < MaxNesting {
		u := unpacker{reader: r}
		defer u.close()
		var err error
		if n, err = u.unpack(n); err != nil {
			return "", false
		}
		nesting++
	}
	if n.list == nil {
		return voteOfName(n.name)
	}
	children, _ := n.list() // Scan and Open report what cannot be read.
	const enough = 25
	tally, voters, archives := map[string]int{}, 0, 0
	for _, child := range children {
		// Archives multiply the work at each level, so ever fewer of them are opened.
		if child.isArchive() {
			if archives++; archives > enough>>(2*max(0, nesting-1)) {
				continue
			}
		}
		if depth == 0 {
			child = followLink(child)
		}
		if expected, cast := r.vote(child, depth+1, nesting); cast {
			tally[expected]++
			if voters++; voters == enough {
				break
			}
		}
	}
	for _, expected := range []string{digitsFile, keysFile} {
		if 2*tally[expected] >= voters && 2*tally[expected] > tally[digitsFile]+tally[keysFile] {
			return expected, true
		}
	}
	return "", voters > 0
}

func voteOfName(name string) (expected string, cast bool) {
	for _, expected := range []string{digitsFile, keysFile} {
		if _, ok := resembles(name, expected); ok {
			return expected, true
		}
	}
	name, _ = original(coursePrefix.ReplaceAllString(name, ""))
	return "", programName(name) && extension(name) != ".java" && name != "Main.c" && name != "Maze.c" && !buildScript(name)
}
