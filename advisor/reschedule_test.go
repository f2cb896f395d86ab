package advisor_test

import (
	"context"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func adviseAndReschedule(t testgraph.Test, run *trace.Run, options advisor.Options, r advisor.Rescheduling) *advisor.Plan {
	t.Helper()
	plan, err := advisor.AdviseAndReschedule(context.Background(), run, options, r)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestTuningAndReschedulingByHand(t *testing.T) {
	// In hand, p0 runs 6 + 4 and p1 runs 4 + 2. Halving long alone gives 7, and rescheduling 8 (6 + 2 and 4 + 4).
	// Both give 3 + 4 and 4 + 2; but halving twin instead gives 6, and 2 + 2 + 2.
	run := testrun.Parse(t, `{"pathtune": 1, "tasks": [
		{"id": "long", "duration": 6, "processor": 0}, {"id": "a", "type": "twin", "duration": 4, "processor": 0},
		{"id": "b", "type": "twin", "duration": 4, "processor": 1}, {"id": "short", "duration": 2, "processor": 1}]}`)
	for top, want := range map[int][3]float64{1: {7, 8, 7}, 2: {5, 8, 5}, 3: {5, 8, 4}} {
		plan := adviseAndReschedule(t, run, advisor.Options{Top: top, MaxImprovement: 0.5}, advisor.Rescheduling{})
		got := [3]float64{plan.Loop.TuningAlone, plan.Loop.ReschedulingAlone, plan.Predicted}
		if got != want || plan.Makespan != 10 || plan.Model != advisor.Redispatched || plan.Optimal {
			t.Errorf("top %d: got %v in %+v, want %v", top, got, plan, want)
		}
	}
}

func TestTheLoopReplaysAndIsNeverWorse(t *testing.T) {
	algorithms := rapid.SampledFrom(sched.Algorithms(sched.Sequential)[2:])
	grains := rapid.SampledFrom([]taskgraph.By{taskgraph.ByFunction, taskgraph.ByTask})
	testenv.Check(t, 40, func(t *rapid.T) {
		_, run := drawRun(t)
		options := advisor.Options{Top: 2, By: grains.Draw(t, "by")}
		r := advisor.Rescheduling{Scheduler: sched.Options{Algorithm: algorithms.Draw(t, "algorithm")}}
		hasOtherPlatform := rapid.Bool().Draw(t, "another platform, which may be worse")
		if hasOtherPlatform {
			r.Platform = sched.Uniform(2)
			r.Platform.Processors[1].Speed = 1.5
		}
		plan := adviseAndReschedule(t, run, options, r)
		loop := plan.Loop

		scenario := advisor.Scenario{By: options.By}
		for _, r := range plan.Recommendations {
			scenario.Improvements = append(scenario.Improvements, advisor.Improvement{Type: r.Type, Share: r.Improvement})
		}
		replayed, err := advisor.WhatIf(loop.Run, scenario)
		if err != nil || !testrun.Near(replayed.Predicted, plan.Predicted) {
			t.Fatalf("got %+v, and the replay %+v, %v", plan, replayed, err)
		}
		if plan.Predicted > min(loop.TuningAlone, loop.ReschedulingAlone)+1e-5 || loop.ReschedulingAlone > plan.Makespan {
			t.Fatalf("got %+v and %+v", plan, loop)
		}
		if !hasOtherPlatform && loop.TuningAlone != advise(t, run, options).Predicted {
			t.Fatalf("tuning alone gives %v, which plain advice does not", loop.TuningAlone)
		}
	})
}

func TestAPlatformCountsOnce(t *testing.T) {
	run := testrun.Parse(t, `{"pathtune": 1,
		"tasks": [{"id": "a", "duration": 100}, {"id": "b", "duration": 100}], "edges": [{"from": "a", "to": "b", "delay": 6}]}`)
	processors := []sched.Processor{{Name: "slow", Bandwidth: 2}, {Name: "fast", Speed: 10, Bandwidth: 3}}
	r := advisor.Rescheduling{Platform: sched.Platform{Latency: 1, Processors: processors}}
	_, placed, err := advisor.Reschedule(t.Context(), run, r)
	if err != nil {
		t.Fatal(err)
	}
	var saved strings.Builder
	if err := placed.WriteJSON(&saved); err != nil {
		t.Fatal(err)
	}
	placed = testrun.Parse(t, saved.String())

	noTuning := advisor.Options{NoDefaults: true}
	for _, again := range []advisor.Rescheduling{r, {}} {
		if plan := adviseAndReschedule(t, placed, noTuning, again); plan.Makespan != 20 || plan.Predicted != 20 {
			t.Errorf("got %+v, want 20 throughout", plan)
		}
	}
	// a takes 10, the edge 1 + 6/2, and b 100.
	moved, err := advisor.WhatIf(placed, advisor.Scenario{Moves: []advisor.Move{{Task: "b", Processor: "slow"}}})
	if err != nil || moved.Predicted != 114 {
		t.Errorf("got %+v, %v, want 114", moved, err)
	}
	// The schedule in hand needs the second processor, so on one it is made anew.
	if plan := adviseAndReschedule(t, placed, noTuning, advisor.Rescheduling{Platform: sched.Uniform(1)}); plan.Predicted != 200 {
		t.Errorf("got %+v, want 200", plan)
	}
}
