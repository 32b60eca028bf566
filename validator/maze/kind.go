package maze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Kind names a contest, and with it a text format and a set of rules.
type Kind string

// The kinds of contest.
const (
	Potm   Kind = "potm"
	Digits Kind = "digits"
	Keys   Kind = "keys"
)

// Mouse is Micromouse, whose walls lie between its cells. A maze of W by H cells
// is held as 2H+1 Rows and 2W+1 Cols, half a cell apart. A Point whose row and
// column are both odd is the middle of a cell, one with both even is a post, and
// the others are edges. Posts are always Wall, so a mouse can stand on every Point
// that is not. Start is the south-west cell, and End the first of the Goals.
const Mouse Kind = "mouse"

// Kinds lists the kinds of contest.
func Kinds() []Kind { return []Kind{Potm, Digits, Keys, Mouse} }

// ParseKind returns the kind that s names, in any letter case.
func ParseKind(s string) (Kind, error) {
	k := Kind(strings.ToLower(s))
	if !slices.Contains(Kinds(), k) {
		return "", unknownKind(s)
	}
	return k, nil
}

func unknownKind(name string) error {
	var names []string
	for _, k := range Kinds() {
		names = append(names, string(k))
	}
	last := len(names) - 1
	return fmt.Errorf("unknown kind %q: use %s or %s", name, strings.Join(names[:last], ", "), names[last])
}

// A Table holds all that a package does differently for each kind.
type Table[T any] map[Kind]T

// Of returns the row of a kind, or an error if the table has none. The zero
// Kind means Potm, as it does in the settings.
func (t Table[T]) Of(k Kind) (T, error) {
	row, ok := t[cmp.Or(k, Potm)]
	if !ok {
		return row, unknownKind(string(k))
	}
	return row, nil
}

// Must is Of for the kind of a maze that was parsed or generated, which is
// always known. It panics for any other.
func (t Table[T]) Must(k Kind) T {
	row, err := t.Of(k)
	if err != nil {
		panic(err)
	}
	return row
}
