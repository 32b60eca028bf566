package maze_test

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/mazejudge/mazejudge/validator/maze"
)

const (
	smallPotm   = "X XXX\nX   X\nXXX X\n"
	smallDigits = "3\n011\n131\n211\n"
	smallKeys   = "000000\n321114\n010100\n"
)

func example(t testing.TB, name string) string {
	data, err := os.ReadFile("../../testdata/mazes/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse(t testing.TB, text string) *maze.Maze {
	t.Helper()
	m, err := maze.Parse("test", []byte(text), "")
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return m
}

func inUTF16(text string, bigEndian bool) string {
	var data []byte
	for _, u := range utf16.Encode([]rune(text)) {
		if bigEndian {
			u = u>>8 | u<<8
		}
		data = append(data, byte(u), byte(u>>8))
	}
	return string(data)
}

// savings returns a clean file as it is after each kind of untidy saving.
func savings(clean string) map[string]string {
	ends := func(end string) string { return strings.ReplaceAll(clean, "\n", end) }
	indented := func(indent string) string { return indent + ends("\n"+indent) }
	return map[string]string{
		"clean": clean, "CRLF": ends("\r\n"), "CR": ends("\r"), "CRLF twice over": ends("\r\r\n"),
		"BOM": "\uFEFF" + clean, "DOS end mark": ends("\r\n") + "\x1a",
		"UTF-16LE": inUTF16("\uFEFF"+ends("\r\n"), false), "UTF-16BE": inUTF16("\uFEFF"+clean, true),
		"no last newline": strings.TrimSuffix(clean, "\n"), "blank lines": "\n \n" + clean + "\t\n\n",
		"trailing spaces": ends(" \t \n"), "indent": indented("    "), "tab indent": indented("\t"),
		"lower case": strings.ToLower(clean), "no-break spaces": strings.ReplaceAll(clean, " ", "\u00a0"),
	}
}

func TestUntidyFilesReadLikeCleanOnes(t *testing.T) {
	for clean, kind := range map[string]maze.Kind{
		example(t, "potm.txt"): maze.Potm, example(t, "digits-20.txt"): maze.Digits, smallDigits: maze.Digits, smallKeys: maze.Keys,
	} {
		for name, text := range savings(clean) {
			for _, stated := range []maze.Kind{"", kind} {
				if m, err := maze.Parse(name, []byte(text), stated); err != nil || m.Kind != kind || string(m.Bytes()) != clean {
					t.Errorf("%s saved with %s, read as kind %q: %v", kind, name, stated, err)
				}
			}
		}
	}
}

func TestNoEncodingIsGuessed(t *testing.T) {
	for _, bigEndian := range []bool{false, true} {
		_, err := maze.Parse("test", []byte(inUTF16(smallKeys, bigEndian)), "")
		if err == nil || !strings.Contains(err.Error(), "UTF-16 with a byte order mark") {
			t.Errorf("UTF-16 without a mark: %v", err)
		}
	}
}

func TestOtherForms(t *testing.T) {
	const four = "4\n2111\n1331\n1331\n1110\n" // Also a legal keys maze.
	for text, want := range map[string]string{
		"> X XXX\n> X   X\n> XXX X\n>\n":    smallPotm,
		"011\n131\n211":                     smallDigits,
		"3 011 131 211":                     smallDigits,
		"011 131 211":                       smallDigits,
		"3\n011 131 211":                    smallDigits,
		"3 011\n131 211":                    smallDigits,
		"3\n\n0 1 1\n1 3 1\n2 1 1":          smallDigits,
		"0\t1\t1\n1\t3\t1\n2\t1\t1":         smallDigits,
		"3 0 1 1 1 3 1 2 1 1":               smallDigits,
		"0 1 1  1 3 1  2 1 1":               smallDigits,
		"2 0 1 3":                           "2\n20\n13\n",
		"2 2 0 1 3":                         "2\n20\n13\n",
		"20\n13":                            "2\n20\n13\n",
		"3 0 1 1 1 3 1 2 1":                 "3\n301\n113\n121\n",
		four:                                four,
		example(t, "digits-6.one-line.txt"): example(t, "digits-6.txt"),
		"24":                                "24\n",
		"2\n1\n4":                           "2\n1\n4\n",
		"2\n114":                            "200\n114\n",
		"000\n02111\n\n004":                 "00000\n02111\n00000\n00400\n",
		"40\n1111\n0002":                    "4000\n1111\n0002\n",
		"201\n131\n114":                     "201\n131\n114\n",
	} {
		if m, err := maze.Parse("test", []byte(text), ""); err != nil || string(m.Bytes()) != want {
			t.Errorf("%q should read as %q: %v", text, want, err)
		}
	}
	if m, err := maze.Parse("test", []byte(four), maze.Keys); err != nil || m.Kind != maze.Keys {
		t.Errorf("a stated kind should override the recognised one: %v", err)
	}
}

func TestErrorsGivePlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                 "1:1: the file holds no maze",
		"\n hello":                            "2:2: the file is not a maze of any known kind or form",
		"2 4\n0101\n0001":                     "1:1: the file is not a maze of any known kind or form",
		"name,age\nAda,42\nBob,24":            "1:1: the file is not a maze of any known kind or form",
		"X XXX\nX # X\nXXX X":                 "2:3: expected X or a space, found '#'",
		"\uFEFF\r\n  X XXX\r\n  X \x1b X\r\n": `3:5: expected X or a space, found '\x1b'`,
		inUTF16("\uFEFFX XXX\nX é X", false):  `2:3: expected X or a space, found '\u00e9'`,
		"X XXX\nX \xff X":                     "2:3: expected X or a space, found the byte 0xFF",
		"X*XXX\nX***X\nXXX*X":                 "1:2: expected X or a space, found '*': this maze already has a path",
		"X XXX\nX  X\nXXX X":                  "2:5: expected a row of 5 characters that ends in X",
		"X XXX\nX    \nXXX X":                 "2:2: expected a row of 5 characters that ends in X",
		"X XXX\nX    X\nXXX X":                "2:6: expected a row of 5",
		"X XXX\nX   X\nXXX X>":                "3:6: expected X or a space, found '>'",
		"X XXX\n\nXXX X":                      "2:1: a blank line inside",
		"  X XXX\n X   X\n  XXX X":            "2:1: this row is not indented like the first",
		"XXXXX\nX   X\nXXX X":                 "1:2: expected the start",
		"X XXX\nX   X\nXXXXX":                 "3:4: expected the finish",
		"X X":                                 "1:4: the maze ends after one row",
		"X":                                   "1:2: expected the start",
		"3\n011\n131\n21":                     "4:3: expected a row of 3 digits, found 2",
		"3\n011\n1311\n211":                   "3:4: expected a row of 3 digits, found a longer one",
		"3\n011\n131":                         "3:4: expected 3 rows, found 2",
		"3\n011\n131\n211\n111":               "5:1: expected the end of the maze after 3 rows",
		"5\n011\n131\n211":                    "2:4: expected a row of 5 digits, found 3",
		"3\n011\n141\n211":                    "3:2: expected a digit from 0 to 3, found '4'",
		"3 011 13 1211":                       "1:9: expected a row of 3 digits, found 2",
		"3\n011\n101\n211":                    "3:2: a second start (0)",
		"011\n131\n111":                       "1:1: the maze has no end (2) (read as a digits maze",
		"0 1 1 1 1 1 1 1\n1 1 1 1 1 1 1 2":    "2:16: expected 8 rows, found 2",
		"4\n0111\n1331\n1331\n0112":           "5:1: a second start (0); a maze has only one (or this is a keys maze",
		"00000\n02110\n00000":                 "1:1: the maze has no exit (4) (read as a keys maze",
		"0000\n2142":                          "2:4: a second player (2)",
		"0000\n2154":                          "2:3: expected a digit from 0 to 4, found '5'",
		"9999\n" + strings.Repeat("1", 9999):  "2:10000: expected 9999 rows, found 1",

		"X " + strings.Repeat("X", maze.MaxSide):   "1:10002: the maze has more than 10001 rows or columns",
		strings.Repeat("X X\n", maze.MaxSide+1):    "10002:1: the maze has more than 10001",
		"24" + strings.Repeat("\n1", maze.MaxSide): "10002:1: the maze has more than 10001",
		"10002\n" + strings.Repeat("1", 10002):     "1:1: the maze has more than 10001",
	} {
		_, err := maze.Parse("m.txt", []byte(text), "")
		var syntax *maze.SyntaxError
		if !errors.As(err, &syntax) || !strings.HasPrefix(err.Error(), "m.txt:"+want) {
			t.Errorf("%.40q:\n got %v\nwant m.txt:%s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, clean := range []string{smallPotm, smallDigits, smallKeys, "3 011 131 211", "2 0 1 3"} {
		for _, text := range savings(clean) {
			f.Add([]byte(text))
		}
	}
	cellCharacter := regexp.MustCompile("[0-4Xx]")
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, kind := range append(maze.Kinds(), "") {
			m, err := maze.Parse("fuzz", data, kind)
			if err != nil {
				var syntax *maze.SyntaxError
				if m != nil || !errors.As(err, &syntax) || min(syntax.Line, syntax.Column) < 1 || strings.ContainsFunc(err.Error(), unicode.IsControl) {
					t.Fatalf("a bad error: %q", err)
				}
				continue
			}
			if err := m.Validate(); err != nil {
				t.Fatal(err)
			}
			clean := m.Bytes()
			if again, err := maze.Parse("clean", clean, m.Kind); err != nil || !reflect.DeepEqual(again, m) {
				t.Fatalf("the clean form %q does not read back: %v", clean, err)
			}
			if m.Kind == maze.Digits {
				_, body, _ := bytes.Cut(clean, []byte("\n"))
				cells := func(text []byte) []byte { return bytes.Join(cellCharacter.FindAll(text, -1), nil) }
				if !bytes.HasSuffix(cells(maze.DecodeText(data)), cells(body)) {
					t.Fatalf("the maze %q is not the file's last digits", clean)
				}
			}
		}
	})
}
