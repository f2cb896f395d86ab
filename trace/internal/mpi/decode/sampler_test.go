package decode_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func TestTimeIsDividedAmongSamples(t *testing.T) {
	for text, want := range map[string]string{
		"8 fffg":         "map[f:6 g:2]",
		"8":              "map[main:8]",
		"8 z":            "map[main:8]",
		"8 f; 8; 8; 8 g": "map[f:16 g:16]",
		"1 f; 1; 64 ggg": "map[f:2 g:64]",
	} {
		times := mpitest.Totals(mpitest.Sampled(t, text), taskgraph.ByFunction)
		for name, time := range times {
			times[name] = math.Round(time*1e4) / 1e4
		}
		if got := fmt.Sprint(times); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestSamplesArePooledOnlyWhereStretchesAreAlike(t *testing.T) {
	// One sample cannot show that a stretch is all f, so each is half f, and half the run goes.
	if got := mpitest.Without(t, mpitest.Sampled(t, "8 f; 8 g", "8 g; 8 f"), "f"); math.Abs(got-8) > 1e-4 {
		t.Errorf("with single samples: got %v", got)
	}
	// Here they show that, and one rank is always in g.
	if got := mpitest.Without(t, mpitest.Sampled(t, "8 ffff; 8 gggg", "8 gggg; 8 ffff"), "f"); math.Abs(got-16) > 1e-4 {
		t.Errorf("with pure stretches: got %v", got)
	}
}
