package need

import (
	"os"
	"testing"
)

// OwnCache runs a package's tests with an empty cache, which keeps their builds out of the user's.
func OwnCache(m *testing.M) int {
	cache, err := os.MkdirTemp("", "mazejudge-test-cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("XDG_CACHE_HOME", cache)
	return m.Run()
}
