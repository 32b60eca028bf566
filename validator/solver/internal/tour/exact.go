package tour

import "math/bits"

// exactOrder returns a shortest order and its length, by the dynamic programme
// of Held and Karp. Time and memory double with each stop: 20 take 80 MiB.
func (d *distances) exactOrder() (order []int32, length int) {
	stops := d.n - 2 // Stop i is place i+1.

	// shortest[set*stops+i] is the length of the best way from the first place
	// through the set of stops that ends at i, which is one of them.
	shortest := make([]int32, stops<<stops)

	// via returns the best way through a set of stops and on to a place: its
	// length, and the last stop of the set.
	via := func(set uint, place int) (length int32, stop int) {
		toPlace := d.table[place*d.n:][:d.n]
		if set == 0 {
			return toPlace[0], none
		}
		ways := shortest[int(set)*stops:][:stops]
		// The stop rides in the low bits, which spares the loop a branch.
		best := int64(far) << 8
		for rest := set; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros(rest)
			best = min(best, int64(ways[i]+toPlace[i+1])<<8|int64(i))
		}
		return int32(best >> 8), int(best & 0xFF)
	}

	all := uint(1)<<stops - 1
	for set := uint(1); set <= all; set++ {
		for rest := set; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros(rest)
			shortest[int(set)*stops+i], _ = via(set&^(1<<i), i+1)
		}
	}

	order = make([]int32, d.n)
	order[d.n-1] = int32(d.n - 1)
	for set, i := all, stops; i > 0; i-- {
		_, stop := via(set, int(order[i+1]))
		order[i] = int32(stop + 1)
		set &^= 1 << stop
	}
	return order, d.length(order)
}
