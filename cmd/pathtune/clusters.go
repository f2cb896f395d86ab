package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/synth"
	"github.com/pathtune/pathtune/internal/units"
	"github.com/pathtune/pathtune/trace"
)

func generateFilesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "files [-o FILE]",
		Short:   "Make up independent tasks that share files, with unequal workers for them",
		Example: "  pathtune generate files --family partitioned --ratio 10 -o sweep.json",
		Args:    cobra.NoArgs,
	}
	var sweep synth.Sweep
	var families []meaning[synth.Family]
	for _, family := range synth.Families {
		families = append(families, word(string(family), family))
	}
	addWord(cmd, &sweep.Family, "family", "how the tasks share files", families...)
	cmd.Flags().IntVar(&sweep.Tasks, "tasks", 1500, "how many tasks")
	cmd.Flags().IntVar(&sweep.Workers, "workers", 20, "how many workers")
	addFlag(cmd, &sweep.Ratio, flagSpec{"ratio", "R", "1", "the mean time to send a task all its files, against that to run it"}, units.ParseNumber)
	cmd.Flags().Uint64Var(&sweep.Seed, "seed", 1, "the same seed gives the same graph")
	path := cmd.Flags().StringP("output", "o", "", "write the graph to this `FILE`, and not to standard output")
	cmd.RunE = func(*cobra.Command, []string) error {
		workload, workers, err := sweep.Generate()
		if err != nil {
			return err
		}
		run, err := new(trace.Run).WithWorkload(workload, workers)
		if err != nil {
			return err
		}
		return asInputError(writeFile(cmd, cmp.Or(*path, "-"), run.WriteJSON))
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
	cmd.Flags().IntVar(&rules.Instances, "instances", 600, "how many, over the four families and three ratios")
	cmd.Flags().IntVar(&rules.Tasks, "tasks", 1500, "in each")
	cmd.Flags().IntVar(&rules.Workers, "workers", 20, "in each")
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
		return asInputError(report.FilesBench(output(), summary))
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
		return asInputError(report.PlacementBench(output(), summary))
	}
	return cmd
}
