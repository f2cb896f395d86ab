package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/bench/benchreport"
	"github.com/pathtune/pathtune/trace"
)

func benchSchedulersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "schedulers DIR",
		Short:   "Compare the scheduling algorithms with known optima",
		Long:    "A schedule that is stored with a graph counts as its optimum, and is hidden from the algorithms.",
		Example: "  pathtune bench schedulers graphs --optima optima.csv",
		Args:    cobra.ExactArgs(1),
	}
	output := addOutput(cmd)
	var rules bench.SchedulerRules
	addFlag(cmd, &rules.TimeLimit, flagSpec{"time-limit", "TIME", "1s", "for each schedule, on one core"}, parseTimeLimit)
	cmd.Flags().Uint64Var(&rules.Seed, "seed", 1, "the same seed gives the same schedules")
	path := cmd.Flags().String("optima", "", "take the optima from this `FILE`, with the columns file (within DIR), processors and optimum")
	protectFolder(cmd, bench.WouldChangeInputs)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		inputs, err := bench.InputsIn(cmd.Context(), args[0])
		if err == nil && *path != "" {
			rules.Optima, err = readFile(*path, bench.ReadOptima)
		}
		if err != nil {
			return inputError{err}
		}
		progress, done := startProgress(cmd, "scheduling", false)
		rules.Progress = progress
		scores, unknown, err := bench.Schedulers(cmd.Context(), inputs, rules)
		if done(); err == nil && scores == nil {
			err = fmt.Errorf("%s: no graph has a stored schedule, or a row in --optima", args[0])
		}
		if err != nil {
			return inputError{err}
		}
		var warnings []trace.Warning
		if unknown > 0 {
			warnings = append(warnings, trace.Warning{Code: "graphs_left_out", Count: unknown, Message: units.Count(unknown, "graph") + " left out for lack of a known optimum"})
		}
		return asInputError(benchreport.Schedulers(output(), scores, warnings))
	}
	return cmd
}
