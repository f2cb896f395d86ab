package garbage

import (
	"runtime/debug"
	"testing"
)

func TestTheLastCallerRestoresTheSetting(t *testing.T) {
	const usual = 77
	defer debug.SetGCPercent(debug.SetGCPercent(usual))

	first := CollectOften()
	second := CollectOften()
	first()
	between := debug.SetGCPercent(sparingPercent)
	second()
	if after := debug.SetGCPercent(usual); between != sparingPercent || after != usual {
		t.Errorf("got %d between the two, and %d after them", between, after)
	}
}
