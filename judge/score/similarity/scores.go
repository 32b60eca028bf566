package similarity

// scoreSteps is into how many steps the scores from 0 to 1 are rounded.
const scoreSteps = 10_000

// Scores says how the scores of all pairs are distributed.
type Scores struct {
	below [scoreSteps + 2]int // how many pairs lie below each step
}

// Scores returns the distribution of the pairs' scores.
func (c *Comparison) Scores() *Scores {
	s := new(Scores)
	for a := range c.present {
		for b := a + 1; b < len(c.entries); b++ {
			s.below[stepOf(c.pair(a, b).score())+1]++
		}
	}
	for step := range scoreSteps + 1 {
		s.below[step+1] += s.below[step]
	}
	return s
}

func stepOf(share float64) int { return int(share*scoreSteps + 0.5) }

func round(share float64) float64 { return float64(stepOf(share)) / scoreSteps }

// Pairs returns the number of pairs.
func (s *Scores) Pairs() int { return s.below[scoreSteps+1] }

// AtLeast returns the number of pairs with a score or a higher one.
func (s *Scores) AtLeast(score float64) int {
	return s.Pairs() - s.below[min(stepOf(score), scoreSteps+1)]
}

// Median returns the median score, or 0 without pairs.
func (s *Scores) Median() float64 {
	for step := range scoreSteps + 1 {
		if s.below[step+1] > s.Pairs()/2 {
			return float64(step) / scoreSteps
		}
	}
	return 0
}
