package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/bench/benchreport"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func benchAdviceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "advice [INPUT...]",
		Short: "Compare profiles and a greedy choice with the optimum, on generated graphs or on the inputs",
		Example: `  pathtune bench advice
  pathtune bench advice testdata/climate testdata/tachyon`,
	}
	output := addOutput(cmd)
	var rules bench.AdviceRules
	flags := cmd.Flags()
	graphs, seed := flags.Int("graphs", 300, "how many graphs to generate"), flags.Uint64("seed", 1, "the same seed gives the same graphs")
	flags.IntVar(&rules.Top, "top", 3, "how many types each way may choose")
	addShare(cmd, &rules.MaxImprovement, "max-improvement", "30%", "what comes off each chosen type; an input's own limits are not used")
	addFlag(cmd, &rules.TimeLimit, flagSpec{"time-limit", "TIME", "30s", "for the proof on each graph"}, parseTimeLimit)
	cmd.RunE = func(_ *cobra.Command, inputs []string) error {
		const mostGraphs = 1_000_000
		if *graphs < 1 || *graphs > mostGraphs || rules.Top < 1 {
			return errors.New("--top must be 1 or more, and --graphs from 1 to a million")
		}
		var cases []bench.Case
		for _, path := range inputs {
			cases = append(cases, bench.Case{Family: "inputs", Graph: func() (*taskgraph.Graph, error) {
				run, err := trace.Read(cmd.Context(), path, trace.Options{})
				if err != nil {
					return nil, err
				}
				return run.Graph, nil
			}})
		}
		if cases == nil {
			cases = bench.GeneratedCases(*graphs, *seed)
		}
		scores, leftOut, err := bench.Advice(cmd.Context(), cases, rules)
		if err != nil {
			return inputError{err}
		}
		var warnings []trace.Warning
		if leftOut > 0 {
			warnings = append(warnings, trace.Warning{Code: "graphs_left_out", Count: leftOut, Message: fmt.Sprintf("%s left out for lack of a proved gain", units.Count(leftOut, "graph"))})
		}
		return asInputError(benchreport.Advice(output(), rules, scores, warnings))
	}
	return cmd
}
