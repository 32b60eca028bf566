package sandbox

import "testing"

func TestProbe(t *testing.T) {
	for _, l := range []Level{None, Namespaces, Landlock} {
		if _, err := Probe(l); err != nil {
			t.Error(l, err)
		}
	}
}
