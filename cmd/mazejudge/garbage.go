package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// smallHeap is the size below which garbage is left alone. Otherwise a
// quarter of a brief command goes into collecting it.
const smallHeap = 48 << 20

var (
	garbagePercent atomic.Int64
	pacing         sync.Once
)

// limitGarbage keeps garbage to a share of what is in use. By default it would double a large heap.
func limitGarbage(percent int) {
	garbagePercent.Store(int64(percent))
	pacing.Do(func() { pace(0) })
}

// pace sets the collector's next goal from the bytes in use, and is called again after each collection.
func pace(live int64) {
	const leastHeap = 4 << 20 // as the runtime counts it
	debug.SetGCPercent(int(max(garbagePercent.Load(), 100*smallHeap/max(live, leastHeap)-100)))
	runtime.AddCleanup(new([32]byte), func(sample []metrics.Sample) {
		metrics.Read(sample)
		pace(int64(sample[0].Value.Uint64()))
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
