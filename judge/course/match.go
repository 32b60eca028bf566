package course

import (
	"fmt"
	"slices"
)

// A matching pairs grades with rows. A grade in the wrong row is worse than a
// missing one, so every doubt leaves the row alone.
type matching struct {
	grades    []*Grade // for each student of the gradebook, or nil
	unmatched []string
	warnings  []string
}

// A claim says that a grade belongs in a row.
type claim struct {
	grade    int
	byNumber bool
}

func (b gradebook) match(grades []Grade) matching {
	m := matching{grades: make([]*Grade, len(b.students))}
	finder := b.newRowFinder(grades)
	claims := make([][]claim, len(b.students))
	for i, g := range grades {
		rows, byNumber, err := finder.find(g)
		if err != nil {
			m.warnings = append(m.warnings, fmt.Sprintf("%s gets no grade: %v", tidy(g.Student), err))
		}
		for _, row := range rows {
			claims[row] = append(claims[row], claim{i, byNumber})
		}
	}

	placed := make([]bool, len(grades))
	for row, rivals := range claims {
		if len(rivals) > 1 {
			first, second := grades[rivals[0].grade], grades[rivals[1].grade]
			rivals = slices.DeleteFunc(rivals, func(c claim) bool { return !c.byNumber })
			outcome := "it is left as it was; `mazejudge remove` the entry that should not count"
			if len(rivals) == 1 {
				outcome = "it gets the one that carries its number"
			}
			m.warnings = append(m.warnings, fmt.Sprintf("the grades of %s (entry %s) and %s (entry %s) both fit the row of %s; %s",
				tidy(first.Student), quote(first.Entry), tidy(second.Student), quote(second.Entry), b.students[row].Name, outcome))
		}
		if len(rivals) == 1 {
			m.grades[row], placed[rivals[0].grade] = &grades[rivals[0].grade], true
		}
	}
	for i, g := range grades {
		if !placed[i] {
			m.unmatched = append(m.unmatched, tidy(g.Student))
		}
	}
	return m
}
