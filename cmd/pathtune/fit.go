package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

func fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit INPUT...",
		Short: "Fit Amdahl's law for each type to runs of one workflow on different cores",
		Example: `  pathtune fit run-2-cores run-8-cores --format csv > models.csv
  pathtune fit one.csv four.csv --cores 1,4`,
		Args: cobra.MinimumNArgs(1),
	}
	output := addOutput(cmd)
	cores := cmd.Flags().IntSlice("cores", nil, "for each INPUT in turn, the cores of every task, if it does not record them")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if *cores != nil && (len(*cores) != len(paths) || slices.Min(*cores) < 1) {
			return errors.New("--cores needs one number from 1 for each INPUT")
		}
		trials := make([]advisor.Trial, len(paths))
		for i, path := range paths {
			var err error
			if trials[i].Run, err = trace.Read(cmd.Context(), path, trace.Options{}); err != nil {
				return inputError{err}
			}
			if *cores != nil {
				trials[i].Cores = (*cores)[i]
			}
		}
		fits, warnings, err := advisor.FitAmdahl(trials)
		if err != nil {
			return inputError{err}
		}
		return asInputError(report.Fits(output(), fits, warnings))
	}
	return cmd
}
