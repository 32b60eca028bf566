package judge_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/mazejudge/mazejudge/judge"
)

// Judge two entries on a maze of the organiser's own.
func Example() {
	dir, err := os.MkdirTemp("", "contest")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	options := judge.Options{Isolation: "none"} // leave this out for strangers' code
	options.Plan.Path = "../testdata/mazes/potm.txt"
	contest, err := judge.Open(dir, options)
	if err != nil {
		log.Fatal(err)
	}
	defer contest.Close()

	outcome, err := contest.Run(context.Background(), judge.Request{
		Entries: []string{"../testdata/potm/entries/flood.awk", "../testdata/potm/entries/hopeful.sh"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range outcome.Standings {
		fmt.Printf("%s solved %d: %s\n", s.Entry, s.Solved, s.Reason)
	}
	// Output:
	// flood solved 1: optimal
	// hopeful solved 0: wrong_answer
}
