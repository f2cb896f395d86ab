package decode_test

import (
	"fmt"
	"math"
	"strings"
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

func TestALibraryCountsForTheLineThatCallsIt(t *testing.T) {
	run := mpitest.Sampled(t, "8 ammb; 8 ammb")
	for by, want := range map[taskgraph.By]string{
		taskgraph.ByFunction: "map[f:16]",
		taskgraph.BySegment:  "map[f#1:16]",
		taskgraph.ByLine:     "map[app.c:10:12 app.c:20:4]",
	} {
		if got := fmt.Sprint(mpitest.Totals(run, by)); got != want {
			t.Errorf("by %d: got %s, want %s", by, got, want)
		}
	}
}

func TestAFunctionOfManyRareLinesHasItsShareOfEveryStretch(t *testing.T) {
	// On both ranks half of 52 single samples fall in g, each in another line. So g is half of each stretch on both.
	var inTurns, inHalves []string
	for letter := 'A'; letter <= 'Z'; letter++ {
		inTurns = append(inTurns, "1 "+string(letter), "1 f")
		inHalves = append([]string{"1 " + string(letter)}, append(inHalves, "1 f")...)
	}
	run := mpitest.Sampled(t, strings.Join(inTurns, ";"), strings.Join(inHalves, ";"))
	if got := mpitest.Without(t, run, "g"); math.Abs(got-26) > 1e-4 {
		t.Errorf("without g, the run of 52 s takes %v", got)
	}
	if got := mpitest.Totals(run, taskgraph.ByLine)["app.c:113"]; math.Abs(got-2) > 1e-4 {
		t.Errorf("a line with a sample on each rank has %v s", got)
	}
}
