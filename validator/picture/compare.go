package picture

// Compare finds where the path of s leaves the optimum. A scene that cannot be drawn has no comparison.
func Compare(s Scene) Comparison { return new(Comparer).Compare(s) }

// A Comparer is faster than Compare for many scenes of one maze, which must not change meanwhile.
// The zero value is ready for use, by one goroutine.
type Comparer struct{ toEnd distanceMap }

// Compare is as the function of that name.
func (c *Comparer) Compare(s Scene) Comparison {
	if s.check() != nil {
		return Comparison{}
	}
	s.toEnd = &c.toEnd
	return compare(s)
}
