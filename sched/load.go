package sched

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// ChangingLoad names the fixed time that a task of a placed workload loses to a load that changes.
// A steady load is part of its processor's speed.
const ChangingLoad = "(changing load)"

// loadRounding is the share of a time within which a replay under load counts as unchanged. It allows for rounding alone.
const loadRounding = 1e-9

func (p Platform) hasLoad() bool {
	takesShare := func(load Load) bool { return load.Share > 0 }
	return slices.ContainsFunc(p.Nodes, func(node Node) bool { return slices.ContainsFunc(node.Load, takesShare) })
}

// unloaded returns the platform with some share off each node's speed in place of its load.
func (p Platform) unloaded(shareOf func(loads []Load) float64) Platform {
	p.Processors = slices.Clone(p.Processors)
	p.Nodes = slices.Clone(p.Nodes)
	for i, node := range p.nodeOf() {
		if share := shareOf(p.Nodes[node].Load); share > 0 {
			p.Processors[i].Speed = cmp.Or(p.Processors[i].Speed, 1) * (1 - share)
		}
	}
	for i := range p.Nodes {
		p.Nodes[i].Load = nil
	}
	return p
}

// steadyShare is the load that is always there.
func steadyShare(loads []Load) float64 {
	if len(loads) == 0 || loads[0].From > 0 {
		return 0
	}
	return slices.MinFunc(loads, func(a, b Load) int { return cmp.Compare(a.Share, b.Share) }).Share
}

func isSteady(loads []Load) bool {
	share := steadyShare(loads)
	return !slices.ContainsFunc(loads, func(load Load) bool { return load.Share != share })
}

// addLoad makes each job as long as its slot.
func addLoad(timed *taskgraph.Workload, slots []Slot, platform Platform) {
	nodeOf := platform.nodeOf()
	hasChangingLoad := func(processor int) bool { return !isSteady(platform.Nodes[nodeOf[processor]].Load) }
	for i, slot := range slots {
		job := &timed.Jobs[i]
		lost := slot.Finish - slot.Start - job.Time()
		isLonger := lost > loadRounding*slot.Finish
		switch {
		case isLonger && slices.ContainsFunc(slot.Processors, hasChangingLoad):
			site := addedSite(&timed.Calls, ChangingLoad, graph.ChangingLoad)
			job.Work = append(slices.Clip(job.Work), taskgraph.Work{Site: site, Time: lost})
		case isLonger: // it has a time for each processor, or a busier one among several
			*job = scaled(*job, 1+lost/job.Time())
		}
	}
}

// withoutLoad takes away the fixed time that addLoad has added.
func withoutLoad(w *taskgraph.Workload) *taskgraph.Workload {
	isLoad := func(f taskgraph.Function) bool { return f.Role == graph.ChangingLoad }
	if !slices.ContainsFunc(w.Calls.Functions, isLoad) {
		return w
	}

	isLostToLoad := func(work taskgraph.Work) bool { return isLoad(w.Calls.FunctionAt(work.Site)) }
	unloaded := w.WithJobs(slices.Clone(w.Jobs))
	for i, job := range w.Jobs {
		unloaded.Jobs[i].Work = slices.DeleteFunc(slices.Clone(job.Work), isLostToLoad)
	}
	return unloaded
}
