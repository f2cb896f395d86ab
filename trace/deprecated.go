package trace

import (
	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
)

// WithVariant returns the run with a variant of its graph that has other calls or work.
//
// Deprecated: Only this module can make such a variant. Use WithWorkload.
func (r *Run) WithVariant(variant *taskgraph.Graph) *Run {
	other := *r
	other.Graph = variant
	rundata.Of(&other).FollowVariant(variant)
	return &other
}

// WithScalings returns the run with the given time model for each job.
//
// Deprecated: Use advisor.Mold.
func (r *Run) WithScalings(scalings []*taskgraph.Scaling) *Run {
	other := *r
	rundata.Of(&other).SetScalings(r.Graph, scalings)
	return &other
}

// Rules are nil unless an engine dispatches the run's tasks on a limited number of cores.
//
// Deprecated: Its type is internal. The cores are the Graph's Processors, and OnCores changes their number.
func (r *Run) Rules() *dispatch.Rules {
	if !r.queues().HasHosts() {
		return nil
	}
	return dispatch.Released(r.queues())
}
