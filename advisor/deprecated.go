package advisor

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Headroom is the earlier name of Bottlenecks.
//
// Deprecated: Use Bottlenecks.
type Headroom = Bottlenecks

// FindHeadroom returns nil unless the run is a workflow's.
//
// Deprecated: Use FindBottlenecks.
func FindHeadroom(run *trace.Run) *Headroom { return FindBottlenecks(run) }

// Ladder is a GainByCount whose Choices are called Rungs.
//
// Deprecated: Use GainByCount.
type Ladder struct {
	Makespan float64
	Model    Model
	Floor    float64
	Rungs    []Rung
	Warnings []trace.Warning
}

// Rung is the earlier name of Choice.
//
// Deprecated: Use Choice.
type Rung = Choice

// GainLadder returns the best gain from one type, from two, and so on.
//
// Deprecated: Use FindGainByCount.
func GainLadder(ctx context.Context, run *trace.Run, options Options) (*Ladder, error) {
	gains, err := FindGainByCount(ctx, run, options)
	if gains == nil {
		return nil, err
	}
	return &Ladder{Makespan: gains.Makespan, Model: gains.Model, Floor: gains.Floor, Rungs: gains.Choices, Warnings: gains.Warnings}, err
}

// LimitsByType returns the most that can come off each type.
//
// Deprecated: Use the Limit of a Plan's Recommendations and Leaders.
func LimitsByType(run *trace.Run, types *taskgraph.Types, options Options) ([]float64, error) {
	resolved, _, err := options.withDefaultLimit(run).costsOf(run, types)
	return resolved.Limit, err
}

// Relaxed returns types, numbered as the given ones, of a graph that no order of the run can beat.
//
// Deprecated: Use a Plan's Bound.
func Relaxed(run *trace.Run, types *taskgraph.Types) *taskgraph.Types {
	return replay.ModelOf(run, types).Relax(slices.Repeat([]float64{1}, types.Len()))
}
