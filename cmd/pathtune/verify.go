package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/units"
	"github.com/pathtune/pathtune/lp"
)

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify BEFORE AFTER",
		Short: "Compare the runs before and after tuning with what the model predicts",
		Long: `Says how much came off each function, what the model predicts for exactly those changes, what was measured,
and what to tune next. The limits are for that next plan.`,
		Example: `  pathtune verify testdata/climate testdata/climate-tuned
  pathtune verify testdata/climate testdata/climate-tuned --fail-below 5%`,
	}
	options, least := advisor.Options{Solver: lp.Auto()}, 0.0
	input, output, readLimits, startSearch := addRegionInput(cmd, &advisor.Scope{}), addOutput(cmd), addLimits(cmd, &options), addTimeLimit(cmd)
	addFlag(cmd, &options.Top, flagSpec{"top", "N|all", "3", "how many functions to tune next at most"}, parseCountOrAll, "all")
	addShare(cmd, &least, "fail-below", "", "exit with status 3 if the measured gain is less")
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
		runs, err := input.readEach(args)
		if err != nil {
			return err
		}
		ctx, stop := startSearch()
		defer stop()
		v, err := advisor.Verify(ctx, runs[0], runs[1], options)
		if err == nil {
			err = report.Verification(output(), runs[1], options, v)
		}
		if err == nil && cmd.Flags().Changed("fail-below") && v.MeasuredGain() < least-1e-12 {
			return statusError{exitCheckFailed, fmt.Errorf("the measured gain of %s is below %s", units.Percent(v.MeasuredGain()), units.Percent(least))}
		}
		return asInputError(err)
	}
	return cmd
}
