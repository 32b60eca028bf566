package validator

// splice joins pieces of the cover wherever two run side by side, by turning a
// pair of parallel links through a right angle. It returns the number of pieces
// left, and leaves them in s.piece.
func (s *pathSearch) splice() (pieces int) {
	pieces = len(s.piece.Reset())
	for v, set := range s.links {
		for _, side := range [...]uint8{sideNorth, sideWest} {
			if set.used>>side&1 == 1 && s.piece.Unite(int32(v), s.next[v][side]) {
				pieces--
			}
		}
	}
	s.effort -= len(s.links)

	for before := 0; pieces != before && pieces > 1 && s.effort >= 0; s.effort -= len(s.links) {
		before = pieces
		for v := range int32(len(s.links)) {
			if s.turn(v, sideEast, sideSouth) || s.turn(v, sideSouth, sideEast) {
				pieces--
			}
		}
	}
	return pieces
}

// turn splices the square whose top left mark is v, if its two links that run
// along belong to different pieces. They are replaced by the two that run across.
func (s *pathSearch) turn(v int32, along, across uint8) bool {
	if !s.removable(link{v, along}) || !s.addable(link{v, across}) {
		return false
	}
	ahead, beside := s.next[v][along], s.next[v][across]
	if !s.removable(link{beside, along}) || !s.addable(link{ahead, across}) || !s.piece.Unite(v, beside) {
		return false
	}
	for _, l := range [...]link{{v, along}, {beside, along}, {v, across}, {ahead, across}} {
		s.flip(l, linkSet{used: 1})
	}
	return true
}

func (s *pathSearch) removable(l link) bool {
	return (s.links[l.from].used&^s.links[l.from].kept)>>l.side&1 == 1
}

func (s *pathSearch) addable(l link) bool {
	return (s.links[l.from].open&^s.links[l.from].used)>>l.side&1 == 1
}

// tightestRing returns links of which any cover without rings must drop one.
// A ring needs a link to the outside, and the mark that gains it gives up a link
// of the ring; the ring that has the fewest ways to do so is the one to try.
func (s *pathSearch) tightestRing() []link {
	ways := make(map[int32][]link)
	path := s.piece.Find(s.start)
	var rings []int32
	for v := range int32(len(s.links)) {
		ring := s.piece.Find(v)
		if ring == path {
			continue
		}
		if ring == v {
			rings = append(rings, ring)
		}
		for _, side := range [...]uint8{sideEast, sideSouth} {
			l, w := link{v, side}, s.next[v][side]
			if s.removable(l) && s.hasSpare(v) && s.hasSpare(w) && (s.facesOut(v) || s.facesOut(w)) {
				ways[ring] = append(ways[ring], l)
			}
		}
	}
	s.effort -= 2 * len(s.links)

	tightest := ways[rings[0]]
	for _, ring := range rings {
		if len(ways[ring]) < len(tightest) {
			tightest = ways[ring]
		}
	}
	return tightest
}

func (s *pathSearch) hasSpare(v int32) bool { return s.links[v].open != s.links[v].used }

// facesOut reports whether v could be linked to another piece.
func (s *pathSearch) facesOut(v int32) bool {
	for side, w := range s.next[v] {
		if s.addable(link{v, uint8(side)}) && s.piece.Find(w) != s.piece.Find(v) {
			return true
		}
	}
	return false
}
