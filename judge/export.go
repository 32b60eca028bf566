package judge

import (
	"fmt"

	"github.com/mazejudge/mazejudge/judge/internal/handout"
)

// Export writes the contest as plain files into dir, which must be new or empty:
//
//	seed.txt                the seed, if the mazes were generated
//	mazes/MAZE.txt          as the entries got them
//	reference/MAZE.txt      the reference solver's answers
//	sources/ENTRY/          the version that counts; others are in ENTRY@N
//	answers/ENTRY/MAZE.txt  right or wrong
func (c *Contest) Export(dir string) error {
	facts, err := c.facts()
	if err != nil {
		return err
	}
	if !isEmpty(dir) {
		return fmt.Errorf("%s is not an empty folder, and export overwrites nothing; choose another with --out", dir)
	}
	return handout.Export(dir, facts, c.db)
}
