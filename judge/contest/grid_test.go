package contest

import (
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestAmbiguousGridsAreRefused(t *testing.T) {
	for table, key := range map[string]string{
		`floor = "#"`:                                    "grid.floor",
		`wall = ""`:                                      "grid.wall",
		`wall = "##"`:                                    "grid.wall",
		`floor = "*"`:                                    "grid.mark",
		`answer_wall = "."`:                              "grid.answer_wall",
		`start = "E"`:                                    "grid.end",
		`start = "middle"`:                               "grid.start",
		`start = "header"`:                               "grid.header",
		`start = "gap-top"; end = "top-left"`:            "grid.start",
		`floor = " "; separator = " "`:                   "grid.separator",
		`costs = { "." = 2 }`:                            "grid.costs",
		`costs = { "~" = 0 }`:                            "grid.costs",
		`costs = { "~" = nan }`:                          "grid.costs",
		`header = "{rows}{cols}"`:                        "grid.header",
		`header = "{size} {rows}"`:                       "grid.header",
		`header = "{height}"`:                            "grid.header",
		`moves = 6`:                                      "grid.moves",
		`cut_corners = true`:                             "grid.moves",
		`moves = 8; letters = "NESW"`:                    "grid.letters",
		`moves = 8; answer = "{turns}"`:                  "grid.answer",
		`letters = "UuDL"`:                               "grid.letters",
		`letters = 4`:                                    "grid.letters",
		`answer = "YES"`:                                 "grid.answer",
		`answer = "{moves} {cells}"`:                     "grid.answer",
		`answer = "Maze: {grid}"`:                        "grid.answer",
		`answer = 'YES\n{moves}'`:                        "grid.answer",
		`answer = "{length}{cells}"`:                     "grid.answer",
		`answer = "{length} {moves}"; letters = "0123"`:  "grid.answer",
		`answer = "{length}"; no_path = "1"`:             "grid.no_path",
		`answer = "{moves}"; no_path = "DULL"`:           "grid.no_path",
		`answer = "{moves}\nEND"; no_path = "end"`:       "grid.no_path",
		`cell = "{row}{col}"`:                            "grid.cell",
		`cell = "{row}"`:                                 "grid.cell",
		`first = 2`:                                      "grid.first",
		`length = "steps"`:                               "grid.length",
		`input = "../in.txt"`:                            "grid.input",
		`input = "argument"; arguments = "-v"`:           "grid.arguments",
		`output = "maze"`:                                "grid.output",
		`[mazes]; unsolvable = 0.5`:                      "mazes.unsolvable",
		`header = "{size}"; [mazes]; rows = 5; cols = 7`: "mazes.cols",
	} {
		_, err := Parse("dir", []byte("kind = \"grid\"\n[grid]\n"+strings.ReplaceAll(table, "; ", "\n")))
		if err == nil || !strings.HasPrefix(err.Error(), "dir/contest.toml: "+key+": ") || !strings.Contains(err.Error(), " = ") {
			t.Errorf("%s: got %v, want the file, %s and an example", table, err, key)
		}
	}
}

func TestAGridsSettingsReachTheEntrants(t *testing.T) {
	for _, table := range []string{"", `header = ""` + "\nborder = false\ninput = \"in.txt\"\n" + `costs = { "~" = 5 }` + "\nno_path = \"NO\"\nletters = [\"up\", \"right\", \"down\", \"left\"]\n[mazes]\nunsolvable = 0"} {
		s, err := Parse("", []byte("kind = \"grid\"\n[grid]\n"+table))
		if err != nil {
			t.Fatal(err)
		}
		s.Limits = DefaultLimits()
		text, _ := s.ForEntrants()
		if again, err := Parse("", text); err != nil || again.KindSpec(maze.Grid) != s.KindSpec(maze.Grid) {
			t.Errorf("%v, in\n%s", err, text)
		}
	}
}

func FuzzGridSettings(f *testing.F) {
	f.Add("{rows} {cols}", "YES\n{length}\n{moves}", "NO", "URDL", "{row} {col}", "#.SE*", "")
	f.Add("", "{grid}\n[{cells}]", "-1", "^>v<", "({col}, {row})", "█ AB*", ",")
	f.Fuzz(func(t *testing.T, header, answer, noPath, letters, cell, symbols, separator string) {
		s := maze.DefaultGridSpec()
		s.Header, s.Answer, s.NoPath, s.Letters, s.Cell, s.Separator = header, answer, noPath, strings.Split(letters, ""), cell, separator
		five := append(strings.Split(symbols, ""), "#", ".", "S", "E", "*")
		s.Wall, s.Floor, s.Start, s.End, s.Mark = five[0], five[1], five[2], five[3], five[4]
		format, err := maze.NewGridFormat(s)
		if err != nil {
			return
		}
		m := format.New(2, 2)
		m.End = maze.Point{Row: 1, Col: 1}
		for _, p := range m.Walk(maze.Route("ES")) {
			m.Set(p, maze.Floor)
		}
		if err := m.Validate(); err != nil {
			t.Errorf("%v, in\n%s", err, m.Bytes())
		}
		if r := validator.CheckRoute(m, maze.Route("ES"), validator.Options{}); !r.Valid {
			t.Errorf("%s, in\n%s", r.Message, m.Answer(maze.Route("ES")))
		}
	})
}
