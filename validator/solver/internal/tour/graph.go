package tour

// none stands for a missing vertex.
const none = -1

// A Graph lists each vertex's neighbours, padded with -1. It must be symmetric
// and bipartite, as any part of a grid is.
type Graph [][4]int32
