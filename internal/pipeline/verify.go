package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/pipeline/outfile"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Verify asks what some tuning really did. The call's two inputs are the runs before and after, or folders of them.
type Verify struct {
	Input
	// Rules and TimeLimit are for the advice on what to tune next.
	Rules
	TimeLimit time.Duration
	// FailBelow, if not nil, is the least gain with which the command succeeds.
	FailBelow *float64
	// Page, if not empty, is a file that gets the result as a page too.
	Page string
}

// Run implements Request.
func (v *Verify) Run(ctx context.Context, c *Call) error {
	if v.Options.By == taskgraph.ByLine || v.Options.By == taskgraph.ByLoop {
		return errors.New("runs cannot be compared by line or loop, since tuning moves the lines")
	}
	if err := c.checkSideOutput(v.Page); err != nil {
		return err
	}
	if _, err := outfile.FormatByName(v.Page, report.HTML); err != nil {
		return err
	}
	options, err := v.options()
	if err != nil {
		return err
	}
	options.Solver = lp.Auto()

	before, err := c.readEach(ctx, trace.RunsIn(c.Inputs[0]))
	if err != nil {
		return err
	}
	after, err := c.readEach(ctx, trace.RunsIn(c.Inputs[1]))
	if err != nil {
		return err
	}

	ctx, stop := c.startSearch(ctx, v.TimeLimit)
	defer stop()
	if err := c.placeAndRestrictEach(ctx, v.Input, before, after); err != nil {
		return err
	}
	verification, err := advisor.VerifyRuns(ctx, before, after, options)
	stop()
	if err != nil {
		return badInput(err)
	}
	verification.Warnings = c.withIgnoredFlags(verification.Warnings)
	err = c.writeWithPage(v.Page, func(out report.Output) error { return report.Verification(out, before, after, options, verification) })
	if err != nil {
		return err
	}

	if v.FailBelow == nil {
		return nil
	}
	return checkGain(verification, *v.FailBelow)
}

// gainRounding lets a gain of exactly the share that is asked for pass, although its division has rounded it.
const gainRounding = 1e-12

// checkGain fails a gain that is too low. Its error names the figure that was compared, and why that is not the measured one.
func checkGain(v *advisor.Verification, least float64) error {
	if v.AssuredGain >= least-gainRounding {
		return nil
	}
	measured := units.Percent(v.MeasuredGain())
	cause := fmt.Errorf("the measured gain of %s is below %s", measured, units.Percent(least))
	if deductions := deductionsFromGain(v); deductions != "" {
		cause = fmt.Errorf("the measured gain is %s; %s it is %s, which is below %s",
			measured, deductions, units.Percent(v.AssuredGain), units.Percent(least))
	}
	return &StatusError{Status: StatusCheckFailed, Cause: cause}
}

func deductionsFromGain(v *advisor.Verification) string {
	switch {
	case v.Load != nil && v.Margin != nil:
		return "without the change in the machine's load, and at the low end of its 95% interval,"
	case v.Load != nil:
		return "without the change in the machine's load"
	case v.Margin != nil:
		return "at the low end of its 95% interval"
	}
	return ""
}
