package main

import (
	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/pipeline"
)

func benchCommand() *cobra.Command {
	return groupCommand("bench SUITE", "Run a benchmark suite",
		benchAccuracyCommand(), benchAdviceCommand(), benchSchedulersCommand(), benchOptSchedCommand(),
		benchMergeCommand(), benchEMTSCommand(), benchFilesCommand(), benchPlacementCommand())
}

// newSuiteCommand adds the flags that all suites have.
func newSuiteCommand(suite pipeline.Request, description *cobra.Command) *command {
	request := pipeline.Bench{Suite: suite}
	cmd := newCommand(&request, description)
	addFormat(cmd)
	addOutput(cmd, &request.File, "write the result to this `FILE`; without --format, a name such as charts.html gives the format")
	return cmd
}

func addCharts(cmd *command, folder *string) {
	cmd.Flags().StringVar(folder, "charts", "", "write each table as an SVG chart into this `DIR`")
}

func benchAccuracyCommand() *cobra.Command {
	var suite pipeline.BenchAccuracy
	cmd := newSuiteCommand(&suite, &cobra.Command{
		Use:   "accuracy [DIR]",
		Short: "Record MPI programs, really speed their functions up, and compare that with the predictions",
		Long: `Takes the built-in programs, or those in DIR/programs with the rows of DIR/TRUTH.tsv.
A program takes the shares in $FASTER off its functions, and prints its own time in seconds.
A row with new_ranks or new_threads runs it again with that many.`,
		Example: `  pathtune bench accuracy
  pathtune bench accuracy --programs climate,crunch --mpirun mpirun.mpich`,
		Args: cobra.MaximumNArgs(1),
	})
	flags := cmd.Flags()
	flags.StringSliceVar(&suite.Rules.Programs, "programs", nil, "only those of these `NAMES`")
	flags.StringVar(&suite.Rules.Launcher, "mpirun", "mpirun", "the `LAUNCHER`, beside which mpicc is looked for")
	flags.IntVar(&suite.Rules.Repeats, "repeats", 3, "of how many runs each time is the median")
	return cmd.Command
}

func benchAdviceCommand() *cobra.Command {
	var suite pipeline.BenchAdvice
	cmd := newSuiteCommand(&suite, &cobra.Command{
		Use:   "advice [INPUT...]",
		Short: "Compare profiles and a greedy choice with the optimum, on generated graphs or on the inputs",
		Example: `  pathtune bench advice
  pathtune bench advice testdata/climate testdata/tachyon`,
	})
	cmd.Flags().IntVar(&suite.Graphs, "graphs", 300, "how many graphs to generate")
	addSeed(cmd, &suite.Seed, "graphs")
	cmd.Flags().IntVar(&suite.Rules.Top, "top", 3, "how many types each way may choose")
	addShare(cmd, &suite.Rules.MaxImprovement, "max-improvement", "30%",
		"what comes off each chosen type; an input's own limits are not used")
	addTimeLimit(cmd, &suite.Rules.TimeLimit, "30s", "for the proof on each graph")
	return cmd.Command
}

func benchSchedulersCommand() *cobra.Command {
	var suite pipeline.BenchSchedulers
	cmd := newSuiteCommand(&suite, &cobra.Command{
		Use:     "schedulers DIR",
		Short:   "Compare the scheduling algorithms with known optima",
		Long:    "A schedule that is stored with a graph counts as its optimum, and is hidden from the algorithms.",
		Example: "  pathtune bench schedulers graphs --optima optima.csv",
		Args:    cobra.ExactArgs(1),
	})
	addTimeLimit(cmd, &suite.Rules.TimeLimit, "1s", "for each schedule, on one core")
	addSeed(cmd, &suite.Rules.Seed, "schedules")
	cmd.Flags().StringVar(&suite.OptimaFile, "optima", "",
		"take the optima from this `FILE`, with the columns file (within DIR), processors and optimum")
	return cmd.Command
}

func benchOptSchedCommand() *cobra.Command {
	var suite pipeline.BenchOptSched
	cmd := newSuiteCommand(&suite, &cobra.Command{
		Use:   "optsched [DIR]",
		Short: "Repeat the paper's evaluation of the path method, on the generated suite or a folder of graphs",
		Long:  "The defaults are the paper's subset. The whole suite is --max-tasks all --processors 2,4,8,16,32.",
		Example: `  pathtune bench optsched -o optsched.html --charts charts
  pathtune bench optsched suite --shard 2/8 --results shard2.jsonl`,
		Args: cobra.MaximumNArgs(1),
	})
	request := &suite.Request
	addCharts(cmd, &suite.ChartsFolder)
	addFlag(cmd, &request.Processors, parseProcessorCounts,
		flagSpec{name: "processors", valueName: "N,...", preset: "2,4", usage: "the numbers of processors"})
	addCountOrAll(cmd, &request.MaxTasks, "max-tasks", "18", "leave out larger graphs")
	addTimeLimit(cmd, &request.TimeLimit, "1s", "for each optimal schedule, and each loop")
	addFlag(cmd, &request.Shard, bench.ParseShard,
		flagSpec{name: "shard", valueName: "I/N", preset: "1/1", usage: "take only the I-th of every N graphs"})
	addSeed(cmd, &request.Seed, "graphs and schedules")
	cmd.Flags().StringVar(&request.ResultsFile, "results", "", "keep each graph's results in this `FILE`, and go on from what it has")
	return cmd.Command
}

func benchMergeCommand() *cobra.Command {
	var suite pipeline.BenchMerge
	cmd := newSuiteCommand(&suite, &cobra.Command{
		Use:     "merge FILE...",
		Short:   "Give the tables for the results files of the shards of bench optsched",
		Example: "  pathtune bench merge shard*.jsonl --format csv",
		Args:    cobra.MinimumNArgs(1),
	})
	addCharts(cmd, &suite.ChartsFolder)
	return cmd.Command
}

func benchEMTSCommand() *cobra.Command {
	var suite pipeline.BenchEMTS
	cmd := newSuiteCommand(&suite, &cobra.Command{
		Use:     "emts",
		Short:   "Repeat the evaluation of EMTS on its 932 graphs, two clusters and two time models",
		Example: "  pathtune bench emts -o emts.html",
		Args:    cobra.NoArgs,
	})
	addCharts(cmd, &suite.ChartsFolder)
	addSeed(cmd, &suite.Rules.Seed, "graphs and schedules")
	cmd.Flags().IntVar(&suite.Rules.Every, "every", 1, "take only every `N`-th graph")
	return cmd.Command
}

func benchFilesCommand() *cobra.Command {
	var suite pipeline.BenchFiles
	cmd := newSuiteCommand(&suite, &cobra.Command{
		Use:     "files",
		Short:   "Compare the 53 heuristics for tasks that share files, beside the paper's Table 1",
		Example: "  pathtune bench files --instances 60",
		Args:    cobra.NoArgs,
	})
	flags := cmd.Flags()
	flags.IntVar(&suite.Rules.Instances, "instances", 600, "how many instances, over the four families and three ratios")
	flags.IntVar(&suite.Rules.Tasks, "tasks", 1500, "how many tasks in each instance")
	flags.IntVar(&suite.Rules.Workers, "workers", 20, "how many workers in each instance")
	addSeed(cmd, &suite.Rules.Seed, "instances")
	return cmd.Command
}

func benchPlacementCommand() *cobra.Command {
	var suite pipeline.BenchPlacement
	cmd := newSuiteCommand(&suite, &cobra.Command{
		Use:     "placement",
		Short:   "Compare the ways to place ranks, and the genetic algorithm's options, on the thesis's three clusters",
		Example: "  pathtune bench placement --seeds 10",
		Args:    cobra.NoArgs,
	})
	addCharts(cmd, &suite.ChartsFolder)
	cmd.Flags().IntVar(&suite.Rules.Seeds, "seeds", 100, "how often to run each method")
	cmd.Flags().IntVar(&suite.Rules.Evaluations, "evaluations", 6000,
		"the population times the generations, where options and rates are compared")
	return cmd.Command
}
