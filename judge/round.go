package judge

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/entry"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// terms returns the round that today's settings ask for, without its mazes: a
// setting comes from its flag, contest.toml, the last round or the default, in
// that order. The paths of entries help to infer a kind that nobody stated.
func (c *Contest) terms(last record.Round, entryPaths []string) record.Round {
	remembered := contest.Choices{Kind: maze.Kind(last.Kind), Plan: last.Plan, Limits: last.Limits}
	if c.settings.Kind != "" && c.settings.Kind != remembered.Kind {
		remembered.Plan = record.Plan{Seed: last.Plan.Seed}
	}
	flagged := c.options.Plan
	flagged.Path = ""
	generatorFlags := flagged != record.Plan{}
	// Asking for other generated mazes ends the use of a path that is only remembered.
	if generatorFlags || !reflect.DeepEqual(c.settings.Or(remembered).Plan, remembered.Plan) {
		remembered.Plan.Path = ""
	}
	chosen := c.settings.Or(remembered).Or(contest.Choices{Limits: contest.DefaultLimits()})
	if files, _ := mazeFiles(c.path(mazesFolder)); chosen.Plan.Path == "" && len(files) > 0 {
		chosen.Plan.Path = mazesFolder
	}
	if generatorFlags && chosen.Plan.Path != "" {
		c.notify("warning: the mazes come from %s, so the flags for generated ones have no effect", chosen.Plan.Path)
	}
	if chosen.Kind == "" {
		chosen.Kind = c.inferKind(chosen.Plan.Path, entryPaths)
	}
	return record.Round{Kind: string(chosen.Kind), Plan: chosen.Plan, Limits: chosen.Limits}
}

func (c *Contest) inferKind(mazesPath string, entryPaths []string) maze.Kind {
	if mazesPath != "" {
		files, _ := mazeFiles(c.path(mazesPath))
		for _, file := range files {
			if m, err := readMaze(file, ""); err == nil {
				return m.Kind
			}
		}
	}
	for _, path := range entryPaths {
		if _, after, named := strings.Cut(path, "="); named && !exists(path) {
			path = after
		}
		expected := entry.GuessExpected(context.TODO(), path)
		for _, k := range maze.Kinds() {
			if expected != "" && kindOf(k).expected == expected {
				return k
			}
		}
	}
	return maze.Potm
}

// furnish gives a round its mazes, taking from the last round what it can.
func (c *Contest) furnish(round *record.Round, last record.Round) (err error) {
	if round.Plan.Path == "" && round.Plan.Seed == nil {
		seed := DrawSeed()
		round.Plan.Seed = &seed
	}
	unchanged := round.Kind == last.Kind && reflect.DeepEqual(round.Plan, last.Plan)
	switch path := round.Plan.Path; {
	case unchanged && (path == "" || !exists(c.path(path))):
		round.Mazes = last.Mazes
	case path != "":
		round.Mazes, err = c.ownMazes(maze.Kind(round.Kind), c.path(path), last.Mazes)
	default:
		round.Mazes, err = generatedMazes(maze.Kind(round.Kind), round.Plan, last.Mazes)
	}
	return err
}

// DrawSeed returns a seed from the system's random source. It has 63 bits, so that it fits a TOML integer.
func DrawSeed() uint64 {
	var random [8]byte
	rand.Read(random[:])
	return binary.BigEndian.Uint64(random[:]) >> 1
}

// sampleSeed returns the seed of mazes that anyone may see, which is never the contest's.
func sampleSeed(contestSeeds ...*uint64) *uint64 {
	seed := uint64(0x73616d706c6573) // "samples"
	for slices.ContainsFunc(contestSeeds, func(s *uint64) bool { return s != nil && *s == seed }) {
		seed++
	}
	return &seed
}

// displaces says how next would make the results of last unusable, or returns "".
func displaces(next, last record.Round) string {
	if next.Kind != last.Kind {
		return fmt.Sprintf("the kind was %s and would be %s", last.Kind, next.Kind)
	}
	var changes []string
	note := func(what, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("the %s was %s and would be %s", what, before, after))
		}
	}
	was, now := last.Limits, next.Limits
	note("time limit", was.Time.String(), now.Time.String())
	note("memory limit", contest.FormatSize(was.Memory), contest.FormatSize(now.Memory))
	note("output limit", contest.FormatSize(was.Output), contest.FormatSize(now.Output))
	note("process limit", fmt.Sprint(was.Processes), fmt.Sprint(now.Processes))

	lost := map[string]string{}
	for _, m := range last.Mazes {
		lost[m.Digest] = m.Name
	}
	for _, m := range next.Mazes {
		delete(lost, m.Digest)
	}
	if len(lost) > 0 {
		if last.Plan.Seed != nil && next.Plan.Seed != nil {
			note("seed", fmt.Sprint(*last.Plan.Seed), fmt.Sprint(*next.Plan.Seed))
		}
		changes = append(changes, fmt.Sprintf("%d of the %d mazes would change or go (first %s, of %s)", len(lost), len(last.Mazes),
			slices.Min(slices.Collect(maps.Values(lost))), cmp.Or(last.Plan.Path, "those generated")))
	}
	return strings.Join(changes, "; ")
}
