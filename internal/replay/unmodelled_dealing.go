package replay

import (
	"math"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// addUnrecognised adds the code on the critical path that threads deal in an unknown way.
func (t timeByCause) addUnrecognised(run *trace.Run) {
	groups := rundata.Of(run).Unrecognised
	if len(groups) == 0 {
		return
	}
	cause := unrecognisedDealing
	if reason := groups[0].Reason; reason != "" {
		cause.What += ": " + reason
	}

	g := run.Graph
	stretches, _ := sharedStretchesOf(run, g.Types(taskgraph.ByFunction))
	dealtShare := make([]float64, g.Len()+2) // by task: the part of its stretch that is not serial
	for _, shared := range stretches {
		for _, task := range shared.Tasks {
			dealtShare[task] = 1 - shared.serial.sum()/shared.Length()
		}
	}
	t.addCode(run, cause, func(task int32) float64 { return dealtShare[task] })
}

// addCode adds a share of the code in each critical task, as far as that does not count as off the CPU already.
func (t timeByCause) addCode(run *trace.Run, cause Cause, shareOf func(task int32) float64) {
	g := run.Graph
	offCPUShares := offCPUByProcessor(run)
	for task := range graph.Of(g).Critical().TasksWithWorkOf(0) {
		share := shareOf(task)
		if processor := g.Processor(taskgraph.Task(task)); offCPUShares != nil && processor != taskgraph.None {
			share *= 1 - offCPUShares[processor]
		}
		for work := range g.Work(taskgraph.Task(task)) {
			if function := g.Calls().FunctionAt(work.Site); function.Kind == taskgraph.Code {
				t.add(cause, function.Name, share*work.Time)
			}
		}
	}
}

// addReplay adds what a replay through queues fails to reproduce of the unchanged run, and so is stretched over it.
// Rules with hosts have that as their unexplained time.
func (t timeByCause) addReplay(run *trace.Run) {
	if keepsOrder(run) || queuesOf(run).HasHosts() {
		return
	}
	unchanged := newUnstretched(run, run.Graph.Types(taskgraph.ByFunction)).play(nil)
	if !unchanged.IsComplete() {
		t.addCode(run, replayDeadlock, func(int32) float64 { return 1 })
		return
	}
	makespan := run.Graph.Makespan()
	if gap := math.Abs(makespan - unchanged.Makespan); gap > numeric.TimeTolerance*makespan {
		t.add(replayMismatch, "", gap)
	}
}
