package advisor

import (
	"context"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/trace"
)

// Bottlenecks has a workflow's length with each obstacle taken away, which shows what other means than tuning could gain.
type Bottlenecks struct {
	// DependencyPath is the longest chain of dependencies, without queueing.
	DependencyPath float64
	// UnlimitedCores and WithoutOverhead are the makespans if no task waited for a core, and if only code took time.
	UnlimitedCores, WithoutOverhead float64
	// EnoughCores is how many come within 5% of UnlimitedCores. It is 0 if not known, and in all but a Plan limited by Capacity.
	EnoughCores int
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

// obstacleIn returns the one that a warning is about.
func obstacleIn(w trace.Warning) (_ Obstacle, isAboutOne bool) {
	for _, obstacle := range []Obstacle{Unexplained, Overhead, Capacity, Quota} {
		if obstacle.Code() == w.Code {
			return obstacle, true
		}
	}
	return "", false
}

// FindBottlenecks returns nil unless the run is a workflow's.
func FindBottlenecks(run *trace.Run) *Bottlenecks { return newBottlenecks(replay.BottlenecksOf(run)) }

func newBottlenecks(b *replay.Bottlenecks) *Bottlenecks {
	if b == nil {
		return nil
	}
	return &Bottlenecks{
		DependencyPath:  b.DependencyPath,
		UnlimitedCores:  b.UnlimitedCores,
		WithoutOverhead: b.WithoutOverhead,
		WithoutQuotas:   b.WithoutQuotas,
		Unexplained:     b.Unexplained,
	}
}

// setBottlenecks gives a finished plan those of its run, which may be nil, and warns of each that limits it.
func (p *Plan) setBottlenecks(ctx context.Context, run *trace.Run, found *replay.Bottlenecks) {
	p.Bottlenecks = newBottlenecks(found)
	p.Headroom = p.Bottlenecks
	if found == nil {
		return
	}
	for _, w := range diagnose.Obstacles(run, found, p.Makespan, p.Predicted) {
		obstacle, _ := obstacleIn(w)
		p.Bottlenecks.LimitedBy = append(p.Bottlenecks.LimitedBy, obstacle)
		p.Warnings = append(p.Warnings, w)
		if obstacle == Capacity {
			p.Bottlenecks.EnoughCores, _ = replay.EnoughCores(ctx, run, found.UnlimitedCores)
		}
	}
}
