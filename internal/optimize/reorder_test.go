package optimize_test

import (
	"math"
	"testing"

	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

// In this run, p0 has mesh 4, solve 2 and plot 10, and p1 has fetch 2 and check 6. Solve and check need the one licence.
// Check gets it first, so the run takes 2 + 6 + 2 + 10. Mesh is off that path. But once it takes less than fetch does,
// solve goes first.
func licensedProblem(t *testing.T, limitByName map[string]float64) *optimize.Problem {
	run := testrun.Read(t, testenv.Data("resources-v2.json"))
	types := run.Graph.Types(taskgraph.ByFunction)
	named := equalCosts(types, 0)
	for k := range types.Len() {
		named.Limit[k] = limitByName[types.Name(k)]
	}
	return optimize.NewProblem(replay.ModelOf(run, types), named, lp.Solver{})
}

func TestASearchThroughQueuesGainsByAnotherOrder(t *testing.T) {
	// In the recorded order the best is 2 + 6 + 2 + 5. With mesh tuned too, check waits for solve until 3, and takes 6.
	got := request{}.solve(t, licensedProblem(t, map[string]float64{"mesh": 0.75, "plot": 0.5}))
	if !testrun.Near(got.Makespan, 9) || got.Bound > 9 {
		t.Errorf("got %+v, want 9", got)
	}
}

func TestAGainByAnotherOrderCountsIfItSurvivesDisturbedTimes(t *testing.T) {
	// Mesh alone gives 1 + 2 + 10, a gain of 7 for the 3 that come off. Solve is then ready a whole 1 before check.
	p := licensedProblem(t, map[string]float64{"mesh": 0.75, "plot": 0.5})
	got := request{top: 1}.solve(t, p)
	if len(got.Changes) != 1 || p.Types().Name(got.Changes[0].Type) != "mesh" || !testrun.Near(got.Makespan, 13) {
		t.Errorf("got %+v, want 13 by mesh", got)
	}
}

func TestTheLuckOfAnOrderIsNoReasonToTune(t *testing.T) {
	// Mesh alone would give 1.999 + 2 + 10, but only as long as it ends before fetch does at 2. Plot gives 15.
	p := licensedProblem(t, map[string]float64{"mesh": 0.50025, "plot": 0.5})
	got := request{top: 1}.solve(t, p)
	if len(got.Changes) != 1 || p.Types().Name(got.Changes[0].Type) != "plot" || got.IsProved || got.Bound > 13.999 {
		t.Errorf("got %+v, want plot, and a bound of 13.999 at most", got)
	}
}

func TestAGoalThroughQueuesTakesJustEnough(t *testing.T) {
	p := licensedProblem(t, map[string]float64{"plot": 0.5})
	got := request{goal: 0.1}.solve(t, p)
	if len(got.Changes) != 1 || math.Abs(got.Changes[0].Share-0.2) > 1e-4 || got.Makespan > 18+1e-6 {
		t.Errorf("got %+v, want 18 by a fifth off plot", got)
	}
}

func TestBestByCountThroughQueues(t *testing.T) {
	best, err := licensedProblem(t, map[string]float64{"mesh": 0.75, "plot": 0.5}).BestByCount(t.Context(), optimize.AnyNumber)
	if err != nil || len(best.Selections) != 2 || best.Floor != 9 {
		t.Fatalf("got %+v, %v", best, err)
	}
	if !testrun.Near(best.Selections[0].Makespan, 13) || !testrun.Near(best.Selections[1].Makespan, 9) {
		t.Errorf("got %+v, want 13 and 9", best.Selections)
	}
}
