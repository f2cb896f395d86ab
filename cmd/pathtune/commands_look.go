package main

import (
	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/pipeline"
)

func whatifCommand() *cobra.Command {
	var request pipeline.WhatIf
	cmd := newCommand(&request, &cobra.Command{
		Use:   "whatif INPUT",
		Short: "Predict the run after given changes",
		Example: `  pathtune whatif testdata/climate --improve ocean_solve=30% --improve radiation=30%
  pathtune whatif testdata/tachyon --balance full_shader --network 50%
  pathtune whatif testdata/requests.json --request align:memory=8GB --host cores=16`,
		Args: oneInput,
	})
	addInput(cmd, &request.Input)
	addFormat(cmd)

	scenario := &request.Scenario
	addBy(cmd, &scenario.By)
	addRepeatable(cmd, &scenario.Improvements, parseImprovements,
		flagSpec{name: "improve", valueName: "NAME=SHARE", usage: "take this share off a function's time; may be repeated"})
	cmd.Flags().StringArrayVar(&scenario.Balance, "balance", nil,
		"even out the function, or relieve the rank, of this `NAME`; may be repeated")
	addShare(cmd, &scenario.Network, "network", "", "take this share off the time of communication")
	addShare(cmd, &scenario.Launches, "launches", "", "take this share off what a GPU's launches cost; CUDA graphs take nearly all")
	addShare(cmd, &scenario.Copies, "copies", "", "take this share off the time of a GPU's copies")
	addShare(cmd, &scenario.Straggler, "straggler", "", "take this share off what the rank that others wait for needs beyond the rest")
	addRepeatable(cmd, &scenario.Moves, parseMove,
		flagSpec{name: "move", valueName: "TASK=PROCESSOR", usage: "put a task on another processor; may be repeated"})
	forbidScopeBeside(cmd, "move")
	addFlag(cmd, &scenario.Threads, parseWorkerCount,
		flagSpec{name: "threads", valueName: "N", usage: "give each OpenMP team or thread pool this many threads"})
	addFlag(cmd, &scenario.Workers, parseWorkerCount,
		flagSpec{name: "workers", valueName: "N", usage: "give each task farm or shared counter, or else each pool, this many workers"})
	cmd.MarkFlagsMutuallyExclusive("threads", "move")
	cmd.MarkFlagsMutuallyExclusive("workers", "move")
	addSettings(cmd, &request.Settings)
	addTimeModels(cmd, &request.TimeModels)
	for _, flag := range pipeline.SettingsFlags {
		forbidScopeBeside(cmd, flag)
		cmd.MarkFlagsMutuallyExclusive(flag, "move")
	}
	addSharing(cmd)
	return cmd.Command
}

func pathCommand() *cobra.Command {
	var request pipeline.Path
	cmd := newCommand(&request, &cobra.Command{
		Use:   "path INPUT",
		Short: "Show the critical path, slack and waiting",
		Example: `  pathtune path testdata/tachyon --whole-run
  pathtune path testdata/climate --tree
  pathtune path testdata/detour.json --outside-edges`,
		Args: oneInput,
	})
	addInput(cmd, &request.Input)
	addFormat(cmd)
	addBy(cmd, &request.By)
	cmd.Flags().BoolVar(&request.ShowsTree, "tree", false, "show the times by call path, from the top down")
	cmd.Flags().BoolVar(&request.ListsOutsideEdges, "outside-edges", false,
		"list the other ways between the path's tasks, the tightest first")
	addCountOrAll(cmd, &request.MaxEdges, "max-edges", "20", "how many outside edges to list")
	addSharing(cmd)
	return cmd.Command
}

func curveCommand() *cobra.Command {
	var request pipeline.Curve
	cmd := newCommand(&request, &cobra.Command{
		Use:   "curve INPUT [--against effort | --type NAME]",
		Short: "Show where to stop: the gain by number of functions, by effort, or by one function's improvement",
		Example: `  pathtune curve testdata/climate
  pathtune curve testdata/climate --against effort --by task
  pathtune curve testdata/climate --type ocean_solve`,
		Args: oneInput,
	})
	addInput(cmd, &request.Input)
	addFormat(cmd)
	addLimits(cmd, &request.Rules)
	addSearchTime(cmd, &request.TimeLimit)
	addCountOrAll(cmd, &request.Options.Top, "top", "10", "how many functions to go up to")
	addChoice(cmd, &request.IsAgainstEffort, "against", "show the best gain for each number of functions, or for each budget",
		word("count", false), word("effort", true))
	addEffortModel(cmd, &request.Options)
	cmd.Flags().StringVar(&request.Type, "type", "", "show the gain as 0 to 100% comes off the function of this `NAME`")
	return cmd.Command
}

func balanceCommand() *cobra.Command {
	var request pipeline.Balance
	cmd := newCommand(&request, &cobra.Command{
		Use:     "balance INPUT",
		Short:   "Show which ranks and functions make the others wait, and what evening them out gains",
		Example: "  pathtune balance testdata/tachyon",
		Args:    oneInput,
	})
	addInput(cmd, &request.Input)
	addFormat(cmd)
	return cmd.Command
}

func inspectCommand() *cobra.Command {
	cmd := newCommand(&pipeline.Inspect{}, &cobra.Command{
		Use:     "inspect INPUT",
		Short:   "Show what was read, and what was wrong with it",
		Example: "  pathtune inspect testdata/tachyon",
		Args:    oneInput,
	})
	addReading(cmd)
	addFormat(cmd)
	addSharing(cmd)
	return cmd.Command
}

func exportCommand() *cobra.Command {
	var request pipeline.Export
	cmd := newCommand(&request, &cobra.Command{
		Use:   "export INPUT --to FORMAT",
		Short: "Write the run for another tool, or the best settings for Nextflow or Snakemake",
		Long: `The formats of --to:
  json               the graph file, which pathtune reads back
  dot                a drawing for Graphviz
  perfetto           a timeline for ui.perfetto.dev, with the critical path on a track of its own
  pprof              critical and total time by function, for go tool pprof
  mps                the linear program, shaped by the flags for limits, effort, budget and goal
  scorep-filter      a filter for the functions that are too short to trace
  nextflow-config    the cores and memory that each process should ask for, for nextflow run -c
  snakemake-profile  the same for each rule, and which go first, as a profile's config.yaml`,
		Example: `  pathtune export testdata/climate --to json -o climate.json
  pathtune export testdata/climate --to perfetto -o climate.trace.json
  pathtune export testdata/tachyon --to pprof -o tachyon.pb.gz
  pathtune export testdata/climate --to mps --budget 50 -o climate.mps
  pathtune export testdata/tachyon --to scorep-filter
  pathtune export testdata/requests.json --to nextflow-config -o tuned.config`,
		Args: oneInput,
	})
	addInputWithoutTimes(cmd, &request.Input)
	addLimits(cmd, &request.Rules)
	addEffort(cmd, &request.Options)
	addSettings(cmd, &request.Settings)
	addMargin(cmd, &request.Margin)
	addTimeModels(cmd, &request.TimeModels)
	addSearchTime(cmd, &request.TimeLimit)
	addChoice(cmd, &request.To, "to", "the format to write, unless the name of -o tells it", words(pipeline.ExportFormats...)...)
	addOutput(cmd, &request.File, usualOutputUsage)
	return cmd.Command
}
