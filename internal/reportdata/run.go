package reportdata

import (
	"math"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Size counts what a run's graph holds.
type Size struct {
	// Tasks does not count the Joins, which only stand for inferred edges.
	Tasks        int
	Joins        int
	Dependencies int
	OrderEdges   int
	// CodeTypes is how many functions can be tuned.
	CodeTypes int
}

// SizeOf counts a run.
func SizeOf(run *trace.Run) Size {
	var size Size
	if built := replay.TraitsOf(run).Reconstruction; built != nil {
		size.Joins = built.Joins
	}
	size.Tasks = run.Graph.Len() - size.Joins
	if stretches := graph.Of(run.Graph).Stretches; stretches != nil {
		size.Tasks = stretches.Tasks()
	}
	size.Dependencies, size.OrderEdges = run.Graph.EdgeCount()
	for _, function := range run.Graph.Calls().Functions {
		if function.Kind == taskgraph.Code {
			size.CodeTypes++
		}
	}
	return size
}

// Overheads returns the functions that stand for fixed time. What lies outside a chosen phase is fixed, but is no overhead.
func Overheads(run *trace.Run) []taskgraph.Function {
	var overheads []taskgraph.Function
	for _, function := range run.Graph.Calls().Functions {
		if function.Kind != taskgraph.Code && function.Role != graph.OutsidePhase {
			overheads = append(overheads, function)
		}
	}
	return overheads
}

// GapToRecord returns how much longer the recorded run took than the model's makespan, which may be negative.
// It is 0 where that is too little to show, and where the graph is the run event for event.
func GapToRecord(run *trace.Run, makespan float64) float64 {
	gap := run.Measured - makespan
	isReconstructed := replay.TraitsOf(run).Reconstruction != nil
	if !isReconstructed || run.Measured == 0 || math.Abs(gap) < visibleShare*run.Measured {
		return 0
	}
	return gap
}

// GainOfMeasured returns the gain against a recorded length, taking the time that the model does not explain as fixed.
func GainOfMeasured(prediction advisor.Prediction, measured float64) float64 {
	return (prediction.Makespan - prediction.Predicted) / max(measured, prediction.Makespan)
}
