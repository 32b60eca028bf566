package picture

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
