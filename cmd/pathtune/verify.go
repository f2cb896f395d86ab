package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/trace"
)

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify BEFORE AFTER",
		Short: "Compare the runs before and after tuning with what the model predicts",
		Long: `Says how much came off each function, what the model predicts for exactly those changes, what was measured,
and what to tune next. The limits are for that next plan.
Either input may be a folder of runs, from record --repeat; the gain then has a 95% interval.
Where the recordings show that the load on the machine changed, that is told apart from tuning.`,
		Example: `  pathtune verify testdata/climate testdata/climate-tuned
  pathtune verify testdata/climate testdata/climate-tuned --fail-below 5%`,
	}
	options, least := advisor.Options{Solver: lp.Auto()}, 0.0
	input := addRegionInput(cmd, &advisor.Scope{})
	output := addOutput(cmd)
	readLimits := addLimits(cmd, &options)
	startSearch := addTimeLimit(cmd)
	addFlag(cmd, &options.Top, flagSpec{"top", "N|all", "3", "how many functions to tune next at most"}, parseCountOrAll, "all")
	addShare(cmd, &least, "fail-below", "", "exit with status 3 if the measured gain, less load and noise, is lower")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 2 {
			return fmt.Errorf("verify needs two inputs, the runs before and after, and got %d", len(args))
		}
		return nil
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := readLimits(); err != nil {
			return err
		}
		before, err := input.readEach(trace.RunsIn(args[0]))
		if err != nil {
			return err
		}
		after, err := input.readEach(trace.RunsIn(args[1]))
		if err != nil {
			return err
		}
		ctx, stop := startSearch()
		defer stop()
		v, err := advisor.VerifyRuns(ctx, before, after, options)
		if err == nil {
			err = report.Verification(output(), after[0], options, v)
		}
		if err == nil && cmd.Flags().Changed("fail-below") {
			return checkGain(v, least)
		}
		return asInputError(err)
	}
	return cmd
}

// checkGain is --fail-below. Its error names the figure that was compared, and why that is not the measured one.
func checkGain(v *advisor.Verification, least float64) error {
	const rounding = 1e-12
	if v.AssuredGain >= least-rounding {
		return nil
	}
	measured := units.Percent(v.MeasuredGain())
	var without string
	switch {
	case v.Load != nil && v.Margin != nil:
		without = "without the change in the machine's load, and at the low end of its 95% interval,"
	case v.Load != nil:
		without = "without the change in the machine's load"
	case v.Margin != nil:
		without = "at the low end of its 95% interval"
	default:
		return statusError{exitCheckFailed, fmt.Errorf("the measured gain of %s is below %s", measured, units.Percent(least))}
	}
	return statusError{exitCheckFailed, fmt.Errorf("the measured gain is %s; %s it is %s, which is below %s",
		measured, without, units.Percent(v.AssuredGain), units.Percent(least))}
}
