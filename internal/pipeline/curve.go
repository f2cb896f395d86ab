package pipeline

import (
	"context"
	"errors"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

// Curve asks where to stop: for the gain by the number of types that are tuned, or by the improvement of one Type.
type Curve struct {
	Input
	Rules
	TimeLimit time.Duration
	Type      string
}

// Run implements Request.
func (r *Curve) Run(ctx context.Context, c *Call) error {
	isOfOneType := c.Flags.Has("type")
	if isOfOneType && c.Flags.Has("top", "limits", "max-improvement") {
		return errors.New("the curve of one --type runs from 0 to 100%, and takes no --top or limits")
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
	if isOfOneType {
		return r.reportOneType(ctx, c, run)
	}
	find := advisor.FindChangesByCount
	if c.Format == report.JSON || c.Format == report.CSV { // Those list each choice in full.
		find = advisor.FindGainByCount
	}
	gains, err := find(ctx, run, options)
	if err != nil {
		return badInput(err)
	}
	gains.Warnings = c.withIgnoredFlags(gains.Warnings)
	return badInput(report.GainByCount(c.output(), run, options.By, gains))
}

func (r *Curve) reportOneType(ctx context.Context, c *Call, run *trace.Run) error {
	curve, err := advisor.GainCurve(ctx, run, r.Options.By, r.Type)
	if err != nil {
		return err // It is about the name, so the call is wrong.
	}
	curve.Warnings = c.withIgnoredFlags(curve.Warnings)
	return badInput(report.Curve(c.output(), run, curve))
}
