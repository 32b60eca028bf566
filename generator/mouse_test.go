package generator_test

import (
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestMouseMazesAreOfficial(t *testing.T) {
	sides := []int{3, 4, 5, 6, 7, 8, 16, 21, 64}
	for _, a := range generator.Algorithms(maze.Mouse) {
		for _, rows := range sides {
			for _, cols := range sides {
				for seed, loops := range []*float64{nil, nil, ptr(0.0), ptr(1.0)} {
					s := generator.Spec{Kind: maze.Mouse, Seed: uint64(seed + rows*cols), Rows: rows, Cols: cols, Algorithm: a, Loops: loops}
					m, err := generator.Generate(s)
					if max(rows, cols) < 5 && err != nil && strings.Contains(err.Error(), "one side needs 5 cells") {
						continue
					} else if err != nil {
						t.Fatalf("%+v: %v", s, err)
					}
					if r, c := m.Size(); r != rows || c != cols || len(validator.CheckDesign(m)) > 0 {
						t.Fatalf("%+v: %v\n%s", s, validator.CheckDesign(m), m.Bytes())
					}
				}
			}
		}
	}
}
