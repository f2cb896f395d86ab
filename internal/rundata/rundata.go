// Package rundata holds the part of a trace.Run that is not released.
// A Run embeds it through package hidden, and Of returns it to the other packages of this module.
package rundata

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// Data is that part.
type Data struct {
	// Workload and Placement are what the graph was compiled from. Workload is nil if a reader built the graph directly.
	Workload  *taskgraph.Workload
	Placement taskgraph.Placement
	// Queues is nil if the run's tasks wait for nothing but each other.
	Queues *queueing.Rules
	// Usage is by job, or nil if the record has none.
	Usage []Usage
	// Noun is what the input calls a type, such as "process", or empty.
	Noun string
	// MemoryUnit is the zero value unless the engine has several.
	MemoryUnit MemoryUnit
	// LacksCallPaths is set if the time of functions comes from samples that do not show their callers.
	LacksCallPaths bool
	// Crossing is for a stretch of a trace. It counts the messages that are under way where that begins.
	Crossing int
	// These are for a stretch too, and have the figures of the whole trace: by site, and by processor.
	TransferLimits []graph.TransferLimit
	OffCPUShares   []float64
	// GPU is nil unless the run has work on GPUs, or is one of PyTorch.
	GPU *GPURun
	// Unrecognised has groups that share no processor.
	Unrecognised []Unrecognised
	// Origin is the *trace.Run that was read, if this one was made from it. What that left unknown stays unknown.
	Origin hidden.Owner[Data]
}

// Of returns the data of a *trace.Run.
func Of(run hidden.Owner[Data]) *Data { return hidden.Of(run) }

// OriginOf returns a *trace.Run's Origin, or else the run itself.
func OriginOf(run hidden.Owner[Data]) hidden.Owner[Data] {
	if origin := Of(run).Origin; origin != nil {
		return origin
	}
	return run
}

// InForce returns the Queues, or nil. Those with hosts belong to a Workflow, which a caller may have taken from the run.
func (d *Data) InForce(hasWorkflow bool) *queueing.Rules {
	if d.Queues.HasHosts() && !hasWorkflow {
		return nil
	}
	return d.Queues
}

// Jobs returns the workload and placement of the run whose graph is given.
func (d *Data) Jobs(g *taskgraph.Graph) (*taskgraph.Workload, taskgraph.Placement) {
	if d.Workload == nil {
		return g.Decompile()
	}
	return d.Workload, d.Placement
}

// FollowVariant gives the jobs the calls and work of a variant of the run's graph. Copies of the data keep theirs.
func (d *Data) FollowVariant(variant *taskgraph.Graph) {
	if d.Workload == nil {
		return
	}
	d.Workload = d.Workload.WithJobs(slices.Clone(d.Workload.Jobs))
	d.Workload.Calls = variant.Calls()
	for task := range variant.Tasks() {
		d.Workload.Jobs[variant.Job(task)].Work = slices.Collect(variant.Work(task))
	}
}

// SetScalings gives each job of the run's graph a time model. Copies of the data keep theirs.
func (d *Data) SetScalings(g *taskgraph.Graph, scalings []*taskgraph.Scaling) {
	d.Workload, d.Placement = d.Jobs(g)
	d.Workload = d.Workload.WithJobs(slices.Clone(d.Workload.Jobs))
	for job := range d.Workload.Jobs {
		d.Workload.Jobs[job].Scaling = scalings[job]
	}
}
