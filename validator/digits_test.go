package validator_test

import (
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/validator"
)

func TestTheLastGridIsTheAnswer(t *testing.T) {
	const (
		echo  = "3\n011\n131\n211\n"
		trace = "Currently at 0,1\nCurrently at 1 0\n(0,0) (1,0) (2,0) (2,1) (2,2)\n=== Solved in 100 ms ===\n"
		short = "011\n031\n011\n"
		long  = "000\n130\n000\n"
	)
	m := mazeFrom(t, echo)
	for output, want := range map[string]string{
		echo + trace + short:                          "valid 3",
		echo + short + trace:                          "valid 3",
		short + long:                                  "valid 7",
		crlf(echo + short):                            "valid 3",
		"3\n0 1 1 \n\n0 3 1 \n\n0 1 1 ":               "valid 3",
		"3 011 031 011":                               "valid 3",
		"011 031 011":                                 "valid 3",
		"3 0 1 1 0 3 1 0 1 1":                         "valid 3",
		"011 131 211 011 031 011":                     "valid 3",
		echo + "Maze 1: 011 031 011":                  "valid 3",
		echo + "011 031 011 (length 3)":               "valid 3",
		echo + "Solution: 011\n031\n011Done":          "valid 3",
		echo + "[0, 1, 1]\n[0, 3, 1]\n[0, 1, 1]":      "valid 3",
		echo + "[[0, 1, 1], [0, 3, 1], [0, 1, 1]]":    "valid 3",
		"\x1b[32m0\x1b[0m11\n\x1b[32m0\x1b[0m31\n011": "valid 3",
		echo + "Row 0: 011\nRow 1: 031\nRow 2: 011":   "valid 3",
		echo + "Row: 011\nRow: 031\nRow: 011":         "valid 3",
		echo + "  1 2 3\n1 0 1 1\n2 0 3 1\n3 0 1 1":   "valid 3",
		echo + "+-+-+-+\n|0|1|1|\n+-+-+-+\n|0|3|1|\n+-+-+-+\n|0|1|1|\n+-+-+-+": "valid 3",
		echo + "['0', '1', '1']\n['0', '3', '1']\n['0', '1', '1']":             "valid 3",
		"0: 011\n1: 131\n2: 211\n" + short:                                     "valid 3",
		"7: 011\n2: 031\n5: 011":                                               "no_answer",
		short + "125\n":                                                        "valid 3",
		short + "[0,0,1]\n[1,0,1]\n[2,0,1]\n[2,1,1]":                           "valid 3",
		short + "123456789\n":                                                  "valid 3",
		strings.Repeat(trace, 20_000) + short:                                  "valid 3",

		short + strings.Repeat(trace, 20_000): "no_answer 0:0 expected a grid of 3 rows of 3 digits, found none near the end",
		" \n":                                 "no_answer 0:0 expected a grid of 3 rows of 3 digits, found no output",
		trace + "011\n031\n":                  "no_answer",
		"0110\n0310\n0110\n0000":              "no_answer",
		echo + trace:                          "end_unmarked 3:1 the maze came back unsolved",
		short + echo:                          "end_unmarked 3:1 the maze came back unsolved",
		"011\n031\n211":                       "end_unmarked 3:1 expected '0' at the end, found '2'",
		short + "000\n000\n000":               "wall_changed 2:2",
		short + "3 000 000 000":               "wall_changed 2:2",
		short + "Visited:\n100\n100\n100":     "wall_changed 2:2",
		"011\n931\n011":                       "bad_character 2:1",
		"000\n030\n000":                       "not_a_path",
		"001\n031\n011":                       "not_a_path 1:2 expected one path from the start to the end, found this mark in a dead end",
		"011\n030\n011":                       "not_a_path 2:3 expected one path from the start to the end, found this mark detached",
	} {
		t.Run(output[max(0, len(output)-30):], func(t *testing.T) {
			expectResult(t, m, validator.Options{}, validator.Check(m, []byte(output), validator.Options{}), want)
		})
	}
}

func TestCoordinatesAreNoGrid(t *testing.T) {
	m := mazeFrom(t, "01 12")
	for _, trace := range []string{"at 0,0\nat 1,0\n", "0,0\n1,0\n", "[0, 0] [1, 0]\n", "(0,0)\n(1,0)\n", "at 0 0\nat 1 0\n", "0,0 1,0"} {
		expectResult(t, m, validator.Options{}, validator.Check(m, []byte("01\n12\n"+trace), validator.Options{}), "end_unmarked")
		expectResult(t, m, validator.Options{}, validator.Check(m, []byte("01\n00\n"+trace), validator.Options{}), "valid 3")
	}
}

func TestSavedDigitsArePlacedInTheirFile(t *testing.T) {
	m := mazeFrom(t, "3 011 131 211")
	r := validator.CheckSaved(m, nil, []byte("\uFEFF3\r\n0 1 1\r\n0 0 1\r\n0 1 1\r\n"), validator.Options{})
	expectResult(t, m, validator.Options{}, r, "wall_changed 3:3")
}
