package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/bench/benchreport"
	"github.com/pathtune/pathtune/internal/optsched"
	"github.com/pathtune/pathtune/trace"
)

type shard struct{ index, count int }

func parseShard(text string) (s shard, err error) {
	if _, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.index, &s.count); err != nil || s.index < 1 || s.index > s.count {
		return s, errors.New("write it like 2/8, counting from 1")
	}
	return s, nil
}

func benchOptSchedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "optsched [DIR]",
		Short: "Repeat the paper's evaluation of the path method, on the generated suite or a folder of graphs",
		Long:  "The defaults are the paper's subset. The whole suite is --max-tasks all --processors 2,4,8,16,32.",
		Example: `  pathtune bench optsched -o optsched.html --charts charts
  pathtune bench optsched suite --shard 2/8 --results shard2.jsonl`,
		Args: cobra.MaximumNArgs(1),
	}
	var settings optsched.Settings
	var part shard
	var timeLimit time.Duration
	summarise := addSummary(cmd)
	addFlag(cmd, &settings.Processors, flagSpec{"processors", "N,...", "2,4", "the numbers of processors"}, parseProcessorCounts)
	addFlag(cmd, &settings.MaxTasks, flagSpec{"max-tasks", "N|all", "18", "leave out larger graphs"}, parseCountOrAll, "all")
	addFlag(cmd, &timeLimit, flagSpec{"time-limit", "TIME", "1s", "for each optimal schedule, and each loop"}, parseTimeLimit)
	addFlag(cmd, &part, flagSpec{"shard", "I/N", "1/1", "take only the I-th of every N graphs"}, parseShard)
	cmd.Flags().Uint64Var(&settings.Seed, "seed", 1, "the same seed gives the same graphs and schedules")
	path := cmd.Flags().String("results", "", "keep each graph's results in this `FILE`, and go on from what it has")
	protectFolder(cmd, bench.WouldChangeInputs)
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		if part.count > 1 && *path == "" {
			return errors.New("a shard needs --results FILE, for bench merge")
		}
		inputs := optsched.Suite(settings.Seed)
		if len(args) > 0 {
			if inputs, err = bench.InputsIn(cmd.Context(), args[0]); err != nil {
				return inputError{err}
			}
		}
		settings.MaxTasks, settings.Seconds = cmp.Or(settings.MaxTasks, math.MaxInt32), timeLimit.Seconds()
		results := optsched.NewResults(inputs, settings)
		if *path != "" {
			warnOfEnding(cmd, *path, "jsonl")
			err = results.Resume(*path)
		}
		if err == nil {
			progress, done := startProgress(cmd, "evaluating", false)
			err = optsched.Evaluate(cmd.Context(), inputs, results.Missing(part.index, part.count), results.Settings, progress, results.Keep)
			done()
		}
		if err := cmp.Or(err, results.Close()); err != nil {
			return inputError{err}
		}
		return summarise(results)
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
	summarise := addSummary(cmd)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		results, err := optsched.Merge(paths)
		if err != nil {
			return inputError{err}
		}
		return summarise(results)
	}
	return cmd
}

// addSummary adds --format and --charts, and returns what writes an evaluation.
func addSummary(cmd *cobra.Command) func(*optsched.Results) error {
	output, drawCharts := addOutput(cmd), addCharts(cmd)
	return func(results *optsched.Results) error {
		summary := results.Summarise()
		var warnings []trace.Warning
		if missing := len(results.Missing(1, 1)); missing > 0 {
			warnings = append(warnings, trace.Warning{Code: "partial_results", Count: missing, Message: fmt.Sprintf("%d of the %d graphs are not in these results", missing, results.Graphs)})
		}
		if large := results.Graphs - len(results.Missing(1, 1)) - summary.Graphs; large > 0 {
			warnings = append(warnings, trace.Warning{Code: "graphs_left_out", Count: large, Message: fmt.Sprintf("%d graphs with over %d tasks are left out", large, results.MaxTasks)})
		}
		if err := drawCharts(summary.Tables); err != nil {
			return inputError{err}
		}
		return asInputError(benchreport.OptSched(output(), summary, warnings))
	}
}
