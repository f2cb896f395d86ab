package advisor_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

func with(algorithm string) advisor.Rescheduling {
	return advisor.Rescheduling{Scheduler: sched.Options{Algorithm: algorithm}}
}

func scheduleAnew(t *testing.T, run *trace.Run, r advisor.Rescheduling) (*sched.Schedule, *trace.Run) {
	t.Helper()
	schedule, placed, err := advisor.Reschedule(t.Context(), run, r)
	if err != nil {
		t.Fatal(err)
	}
	return schedule, placed
}

func TestTasksThatFillTheMachineGainNothingByRescheduling(t *testing.T) {
	run := testrun.Read(t, testenv.Save(t, "wide.csv",
		"id,type,duration,start,cores\na,align,100,0,4\nb,align,100,100,4\nc,align,100,200,4\nd,align,100,300,4\n"))
	for _, algorithm := range sched.Algorithms(sched.Sequential) {
		plan := adviseAndReschedule(t, run, advisor.Options{}, with(algorithm))
		if plan.Makespan != 400 || plan.Loop.ReschedulingAlone != 400 || !testrun.Near(plan.Predicted, 280) {
			t.Errorf("%s: got %v now, %v rescheduled and %v tuned; want 400, 400 and 280",
				algorithm, plan.Makespan, plan.Loop.ReschedulingAlone, plan.Predicted)
		}
	}
}

func TestNoLowerBoundLiesAboveARealRun(t *testing.T) {
	paths := slices.Concat(
		testenv.Glob(t, testenv.Shared(t, "traces/workflows/nextflow")+"/*/*trace*"),
		testenv.Glob(t, testenv.Shared(t, "traces/workflows/wfformat")+"/*"),
		testenv.Glob(t, testenv.Shared(t, "traces/workflows/go-actiongraph")+"/*"),
	)
	for _, path := range paths {
		if filepath.Base(path) == "v1.3-rnaseq-nextflow-chameleon-001.json" { // its tasks form a cycle
			continue
		}
		run := testrun.Read(t, path)
		if warning.Has(run.Warnings, warning.Unreliable) {
			run.Measured = 0 // the record may contradict its own tasks, and the user is told
		}
		schedule, placed := scheduleAnew(t, run, with("heft"))
		const rounding = 1 + 1e-9
		if schedule.LowerBound > run.Graph.Makespan()*rounding || run.Measured > 0 && schedule.LowerBound > run.Measured*rounding {
			t.Errorf("%s: the bound is %v, the run %v, and its record %v", path, schedule.LowerBound, run.Graph.Makespan(), run.Measured)
		}
		if placed.Graph.Makespan() > schedule.Makespan*rounding {
			t.Errorf("%s: the schedule takes %v, and its graph %v", path, schedule.Makespan, placed.Graph.Makespan())
		}
	}
}

// Each host has room for one of its two tasks at a time. With the memory of both as one, three would fit.
const twoHosts = `{"pathtune": 2, "engine": {"edges": "recorded", "order": "simulated", "pools": [
	{"name": "x", "cores": 2, "resources": {"memory": 60}}, {"name": "y", "cores": 2, "resources": {"memory": 60}}]},
 "tasks": [{"id": "a", "duration": 10, "holds": {"memory": 40}}, {"id": "b", "duration": 10, "holds": {"memory": 40}},
	{"id": "c", "duration": 10, "holds": {"memory": 40}, "claim": {"pool": 1}}]}`

func TestAScheduleKeepsItsResourcesThroughAFile(t *testing.T) {
	schedule, placed := scheduleAnew(t, testrun.Parse(t, twoHosts), with("heft"))
	if schedule.Makespan != 20 || schedule.Slots[2].Processors[0] < 2 || warning.Has(placed.Warnings, warning.Unreliable) {
		t.Fatalf("got %+v with %v, want 20 and c on the second host", schedule, placed.Warnings)
	}

	var file bytes.Buffer
	if err := placed.WriteJSON(&file); err != nil {
		t.Fatal(err)
	}
	read := testrun.Parse(t, file.String())
	again, _ := scheduleAnew(t, read, with("etf"))
	if read.Graph.Makespan() != 20 || again.Makespan != 20 || again.Slots[2].Processors[0] < 2 || len(read.Warnings) > 0 {
		t.Errorf("the file takes %v with %v, and scheduled again %+v", read.Graph.Makespan(), read.Warnings, again)
	}
}

func TestAScheduleThatCannotRespectResourcesSaysSo(t *testing.T) {
	const boundedQueue = `{"pathtune": 2, "resources": {"places": 1},
		"tasks": [{"id": "put", "duration": 1, "takes": ["places"]}, {"id": "get", "duration": 1, "gives": ["places"]}]}`
	const overbooked = `{"pathtune": 2, "scheduled": true, "resources": {"licence": 1}, "processors": ["p", "q"], "tasks": [
		{"id": "a", "duration": 1, "processor": "p", "holds": {"licence": 1}},
		{"id": "b", "duration": 1, "processor": "q", "holds": {"licence": 1}}]}`

	_, inLayers := scheduleAnew(t, testrun.Parse(t, twoHosts), with("anticipated"))
	_, withQueue := scheduleAnew(t, testrun.Parse(t, boundedQueue), with("heft"))
	for i, run := range []*trace.Run{inLayers, withQueue, testrun.Parse(t, overbooked)} {
		if !warning.Has(run.Warnings, warning.Unreliable) {
			t.Errorf("run %d: got %v", i, run.Warnings)
		}
	}
}
