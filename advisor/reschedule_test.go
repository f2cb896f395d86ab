package advisor_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestTuningAndReschedulingByHand(t *testing.T) {
	// In hand, p0 runs 6 + 4 and p1 runs 4 + 2. Halving long alone gives 7, and rescheduling 8 (6 + 2 and 4 + 4).
	// Both give 3 + 4 and 4 + 2; but halving twin instead gives 6, and 2 + 2 + 2.
	run := graphFile(t, `{"pathtune": 1, "tasks": [{"id": "long", "duration": 6, "processor": 0}, {"id": "a", "type": "twin", "duration": 4, "processor": 0},
		{"id": "b", "type": "twin", "duration": 4, "processor": 1}, {"id": "short", "duration": 2, "processor": 1}]}`)
	for top, want := range map[int][3]float64{1: {7, 8, 7}, 2: {5, 8, 5}, 3: {5, 8, 4}} {
		plan, err := advisor.AdviseAndReschedule(t.Context(), run, advisor.Options{Top: top, MaxImprovement: 0.5}, advisor.Rescheduling{})
		if err != nil || [3]float64{plan.Loop.TuningAlone, plan.Loop.ReschedulingAlone, plan.Predicted} != want || plan.Makespan != 10 || plan.Model != advisor.Redispatched || plan.Optimal {
			t.Errorf("top %d: got %+v and %+v, %v, want %v", top, plan, plan.Loop, err, want)
		}
	}
}

func TestTheLoopReplaysAndIsNeverWorse(t *testing.T) {
	for seed := range uint64(40) {
		c, run, _ := randomRun(t, seed)
		run, err := run.WithWorkload(&c.Workload, c.Placement)
		if err != nil {
			t.Fatal(err)
		}
		algorithms := sched.Algorithms(sched.Sequential)[2:]
		r := advisor.Rescheduling{Scheduler: sched.Options{Algorithm: algorithms[int(seed)%len(algorithms)]}}
		if seed%4 == 0 { // a platform that may be worse than the one in hand
			r.Platform = sched.Uniform(2)
			r.Platform.Processors[1].Speed = 1.5
		}
		options := advisor.Options{Top: 2, By: []taskgraph.By{taskgraph.ByFunction, taskgraph.ByTask}[seed/2%2]}
		plan, err := advisor.AdviseAndReschedule(t.Context(), run, options, r)
		if err != nil {
			t.Fatal(err)
		}
		scenario := advisor.Scenario{By: options.By}
		for _, r := range plan.Recommendations {
			scenario.Improvements = append(scenario.Improvements, advisor.Improvement{Type: r.Type, Share: r.Improvement})
		}
		replay, err := advisor.WhatIf(plan.Loop.Run, scenario)
		if err != nil || math.Abs(replay.Predicted-plan.Predicted) > 1e-9 || seed%4 != 0 && plan.Loop.TuningAlone != advise(t, run, options).Predicted ||
			plan.Predicted > min(plan.Loop.TuningAlone, plan.Loop.ReschedulingAlone)+1e-5 || plan.Loop.ReschedulingAlone > plan.Makespan {
			t.Errorf("seed %d: got %+v and %+v; the replay is %+v, %v", seed, plan, plan.Loop, replay, err)
		}
	}
}

func TestAPlatformCountsOnce(t *testing.T) {
	run := graphFile(t, `{"pathtune": 1, "tasks": [{"id": "a", "duration": 100}, {"id": "b", "duration": 100}], "edges": [{"from": "a", "to": "b", "delay": 6}]}`)
	r := advisor.Rescheduling{Platform: sched.Platform{Latency: 1, Processors: []sched.Processor{{Name: "slow", Bandwidth: 2}, {Name: "fast", Speed: 10, Bandwidth: 3}}}}
	_, placed, err := advisor.Reschedule(t.Context(), run, r)
	var saved strings.Builder
	if err != nil || placed.WriteJSON(&saved) != nil {
		t.Fatal(err)
	}
	placed = graphFile(t, saved.String())
	for _, again := range []advisor.Rescheduling{r, {}} {
		if plan, err := advisor.AdviseAndReschedule(t.Context(), placed, advisor.Options{NoDefaults: true}, again); err != nil || plan.Makespan != 20 || plan.Predicted != 20 {
			t.Errorf("got %+v, %v, want 20 throughout", plan, err)
		}
	}
	// a takes 10, the edge 1 + 6/2, and b 100.
	if p, err := advisor.WhatIf(placed, advisor.Scenario{Moves: []advisor.Move{{Task: "b", Processor: "slow"}}}); err != nil || p.Predicted != 114 {
		t.Errorf("got %+v, %v, want 114", p, err)
	}
	// The schedule in hand needs the second processor, so on one it is made anew.
	if plan, err := advisor.AdviseAndReschedule(t.Context(), placed, advisor.Options{NoDefaults: true}, advisor.Rescheduling{Platform: sched.Uniform(1)}); err != nil || plan.Predicted != 200 {
		t.Errorf("got %+v, %v, want 200", plan, err)
	}
}

func TestAMovedTaskTakesItsTimeThere(t *testing.T) {
	run := graphFile(t, `{"pathtune": 1, "tasks": [{"id": "a", "duration": 10, "durations": [10, 100], "processor": "p0"}, {"id": "b", "duration": 1, "processor": "p1"}]}`)
	if p, err := advisor.WhatIf(run, advisor.Scenario{Moves: []advisor.Move{{Task: "a", Processor: "1"}}}); err != nil || p.Predicted != 101 {
		t.Errorf("got %+v, %v, want 101", p, err)
	}
}
