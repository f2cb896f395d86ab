package pipeline

import (
	"context"
	"errors"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/trace"
)

// Curve asks where to stop: for the gain by the number of types that are tuned, by the effort, or by the improvement of one Type.
type Curve struct {
	Input
	Rules
	TimeLimit       time.Duration
	Type            string
	IsAgainstEffort bool
}

// Run implements Request.
func (r *Curve) Run(ctx context.Context, c *Call) error {
	if err := r.check(c); err != nil {
		return err
	}
	options, err := r.options()
	if err != nil {
		return err
	}
	run, err := c.read(ctx, c.Inputs[0])
	if err != nil {
		return err
	}

	ctx, stop := c.startSearch(ctx, r.TimeLimit)
	defer stop()
	run, err = c.placeAndRestrict(ctx, run, r.Input)
	if err != nil {
		return err
	}
	switch {
	case c.Flags.Has("type"):
		return r.reportOneType(ctx, c, run)
	case r.IsAgainstEffort:
		return reportByEffort(ctx, c, run, options)
	}
	gains, err := advisor.FindChangesByCount(ctx, run, options)
	if err != nil {
		return badInput(err)
	}
	gains.Warnings = c.withIgnoredFlags(gains.Warnings)
	return badInput(report.GainByCount(c.output(), run, options.By, gains))
}

func (r *Curve) check(c *Call) error {
	switch {
	case c.Flags.Has("type") && c.Flags.Has("top", "limits", "max-improvement"):
		return errors.New("the curve of one --type runs from 0 to 100%, and takes no --top or limits")
	case c.Flags.Has("type") && c.Flags.Has("against"):
		return errors.New("the curve of one --type is against its improvement, and takes no --against")
	case r.IsAgainstEffort && c.Flags.Has("top"):
		return errors.New("the curve --against effort tunes any number of functions, and takes no --top")
	case !r.IsAgainstEffort && c.Flags.Has("effort"):
		return errors.New("--effort says what a percent costs, and needs --against effort")
	}
	return nil
}

func reportByEffort(ctx context.Context, c *Call, run *trace.Run, options advisor.Options) error {
	options.Solver = lp.Auto()
	gains, err := advisor.FindGainByEffort(ctx, run, options)
	if err != nil {
		return badInput(err)
	}
	gains.Warnings = c.withIgnoredFlags(gains.Warnings)
	return badInput(report.GainByEffort(c.output(), run, options.By, gains))
}

func (r *Curve) reportOneType(ctx context.Context, c *Call, run *trace.Run) error {
	curve, err := advisor.GainCurve(ctx, run, r.Options.By, r.Type)
	if err != nil {
		return err // It is about the name, so the call is wrong.
	}
	curve.Warnings = c.withIgnoredFlags(curve.Warnings)
	return badInput(report.Curve(c.output(), run, curve))
}
