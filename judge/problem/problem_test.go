package problem

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

const modern = "problem_format_version: 2025-09\n"

// read reads a package of names and contents. A name without an extension is a case.
func read(pairs ...string) (*Problem, error) {
	fsys := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		if name := pairs[i]; filepath.Ext(name) != "" {
			fsys[name] = &fstest.MapFile{Data: []byte(pairs[i+1])}
			continue
		}
		for name := range strings.FieldsSeq(pairs[i+1]) {
			fsys[pairs[i]+"/"+name+".in"], fsys[pairs[i]+"/"+name+".ans"] = new(fstest.MapFile), new(fstest.MapFile)
		}
	}
	return Read(fsys)
}

func mustRead(t *testing.T, pairs ...string) *Problem {
	t.Helper()
	p, err := read(pairs...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestABrokenPackageNamesTheFileAndTheKey(t *testing.T) {
	const scoring, group = modern + "type: scoring", "data/secret/a/test_group.yaml"
	for want, files := range map[string][]string{
		"problem.yaml: type: mazejudge does not judge multi-pass":     {"problem.yaml", modern + "type: [pass-fail, multi-pass]"},
		"problem.yaml: type: mazejudge does not judge submit-answer":  {"problem.yaml", modern + "type: submit-answer"},
		"static_validator: mazejudge does not judge static":           {"static_validator/a.py", ""},
		"testdata.yaml: grading: mazejudge does not judge with":       {"data/testdata.yaml", "grading: custom"},
		"an interactive problem with several validators":              {"problem.yaml", "validation: custom interactive", "output_validators/a.py", "", "output_validators/b.py", ""},
		"range: it is two numbers":                                    {"problem.yaml", "type: scoring", "data/testdata.yaml", "range: 5 1"},
		`problem.yaml: unknown key "limit"`:                           {"problem.yaml", "limit: 2"},
		"limits: the value on line 2 has the wrong form; for example": {"problem.yaml", "name: a\nlimits: {memory: much}"},
		"limits: -1 is not":                                           {"problem.yaml", "limits: {time_limit: -1}"},
		"problem.yaml: yaml: line":                                    {"problem.yaml", "name: a\n\tb: ["},
		"problem_format_version: only":                                {"problem.yaml", "problem_format_version: 2099-01"},
		`validator_flags: the default validator has no flag "exact"`:  {"problem.yaml", "validator_flags: exact"},
		"1.yaml: output_validator_args: float_tolerance needs":        {"data/secret/a/1.yaml", "output_validator_args: [float_tolerance]"},
		"data/secret/2.in has no 2.ans":                               {"data/secret/2.in", ""},
		"data/secret/2.ans has no 2.in":                               {"data/secret/2.ans", ""},
		"these scores need":                                           {group, "max_score: 5"},
		"a/test_group.yaml: max_score: this group needs one":          {"problem.yaml", scoring, group, ""},
		"secret/test_group.yaml: max_score: its groups are worth":     {"problem.yaml", scoring, group, "max_score: 101"},
		`require_pass: "secret/b" is not`:                             {"problem.yaml", scoring, group, "max_score: 1\nrequire_pass: secret/b"},
		"has both groups and cases":                                   {"problem.yaml", scoring, group, "max_score: 1", "data/secret", "2"},
	} {
		if _, err := read(append(files, "data/secret/a", "1")...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCasesInheritTheirSettings(t *testing.T) {
	p := mustRead(t, "problem.yaml", "\uFEFF"+modern+"limits: {time_limit: 1.5, memory: 64}\r\nconstants: {e: 1e-3}\r\n",
		"data/secret/test_group.yaml", "args: [a b]\noutput_validator_args: [float_tolerance, {{e}}]",
		"data/secret", "2 10 deep/1 .hidden/1", "data/secret/2.yaml", "args: [c]", "data/secret/2.files/sub/map.in", "", "data/sample", "1")
	cases := p.Set(Secret)
	if len(cases) != 3 || cases[0].Name != "10" || cases[2].Name != "deep/1" || p.Limits != (record.Limits{Time: 1500 * time.Millisecond, Memory: 64 << 20}) {
		t.Fatalf("got %+v under %+v", cases, p.Limits)
	}
	if c := cases[1]; !slices.Equal(c.Args, []string{"c"}) || c.Files["sub/map.in"] != "data/secret/2.files/sub/map.in" {
		t.Errorf("got %+v", c)
	}
	if c := cases[2]; !slices.Equal(c.Args, []string{"a b"}) || !slices.Equal(c.ValidatorArgs, []string{"float_tolerance", "1e-3"}) {
		t.Errorf("got %+v", c)
	}
}

func TestOtherToolsFilesGiveTheTimeLimit(t *testing.T) {
	for file, text := range map[string]string{".timelimit": "2.5\n", "domjudge-problem.ini": "probid='A'\ntimelimit='2.5'\n"} {
		if p := mustRead(t, file, text); p.Limits.Time != 2500*time.Millisecond {
			t.Errorf("%s gave %v", file, p.Limits.Time)
		}
	}
}

func TestLinksMustStayInside(t *testing.T) {
	for target, want := range map[string]string{"1.in": "", "../../../outside": "must stay inside", "..": "data/secret", "gone": "no such file"} {
		dir := t.TempDir()
		secret := dir + "/problem/data/secret"
		for _, err := range []error{os.MkdirAll(secret, 0o777), os.WriteFile(dir+"/outside", nil, 0o666),
			os.WriteFile(secret+"/1.in", []byte("\uFEFFa\r\nb\r\n"), 0o666), os.Symlink(target, secret+"/1.ans")} {
			if err != nil {
				t.Fatal(err)
			}
		}
		p, err := Open(dir + "/problem")
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("a link to %s: %v", target, err)
		} else if err == nil {
			if text, err := p.Text(p.Cases[0].Answer); string(text) != "a\nb\n" {
				t.Errorf("read %q, %v", text, err)
			}
		}
	}
}

func TestScoresOfGroups(t *testing.T) {
	data := []string{"data/sample", "1", "data/secret/a", "1 2", "data/secret/b", "1 2"}
	newer := func(a, b string) []string {
		return []string{"problem.yaml", modern + "type: scoring", "data/secret/a/test_group.yaml", "max_score: 30\n" + a, "data/secret/b/test_group.yaml", "max_score: 70\n" + b}
	}
	legacy := func(secret, each string) []string {
		return []string{"problem.yaml", "type: scoring", "data/testdata.yaml", "grader_flags: ignore_sample", "data/secret/testdata.yaml", secret,
			"data/secret/a/testdata.yaml", "accept_score: 30\n" + each, "data/secret/b/testdata.yaml", "accept_score: 70\n" + each}
	}
	for _, test := range []struct {
		files []string
		want  map[string]float64 // by the cases that are accepted
	}{
		{newer("", ""), map[string]float64{"++++": 100, "+-++": 70, "++-+": 30, "----": 0}},
		{newer("score_aggregation: sum", "score_aggregation: min"), map[string]float64{"++++": 100, "+-++": 85, "-++-": 15}},
		{newer("", "require_pass: secret/a"), map[string]float64{"++++": 100, "+-++": 0}},
		{newer("require_pass: sample", "require_pass: secret/a"), map[string]float64{"+++++": 100, "-++++": 0}},
		{legacy("on_reject: continue\ngrader_flags: accept_if_any_accepted", "grader_flags: min"), map[string]float64{"++++": 100, "-+++": 70, "+-+-": 0}},
		{legacy("on_reject: continue", "grader_flags: min"), map[string]float64{"++++": 100, "-+++": 0}},
		{legacy("grader_flags: always_accept", "grader_flags: avg"), map[string]float64{"+++-": 65, "+-++": 15, "-+++": 0}},
	} {
		p := mustRead(t, append(test.files, data...)...)
		for accepted, want := range test.want {
			var results []Result
			for i, c := range p.Set(Secret) {
				results = append(results, Result{c.Group, accepted[i] == '+', c.Worth.Default})
			}
			if total, _ := p.Groups.Total(results); total.Score != want {
				t.Errorf("%s under %q: got %+v, want %v", accepted, test.files, total, want)
			}
		}
		if most, _ := p.Most(Secret); most != 100 {
			t.Errorf("the most under %q is %v", test.files, most)
		}
	}
}

func TestLegacySamplesCountWithinTheRange(t *testing.T) {
	for _, test := range []struct {
		root, accepted string
		want           float64
		outOfRange     bool
	}{
		{"", "+++", 3, false}, {"", "-++", 0, false}, {"grader_flags: ignore_sample", "++", 2, false},
		{"on_reject: continue\ngrader_flags: always_accept", "-++", 2, false}, {"grader_flags: accept_if_any_accepted", "-++", 0, false},
		{"range: -inf +inf\naccept_score: 5", "+++", 15, false}, {"range: 0 2", "+++", 2, true}, {"range: 2 3", "+++", 3, true},
	} {
		p := mustRead(t, "problem.yaml", "type: scoring", "data/testdata.yaml", test.root, "data/sample", "1", "data/secret", "1 2")
		var results []Result
		for i, c := range p.Set(Secret) {
			results = append(results, Result{c.Group, test.accepted[i] == '+', c.Worth.Default})
		}
		if total, _ := p.Groups.Total(results); len(results) != len(test.accepted) || total.Score != test.want || (total.OutOfRange != nil) != test.outOfRange {
			t.Errorf("%+v: got %+v", test, total)
		}
	}
}

func TestABadScoreIsAnErrorOnlyWhereItCounts(t *testing.T) {
	for settings, want := range map[string]int{"": 0, "type: scoring": 3} {
		w, refused := mustRead(t, "problem.yaml", settings, "data/testdata.yaml", "range: 0 10", "data/secret", "1").Cases[0].Worth, 0
		for _, score := range []string{"-1", "much", "11", "10"} {
			if _, err := w.Of([]byte(score), nil); err != nil {
				refused++
			}
		}
		if refused != want {
			t.Errorf("under %q, %d scores are refused, want %d", settings, refused, want)
		}
	}
}

func TestWhichGroupsRankAsASumDoes(t *testing.T) {
	for flags, want := range map[string]string{"sum": "", "avg ignore_sample": "", "avg": Secret, "max ignore_sample": Secret} {
		p := mustRead(t, "problem.yaml", "type: scoring", "data/testdata.yaml", "grader_flags: "+flags, "data/sample", "1", "data/secret", "1 2")
		if got := p.Groups.NotSummed(); got != want {
			t.Errorf("under %q: got %q, want %q", flags, got, want)
		}
	}
}

func TestNoTwoCasesThatCountShareAName(t *testing.T) {
	for settings, clashes := range map[string]bool{"": false, "type: scoring": true} {
		if err := mustRead(t, "problem.yaml", settings, "data/sample", "1", "data/secret/sample", "1").Require(Secret); (err != nil) != clashes {
			t.Errorf("under %q: %v", settings, err)
		}
	}
}

func TestTheStampSeesEveryFileThatIsRead(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("../elsewhere", dir+"/a-tool"); err != nil {
		t.Fatal(err)
	}
	for name, counts := range map[string]bool{"problem.yaml": true, ".timelimit": true, ".problem.yaml.swp": false} {
		before := Stamp(dir)
		if err := os.WriteFile(dir+"/"+name, []byte("1"), 0o666); err != nil {
			t.Fatal(err)
		} else if slices.Equal(Stamp(dir), before) == counts {
			t.Errorf("%s: want a new stamp: %v", name, counts)
		}
	}
}

func TestWorth(t *testing.T) {
	bounded, written := Worth{Default: 20, Bounded: true}, func(text string) []byte {
		if text == "" {
			return nil
		}
		return []byte(text)
	}
	for _, test := range []struct {
		worth             Worth
		score, multiplier string
		want              float64 // -1 for an error
	}{
		{bounded, "", "", 20}, {bounded, "0\n", "", 0}, {bounded, "", "0.25", 5}, {bounded, "21", "", -1}, {bounded, "", "1.5", -1}, {bounded, "1", "1", -1},
		{Worth{Required: true}, "", "", -1}, {Worth{}, "nan", "", -1}, {Worth{}, "-1", "", -1}, {Worth{Required: true}, "", "1", -1}, {Worth{Default: 1}, "", "0.5", 0.5}, {Worth{Default: 3, Fixed: true}, "9", "", 3},
	} {
		if got, err := test.worth.Of(written(test.score), written(test.multiplier)); (err != nil) != (test.want < 0) || err == nil && got != test.want {
			t.Errorf("%+v: got %v, %v", test, got, err)
		}
	}
}

func TestDefaultValidator(t *testing.T) {
	for _, test := range []struct {
		flags, answer, output string
		line                  int // 0 if it is right
	}{
		{"", "Yes 1\n", " yES\v\r\n1", 0}, {"", "a\nb\n", "a\n", 2}, {"", "a", "a\n\nb", 3}, {"", "1.0", "1", 1}, {"", "é", "É", 1}, {"", "[", "{", 1}, {"", "", "\x00", 1},
		{"case_sensitive", "Yes", "yes", 1}, {"space_change_sensitive", "a b\n", "A b\n", 0}, {"space_change_sensitive", "a b\n", "a b", 1},
		{"float_tolerance 1e-3", "0.0314 1000 x", "3.14e-2 1000.9 X", 0}, {"float_absolute_tolerance 1e-3", "1000", "1000.9", 1},
		{"float_relative_tolerance 1e-3", "0", "0.0001", 1}, {"float_tolerance 1", "1", "nan", 1}, {"float_tolerance 1", "1", "0x1", 1},
		{"float_tolerance 1", "0", "", 1}, {"float_tolerance 1", "inf", "INF", 0}, {"float_tolerance 1", "10", "1_0", 1},
	} {
		c, err := NewComparison(strings.Fields(test.flags))
		if message, line := c.Difference([]byte(test.answer), []byte(test.output)); err != nil || line != test.line || (message == "") != (line == 0) {
			t.Errorf("%+v: got %q on line %d, %v", test, message, line, err)
		}
	}
}

func TestSubmissionsAreHeldToTheirFolders(t *testing.T) {
	p := mustRead(t, "submissions/accepted/a.py", "", "submissions/other/b/b.c", "", "submissions/other/c.py", "", "submissions/wrong_answer/d.py", "",
		"submissions/partially_accepted/e.py", "", "submissions/time_limit_exceeded/f.py", "",
		"submissions/submissions.yaml", "other/{b,x}: {required: [TLE], entrypoint: b.c}")
	all, err := p.Submissions()
	if err != nil || len(all) != 6 || all[1].Main != "b.c" || all[2].HasExpectation() {
		t.Fatalf("got %+v, %v", all, err)
	}
	const ac, wa, tle = record.Accepted, record.WrongAnswer, record.TimeLimit
	for _, test := range []struct {
		submission  int
		first, then record.Verdict
		fits        bool
	}{{0, ac, ac, true}, {0, ac, wa, false}, {1, wa, tle, true}, {1, wa, wa, false}, {3, ac, wa, true}, {3, wa, wa, false}, {3, ac, ac, false},
		{4, wa, tle, true}, {4, wa, wa, false}, {5, ac, wa, true}, {5, wa, tle, true}, {5, tle, wa, false}, {5, ac, ac, false}, {5, wa, record.JudgeError, false}} {
		if err := p.Check(all[test.submission], []Run{{Verdict: test.first}, {Verdict: test.then}}, nil); (err == nil) != test.fits {
			t.Errorf("%+v: %v", test, err)
		}
	}
}

func TestEntrantsGetNoSecret(t *testing.T) {
	p := mustRead(t, "problem.yaml", modern+"type: interactive\nname: {en: A}", "data/sample", "1", "data/sample/1.interaction", "", "data/secret", "1",
		"output_validator/v.py", "", "submissions/accepted/a.py", "", "attachments/tool.py", "")
	for withValidator, want := range map[bool]string{
		false: "attachments/tool.py problem/data/sample/1.interaction problem/problem.yaml",
		true:  "attachments/tool.py problem/data/sample/1.ans problem/data/sample/1.in problem/data/sample/1.interaction problem/output_validator/v.py problem/problem.yaml",
	} {
		public, err := p.Public(withValidator)
		var names, again []string
		for _, f := range public {
			names, again = append(names, f.Name), append(again, strings.TrimPrefix(f.Name, "problem/"), string(f.Data))
		}
		if theirs := mustRead(t, again...); strings.Join(names, " ") != want || err != nil || theirs.Withheld == withValidator || !theirs.Interactive {
			t.Errorf("got %q, %v", names, err)
		}
	}
}

const hostileSVG = `<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" onload="a()"><script>a()</script><a href="x"><g/></a><rect width="1" fill="url(x)"/><text>&lt;b</text></svg>`

func TestAnImageIsOnlyAnImage(t *testing.T) {
	for written, want := range map[string]string{"<html><svg/></html>": "", "<svg>": "", "text": "",
		hostileSVG: `<svg xmlns="http://www.w3.org/2000/svg"><rect width="1"></rect><text>&lt;b</text></svg>`} {
		if got, _ := Image([]byte(written)); string(got) != want {
			t.Errorf("%s became %s", written, got)
		}
	}
}

func FuzzImage(f *testing.F) {
	f.Add([]byte(hostileSVG))
	f.Fuzz(func(t *testing.T, written []byte) {
		if safe, mediaType := Image(written); mediaType == "image/svg+xml" && (!bytes.HasPrefix(safe, []byte("<svg")) || bytes.Contains(safe, []byte("<script"))) {
			t.Errorf("got %s", safe)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(modern+"type: scoring\nname: {en: a}\nconstants: {a: {value: 1}}", "max_score: 50\nrequire_pass: sample", "score_aggregation: min", "accepted/*: {score: [1, 2]}")
	f.Add("type: scoring\nlimits: {memory: 1}", "range: 0 1\ngrader_flags: avg", "on_reject: continue", "")
	f.Fuzz(func(t *testing.T, meta, group, secret, submissions string) {
		p, err := read("problem.yaml", meta, "data/secret/a/testdata.yaml", group, "data/secret/testdata.yaml", secret, "data/secret/a", "1 b/2", "data/sample", "1",
			"submissions/submissions.yaml", submissions, "submissions/accepted/a.c", "")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "problem/") {
				t.Errorf("no file is named in %q", err)
			}
			return
		}
		if most, _ := p.Most(Secret); most != most {
			t.Error("the highest score is not a number")
		}
		p.Submissions()
		p.Public(false)
	})
}

func FuzzComparison(f *testing.F) {
	f.Add("Yes 1\n", "yes\t1")
	f.Fuzz(func(t *testing.T, answer, output string) {
		plain := func(text string) []string {
			lowered := []byte(text)
			for i, b := range lowered {
				if 'A' <= b && b <= 'Z' {
					lowered[i] += 'a' - 'A'
				}
			}
			return strings.FieldsFunc(string(lowered), func(r rune) bool { return strings.ContainsRune(" \t\n\v\f\r", r) })
		}
		c, _ := NewComparison(nil)
		if message, _ := c.Difference([]byte(answer), []byte(output)); (message == "") != slices.Equal(plain(answer), plain(output)) {
			t.Errorf("got %q", message)
		}
	})
}
