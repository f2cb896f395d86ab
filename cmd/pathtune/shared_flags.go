package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/pipeline"
	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// addFormat adds the flag for the format of the result.
func addFormat(cmd *command) {
	addChoice(cmd, &cmd.call.Format, "format", "how to write the result", words(pipeline.ResultFormats...)...)
}

// addOutput adds -o. The usage must name its value in back quotes.
func addOutput(cmd *command, path *string, usage string) {
	cmd.Flags().StringVarP(path, "output", "o", "", usage)
}

const usualOutputUsage = "write to this `FILE`, and not to standard output"

func addSeed(cmd *command, seed *uint64, result string) {
	cmd.Flags().Uint64Var(seed, "seed", 1, "the same seed gives the same "+result)
}

// addReading adds the flags for how inputs are read.
func addReading(cmd *command) {
	options := &cmd.call.Reading
	flags := cmd.Flags()

	formats := append([]choice[trace.Format]{word("auto", trace.Format(""))}, words(trace.Formats()...)...)
	addChoice(cmd, &options.Format, "input-format", "auto tells it from the content", formats...)
	flags.StringVar(&options.DAG, "dag", "", "a Nextflow run's DAG `FILE`, as DOT, Mermaid or HTML (default: the one beside the trace)")
	flags.BoolVar(&options.WithCached, "with-cached", false, "after a resume, count cached tasks with the times of their earlier runs")
	flags.BoolVar(&options.WholeRun, "whole-run", false, "include MPI_Init, MPI_Finalize and the code outside them")
	flags.BoolVar(&options.Strict, "strict", false, "refuse a damaged trace, in place of keeping its sound part")
	addChoice(cmd, &options.Farm, "farm", "whether a master deals its jobs to whichever rank asks first",
		word("auto", (*bool)(nil)), word("on", new(true)), word("off", new(false)))
	addFlag(cmd, &options.EagerLimit, parseEagerLimit, flagSpec{
		name: "eager-limit", valueName: "BYTES", preset: fmt.Sprint(trace.DefaultEagerLimit>>10, "KiB"),
		usage: "a larger send waits for its receive",
	})
}

// addSharing adds the flags for a trace that is too large for one process.
func addSharing(cmd *command) {
	sharing := &cmd.call.Sharing
	cmd.Flags().BoolVar(&sharing.IsOn, "distributed", false, "under srun or mpirun: share one OTF2 trace among the processes")
	cmd.Flags().StringVar(&sharing.Compiler, "mpicc", "", "for --distributed: the `PROGRAM` that compiles for the launcher's MPI")
}

// addInput adds the flags for reading a run, placing it, and restricting it to a phase.
func addInput(cmd *command, input *pipeline.Input) {
	addInputWithoutTimes(cmd, input)
	addFlag(cmd, &input.Scope.From, parseRunTime,
		flagSpec{name: "from", valueName: "TIME", usage: "count only what runs from this time, counted from the run's start"})
	addFlag(cmd, &input.Scope.To, parseEndOfPhase,
		flagSpec{name: "to", valueName: "TIME", usage: "count only what runs until this time"})
}

// addInputWithoutTimes is addInput without --from and --to.
func addInputWithoutTimes(cmd *command, input *pipeline.Input) {
	addReading(cmd)
	addPlatform(cmd, &input.Platform, "first put the graph or workflow on this many equal processors")
	flags := cmd.Flags()
	flags.StringArrayVar(&input.Scope.Regions, "region", nil, "count only what runs within the function of this `NAME`; may be repeated")
	flags.StringArrayVar(&input.Scope.Inclusive, "inclusive", nil,
		"treat the function of this `NAME` and all it calls as one; may be repeated")
	flags.StringArrayVar(&input.Scope.Own, "own", nil,
		"take the functions, libraries, files or folders that fit this `GLOB` for your own code; may be repeated")
	flags.StringArrayVar(&input.Scope.Library, "library", nil, "charge what fits this `GLOB` to its caller, as a library; may be repeated")
	flags.BoolVar(&input.Scope.Leaves, "leaves", false, "give libraries' functions their own time, as a flat profile does")
}

// forbidScopeBeside is for a flag that moves tasks. A phase belongs to one schedule, so the two do not go together.
func forbidScopeBeside(cmd *command, flag string) {
	for _, other := range pipeline.ScopeFlags {
		cmd.MarkFlagsMutuallyExclusive(flag, other)
	}
}

func addPlatform(cmd *command, platform *pipeline.Platform, processorsUsage string) {
	flags := cmd.Flags()
	addFlag(cmd, &platform.ProcessorCounts, parseProcessorCounts, flagSpec{name: "processors", valueName: "N", usage: processorsUsage})
	flags.StringVar(&platform.Name, "platform", "", "schedule on the processors of this JSON `FILE`, or on the cluster chti or grelon")
	addSeed(cmd, &platform.Seed, "schedule")
	addFlag(cmd, &platform.Bandwidth, parseBandwidth, flagSpec{
		name: "bandwidth", valueName: "BYTES", usage: "what the link to each of the --processors carries in a second, such as 125MB",
	})
	flags.StringArrayVar(&platform.Stage, "stage", nil,
		"take only the tasks of this `TYPE`, which a master sends their files; may be repeated")
	cmd.MarkFlagsMutuallyExclusive("processors", "platform")
	cmd.MarkFlagsMutuallyExclusive("bandwidth", "platform")
}

// addSettings adds the flags for what a workflow's engine is told.
func addSettings(cmd *command, settings *requests.Settings) {
	addRepeatable(cmd, &settings.Requests, requests.ParseRequests, flagSpec{
		name: "request", valueName: "STEP:AMOUNTS", usage: "what a workflow's step asks for, as ALIGN:cores=2,memory=8GB; may be repeated",
	})
	addRepeatable(cmd, &settings.Host, requests.ParseAmounts, flagSpec{
		name: "host", valueName: "AMOUNTS", usage: "what a workflow's host has, as cores=16,memory=64GB,gpu=2",
	})
}

func addMargin(cmd *command, margin *float64) {
	addShare(cmd, margin, "margin", units.Percent(requests.DefaultMargin), "what a workflow's step should ask for beyond its peak memory")
}

func addBy(cmd *command, by *taskgraph.By) {
	addChoice(cmd, by, "by", "what one code change speeds up",
		word("function", taskgraph.ByFunction), word("segment", taskgraph.BySegment), word("task", taskgraph.ByTask),
		word("line", taskgraph.ByLine), word("loop", taskgraph.ByLoop),
		word("kernel", taskgraph.ByKernel), word("operator", taskgraph.ByOperator), word("annotation", taskgraph.ByAnnotation))
}

// addLimits adds the flags that say what can be tuned, and how far.
func addLimits(cmd *command, rules *pipeline.Rules) {
	addBy(cmd, &rules.Options.By)
	addShare(cmd, &rules.Options.MaxImprovement, "max-improvement", "30%", "the most that can come off a function's time, as 30% or 0.3")
	cmd.Flags().StringVar(&rules.LimitsFile, "limits", "",
		"a `FILE` with the columns type (a name or glob), max_improvement and optionally effort")
}

func addEffort(cmd *command, options *advisor.Options) {
	addOptional(cmd, &options.Budget, parseBudget, flagSpec{
		name: "budget", valueName: "EFFORT", usage: "the most effort to spend; one percent off one function costs 1 by default",
	})
	addOptional(cmd, &options.Goal, units.ParseShare,
		flagSpec{name: "goal", valueName: "SHARE", usage: "reach this gain with the least effort"})
	addEffortModel(cmd, options)
}

func addEffortModel(cmd *command, options *advisor.Options) {
	addChoice(cmd, &options.EffortFromLines, "effort", "what one percent costs: 1, or the function's length",
		word("equal", false), word("lines", true))
}

func addSearchTime(cmd *command, limit *time.Duration) {
	addTimeLimit(cmd, limit, "30s", "when the search settles for what it has")
}

// addAdvising adds all the flags that lead to a plan.
func addAdvising(cmd *command, advising *pipeline.Advising) {
	options := &advising.Options
	addInput(cmd, &advising.Input)
	addSearchTime(cmd, &advising.TimeLimit)
	addLimits(cmd, &advising.Rules)
	addEffort(cmd, options)
	addCountOrAll(cmd, &options.Top, "top", "3", "how many functions to tune at most")
	addShare(cmd, &options.Malus, "malus", "", "the gain that each further function must bring")

	addChoice(cmd, &options.Method, "method", "optimise over all paths, or keep the critical path critical",
		word("exact", advisor.ExactMethod), word("path", advisor.PathMethod))
	addChoice(cmd, &options.Ties, "ties", "how the path method treats several critical paths",
		word("coupled", advisor.Coupled), word("separate", advisor.Separate))
	addCountOrAll(cmd, &options.Rounds, "iterate", "1", "how many rounds of the path method")
	addChoice(cmd, &advising.Solver, "solver", "auto takes CLP where it is installed",
		words(pipeline.AutoSolver, pipeline.GonumSolver, pipeline.CLPSolver)...)

	algorithms := sched.Algorithms()
	addFlag(cmd, &advising.Reschedule, algorithmParser(algorithms), flagSpec{
		name: "reschedule", valueName: "ALGORITHM", completions: algorithms,
		usage: "take turns with scheduling anew, by this algorithm of the schedule command",
	})
	forbidScopeBeside(cmd, "reschedule")
	addMargin(cmd, &advising.Margin)
	addTimeModels(cmd, &advising.TimeModels)
	addEvolution(cmd, &advising.Evolution)
}

func addTimeModels(cmd *command, models *pipeline.TimeModels) {
	scaling := &models.Default
	addFlag(cmd, &scaling.Model, parseTimeModel, flagSpec{
		name: "model", valueName: "NAME", completions: timeModelNames,
		usage: "how the tasks without a time model of their own scale with cores; one of " + strings.Join(timeModelNames, ", "),
	})
	cmd.Flags().StringVar(&models.File, "models", "", "a `FILE` of time models by type or task, such as pathtune fit writes")
	addShare(cmd, &scaling.Alpha, "alpha", "10%", "for --model: the share of a task that stays on one core")
	addFlag(cmd, &scaling.Parallelism, units.ParseNumber,
		flagSpec{name: "parallelism", valueName: "A", preset: "8", usage: "for --model downey: the average parallelism"})
	addFlag(cmd, &scaling.Variance, units.ParseNumber,
		flagSpec{name: "variance", valueName: "SIGMA", preset: "1", usage: "for --model downey: its variance"})
	addCountOrAll(cmd, &scaling.MaxCores, "max-cores", "all", "for --model: the most cores that a task can use")
}

// addEvolution adds the settings of EMTS. Where a default depends on the algorithm, only the usage has it.
func addEvolution(cmd *command, settings *sched.Evolution) {
	flags := cmd.Flags()
	flags.IntVar(&settings.Parents, "mu", 0, "for emts: how many parents (default 10, or 5 for emts5)")
	flags.IntVar(&settings.Offspring, "lambda", 0, "for emts: how many children in a generation (default 100, or 25 for emts5)")
	flags.IntVar(&settings.Generations, "generations", 0,
		"how many generations (default 10 for emts, 5 for emts5 and 1000 for genetic; emts and genetic run to a given --time-limit)")
	addShare(cmd, &settings.Mutation, "mutation", "",
		"the share of the tasks that change (default 33% at first for emts, and 5% for genetic)")
	addShare(cmd, &settings.Shrink, "shrink", "20%", "for emts: the chance that a change takes processors away")
	addFlag(cmd, &settings.ShrinkSpread, units.ParseNumber,
		flagSpec{name: "sigma-shrink", valueName: "SIGMA", preset: "5", usage: "for emts: the spread of how many it takes"})
	addFlag(cmd, &settings.GrowSpread, units.ParseNumber,
		flagSpec{name: "sigma-grow", valueName: "SIGMA", preset: "5", usage: "for emts: the spread of how many it adds"})
	addShare(cmd, &settings.Delta, "delta", "90%", "for emts and delta-critical: how near to its level's longest path a critical task is")
}
