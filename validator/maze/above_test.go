package maze

import "testing"

func TestAnyAboveSeesEveryValueInEveryPlace(t *testing.T) {
	for place := range 71 {
		for value := range 256 {
			cells := make([]Cell, 71)
			for i := range cells {
				cells[i] = Key
			}
			cells[place] = Cell(value)
			if got := anyAbove(cells, Key); got != (value > int(Key)) {
				t.Fatalf("%d at %d: got %t", value, place, got)
			}
		}
	}
}
