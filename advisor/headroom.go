package advisor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/trace"
)

// Headroom is what a workflow's run could gain by other means than tuning.
type Headroom struct {
	// DependencyPath is the longest chain of dependencies, without queueing.
	DependencyPath float64
	// UnlimitedCores and WithoutOverhead are the makespans if no task waited for a core, and if only code took time.
	UnlimitedCores, WithoutOverhead float64
	// WithoutQuotas is UnlimitedCores if no type had a limit on its tasks at once either.
	WithoutQuotas float64
	// Unexplained is what the recorded run took beyond the model. It is 0 if none was recorded, and may be negative.
	Unexplained float64
	// LimitedBy has what holds the run back more than the plan's code does, the worst first. Only a Plan has it.
	LimitedBy []Obstacle
}

// Obstacle is something other than code that makes a run long.
type Obstacle string

// The obstacles. Each that limits a plan is a warning too, with its Code.
const (
	Unexplained Obstacle = "unexplained"
	Overhead    Obstacle = "overhead"
	Capacity    Obstacle = "capacity"
	Quota       Obstacle = "quota"
)

// Code returns that of the obstacle's warning.
func (o Obstacle) Code() string { return "limited_by_" + string(o) }

// FindHeadroom returns nil unless the run is a workflow's.
func FindHeadroom(run *trace.Run) *Headroom {
	found := replay.BottlenecksOf(run)
	if found == nil {
		return nil
	}
	return &Headroom{
		DependencyPath:  found.DependencyPath,
		UnlimitedCores:  found.UnlimitedCores,
		WithoutOverhead: found.WithoutOverhead,
		WithoutQuotas:   found.WithoutQuotas,
		Unexplained:     found.Unexplained,
	}
}

// findLimits names each obstacle that costs a fifth of the run, or a tenth and more than the plan saves.
func (p *Plan) findLimits(run *trace.Run) {
	const large, small = 0.2, 0.1
	type limit struct {
		Obstacle
		cost, of float64
		why      string
	}
	h, time := p.Headroom, func(value float64) string { return units.Time(value, run.Unit) }
	limits := []limit{
		{Unexplained, h.Unexplained, run.Measured, fmt.Sprintf("the tasks explain only %s of the recorded %s; the rest is overhead, such as queueing and staging, that no tuning of them shortens", time(p.Makespan), time(run.Measured))},
		{Overhead, p.Makespan - h.WithoutOverhead, p.Makespan, fmt.Sprintf("the run is limited by overhead: without queueing, staging and failed attempts it would take %s", time(h.WithoutOverhead))},
	}
	if !slices.ContainsFunc(run.Warnings, func(w trace.Warning) bool { return w.Code == trace.Unreliable }) {
		limits = append(limits, limit{Capacity, p.Makespan - h.UnlimitedCores, p.Makespan, fmt.Sprintf("the run is limited by capacity: with enough cores it would take %s", time(h.UnlimitedCores))},
			limit{Quota, h.UnlimitedCores - h.WithoutQuotas, p.Makespan, fmt.Sprintf("the run is limited by how many tasks of one type run at once: without that it could take %s", time(h.WithoutQuotas))})
	}
	slices.SortStableFunc(limits, func(a, b limit) int { return cmp.Compare(b.cost, a.cost) })
	for _, l := range limits {
		if share := shareOf(l.cost, l.of); share >= large || share >= small && l.cost > p.Makespan-p.Predicted {
			h.LimitedBy = append(h.LimitedBy, l.Obstacle)
			p.warn(l.Code(), "%s", l.why)
		}
	}
}
