package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strconv"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/score"
)

// Grades writes a row for each student.
func (p *Printer) Grades(b score.Board) {
	if p.json(struct {
		Students []score.Grade `json:"students"`
		Complete bool          `json:"complete"`
	}{b.Grades, b.Complete}) {
		return
	}
	p.table(gradesTable(b.Grades))
}

func gradesTable(grades []score.Grade) *Table {
	withBonus := slices.ContainsFunc(grades, func(g score.Grade) bool { return g.SpeedBonus > 0 })
	adjusted := slices.ContainsFunc(grades, func(g score.Grade) bool { return g.Adjustment != 0 })
	earned, adjustment := func(i int) string { return points(grades[i].Points) }, func(i int) string { return points(&grades[i].Adjustment) }
	return &Table{rows: len(grades), columns: []column{
		{title: "Student", key: "student", text: func(i int) string { return grades[i].Student }},
		{title: "Entry", text: func(i int) string { return grades[i].Entry + when(grades[i].Late, " (late)") }},
		{key: "entry", text: func(i int) string { return grades[i].Entry }},
		{title: "Points", key: "points", figure: true, value: earned, text: func(i int) string { return cmp.Or(earned(i), "?") }},
		{title: when(withBonus, "Of which speed bonus"), key: "speed_bonus", figure: true, text: func(i int) string { return points(&grades[i].SpeedBonus) }},
		{title: when(adjusted, "Of which adjustment"), figure: true, text: adjustment},
		{key: "late", text: func(i int) string { return strconv.FormatBool(grades[i].Late) }},
		{title: "Note", key: "note", text: func(i int) string { return grades[i].Note }},
		{key: "days_late", text: func(i int) string { return number(grades[i].DaysLate) }},
		{key: "adjustment", text: adjustment},
	}}
}

// Season writes the standings over several contests.
func (p *Printer) Season(season score.Season) {
	if p.json(season) {
		return
	}
	p.Line("Season of %s%s", count(len(season.Contests), "contest"), when(!season.Complete, " (INCOMPLETE)"))
	p.Line("")
	p.table(SeasonTable(season, season.Standings))
	p.Line("")
	p.Line("%s", season.Rule)
}

// SeasonTable returns some rows of a season.
func SeasonTable(season score.Season, rows []score.SeasonStanding) *Table {
	t := &Table{rows: len(rows), columns: []column{
		{title: "Rank", key: "rank", figure: true, class: "rank", value: func(i int) string { return number(rows[i].Rank) },
			html: func(i int) template.HTML { return medal(score.Standing{Rank: rows[i].Rank, Solved: rows[i].Points}) },
			text: func(i int) string { return cmp.Or(number(rows[i].Rank), "-") }},
		{title: "Entry", key: "entry", header: true, text: func(i int) string { return rows[i].Entry },
			html: func(i int) template.HTML { return markup("<bdi>%s</bdi>", rows[i].Entry) }},
		{title: "Points", key: "points", figure: true, class: "points", text: func(i int) string { return strconv.Itoa(rows[i].Points) }},
		{title: "Wins", key: "wins", figure: true, text: func(i int) string { return strconv.Itoa(rows[i].Wins) }},
	}}
	for n, contest := range season.Contests {
		t.columns = append(t.columns,
			column{title: contest.Name, key: contest.Name + " points", figure: true,
				value: func(i int) string { return when(rows[i].Results[n].Entered, strconv.Itoa(rows[i].Results[n].Points)) },
				text: func(i int) string {
					switch r := rows[i].Results[n]; {
					case contest.Open:
						return "open"
					case r.Rank != nil:
						return fmt.Sprintf("%d (rank %d)", r.Points, *r.Rank)
					case r.Entered:
						return "unranked"
					}
					return "absent"
				}},
			column{key: contest.Name + " rank", text: func(i int) string { return number(rows[i].Results[n].Rank) }})
	}
	t.mark = func(i int) (id, entry string) { return "team-" + live.TeamID(rows[i].Entry), rows[i].Entry }
	return t
}
