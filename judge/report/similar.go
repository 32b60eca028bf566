package report

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mazejudge/mazejudge/judge/score/similarity"
)

// Similar writes the top pairs of a comparison, or all if top is 0.
func (p *Printer) Similar(c *similarity.Comparison, top int) {
	pairs := c.Top(top)
	if p.format == JSON {
		p.pairsAsJSON(pairs)
		return
	}
	if len(pairs) == 0 && p.format != CSV {
		p.Line("There is no pair of entries to compare.")
		return
	}
	places := 2
	if p.format == CSV {
		places = 4
	}
	t := new(Table).left("a", "b").right("score").left("evidence")
	for _, pair := range pairs {
		t.add(pair.A, pair.B, fmt.Sprintf("%.*f", places, pair.Score), strings.Join(pair.Evidence, "; "))
	}
	p.table(t)
	scores := c.Scores()
	if scores.Pairs() > 0 {
		p.Line("")
		p.Line("%d of %s; the median score is %.2f.", len(pairs), count(scores.Pairs(), "pair"), scores.Median())
		p.Line("A score is evidence, not a verdict: read the pair with --out pairs.html.")
	}
}

// pairsAsJSON encodes one pair at a time, since a large class has half a million.
func (p *Printer) pairsAsJSON(pairs []similarity.Pair) {
	fmt.Fprint(p.w, `{"pairs": [`)
	separator := ""
	for _, pair := range pairs {
		line, err := json.Marshal(pair)
		p.check(err)
		fmt.Fprintf(p.w, "%s\n  %s", separator, line)
		separator = ","
	}
	fmt.Fprintln(p.w, "\n]}")
}
