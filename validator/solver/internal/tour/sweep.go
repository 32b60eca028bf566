package tour

import "slices"

// maxLoops is the most loops in a block that is worth trying to sweep.
const maxLoops = 200

// A partial is the cheapest choice of uses, so far, that leads to some front.
type partial struct {
	cost, previous int32
	use            uint8 // Of the latest corridor.
}

// sweep returns a shortest walk through the block, or nil if that needs too much
// work. Its cost depends on the block's loops and not on its stops, so it suits
// the corridor mazes on which spanning trees give a poor bound.
//
// A choice of uses is a walk if it is in one piece and only the walk's two ends
// have an odd number of steps. The sweep chooses corridor by corridor, and of
// all choices with the same front keeps the cheapest.
func sweep(b *block, work int64) []int32 {
	if b.loops() > maxLoops {
		return nil
	}
	n := newNetwork(b)
	if n.schedule(work/8) > work {
		return nil
	}
	lastCorridor := make([]int, len(n.junctions))
	for i, c := range n.corridors {
		lastCorridor[c.ends[0]], lastCorridor[c.ends[1]] = i, i
	}

	open := slices.Repeat([]int{none}, maxFront) // The junction in each slot of a front.
	fronts, layers := []front{{}}, [][]partial{{{}}}
	for i, c := range n.corridors {
		var ends [2]slot
		for side, j := range c.ends {
			if !slices.Contains(open, j) {
				free := slices.Index(open, none)
				if free < 0 {
					return nil
				}
				open[free] = j
			}
			v := n.junctions[j]
			ends[side] = slot{
				index: slices.Index(open, j), closes: lastCorridor[j] == i && (side == 1 || j != c.ends[1]),
				needed: n.isStop[v] || v == head || v == b.last, odd: (v == head) != (v == b.last), locked: v == b.locked,
			}
		}
		work -= int64(len(fronts)*len(c.uses)) * moveWork
		if work < 0 {
			return nil
		}
		var layer []partial
		fronts, layer = advance(fronts, layers[i], &c, ends)
		layers = append(layers, layer)
		for _, end := range ends {
			if end.closes {
				open[end.index] = none
			}
		}
	}

	// Only the finished front is left.
	chosen := make([]use, len(n.corridors))
	for i, at := len(chosen)-1, int32(0); i >= 0; i-- {
		p := layers[i+1][at]
		chosen[i], at = n.corridors[i].uses[p.use], p.previous
	}
	return n.walk(chosen)
}

// advance extends each partial by each use of a corridor.
func advance(fronts []front, partials []partial, c *corridor, ends [2]slot) (next []front, layer []partial) {
	known := make(map[front]int32, len(fronts))
	for i, before := range fronts {
		for k, u := range c.uses {
			f := before
			if !f.apply(u, ends) {
				continue
			}
			p := partial{partials[i].cost + c.cost(u), int32(i), uint8(k)}
			if at, ok := known[f]; !ok {
				known[f] = int32(len(next))
				next, layer = append(next, f), append(layer, p)
			} else if p.cost < layer[at].cost {
				layer[at] = p
			}
		}
	}
	return next, layer
}
