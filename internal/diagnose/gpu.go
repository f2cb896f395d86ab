package diagnose

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// LimitKind is something that may hold back a run on GPUs, or one of PyTorch.
type LimitKind string

// The kinds, by their released names in JSON. The first two are waste that can go wholly, and the others lose the TunedShare.
const (
	LimitedByLoader      LimitKind = "data_loader"
	LimitedByStraggler   LimitKind = "straggler"
	LimitedByHost        LimitKind = "host"
	LimitedByGPU         LimitKind = "gpu"
	LimitedByNetwork     LimitKind = "network"
	LimitedByAbsentRanks LimitKind = "absent_ranks"
)

// TunedShare is what a plan takes off a function by default.
const TunedShare = 0.3

// Limit is one of those, with its time on the critical path and the gain from its remedy. A straggler has no such time.
type Limit struct {
	Kind     LimitKind
	Critical float64
	Gain     float64
}

// GPULimits is what holds back such a run.
type GPULimits struct {
	// Limits has those that gain anything, the largest gain first.
	Limits []Limit
	// Straggler is the name of that rank, if it is among them. StragglerShare is its part in the waiting at collectives.
	Straggler      string
	StragglerShare float64
	// LateStart is the time on the critical path before its first rank began.
	LateStart float64
	// Busy is the time for which the busiest stream runs kernels and copies.
	Busy float64
	// InCollectives is the time of all ranks in PyTorch's collectives, and Waiting the part before the last rank has come.
	InCollectives, Waiting float64
	// FreeLaunchesGain and HalvedCopiesGain are those of whatif.
	FreeLaunchesGain, HalvedCopiesGain float64
}

// limitOf returns nothing for time that belongs to none.
func limitOf(f taskgraph.Function) LimitKind {
	switch {
	case f.Role == graph.DataLoader:
		return LimitedByLoader
	case f.Role.RunsOnGPU() || f.Role == graph.GPUGap:
		return LimitedByGPU
	case f.Role == graph.AbsentRanks:
		return LimitedByAbsentRanks
	case replay.IsCommunication(f):
		return LimitedByNetwork
	case f.Kind == taskgraph.Code || f.Role == graph.GPULaunch || f.Role == graph.GPURuntime:
		return LimitedByHost
	}
	return ""
}

// gpuLimits returns nil for any other run.
func (a *analysis) gpuLimits(run *trace.Run, network *network) *GPULimits {
	if rundata.Of(run).GPU == nil {
		return nil
	}
	critical := map[LimitKind]float64{LimitedByHost: a.launchLatency}
	for site, time := range a.criticalTime {
		critical[limitOf(a.calls.FunctionAt(site))] += time
	}

	found := &GPULimits{Busy: a.busiestStream(), LateStart: a.lateStartOfRank()}
	add := func(kind LimitKind, gain float64) {
		if gain > 0 {
			found.Limits = append(found.Limits, Limit{Kind: kind, Critical: critical[kind], Gain: gain})
		}
	}
	for _, kind := range []LimitKind{LimitedByLoader, LimitedByHost, LimitedByGPU, LimitedByAbsentRanks} {
		share := TunedShare
		if kind == LimitedByLoader {
			share = 1
		}
		if critical[kind] > 0 {
			add(kind, a.gainOff(run, a.edges, share, func(f taskgraph.Function) bool { return limitOf(f) == kind }))
		}
	}
	if critical[LimitedByNetwork] > 0 {
		add(LimitedByNetwork, a.gainAt(network.makespanIfFaster(TunedShare)))
	}
	if a.phaseTime() == nil { // Who waits for whom at collectives is found only for the whole run.
		add(LimitedByStraggler, a.findStraggler(run, found))
	}
	slices.SortStableFunc(found.Limits, func(a, b Limit) int { return cmp.Compare(b.Gain, a.Gain) })

	if found.Busy > 0 {
		isLaunch := func(f taskgraph.Function) bool { return f.Role == graph.GPULaunch }
		found.FreeLaunchesGain = a.gainOff(run, transform.ShorterLatencies(a.graph, 1), 1, isLaunch)
		found.HalvedCopiesGain = a.gainOff(run, a.edges, half, func(f taskgraph.Function) bool { return f.Role == graph.GPUCopy })
	}
	return found
}

// gainOff takes a share off some functions, on edges that may be changed too.
func (a *analysis) gainOff(run *trace.Run, edges *graph.Edges, share float64, isChanged func(taskgraph.Function) bool) float64 {
	shares := make([]float64, len(a.calls.Functions))
	for k, function := range a.calls.Functions {
		if isChanged(function) {
			shares[k] = share
		}
	}
	types := graph.Variant(a.graph, a.calls, edges, a.work).Types(taskgraph.ByFunction)
	return a.gainAt(replay.ModelOf(run, types).Makespan(shares))
}

func (a *analysis) lateStartOfRank() float64 {
	arrays := graph.Of(a.graph)
	isStartUp := func(f *taskgraph.Function) bool { return f.Role == graph.StartUp }
	for task := range arrays.Critical().TasksWithWorkOf(0) {
		processor := a.edges.Processor[task]
		if processor != graph.NoProcessor && !arrays.Locations[processor].HasParent() && a.previous(task) == graph.Source {
			return a.timeWhere(task, isStartUp)
		}
	}
	return 0
}

func (a *analysis) busiestStream() float64 {
	busy := make([]float64, 1+len(a.graph.Processors())) // the first is for NoProcessor
	runsOnGPU := func(f *taskgraph.Function) bool { return f.Role.RunsOnGPU() }
	for task := int32(graph.Source + 1); task < a.edges.Sink(); task++ {
		busy[a.edges.Processor[task]-graph.NoProcessor] += a.timeWhere(task, runsOnGPU)
	}
	return slices.Max(busy)
}

// findStraggler returns the gain if that rank were as fast as the rest. It is 0 unless the rank causes most of the waiting,
// and if any is absent, since that may be later still.
func (a *analysis) findStraggler(run *trace.Run, found *GPULimits) float64 {
	straggler := transform.FindStraggler(a.graph)
	if straggler.Rank == taskgraph.None {
		return 0
	}
	if rundata.Of(run).GPU.IsOfPyTorch {
		found.Waiting = straggler.Waiting
		found.InCollectives = straggler.Waiting + a.timeAfterMeetings()
	}

	faster, name, err := transform.WithoutStraggler(a.graph, 1)
	if err != nil || straggler.Caused <= half*straggler.Waiting || rundata.Of(run).GPU.AbsentRanks > 0 {
		return 0
	}
	gain := a.gainAt(replay.ModelOf(run, faster.Types(taskgraph.ByFunction)).Makespan(nil))
	if gain < noteworthyGain {
		return 0
	}
	found.Straggler = name
	found.StragglerShare = numeric.Ratio(straggler.Caused, straggler.Waiting)
	return gain
}

// timeAfterMeetings returns the time that collectives take once their last member has come.
func (a *analysis) timeAfterMeetings() (time float64) {
	for task := int32(graph.Source + 1); task < a.edges.Sink(); task++ {
		for edge, end := a.edges.Into(task); edge < end; edge++ {
			if a.edges.KindOf(edge) == graph.CollectiveEdge && a.edges.Processor[a.edges.From[edge]] == graph.NoProcessor {
				time += a.residualBefore(task)
			}
		}
	}
	return time
}
