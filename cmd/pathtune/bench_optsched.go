package main

import (
	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/bench/benchreport"
	"github.com/pathtune/pathtune/trace"
)

func benchOptSchedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "optsched [DIR]",
		Short: "Repeat the paper's evaluation of the path method, on the generated suite or a folder of graphs",
		Long:  "The defaults are the paper's subset. The whole suite is --max-tasks all --processors 2,4,8,16,32.",
		Example: `  pathtune bench optsched -o optsched.html --charts charts
  pathtune bench optsched suite --shard 2/8 --results shard2.jsonl`,
		Args: cobra.MaximumNArgs(1),
	}
	writeSummary := addOptSchedOutput(cmd)
	protectFolder(cmd, bench.WouldChangeInputs)

	var request bench.OptSchedRequest
	flags := cmd.Flags()
	addFlag(cmd, &request.Processors, flagSpec{"processors", "N,...", "2,4", "the numbers of processors"}, parseProcessorCounts)
	addFlag(cmd, &request.MaxTasks, flagSpec{"max-tasks", "N|all", "18", "leave out larger graphs"}, parseCountOrAll, "all")
	addFlag(cmd, &request.TimeLimit, flagSpec{"time-limit", "TIME", "1s", "for each optimal schedule, and each loop"}, parseTimeLimit)
	addFlag(cmd, &request.Shard, flagSpec{"shard", "I/N", "1/1", "take only the I-th of every N graphs"}, bench.ParseShard)
	flags.Uint64Var(&request.Seed, "seed", 1, "the same seed gives the same graphs and schedules")
	flags.StringVar(&request.ResultsFile, "results", "", "keep each graph's results in this `FILE`, and go on from what it has")

	cmd.RunE = func(*cobra.Command, []string) error {
		request.Folder = flags.Arg(0)
		if err := request.Check(); err != nil {
			return err
		}
		warnOfEnding(cmd, request.ResultsFile, "jsonl")

		progress, clearProgress := startProgress(cmd, "evaluating", false)
		summary, warnings, err := bench.OptSched(cmd.Context(), request, progress)
		clearProgress()
		if err != nil {
			return asInputError(err)
		}
		return writeSummary(summary, warnings)
	}
	return cmd
}

func benchMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "merge FILE...",
		Short:   "Give the tables for the results files of the shards of bench optsched",
		Example: "  pathtune bench merge shard*.jsonl --format csv",
		Args:    cobra.MinimumNArgs(1),
	}
	writeSummary := addOptSchedOutput(cmd)

	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		summary, warnings, err := bench.MergeResults(paths)
		if err != nil {
			return asInputError(err)
		}
		return writeSummary(summary, warnings)
	}
	return cmd
}

// addOptSchedOutput adds --format and --charts, and returns what writes a summary accordingly.
func addOptSchedOutput(cmd *cobra.Command) func(bench.OptSchedSummary, []trace.Warning) error {
	output := addOutput(cmd)
	drawCharts := addCharts(cmd)
	return func(summary bench.OptSchedSummary, warnings []trace.Warning) error {
		if err := drawCharts(summary.Tables); err != nil {
			return asInputError(err)
		}
		return asInputError(benchreport.OptSched(output(), summary, warnings))
	}
}
