package bench

import (
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"runtime"
)

var cpuModel = regexp.MustCompile(`(?m)^model name\s*: (.+)$`)

// machine describes this computer. The host's name tells two alike apart, and
// is hashed because reports get published.
func machine() string {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo")
	if found := cpuModel.FindSubmatch(info); found != nil {
		processor = string(found[1])
	}
	host, _ := os.Hostname()
	hash := sha256.Sum256([]byte(host))
	return fmt.Sprintf("%s, %d cores, %s/%s, host %x", processor, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, hash[:4])
}
