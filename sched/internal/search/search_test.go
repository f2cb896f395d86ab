package search_test

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/sched/internal/coretest"
	"github.com/pathtune/pathtune/sched/internal/schedtest"
	"github.com/pathtune/pathtune/sched/internal/search"
)

// Taking the longest first gives 3 + 2 + 2 on one processor. The optimum has 3 + 3 on one, and 2 + 2 + 2 on the other.
func TestAnnealingFindsWhatNoListDoes(t *testing.T) {
	p := coretest.New(2, 3, 3, 2, 2, 2)
	if got := search.BestOfList(t.Context(), p, 0); got.Makespan != 7 || got.IsProved() {
		t.Errorf("the lists give %+v, want 7", got)
	}
	if got := search.Best(t.Context(), p, 0); got.Makespan != 6 || !got.IsProved() {
		t.Errorf("annealing gives %+v, want 6", got)
	}
}

// Each list starts the two sources side by side, and then has to pay for one of the edges.
func TestHeavyEdgesKeepAllOnOneProcessor(t *testing.T) {
	p := coretest.New(2, 1, 1, 1)
	coretest.Connect(p, 0, 2, 10)
	coretest.Connect(p, 1, 2, 10)
	if got := search.BestOfList(t.Context(), p, 0).Makespan; got != 3 {
		t.Errorf("got %v, want 3", got)
	}
}

func TestBestAgainstBruteForce(t *testing.T) {
	cases, reached := 0, 0
	testenv.Check(t, 100, func(t *rapid.T) {
		p := coretest.Draw(t, 6, coretest.DrawEvenly(t, 2, 3, "processors"))
		got, optimum := search.Best(t.Context(), p, 0), coretest.Optimum(p)
		if got.Makespan < optimum-1e-9 || got.Makespan > search.BestOfList(t.Context(), p, 0).Makespan {
			t.Fatalf("got %+v, and the optimum is %v", got, optimum)
		}
		cases++
		if got.Makespan < optimum+1e-9 {
			reached++
		}
	})
	if reached < cases*9/10 {
		t.Errorf("only %d of %d are optimal", reached, cases)
	}
}

func TestBestIsSeededAndBeatsEveryHeuristic(t *testing.T) {
	w, platform := schedtest.Layered(1, 25), sched.Uniform(3)
	best := schedtest.Run(t, w, platform, "")
	if again := schedtest.Run(t, w, platform, "best"); !reflect.DeepEqual(best, again) {
		t.Error("the same seed gave two schedules")
	}
	for _, algorithm := range sched.Algorithms(sched.Sequential) {
		if algorithm == "best" || algorithm == "exact" {
			continue
		}
		if other := schedtest.Run(t, w, platform, algorithm); other.Makespan <= best.Makespan {
			t.Errorf("%s takes %v, and best %v", algorithm, other.Makespan, best.Makespan)
		}
	}
}
