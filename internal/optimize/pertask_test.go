package optimize_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

func eightyTasks(t *testing.T) replay.Model {
	return modelOf(mpiGraph(t, synth.MPI{Ranks: 5, Roles: 2, Steps: 15, Functions: 6, Barrier: 5, Jitter: 0.5, Seed: 1}), taskgraph.ByTask)
}

func TestManyTasksAreTunedNoFurtherThanPays(t *testing.T) {
	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		model := eightyTasks(t)
		p := equalProblem(model, 0.3, solver)
		got := request{}.solve(t, p)
		shares := got.Changes.Shares(model.Types())
		if floor := model.Makespan(p.Limits()); math.Abs(model.Makespan(shares)-floor) > 1e-10 || got.Untrimmed != nil {
			t.Fatalf("got %+v, want %v", got, floor)
		}

		for _, change := range got.Changes {
			halved := slices.Clone(shares)
			halved[change.Type] /= 2
			if model.Makespan(halved) < got.Makespan+1e-12 {
				t.Errorf("half of %+v does as well", change)
			}
		}
	})
}

func TestTheWholeGraphAgreesWithThePool(t *testing.T) {
	for _, r := range []request{{budget: 300}, {goal: 0.1}} {
		p := equalProblem(eightyTasks(t), 0.3, testenv.CLP(t))
		whole := r.solve(t, p)
		r.top = 79 // a top that is never reached sends the same problem through the pool
		pooled := r.solve(t, equalProblem(eightyTasks(t), 0.3, testenv.CLP(t)))
		if math.Abs(whole.Makespan-pooled.Makespan) > 1e-8 || math.Abs(p.Effort(whole.Changes...)-p.Effort(pooled.Changes...)) > 1e-3 {
			t.Errorf("the whole graph gives %+v, and the pool %+v", whole, pooled)
		}
	}
}

// Seventy tasks of 10 in a row have a fixed rival of 697, and only one of them is cheap to tune.
func TestALongPathIsTunedWhereItIsCheap(t *testing.T) {
	tasks := `{"id": "rival", "duration": 697}`
	for i := range 70 {
		tasks += fmt.Sprintf(`, {"id": "t%d", "duration": 10, "processor": 0}`, i)
	}
	model := modelOf(testrun.Parse(t, `{"pathtune": 1, "tasks": [`+tasks+`]}`).Graph, taskgraph.ByFunction)
	uneven := equalCosts(model.Types(), 0.3)
	for k := range model.Types().Len() {
		switch model.Types().Name(k) {
		case "rival":
			uneven.Limit[k] = 0
		case "t12":
		default:
			uneven.Effort[k] = 1000
		}
	}

	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		for _, r := range []request{{rounds: 1}, {}} {
			p := optimize.NewProblem(model, uneven, solver)
			got := r.solve(t, p)
			if !testrun.Near(got.Makespan, 697) || math.Abs(p.Effort(got.Changes...)-30) > 1e-3 && got.Untrimmed == nil {
				t.Errorf("%+v: got %+v, want 697 for 30, or else a doubt", r, got)
			}
		}
		p := optimize.NewProblem(model, uneven, solver)
		if got := p.Effort(request{goal: 2.0 / 700}.solve(t, p).Changes...); math.Abs(got-20) > 1e-3 {
			t.Errorf("the goal takes %v, want 20", got)
		}
	})
}
