package similarity_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge/score/similarity"
)

func TestADisguisedCopyComesFirst(t *testing.T) {
	for seed := range uint64(4) {
		r := seeded(seed)
		original := newSketch(r, 300)
		copies := map[string]struct {
			source string
			least  float64
		}{
			"reordered": {original.disguise(r, 0), 0.95},
			"edited":    {original.disguise(r, 0.3), 0.4},
			"padded":    {original.disguise(r, 0) + newSketch(r, 900).String(), 0.95},
			"half":      {original[:10].disguise(r, 0) + newSketch(r, 150).String(), 0.4},
		}
		others := append(class(r, 1+5*int(seed), 300, ""), entry("original", "c", original.String()))
		for name, copied := range copies {
			top := compare(t, append(others, entry("copy", "c", copied.source))).Top(2)
			if top[0].A != "copy" || top[0].B != "original" || top[0].Score < copied.least || top[0].Score < top[1].Score+0.1 {
				t.Errorf("seed %d, %s: %+v", seed, name, top)
			}
		}
	}
}

func TestTheStarterCountsForNothing(t *testing.T) {
	r := seeded(1)
	starter := newSketch(r, 300)
	entries := append(class(r, 10, 30, ""), entry("same", "c", starter.String()), entry("same too", "c", starter.String()),
		entry("a", "c", starter.String()+newSketch(r, 30).String()), entry("b", "c", starter.disguise(r, 0)+newSketch(r, 30).String()))
	if p := find(t, compare(t, entries), "a", "b"); p.Score < 0.6 {
		t.Fatalf("with no starter given, the pair scores only %v", p.Score)
	}
	c := compare(t, entries, similarity.File{Text: starter.String()})
	if p := find(t, c, "a", "b"); p.Score > 0.15 {
		t.Errorf("entries that share only the starter score %v", p.Score)
	}
	if p := find(t, c, "same", "same too"); p.Score != 0 || len(p.Evidence) != 0 {
		t.Errorf("unchanged starters give %+v", p)
	}
}

func TestWhatMostOfATermSharesCountsForNothing(t *testing.T) {
	r := seeded(1)
	entries := class(r, 9, 90, newSketch(r, 150).String())
	for i, e := range class(r, 35, 150, "") {
		e.Name = "other " + e.Name
		if i >= 4 {
			e.Term = "past"
		}
		entries = append(entries, e)
	}
	if p := find(t, compare(t, entries), "7", "8"); p.Score > 0.1 {
		t.Errorf("code that 9 of 13 have scores %v", p.Score)
	}
	if p := find(t, compare(t, entries[1:]), "7", "8"); p.Score < 0.3 {
		t.Errorf("code that 8 of 12 have scores only %v", p.Score)
	}
}

func TestCopiesShowWhateverTheirShareOfTheClass(t *testing.T) {
	r := seeded(1)
	for _, c := range []struct{ copies, size, lines int }{
		{2, 2, 15}, {4, 4, 60}, {4, 7, 15}, {4, 7, 150}, {6, 7, 60}, {7, 7, 60}, {20, 40, 30}, {30, 40, 30}, {40, 40, 30},
	} {
		original := newSketch(r, c.lines)
		for name, copier := range map[string]struct {
			source func() string
			least  float64
		}{
			"identical": {original.String, 1},
			"reordered": {func() string { return original.disguise(r, 0) }, 0.8},
			"extended":  {func() string { return original.String() + statement(r) }, 0.5},
		} {
			entries := class(r, c.size-c.copies, c.lines, "")
			for i := range c.copies {
				entries = append(entries, entry(fmt.Sprint("copy ", i), "c", copier.source()))
			}
			comparison := compare(t, entries)
			top := comparison.Top(c.copies * (c.copies - 1) / 2)
			for _, p := range top {
				if !strings.HasPrefix(p.A, "copy") || p.Score < copier.least {
					t.Fatalf("%+v, %s: %+v", c, name, p)
				}
			}
			listing, _ := comparison.Listings(top[0])
			if !slices.ContainsFunc(listing.Passages, func(p similarity.Passage) bool { return p.Match > 0 }) {
				t.Errorf("%+v, %s: no match is marked", c, name)
			}
		}
	}
}

func TestAHelperFileDoesNotCrowdOutCopies(t *testing.T) {
	for _, c := range []struct{ includers, alone, lines int }{{2, 1, 30}, {3, 1, 60}, {8, 7, 45}, {14, 2, 30}} {
		r := seeded(1)
		helper, original := newSketch(r, c.lines).String(), newSketch(r, 150)
		entries := append(class(r, 16, 150, ""), entry("original", "c", original.String()), entry("copy", "c", original.disguise(r, 0.3)))
		for i := range c.includers {
			entries[i].Files = append(entries[i].Files, similarity.File{Name: "helper", Text: helper})
		}
		for i := range c.alone {
			entries = append(entries, entry(fmt.Sprint("helper ", i), "c", helper))
		}
		if top := compare(t, entries).Top(2); top[0].A != "copy" || top[0].B != "original" || top[1].Score > 0.35 {
			t.Errorf("%+v: %+v", c, top)
		}
	}
}

func TestAPublishedSolutionIsNeverTakenForGivenCode(t *testing.T) {
	r := seeded(1)
	solution := entry("solution", "c", newSketch(r, 60).String())
	solution.Term, solution.Solution = "published", true
	entries := append(class(r, 8, 60, solution.Files[0].Text), entry("honest", "c", newSketch(r, 60).String()), solution)
	c := compare(t, entries)
	if copied, honest := find(t, c, "0", "solution"), find(t, c, "honest", "solution"); copied.Score < 0.9 || honest.Score > 0.2 {
		t.Errorf("a padded copy gives %+v, and other work %+v", copied, honest)
	}
}

func TestPastEntriesArePairedOnlyWithPresentOnes(t *testing.T) {
	r := seeded(1)
	old := newSketch(r, 100)
	past := func(name string) similarity.Entry {
		e := entry(name, "c", old.String())
		e.Term = "2025"
		return e
	}
	c := compare(t, append(class(r, 3, 100, ""), past("a"), past("b"), entry("z", "c", old.disguise(r, 0))))
	all := c.Top(0)
	if want := 6 + 4*2; len(all) != want || c.Scores().Pairs() != want {
		t.Fatalf("%d pairs and %d scores, want %d", len(all), c.Scores().Pairs(), want)
	}
	if got := all[0].A + all[0].B + all[1].A + all[1].B; got != "zazb" {
		t.Errorf("the first pairs are %+v", all[:2])
	}
}

func TestALargeClassIsScoredAsItsPairsSay(t *testing.T) {
	r := seeded(1)
	original := newSketch(r, 100)
	c := compare(t, append(class(r, 200, 100, ""), entry("y", "c", original.String()), entry("z", "c", original.String())))
	all, scores := c.Top(0), c.Scores()
	if top := all[0]; top.A != "y" || top.Score != 1 || all[1].Score > 0.5 {
		t.Errorf("the first pairs are %+v", all[:2])
	}
	middle := all[(len(all)-1)/2].Score
	higher := slices.IndexFunc(all, func(p similarity.Pair) bool { return p.Score < middle })
	if scores.Pairs() != len(all) || scores.Median() != middle || scores.AtLeast(middle) != higher || scores.AtLeast(1) != 1 {
		t.Errorf("%d pairs with the median %v, which %d reach; want %d, %v and %d", scores.Pairs(), scores.Median(), scores.AtLeast(middle), len(all), middle, higher)
	}
}

func TestTheOrderOfEntriesDoesNotMatter(t *testing.T) {
	entries := class(seeded(1), 12, 45, "")
	want := compare(t, entries).Top(0)
	slices.Reverse(entries)
	if got := compare(t, entries).Top(0); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDetours(t *testing.T) {
	// Each word is an entry and each letter its answer to a maze: . is a shortest one, and - none.
	for answers, want := range map[string]string{
		"aaa aaa bbb ccc":                  "0 1 0.4375 the same needless detours on 3 mazes, like no other entry",
		"a.a-a a.aaa bbbbb":                "0 1 0.4375 the same needless detours on 3 mazes, like no other entry",
		"aa aa aa bb cc dd":                "0 1 0.1875 the same needless detours on 2 mazes, like one other entry",
		"aaaz aaaz bbbz cccz":              "0 1 0.4688 the same needless detours on 4 mazes, like no other entry",
		"... ... bbb":                      "", // no detour
		"a.. a.. bbb":                      "", // one may be chance
		"aaaa aaab ccc":                    "", // not on every maze
		"aaaa aaa. ccc":                    "",
		"aa aa aa aa bb cc dd ee ff":       "", // a textbook method
		"aa aa aa bb -- --":                "", // most of a small class
		"aaaaa aaaaa aaa-- aaa-- bb cc dd": "", // a textbook method, which two carry further
	} {
		var entries []similarity.Entry
		for i, word := range strings.Fields(answers) {
			e := similarity.Entry{Name: fmt.Sprint(i)}
			for _, letter := range word {
				answer, special := map[rune]similarity.Answer{'.': similarity.Shortest, '-': similarity.Unsolved}[letter]
				if !special {
					answer = similarity.Answer(letter)
				}
				e.Answers = append(e.Answers, answer)
			}
			entries = append(entries, e)
		}
		got := ""
		if p := compare(t, entries).Top(1)[0]; p.Score > 0 {
			got = fmt.Sprintf("%s %s %v %s", p.A, p.B, p.Score, strings.Join(p.Evidence, ";"))
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", answers, got, want)
		}
	}
}

func TestListingsMarkMovedCodeAndTheStarter(t *testing.T) {
	const (
		starter = "int main(int argc, char **argv) { FILE *in = fopen(argv[1], \"r\"); if (!in) return 1; fclose(in)"
		first   = "double half(double x) { while (x > 7.5) x /= 2; return x"
		second  = "void show(long *v) { for (; *v; v++) printf(\"%ld\", *v)"
	)
	a := entry("a", "c", starter+"\n"+first+"\n"+second)
	b := similarity.Entry{Name: "b", Language: "c", Files: []similarity.File{{Text: "// mine\n" + second}, {Text: "enum e;" + first}}}
	c := compare(t, []similarity.Entry{a, b}, similarity.File{Text: starter})
	marked := func(l similarity.Listing) (got []string) {
		for _, p := range l.Passages {
			got = append(got, fmt.Sprint(p.Match, " ", l.Files[p.File].Text[p.Start:p.End]))
		}
		return got
	}
	x, y := c.Listings(c.Top(1)[0])
	if got, want := marked(x), []string{"0 " + starter, "1 " + first, "2 " + second}; !slices.Equal(got, want) {
		t.Errorf("a has %q, want %q", got, want)
	}
	if got, want := marked(y), []string{"2 " + second, "1 " + first}; !slices.Equal(got, want) {
		t.Errorf("b has %q, want %q", got, want)
	}
}

// Work that grew with the square of a source's size would outlast the time limit of the tests.
func TestHostileSourcesEnd(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads 25 MB of sources")
	}
	for language, units := range map[string][]string{
		"c": {"a ", "(", `"\`, "/* ", "\xff"}, "perl": {"/[", "\n=pod", " #/"}, "sed": {"t"},
		"javascript": {"const (\n", "import (\n", "a."}, "rust": {"'a", "1."}, "python": {`"""\`},
	} {
		for _, unit := range units {
			source := strings.Repeat(unit, 1<<19)
			c := compare(t, []similarity.Entry{entry("a", language, source), entry("b", language, "x "+source)})
			if unit == "a " && !slices.Contains(c.Warnings, "a: only its first 50000 tokens are compared") {
				t.Errorf("the warnings are %q", c.Warnings)
			}
			c.Listings(c.Top(1)[0])
		}
	}
}

func TestCompareCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := similarity.Compare(ctx, class(seeded(1), 2, 30, ""), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzCompare(f *testing.F) {
	for language, s := range samples {
		f.Add(language, s.source, s.comment+s.source)
	}
	f.Fuzz(func(t *testing.T, language, a, b string) {
		c := compare(t, []similarity.Entry{entry("a", language, a), entry("b", language, b)})
		p := c.Top(1)[0]
		if !(p.Score >= 0 && p.Score <= 1) {
			t.Errorf("the score is %v", p.Score)
		}
		x, y := c.Listings(p)
		for _, l := range []similarity.Listing{x, y} {
			end := 0
			for _, passage := range l.Passages {
				if passage.Start < end || passage.End <= passage.Start || passage.End > len(l.Files[0].Text) {
					t.Fatalf("the passages are %v", l.Passages)
				}
				end = passage.End
			}
		}
	})
}
