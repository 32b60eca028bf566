package sandbox

import (
	"os"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// FreeMemory returns the bytes of memory that are available, or 0 if unknown.
// In a container /proc/meminfo describes the host, so the cgroup's limit counts too.
func FreeMemory() int64 {
	meminfo, _ := os.ReadFile("/proc/meminfo")
	return freeWithin(meminfo, memlimit.FromCgroup)
}

func freeWithin(meminfo []byte, cgroupLimit func() (uint64, error)) int64 {
	free := sizeField(meminfo, "MemAvailable")
	limit, err := cgroupLimit()
	if err == nil && (free == 0 || limit < uint64(free)) {
		return int64(limit)
	}
	return free
}
