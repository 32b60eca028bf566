package sandbox

import "testing"

func TestProbe(t *testing.T) {
	if _, err := Probe(None); err != nil {
		t.Fatal(err)
	}
}
