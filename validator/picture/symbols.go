package picture

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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

// cellSymbol returns the symbol of the landmark at p, or else the plot's.
func (t terminal) cellSymbol(p maze.Point) symbol {
	l, ok := t.landmarkAt[p]
	if !ok {
		return t.symbolAt(p)
	}
	text := [landmarkCount]string{"k", "K", "?", "S", strings.ToUpper(t.style.end[:1]), "@", "!"}[l]
	colour := [landmarkCount]string{yellow, gold, magenta, strong, strong, magenta, alarm}[l]
	order := [landmarkCount]int{8, 9, 10, 1, 2, 11, 12}[l]
	return symbol{text: text, colour: colour, legend: t.label(l), order: order}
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
