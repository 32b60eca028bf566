package standings

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/store/record"
)

// addItem adds to the entry's points, and records why.
func (s *Standing) addItem(points float64, format string, args ...any) {
	s.Items = append(s.Items, Item{roundPoints(points), fmt.Sprintf(format, args...)})
	s.Points = new(roundPoints(*s.Points + roundPoints(points)))
}

const disqualified = "disqualified"

// exclude takes away the points of a version that does not count.
func (s *Standing) exclude(reason string) {
	s.excluded, s.Incomplete = reason, s.Incomplete && s.undecided
	if s.Points != nil {
		s.Points, s.Items = new(0.0), nil
		s.addItem(0, "%s, so its runs do not count", reason)
	}
}

// cheatedByAdjustment reports whether only an adjustment, or a void maze, says that the entry cheated.
func (s *Standing) cheatedByAdjustment() bool {
	return s.cheated && !slices.ContainsFunc(s.Runs, func(r Run) bool { return r.Verdict == record.Cheated })
}

// ReasonInWords is Reason for a page: it says "wrong answer" for wrong_answer, and leaves names as they are.
func (s Standing) ReasonInWords() string {
	rest, found := strings.CutPrefix(s.Reason, s.failures())
	if !found {
		return s.Reason
	}
	return s.failuresWith(" ") + rest
}

// failures says which mazes an entry did not solve, by verdict.
func (s *Standing) failures() string { return s.failuresWith("_") }

// failuresWith is failures with a separator between the words of each verdict.
func (s *Standing) failuresWith(separator string) string {
	mazes := map[record.Verdict][]string{}
	for _, run := range s.Runs {
		mazes[run.Verdict] = append(mazes[run.Verdict], run.Maze)
	}
	var parts []string
	for _, run := range s.Runs {
		names, verdict := mazes[run.Verdict], strings.ReplaceAll(string(run.Verdict), "_", separator)
		delete(mazes, run.Verdict) // Each verdict is listed once.
		switch {
		case run.Verdict == record.Accepted || names == nil:
		case len(names) == len(s.Runs):
			parts = append(parts, verdict)
		case len(names) > 2:
			parts = append(parts, fmt.Sprintf("%s on %d mazes", verdict, len(names)))
		default:
			parts = append(parts, fmt.Sprintf("%s on %s", verdict, strings.Join(names, " and ")))
		}
	}
	return strings.Join(parts, ", ")
}

// roundPoints removes the error of binary fractions, so that 0.1 + 0.2 ties with 0.3. Adding 0 turns -0 into 0.
func roundPoints(points float64) float64 { return math.Round(points*1e6)/1e6 + 0 }

// FormatPoints formats points with no more decimals than they need.
func FormatPoints(points float64) string {
	return strconv.FormatFloat(roundPoints(points), 'f', -1, 64)
}
