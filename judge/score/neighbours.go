package score

import "fmt"

// A CloseCall is two neighbours on a leaderboard whose order the mazes do not establish.
type CloseCall struct {
	Above string `json:"above"`
	Below string `json:"below"`
	// Result is that of Above against Below. It is Worse if Above leads by its totals, but is behind maze by maze.
	Result      Finding `json:"result"`
	MazesNeeded int     `json:"mazes_needed,omitempty"`
}

// WithCloseCalls returns the board with its CloseCalls. They change no rank.
func (b Board) WithCloseCalls() Board {
	b.CloseCalls = nil
	for i := 1; i < len(b.Standings); i++ {
		above, below := &b.Standings[i-1], &b.Standings[i]
		if below.Rank == nil || above.Incomplete || below.Incomplete || above.Solved+below.Solved == 0 {
			continue
		}
		if call := b.Kind.closeCall(above, below); call.Result != Better {
			b.CloseCalls = append(b.CloseCalls, call)
		}
	}
	return b
}

// closeCall asks what other mazes would show, so unlike in a gate, one failure more does not decide.
func (r Rules) closeCall(above, below *Standing) CloseCall {
	var d Difference
	for i, result := range above.Results {
		d.add(r, result, below.Results[i])
	}
	call, evidence := CloseCall{Above: above.Entry, Below: below.Entry, Result: Same}, d.evidence(falseAlarms)
	// Where scores earn the points, they can outweigh the mazes solved.
	if r.HigherIsBetter() && r.Groups != nil && finding(d.logRatios.interval(falseAlarms)) == Better {
		evidence = d.logRatios
	}
	if evidence.nonzero+d.NewlyFailed > 0 {
		call.Result = finding(evidence.interval(falseAlarms))
	}
	if call.Result == Undecided {
		call.MazesNeeded = evidence.needed(falseAlarms)
	}
	return call
}

// DescribeCloseCalls returns a sentence for each call, or for each run of entries that have the same results.
func DescribeCloseCalls(calls []CloseCall) (sentences []string) {
	for i := 0; i < len(calls); i++ {
		c := calls[i]
		names, remark := []string{c.Above, c.Below}, "they are level on average"
		switch {
		case c.Result == Same:
			for ; i+1 < len(calls) && calls[i+1].Result == Same && calls[i+1].Above == calls[i].Below; i++ {
				names = append(names, calls[i+1].Below)
			}
			remark = "the same result on every maze"
		case c.Result == Worse:
			remark = "the order is in doubt, since maze by maze the second does better"
		case c.MazesNeeded > 0:
			remark = fmt.Sprintf("it would take about %d mazes", c.MazesNeeded)
		}
		if len(names) > 4 {
			names = []string{names[0], fmt.Sprint("the next ", len(names)-1)}
		}
		sentences = append(sentences, listOf(names)+": "+remark)
	}
	return sentences
}
