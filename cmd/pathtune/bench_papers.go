package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/bench/benchreport"
)

func benchEMTSCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "emts",
		Short:   "Repeat the evaluation of EMTS on its 932 graphs, two clusters and two time models",
		Example: "  pathtune bench emts -o emts.html",
		Args:    cobra.NoArgs,
	}
	output, drawCharts := addOutput(cmd), addCharts(cmd)
	var rules bench.EMTSRules
	cmd.Flags().Uint64Var(&rules.Seed, "seed", 1, "the same seed gives the same graphs and schedules")
	cmd.Flags().IntVar(&rules.Every, "every", 1, "take only every `N`-th graph")
	cmd.RunE = func(*cobra.Command, []string) error {
		if rules.Every < 1 || rules.Every > math.MaxInt32 {
			return errors.New("--every must be 1 or more")
		}
		progress, done := startProgress(cmd, "scheduling", false)
		rules.Progress = progress
		summary, err := bench.EMTS(cmd.Context(), rules)
		if done(); err == nil {
			err = drawCharts(summary.Tables)
		}
		if err != nil {
			return inputError{err}
		}
		return asInputError(benchreport.EMTS(output(), summary))
	}
	return cmd
}

func benchFilesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "files",
		Short:   "Compare the 53 heuristics for tasks that share files, beside the paper's Table 1",
		Example: "  pathtune bench files --instances 60",
		Args:    cobra.NoArgs,
	}
	output := addOutput(cmd)
	var rules bench.FilesRules
	cmd.Flags().IntVar(&rules.Instances, "instances", 600, "how many instances, over the four families and three ratios")
	cmd.Flags().IntVar(&rules.Tasks, "tasks", 1500, "how many tasks in each instance")
	cmd.Flags().IntVar(&rules.Workers, "workers", 20, "how many workers in each instance")
	cmd.Flags().Uint64Var(&rules.Seed, "seed", 1, "the same seed gives the same instances")
	cmd.RunE = func(*cobra.Command, []string) error {
		const mostInstances, mostTasks, mostWorkers = 1_000_000, 100_000, 1000
		if min(rules.Instances, rules.Tasks, rules.Workers) < 1 || rules.Instances > mostInstances || rules.Tasks > mostTasks || rules.Workers > mostWorkers {
			return errors.New("there are from 1 to a million instances, of up to 100,000 tasks and 1,000 workers")
		}
		progress, done := startProgress(cmd, "scheduling", false)
		rules.Progress = progress
		summary, err := bench.Files(cmd.Context(), rules)
		if done(); err != nil {
			return inputError{err}
		}
		return asInputError(benchreport.Files(output(), summary))
	}
	return cmd
}

func benchPlacementCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "placement",
		Short:   "Compare the ways to place ranks, and the genetic algorithm's options, on the thesis's three clusters",
		Example: "  pathtune bench placement --seeds 10",
		Args:    cobra.NoArgs,
	}
	output, drawCharts := addOutput(cmd), addCharts(cmd)
	var rules bench.PlacementRules
	cmd.Flags().IntVar(&rules.Seeds, "seeds", 100, "how often to run each method")
	cmd.Flags().IntVar(&rules.Evaluations, "evaluations", 6000, "the population times the generations, where options and rates are compared")
	cmd.RunE = func(*cobra.Command, []string) error {
		if min(rules.Seeds, rules.Evaluations) < 1 {
			return errors.New("--seeds and --evaluations must be 1 or more")
		}
		progress, done := startProgress(cmd, "placing", false)
		rules.Progress = progress
		summary, err := bench.Placement(cmd.Context(), rules)
		if done(); err == nil {
			err = drawCharts(summary.Tables)
		}
		if err != nil {
			return inputError{err}
		}
		return asInputError(benchreport.Placement(output(), summary))
	}
	return cmd
}
