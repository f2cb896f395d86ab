package replay

import (
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// The functions here change a run's times and keep its queues, which Run.WithWorkload would drop.

// WithVariant returns the run with a graph.Variant of its graph that has other calls or work.
func WithVariant(run *trace.Run, variant *taskgraph.Graph) *trace.Run {
	other := *run
	other.Graph = variant
	rundata.Of(&other).FollowVariant(variant)
	rundata.Of(&other).Origin = rundata.OriginOf(run)
	return &other
}

// WithScalings returns the run with the given time model for each job.
func WithScalings(run *trace.Run, scalings []*taskgraph.Scaling) *trace.Run {
	other := *run
	rundata.Of(&other).SetScalings(run.Graph, scalings)
	return &other
}
