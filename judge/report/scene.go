package report

import (
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/picture"
)

// SceneOf returns what a picture of a run shows.
func SceneOf(rules score.Rules, m score.Maze, run score.Run, output record.Output) (picture.Scene, error) {
	c, err := openMaze(rules.Spec, m)
	if err != nil {
		return picture.Scene{}, err
	}
	scene := c.opened.Draw(output.Answer, run.Fault, run.Wall > 0)
	if scene.Comparer = &c.comparer; len(output.Answer) > 0 {
		scene.Marked = c.opened.Marked(output.Answer)
	}
	return scene, nil
}

type openedMaze struct {
	opened   kind.Case
	comparer picture.Comparer
}

type mazeKey struct {
	spec              contest.KindSpec
	name, text, route string
	proven            bool
}

// recentMazes are the small ones that were drawn last, since every entry's pictures show the same. Only a size below 1 fails.
var recentMazes, _ = lru.New[mazeKey, *openedMaze](32)

const smallMaze = 64 << 10 // bytes

func openMaze(spec contest.KindSpec, m score.Maze) (*openedMaze, error) {
	var key mazeKey
	if len(m.Text) <= smallMaze {
		key = mazeKey{spec, m.Name, string(m.Text), m.Route, m.Proven}
	}
	if c, known := recentMazes.Get(key); known {
		return c, nil
	}
	k, err := kind.New(spec)
	if err != nil {
		return nil, err
	}
	c := new(openedMaze)
	if c.opened, err = k.Open(m.Case()); err == nil && key.text != "" {
		recentMazes.Add(key, c)
	}
	return c, err
}
