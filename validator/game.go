package validator

import (
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Sight is what Game.Look reports: a digit of the keys format, or SeeNothing.
type Sight int

// What a player can see.
const (
	SeeNothing Sight = iota - 1 // The cell is too far away.
	SeeWall
	SeeFloor
	SeePlayer
	SeeKey
	SeeExit
)

// worldSide bounds the rows and columns that a player is told may exist.
const worldSide = 500

// A Game is one play of a keys maze: collect every key, then reach the exit.
type Game struct {
	maze        *maze.Maze // A private copy, from which keys vanish as they are taken.
	at          maze.Point
	held, total int
	steps       int
	exitEntered bool
	invalid     error // Why the maze cannot be played, or nil.
}

// NewGame puts a player on the start of m. Playing does not change m.
// In an invalid maze the player is walled in, and the Result says why.
func NewGame(m *maze.Maze) *Game {
	if err := m.CheckGrid(); err != nil {
		return &Game{maze: &maze.Maze{}, invalid: err}
	}
	own := *m
	own.Cells = slices.Clone(m.Cells)
	return &Game{maze: &own, at: m.Start, total: len(m.Keys())}
}

// Position returns the player's cell.
func (g *Game) Position() maze.Point { return g.at }

// Keys returns how many keys the player holds, and how many there are in all.
func (g *Game) Keys() (held, total int) { return g.held, g.total }

// Steps returns the number of successful moves so far.
func (g *Game) Steps() int { return g.steps }

// Complete reports whether the player stands on the exit.
func (g *Game) Complete() bool { return g.invalid == nil && g.at == g.maze.End }

// Look returns what the player sees at p. Sight reaches the player's cell and
// its four neighbours, but everything outside the world is known to be wall.
func (g *Game) Look(p maze.Point) Sight {
	switch {
	case p.Row < 0 || p.Row >= max(worldSide, g.maze.Rows),
		p.Col < 0 || p.Col >= max(worldSide, g.maze.Cols):
		return SeeWall
	case p == g.at:
		return SeePlayer
	case !g.beside(p):
		return SeeNothing
	case g.maze.At(p) == maze.Wall:
		return SeeWall
	case g.maze.At(p) == maze.Key:
		return SeeKey
	case p == g.maze.End && !g.exitEntered:
		// Like every cell that was left behind, the exit then reads as floor.
		return SeeExit
	}
	return SeeFloor
}

// Move steps to p, takes any key there, and reports whether it did. The player
// stays put unless p is an open neighbour; the exit opens with the last key.
func (g *Game) Move(p maze.Point) bool {
	if g.maze.At(p) == maze.Wall || !g.beside(p) || g.locked(p) {
		return false
	}
	if g.maze.At(p) == maze.Key {
		g.maze.Set(p, maze.Floor)
		g.held++
	}
	g.at = p
	g.steps++
	g.exitEntered = g.exitEntered || g.Complete()
	return true
}

// Result returns the verdict on the game if it ends now. It has no Answer.
func (g *Game) Result() Result {
	at := g.at
	stop := fmt.Sprintf("the player stopped after step %d at %s", g.steps, mazePlace(at))
	switch {
	case g.invalid != nil:
		return badMaze(g.invalid)
	case g.Complete():
		return Result{Valid: true, Length: g.steps}
	case g.steps == 0:
		return Result{Fault: NoAnswer, Cell: &at, Message: "the player never left the start at " + mazePlace(at)}
	case g.held < g.total:
		key := g.maze.Keys()[0]
		return Result{Fault: KeysMissing, Cell: &key, Message: fmt.Sprintf(
			"%s with %d of %d keys: the first one missing is at %s", stop, g.held, g.total, mazePlace(key))}
	case g.exitEntered:
		return Result{Fault: EndUnmarked, Cell: &at, Message: stop + ", having stepped off the exit at " + mazePlace(g.maze.End)}
	}
	return Result{Fault: EndUnmarked, Cell: &at, Message: stop + ", but the exit is at " + mazePlace(g.maze.End)}
}

func (g *Game) beside(p maze.Point) bool {
	down, right := p.Row-g.at.Row, p.Col-g.at.Col
	return max(down, -down)+max(right, -right) == 1
}

func (g *Game) locked(p maze.Point) bool { return p == g.maze.End && g.held < g.total }
