package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
)

func curveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "curve INPUT [--type NAME]",
		Short: "Show where to stop: the gain by number of functions, or by one function's improvement",
		Example: `  pathtune curve testdata/climate
  pathtune curve testdata/climate --type ocean_solve`,
	}
	var options advisor.Options
	read, output, readLimits, startSearch := addScopedInput(cmd).read, addOutput(cmd), addLimits(cmd, &options), addTimeLimit(cmd)
	addFlag(cmd, &options.Top, flagSpec{"top", "N|all", "10", "how many functions to go up to"}, parseCountOrAll, "all")
	name := cmd.Flags().String("type", "", "show the gain as 0 to 100% comes off the function of this `NAME`")
	cmd.RunE = func(*cobra.Command, []string) error {
		isGiven := cmd.Flags().Changed
		if isGiven("type") && slices.ContainsFunc([]string{"top", "limits", "max-improvement"}, isGiven) {
			return errors.New("the curve of one --type runs from 0 to 100%, and takes no --top or limits")
		}
		if err := readLimits(); err != nil {
			return err
		}
		run, err := read()
		if err != nil {
			return err
		}
		ctx, stop := startSearch()
		defer stop()
		if isGiven("type") {
			curve, err := advisor.GainCurve(ctx, run, options.By, *name)
			if err != nil {
				return err
			}
			return asInputError(report.Curve(output(), run, curve))
		}
		ladder, err := advisor.GainLadder(ctx, run, options)
		if err != nil {
			return inputError{err}
		}
		return asInputError(report.GainByCount(output(), run, options.By, ladder))
	}
	return cmd
}
