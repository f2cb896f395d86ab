package core

import (
	"context"
	"math"
)

// Algorithm schedules a problem that has at least one task. If the context ends, it returns its best schedule so far.
// Unless that happens, a seed gives the same schedule on any machine.
type Algorithm func(ctx context.Context, p *Problem, seed uint64) Result

// Infinite is a makespan that any schedule beats.
var Infinite = math.Inf(1)

// Tolerance is the share within which two times count as equal. It is a choice: far above what sums of times lose to
// rounding, and far below anything that can be measured.
const Tolerance = 1e-9

// Rounding is the share by which two short sums of the same times may differ. It is a few thousand units in the last place.
const Rounding = 1e-12

// Result is a schedule. Its slices are by task.
type Result struct {
	Processor []int
	Start     []float64
	Makespan  float64
	// LowerBound is a length that no schedule can beat, or 0 if the algorithm knows none.
	LowerBound float64

	// Processors and Finish take the place of Processor where tasks may have several, or where load slows them.
	Processors [][]int
	Finish     []float64

	// Layers is nil unless the algorithm runs the tasks in layers.
	Layers []Layer
}

// IsProved reports whether the schedule meets its bound, apart from rounding.
func (r Result) IsProved() bool { return r.Makespan <= r.LowerBound*(1+Tolerance) }

// Shorter returns the better of two schedules, or of equals the first.
func Shorter(a, b Result) Result {
	if b.Makespan < a.Makespan {
		return b
	}
	return a
}

// Layer has the fields of sched.Layer, which documents them. Its Jobs are tasks of the Problem.
type Layer struct {
	Jobs                 []int
	Migratable, Migrated int
	Start, Finish        float64
	Bound                float64
}

// Evolution has the settings of EMTS. Its fields are those of sched.Evolution, which documents them.
type Evolution struct {
	Parents, Offspring, Generations int
	Mutation, Shrink                float64
	ShrinkSpread, GrowSpread        float64
	Delta                           float64
	UntilStopped                    bool
	Workers                         int
	StartFromCPA                    bool
}
