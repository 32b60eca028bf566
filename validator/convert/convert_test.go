package convert_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"reflect"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/convert"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func cell(row, col int) *maze.Point { return &maze.Point{Row: row - 1, Col: col - 1} }

func ends(startRow, startCol, endRow, endCol int) convert.Options {
	return convert.Options{Start: cell(startRow, startCol), End: cell(endRow, endCol)}
}

const (
	header = "type octile\nheight 2\nwidth 4\nmap\n"
	arena  = header + ".T@G\n.S..\n"
)

func problem(line string) convert.Options {
	return convert.Options{Problem: &must(convert.ReadScenario("scen", []byte(line)))[0]}
}

func TestAnswersKeepTheirForm(t *testing.T) {
	for _, c := range []struct {
		text string
		opts convert.Options
		want string
	}{
		{"S#E\n...\n", convert.Options{}, "S#E\n***\n"},
		{"3 5\nA#B##\n...##\n#####\n", convert.Options{}, "A#B##\n***##\n#####\n"},
		{"\ufeff\r\n  a # b \r\n  . . .", convert.Options{}, "  a # b\n  * * *\n"},
		{"#.##\n#..#\n##.#\n", convert.Options{}, "#*##\n#**#\n##*#\n"},
		{"####\n#S\n####\n", convert.Options{}, "####\n#S**\n####\n"},
		{"  #####\n  S # E\n  # # #\n  #   #\n  #####\n", convert.Options{}, "  #####\n  S*#*E\n  #*#*#\n  #***#\n  #####\n"},
		{"\t# #\n\t# #\n\t# #\n", convert.Options{}, "\t#*#\n\t#*#\n\t#*#\n"},
		{"#####\n     \n#####\n", convert.Options{}, "#####\n*****\n#####\n"},
		{"S.E.\n####\n", convert.Options{End: cell(1, 4)}, "S***\n####\n"},
		{arena, problem("0 a.map 8 4 1 0 7 0 9"), "type octile\nheight 4\nwidth 8\nmap\n.*TT@@**\n.*TT@@*G\n.******.\n..SS....\n"},
		{header + "..@@\nT...\n", problem("0 a.map 2 1 0 0 0 0 0"), "type octile\nheight 1\nwidth 2\nmap\n*@\n"},
		{"S#E\n...\n", convert.Options{End: cell(2, 2)}, "S#E\n**.\n"},
		{"S1G\n000\n", convert.Options{Wall: "1"}, "S1G\n***\n"},
		{"\"1\";\"0\";\"1\";\n1;1;1;\n;;;\n", ends(1, 1, 1, 3), "\"*\";\"0\";\"*\"\n*;*;*\n"},
		{"0, 1\n0, 0\n", ends(1, 1, 2, 2), "*, 1\n*, *\n"},
		{"0\t1\n0\t0\n", ends(1, 1, 1, 1), "*\t1\n0\t0\n"},
		{arena, problem("version 1\n0\tmy maps/a.map\t4\t2\t0\t0\t3\t0\t5\n"), header + "*T@*\n****\n"},
		{header + "W.W.\nWWW.\n", ends(1, 1, 1, 3), header + "*.*.\n***.\n"},
	} {
		g, err := convert.Read("m", []byte(c.text), c.opts)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
			continue
		}
		if got := string(g.Answer(must(solver.Solve(g.Maze)).Route)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestNothingIsGuessed(t *testing.T) {
	grey := image.NewGray(image.Rect(0, 0, 2, 2))
	grey.Pix[3] = 128
	for _, c := range []struct {
		text string
		opts convert.Options
		want string
	}{
		{"Dear all, 4 of us are late.", convert.Options{}, "not a maze of any known form"},
		{"1111\n1SE1\n1001\n1111\n", convert.Options{}, "--wall 0 or --wall 1"},
		{"01\n00\n", ends(1, 1, 1, 2), "--wall 0 or --wall 1"},
		{"S#E\n...\n", convert.Options{Wall: "1"}, "--wall does not apply"},
		{"..#\n#..\n", convert.Options{}, "give --start ROW,COLUMN and --end ROW,COLUMN"},
		{"#..#\n#..#\n####\n", convert.Options{}, "give --start"},
		{"S.#\n#..\n", convert.Options{}, "give --end ROW,COLUMN"},
		{"..#\n#..\n", ends(1, 3, 2, 3), "the start 1,3 is a wall"},
		{"..#\n#..\n", ends(1, 1, 3, 1), "the end 3,1 lies outside the 2 rows and 3 columns"},
		{"S..S\n####\n...E\n", convert.Options{}, "m:1:4: a second start"},
		{"S..#\n#.E\n", convert.Options{}, "m:2:4: expected a row of 4 cells"},
		{"S..#\n\n#..E\n", convert.Options{}, "m:2:1: a blank line"},
		{"S*.#\n#..E\n", convert.Options{}, "m:1:2: expected one of \"#.SE\", found '*': this maze already has a path"},
		{"0 1;0 0", ends(1, 1, 1, 3), "not all separated alike"},
		{"0,,1\n0,0\n", ends(1, 1, 2, 2), "not all separated alike"},
		{"10 10\n1010\n", ends(1, 1, 2, 1), "not all separated alike"},
		{strings.Repeat(".", maze.MaxSide+1), convert.Options{}, "more than 10001 rows or columns"},
		{arena, convert.Options{}, "or --scen FILE"},
		{"S#E\n...\n", problem("0 b.map 2 4 0 0 1 1 2"), `is for "b.map", 2 wide and 4 high`},
		{arena, problem("0 b.map 2 99999 0 0 1 1 2"), "from 1 to 10001"},
		{"#S#\n\n#E#\n# #\n", convert.Options{}, "m:2:1: a blank line inside the maze; remove it, or fill it with spaces"},
		{header + "....\n", convert.Options{}, "expected the 2 rows"},
		{header + "....\n..?.\n", convert.Options{}, "m:6:3: expected one of"},
		{"type octile\nheight 99999\nwidth 4\nmap\n", convert.Options{}, "from 1 to 10001"},
		{string(encode(grey)), convert.Options{}, "row 2, column 2 is neither black nor white"},
		{string(encode(grey)[:40]), convert.Options{}, "a broken PNG"},
		{string(claimSize(encode(grey), 60_000, 60_000)), convert.Options{}, "too large"},
		{string(claimSize(encode(grey), 1, 60_000_000)), convert.Options{}, "too large"},
	} {
		if _, err := convert.Read("m", []byte(c.text), c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestGuess(t *testing.T) {
	for text, want := range map[string][6]string{
		"2 3\nA.#\n#.B\n":                {"{rows} {cols}", "#", ".", "A", "B", ""},
		"3 2\r\nS . #\r\n# . E":          {"{cols} {rows}", "#", ".", "S", "E", " "},
		"#####\n    #\n# #\n#####\n":     {"", "#", " ", "gap-left", "gap-right", ""},
		"%%%%%\n%  P%\n%.%%%\n%%%%%\n":   {"", "%", " ", "P", ".", ""},
		"**X\nX**\n":                     {"", "X", "*", "top-left", "bottom-right", ""},
		"3\n0, 1, 1\n0, 0, 1\n1, 0, 0\n": {"{size}", "1", "0", "top-left", "bottom-right", ", "},
		string(must(generator.Generate(generator.Spec{Rows: 101, Cols: 101, AnySize: true})).Bytes()): {"", "X", " ", "gap-top", "gap-bottom", ""},
		"Dear all, 10 of us are late.": {},
		"###\n#.#\n###\n":              {},
	} {
		s, ok := convert.Guess([]byte(text))
		if got := [6]string{s.Header, s.Wall, s.Floor, s.Start, s.End, s.Separator}; got != want || ok != (want[1] != "") {
			t.Errorf("%.60q: got %q, %v; want %q", text, got, ok, want)
		}
	}
}

func encode(img image.Image) []byte {
	var file bytes.Buffer
	must(0, png.Encode(&file, img))
	return file.Bytes()
}

// claimSize rewrites the size in a PNG's header.
func claimSize(file []byte, width, height uint32) []byte {
	binary.BigEndian.PutUint32(file[16:], width)
	binary.BigEndian.PutUint32(file[20:], height)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return file
}

func draw(m *maze.Maze, scale int, wall, floor color.Color) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, m.Cols*scale, m.Rows*scale))
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			img.Set(x, y, floor)
			if m.At(maze.Point{Row: y / scale, Col: x / scale}) == maze.Wall {
				img.Set(x, y, wall)
			}
		}
	}
	return encode(img)
}

func TestPNGAtAnyScale(t *testing.T) {
	for scale := 1; scale <= 12; scale++ {
		m := must(generator.Generate(generator.Spec{Seed: uint64(scale), Rows: 12, Cols: 18}))
		best := must(solver.Solve(m))
		for wall, file := range map[string][]byte{
			"": draw(m, scale, color.Black, color.Transparent), "white": draw(m, scale, color.White, color.Gray{20}),
		} {
			g := must(convert.Read("m", file, convert.Options{Wall: wall}))
			if !reflect.DeepEqual(g.Maze, m) {
				t.Fatalf("scale %d, wall %q: read\n%s", scale, wall, g.Maze.Bytes())
			}
			var answer bytes.Buffer
			must(0, g.WritePNG(&answer, best.Route))
			img := must(png.Decode(&answer)).(*image.Paletted)
			if red := bytes.Count(img.Pix, []byte{2}); red != best.Length*scale*scale || img.Rect.Dx() != 18*scale {
				t.Errorf("scale %d: %d red pixels in %v for a length of %d", scale, red, img.Rect, best.Length)
			}
		}
	}
}

func TestConversions(t *testing.T) {
	const mouseGrid = "#######\n#.....#\n#.#.#.#\n#..E..#\n#.#.###\n#.#...#\n#S#####\n"
	for _, c := range []struct {
		text string
		kind maze.Kind
		want string
	}{
		{"S#E\n...\n", maze.Keys, "204\n111\n"},
		{"S#E\n...\n", maze.Digits, "3\n032\n111\n333\n"},
		{"S#.\n..E\n", maze.Potm, "X XXX\nX X X\nX   X\nXXX X\n"},
		{"####\n#S.#\n#.E#\n####\n", maze.Potm, "X XX\nX  X\nX  X\nXX X\n"},
		{"####\n...#\n#...\n####\n", maze.Potm, "X XX\nX  X\nX  X\nXX X\n"},
		{mouseGrid, maze.Mouse, "o---o---o---o\n|           |\no   o   o   o\n|     G     |\no   o   o---o\n| S |       |\no---o---o---o\n"},
		{"S#E\n...\n", maze.Potm, "--start and --end"},
		{"S#E\n...\n", maze.Mouse, "odd sides from 7"},
		{strings.NewReplacer("S", "E", "E", "S").Replace(mouseGrid), maze.Mouse, "give --start 6,2"},
	} {
		m, _, err := must(convert.Read("m", []byte(c.text), convert.Options{})).As(c.kind)
		if err == nil && string(m.Bytes()) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q as %s: got %q, %v; want %q", c.text, c.kind, m.Bytes(), err, c.want)
		}
	}
}

// checkRead holds whatever is read to be solvable or not without a panic, and to keep its length in another kind.
func checkRead(t *testing.T, data []byte, opts convert.Options) {
	g, err := convert.Read("fuzz", data, opts)
	if err != nil {
		return
	}
	if err := g.Maze.CheckGrid(); err != nil {
		t.Fatal(err)
	}
	best, err := solver.Solve(g.Maze)
	if err != nil {
		return
	}
	if r := g.Check(g.Answer(best.Route), validator.Options{}); !r.Valid || r.Length != best.Length {
		t.Fatalf("the answer of length %d gives %+v", best.Length, r)
	}
	for kind, change := range map[maze.Kind][2]int{maze.Digits: {0, 0}, maze.Keys: {-1, -1}, maze.Potm: {0, 2}} {
		m, _, err := g.As(kind)
		if err != nil {
			continue
		}
		length := must(solver.Solve(must(maze.Parse("again", m.Bytes(), kind)))).Length
		if length < best.Length+change[0] || length > best.Length+change[1] {
			t.Fatalf("as %s the length is %d, not %d", kind, length, best.Length)
		}
	}
	g.As(maze.Mouse)
}

func FuzzText(f *testing.F) {
	for _, text := range []string{"S#.\n..E\n", "#.##\n#..#\n##.#\n", "####\n#S\n####\n", "0, 1\n0, 0\n", "\"S\";0\n0;E\n"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, opts := range []convert.Options{{}, {Wall: "1"}, ends(1, 1, 2, 2)} {
			checkRead(t, data, opts)
		}
	})
}

func FuzzMap(f *testing.F) {
	f.Add([]byte(arena))
	f.Fuzz(func(t *testing.T, data []byte) { checkRead(t, data, ends(1, 1, 2, 2)) })
}

func FuzzScenario(f *testing.F) {
	f.Add([]byte("version 1\n0\ta.map\t4\t2\t0\t0\t3\t0\t5\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		problems, err := convert.ReadScenario("fuzz", data)
		if (err == nil) == (len(problems) == 0) {
			t.Fatalf("%d problems and the error %v", len(problems), err)
		}
		for _, p := range problems {
			checkRead(t, []byte(arena), convert.Options{Problem: &p})
		}
	})
}

func FuzzPNG(f *testing.F) {
	f.Add(draw(must(generator.Generate(generator.Spec{Rows: 9})), 2, color.Black, color.White), uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, scale uint8) {
		opts := ends(2, 2, 3, 3)
		checkRead(t, data, convert.Options{Scale: int(scale)})
		checkRead(t, data, opts)
	})
}
