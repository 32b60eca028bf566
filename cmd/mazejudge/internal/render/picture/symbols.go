package picture

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// Colours are the terminal's own sixteen, which its theme keeps legible.
const (
	faint   = "90"
	green   = "32"
	yellow  = "33"
	cyan    = "36"
	red     = "31"
	strong  = "1"
	gold    = "1;33"
	magenta = "1;7;35"
	alarm   = "1;7;31"
)

// A symbol is how a terminal shows a cell.
type symbol struct {
	text    string
	padding string // fills a wide cell; a space if empty
	colour  string
	legend  string // "" for a symbol that needs none
	order   int    // in the legend
}

func (t terminal) symbolAt(p maze.Point) symbol {
	if l, ok := t.landmarkAt[p]; ok {
		text := string("kK?SE@!"[l])
		colour := [landmarkCount]string{yellow, gold, magenta, strong, strong, magenta, alarm}[l]
		order := [landmarkCount]int{8, 9, 10, 1, 2, 11, 12}[l]
		return symbol{text: text, colour: colour, legend: t.label(l), order: order}
	}
	kind, trace := t.style(), t.at(p)
	switch visits := trace.visits(); {
	case visits == manyVisits:
		return symbol{text: "+", colour: red, legend: fmt.Sprintf("%d visits or more", manyVisits), order: 6}
	case visits > 1:
		return symbol{text: strconv.Itoa(visits), colour: yellow, legend: "visits", order: 5}
	case visits == 1 && len(t.Route) > 0 && trace&onBest == 0:
		return symbol{text: "o", colour: yellow, legend: kind.path + " off the " + t.best(), order: 4}
	case visits == 1:
		return symbol{text: "*", colour: green, legend: kind.path, order: 3}
	case trace&onBest != 0 && len(t.Marked) == 0:
		return symbol{text: "*", colour: green, legend: t.best(), order: 3}
	case trace&onBest != 0 && t.Cut:
		return symbol{text: ".", colour: cyan, legend: t.best(), order: 7}
	case trace&onBest != 0:
		return symbol{text: ".", colour: cyan, legend: t.best() + " not taken", order: 7}
	case t.Maze.At(p) == maze.Wall:
		return symbol{text: "█", padding: "█", colour: faint}
	}
	return symbol{text: " "}
}

// legend explains the symbols in used. Those of one meaning share an item.
func (t terminal) legend(used map[symbol]bool) []string {
	symbols := slices.SortedFunc(maps.Keys(used), func(a, b symbol) int {
		return cmp.Or(a.order-b.order, cmp.Compare(a.text, b.text))
	})
	symbols = slices.DeleteFunc(symbols, func(s symbol) bool { return s.legend == "" })
	var items []string
	item := ""
	for i, s := range symbols {
		item += t.paint(s.colour, s.text) + " "
		if i+1 == len(symbols) || symbols[i+1].legend != s.legend {
			items, item = append(items, item+s.legend), ""
		}
	}
	return wrap(items, "   ", t.Columns)
}
