package need

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"testing"
)

// OwnCache runs a package's tests with an empty cache, which keeps their builds out of the user's.
// Such tests often wait for a clock or a process, so twice as many as there are cores run at a time.
func OwnCache(m *testing.M) int {
	cache, err := os.MkdirTemp("", "mazejudge-test-cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("XDG_CACHE_HOME", cache)
	flag.Set("test.parallel", fmt.Sprint(2*runtime.GOMAXPROCS(0))) // The command line is parsed later, and overrules this.
	return m.Run()
}
