package optimize_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const queuedLimit = 0.3

func queuedModel(run *trace.Run) replay.Model {
	return replay.ModelOf(run, run.Graph.Types(taskgraph.ByFunction))
}

// outcome is what objectives weigh of a plan.
type outcome struct {
	makespan, effort float64
	types            int
}

// outcomeOf solves a new problem, as a command of its own would.
func (r request) outcomeOf(t *rapid.T, model replay.Model) outcome {
	p := equalProblem(model, queuedLimit, lp.Solver{})
	got := r.solve(t, p)
	return outcome{makespan: model.Makespan(got.Changes.Shares(model.Types())), effort: p.Effort(got.Changes...), types: len(got.Changes)}
}

// isBeaten reports whether a rival keeps the request's rules and does better than its answer, by more than rounding.
func (r request) isBeaten(answer, rival outcome, makespan float64) bool {
	o := r.objective(makespan)
	switch {
	case rival.types > o.Top || rival.effort > o.Budget:
		return false
	case o.Target != nil && rival.makespan <= *o.Target:
		return answer.makespan > *o.Target+1e-6*makespan || rival.effort < answer.effort-0.01
	case o.Target != nil && answer.makespan <= *o.Target+1e-6*makespan:
		return false
	}
	return (answer.makespan-rival.makespan)/makespan+o.Malus*float64(answer.types-rival.types) > 1e-4
}

// drawQueuedModel has a few types, whose tasks wait for each other and for two or three cores.
func drawQueuedModel(t *rapid.T, dir string) replay.Model {
	var table strings.Builder
	table.WriteString("id,type,duration,start,depends_on\n")
	freeAt := make([]int, rapid.IntRange(2, 3).Draw(t, "cores"))
	ends := make([]int, rapid.IntRange(5, 12).Draw(t, "tasks"))
	for i := range ends {
		core := i % len(freeAt)
		start, parent := freeAt[core], ""
		if from := rapid.IntRange(-i-1, i-1).Draw(t, "parent"); from >= 0 {
			start, parent = max(start, ends[from]), fmt.Sprint("t", from)
		}
		ends[i] = start + rapid.IntRange(10, 99).Draw(t, "duration")
		freeAt[core] = ends[i]
		fmt.Fprintf(&table, "t%d,k%d,%d,%d,%s\n", i, rapid.IntRange(0, 3).Draw(t, "type"), ends[i]-start, start, parent)
	}

	path := filepath.Join(dir, "tasks.csv")
	if err := os.WriteFile(path, []byte(table.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	run, err := trace.Read(t.Context(), path, trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return queuedModel(run)
}

// halfSteps replays every plan that takes nothing, half the limit or the limit off each type.
// It leaves out those in which a type gains more than comes off it, since the search may take that for luck.
func halfSteps(model replay.Model) []outcome {
	types := model.Types()
	plans := []optimize.Changes{nil}
	for k, limit := range equalCosts(types, queuedLimit).Limit {
		for _, rest := range plans {
			for _, share := range []float64{limit / 2, limit} {
				if share > 0 {
					plans = append(plans, append(rest[:len(rest):len(rest)], optimize.Change{Type: k, Share: share}))
				}
			}
		}
	}

	var outcomes []outcome
	for _, plan := range plans {
		result := outcome{makespan: model.Makespan(plan.Shares(types)), types: len(plan)}
		excess := 0.0
		for _, change := range plan {
			result.effort += 100 * change.Share
			without := plan.Shares(types)
			without[change.Type] = 0
			excess = math.Max(excess, model.Makespan(without)-result.makespan-change.Share*types.Total(change.Type))
		}
		if excess < 1e-9 {
			outcomes = append(outcomes, result)
		}
	}
	return outcomes
}

func TestNoObjectiveThroughQueuesIsBeatenByAnotherOrByBruteForce(t *testing.T) {
	dir := t.TempDir()
	testenv.Check(t, 20, func(t *rapid.T) {
		model := drawQueuedModel(t, dir)
		requests := []request{
			{},
			{top: 1},
			{top: 2},
			{malus: float64(rapid.IntRange(1, 8).Draw(t, "malus")) / 100},
			{budget: float64(rapid.IntRange(5, 90).Draw(t, "budget"))},
			{goal: float64(rapid.IntRange(2, 30).Draw(t, "goal")) / 100},
		}
		var answers []outcome
		for _, r := range requests {
			answers = append(answers, r.outcomeOf(t, model))
		}

		rivals := append(halfSteps(model), answers...)
		for i, r := range requests {
			for _, rival := range rivals {
				if r.isBeaten(answers[i], rival, model.Makespan(nil)) {
					t.Fatalf("%+v gives %+v, but there is %+v; all answers are %+v", r, answers[i], rival, answers)
				}
			}
		}
	})
}

func TestAGoalTakesNoMoreEffortThanABudgetThatReachesIt(t *testing.T) {
	// The run has 200 tasks on 16 cores, each of a type of its own.
	p := equalProblem(queuedModel(testrun.Read(t, testenv.Data("goal-200.csv"))), queuedLimit, testenv.CLP(t))
	target := 0.9 * p.Makespan()
	if got := (request{budget: 850}).solve(t, p); got.Makespan > target {
		t.Errorf("a budget of 850 gives %v, want %v at most", got.Makespan, target)
	}
	got := request{goal: 0.1}.solve(t, p)
	if slices.ContainsFunc(got.Changes, func(c optimize.Change) bool { return c.Share < 0.01 }) {
		t.Errorf("the goal takes under 1%% off some task: %v", got.Changes)
	}
	if effort := p.Effort(got.Changes...); got.Makespan > target+1e-3 || effort > 850 {
		t.Errorf("the goal gives %v for an effort of %v, want %v for 850 at most", got.Makespan, effort, target)
	}
}
