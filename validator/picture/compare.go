package picture

// Compare finds where the path of s leaves the optimum. A scene that cannot be drawn has no comparison.
func Compare(s Scene) Comparison {
	if s.check() != nil {
		return Comparison{}
	}
	return compare(s)
}
