package advisor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/trace"
)

// GainByEffort is the shortest run for every budget. It is straight between its corners, and ever less steep.
type GainByEffort struct {
	Makespan float64
	// Floor is the makespan with every type at its limit.
	Floor float64
	// Corners go from no effort to the least that reaches the Floor.
	Corners []EffortCorner
	// IsComplete is false if the context ended first. Each corner is right even so, but some are missing.
	IsComplete bool
	Warnings   []trace.Warning
}

// EffortCorner is the shortest run for one effort.
type EffortCorner struct {
	Effort    float64
	Predicted float64
}

// FindGainByEffort needs a run whose tasks keep their order. Of the options it uses only By, the limits, the efforts and the Solver.
func FindGainByEffort(ctx context.Context, run *trace.Run, options Options) (*GainByEffort, error) {
	options, ctx, stop := options.withDefaults(ctx, run)
	defer stop()
	s, err := newSearch(run, options, replay.ModelOf)
	if err != nil {
		return nil, err
	}
	curve, err := s.EffortCurve(ctx)
	if errors.Is(err, optimize.ErrNoFixedOrder) {
		err = fmt.Errorf("%w; ask for the advice under one budget at a time", err)
	}
	if err != nil {
		return nil, err
	}

	gains := &GainByEffort{
		Makespan:   s.Makespan(),
		Floor:      s.Floor(),
		Corners:    convert(curve.Corners, func(corner optimize.EffortCorner) EffortCorner { return EffortCorner(corner) }),
		IsComplete: !curve.EndsEarly && !curve.LacksCorners,
		Warnings:   slices.Concat(diagnose.Warnings(run), s.warnings),
	}
	switch {
	case curve.EndsEarly:
		gains.Warnings = append(gains.Warnings, stopWarning(ctx, "the curve ends early"))
	case curve.LacksCorners:
		gains.Warnings = append(gains.Warnings, stopWarning(ctx, "between its corners the curve may gain more"))
	}
	return gains, nil
}
