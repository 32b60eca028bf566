package generator

// fill lays out the region. Clearings is the number of open areas to cut into a
// maze of corridors.
func (p region) fill(r *random, a Algorithm, loops share, clearings int) {
	switch {
	case p.tooSmall():
		p.scatter(r, loops)
	case a == Pillars:
		p.pillars(r, loops)
	case a == Caves:
		p.caves(r, loops)
	default:
		l := newLattice((p.rows+1)/2, (p.cols+1)/2)
		carvers[a](l, r)
		l.addLoops(r, loops)
		l.addClearings(r, clearings)
		l.draw(r, p)
	}
}

// carvers holds the families that are carved into a lattice.
var carvers = map[Algorithm]func(*lattice, *random){
	Backtracker: (*lattice).backtrack,
	Prim:        (*lattice).prim,
	Kruskal:     (*lattice).kruskal,
	Wilson:      (*lattice).wilson,
	Division:    func(l *lattice, r *random) { l.divide(r, area{0, 0, l.rows, l.cols}, 1) },
	Rooms: func(l *lattice, r *random) {
		l.divide(r, area{0, 0, l.rows, l.cols}, min(6, max(l.rows, l.cols)-1))
	},
}
