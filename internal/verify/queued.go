package verify

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// This file takes the waiting for a core out of a run. The recorder knows that waiting for each processor, but not for
// each function, so all code on a processor shrinks alike. Time in MPI stays, since nothing tells how much of it is load.

// mostQueued caps the share of waiting, so that a thread that never got a core, or a faulty record, divides nothing by zero.
const mostQueued = 0.999

// runnableTime is the time in which code either ran or waited for a core.
func runnableTime(t trace.CPUTime) float64 { return max(t.Code-t.Blocked, t.Queued) }

// queuedShare is the measure of load. Sleeps and disks have no part in it.
func queuedShare(t trace.CPUTime) float64 {
	return min(numeric.Ratio(t.Queued, runnableTime(t)), mostQueued)
}

// unqueuedShare returns what is left of a processor's code in the graph, where a function's time includes its sleeps.
func unqueuedShare(t trace.CPUTime, codeInGraph float64) float64 {
	return 1 - min(numeric.Ratio(t.Queued, max(codeInGraph, runnableTime(t))), mostQueued)
}

// errorFromSleep bounds the error of unqueuedShare for one function. Code that sleeps does not wait for a core meanwhile,
// and the function may hold all of the processor's sleeps or none of them.
func errorFromSleep(t trace.CPUTime, codeInGraph, function float64) float64 {
	runnable := runnableTime(t)
	asleep := codeInGraph - runnable
	if asleep <= 0 {
		return 0
	}
	assumed := function * runnable / codeInGraph
	least := max(0, function-asleep)
	most := min(function, runnable)
	return queuedShare(t) * max(assumed-least, most-assumed)
}

// cpuTimesByProcessor has the zero value for a processor that was not measured.
func cpuTimesByProcessor(run *trace.Run) []trace.CPUTime {
	byName := map[string]trace.CPUTime{}
	for _, t := range run.CPUTimes {
		byName[t.Processor] = t
	}
	times := make([]trace.CPUTime, len(run.Graph.Processors()))
	for p, name := range run.Graph.Processors() {
		times[p] = byName[name]
	}
	return times
}

// withoutQueueing returns the run as if its code had always had a core.
func withoutQueueing(run *trace.Run) *trace.Run {
	g := run.Graph
	cpuTimes := cpuTimesByProcessor(run)
	code := replay.CodeByProcessor(g)
	work := graph.Of(g).Work
	times := slices.Clone(work.Time)

	var codeBefore, codeAfter float64
	for task := range g.Tasks() {
		p := g.Processor(task)
		if p == taskgraph.None {
			continue
		}
		for entry := work.End[task-1]; entry < work.End[task]; entry++ {
			if g.Calls().FunctionAt(work.Key[entry].Site()).Kind == taskgraph.Code {
				codeBefore += times[entry]
				times[entry] *= unqueuedShare(cpuTimes[p], code[p])
				codeAfter += times[entry]
			}
		}
	}

	quiet := replay.WithVariant(run, transform.WithTimes(g, graph.Of(g).Edges, times))
	quiet.SamplePeriod *= numeric.Ratio(codeAfter, codeBefore)
	quiet.Measured -= g.Makespan() - quiet.Graph.Makespan()
	return quiet
}

func (s *runSet) withoutQueueing(by taskgraph.By) (*runSet, error) {
	var runs []*trace.Run
	for _, run := range s.runs {
		runs = append(runs, withoutQueueing(run))
	}
	return newRunSet(runs, by)
}
