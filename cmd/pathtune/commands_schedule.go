package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/pipeline"
	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/internal/sharing"
	"github.com/pathtune/pathtune/sched"
)

func scheduleCommand() *cobra.Command {
	var request pipeline.Schedule
	cmd := newCommand(&request, &cobra.Command{
		Use:   "schedule INPUT...",
		Short: "Place a graph's tasks on processors, or the ranks of MPI programs on nodes",
		Long: `Any schedule that a graph has is ignored. Without --processors or --platform, it keeps its number of processors.
MPI traces, one for each program, have their ranks placed on the nodes of --platform.

` + algorithmsHelp(),
		Example: `  pathtune schedule testdata/pipeline.dot --processors 2 --algorithm exact
  pathtune schedule testdata/pipeline.dot --processors 1,2,4,8 -o gantt.html
  pathtune schedule testdata/strassen.json --platform grelon --algorithm emts10 --model model2
  pathtune schedule testdata/sweep.json --algorithm duration+readiness
  pathtune schedule testdata/climate testdata/tachyon --platform testdata/cluster-v1.json --rankfile ranks`,
		Args: cobra.MinimumNArgs(1),
	})
	addReading(cmd)
	addFormat(cmd)
	addOutput(cmd, &request.File,
		"write the scheduled graph to this `FILE` as JSON, or by its name as .dot, or a page with its Gantt chart as .html")
	addPlatform(cmd, &request.Platform, "schedule on this many equal processors; a list such as 2,4,8 compares them")

	algorithms := slices.Concat(sched.Algorithms(), pipeline.RankAlgorithms())
	addFlag(cmd, &request.Algorithm, algorithmParser(algorithms),
		flagSpec{name: "algorithm", valueName: "NAME", preset: algorithms[0], usage: "how to schedule", completions: algorithms})
	addSearchTime(cmd, &request.TimeLimit)
	addTimeModels(cmd, &request.TimeModels)
	addEvolution(cmd, &request.Evolution)
	addRanks(cmd, &request.Ranks)
	addGenetic(cmd, &request.Ranks.Genetic)
	return cmd.Command
}

// algorithmsHelp lists the algorithms by family. Those with refinements are too many, so it names only the refinements.
func algorithmsHelp() string {
	list := func(family sched.Family) string {
		isRefined := func(name string) bool { return strings.Contains(name, "+") }
		return strings.Join(slices.DeleteFunc(sched.Algorithms(family), isRefined), ", ")
	}
	sharedFilesInTwoLines := strings.Replace(list(sched.SharedFiles), " computation", "\n    computation", 1)
	return fmt.Sprintf(`Algorithms, of which best takes any input:
  Tasks keep their cores: %s
  Moldable tasks: %s
  Nodes under load: %s
  Shared files: %s;
    the last six take any of +%s
  For ranks: %s`,
		list(sched.Sequential), list(sched.Moldable), list(sched.Layered), sharedFilesInTwoLines,
		strings.Join(sharing.Refinements, ", +"), strings.Join(pipeline.RankAlgorithms(), ", "))
}

func addRanks(cmd *command, ranks *pipeline.Ranks) {
	flags := cmd.Flags()
	flags.Float64SliceVar(&ranks.Priorities, "priority", nil,
		"for ranks: how much each program's speed counts, in the order of the inputs (default 1)")
	addShare(cmd, &ranks.Dependency, "dependency", "100%", "for ranks: the share of its messages' time that a rank waits for")
	flags.BoolVar(&ranks.Exclusive, "exclusive", false, "for ranks: no node gets more than it has processors")

	flags.StringArrayVar(&ranks.CurrentFiles, "current", nil,
		"for ranks: the rankfile or host list in this `FILE` is where they run now; once for each input")
	addFlag(cmd, &ranks.MigrationCost, parseRunTime,
		flagSpec{name: "migration-cost", valueName: "TIME", usage: "for ranks: how long moving one stops its program"})
	addFlag(cmd, &ranks.Horizon, parseRunTime,
		flagSpec{name: "horizon", valueName: "TIME", usage: "for ranks: how long the programs will go on"})

	flags.StringVar(&ranks.Rankfile, "rankfile", "",
		"for ranks: write an Open MPI rankfile to this `FILE`; for several programs FILE.1 and so on")
	flags.StringVar(&ranks.Hostfile, "hostfile", "", "for ranks: write a Slurm host list to this `FILE`, likewise")
}

// addGenetic adds the settings of the genetic algorithm for ranks, but for the two that addEvolution has.
func addGenetic(cmd *command, genetic *placement.Genetic) {
	*genetic = placement.FinalSettings
	flags := cmd.Flags()
	flags.IntVar(&genetic.Population, "population", genetic.Population, "for genetic: how many placements")
	addChoice(cmd, &genetic.Selection, "selection", "for genetic: how to choose the next generation",
		word("tournament", placement.Tournament), word("roulette", placement.Roulette), word("rank", placement.ByRank))
	addShare(cmd, &genetic.Tournament, "tournament", units.Percent(genetic.Tournament),
		"for genetic: the chance that the fitter of two wins")
	flags.BoolVar(&genetic.CorrelationBias, "correlation-bias", false, "for genetic: prefer placements unlike those chosen so far")
	flags.BoolVar(&genetic.Elitism, "elitism", genetic.Elitism, "for genetic: always keep the best placement")

	addChoice(cmd, &genetic.UniformCrossover, "crossover", "for genetic: how two placements mix",
		word("one-point", false), word("uniform", true))
	addShare(cmd, &genetic.CrossoverRate, "crossover-rate", units.Percent(genetic.CrossoverRate),
		"for genetic: the chance that a placement is mixed")
	addChoice(cmd, &genetic.Mutation, "mutation-kind", "for genetic: how a rank's node changes",
		word("simple", placement.Simple), word("swap", placement.Swap), word("scaled", placement.Scaled))
	flags.BoolVar(&genetic.Polish, "polish", genetic.Polish, "for genetic: follow it with double-opt")
}

func fitCommand() *cobra.Command {
	var request pipeline.Fit
	cmd := newCommand(&request, &cobra.Command{
		Use:   "fit INPUT...",
		Short: "Fit Amdahl's law for each type to runs of one workflow on different cores",
		Example: `  pathtune fit run-2-cores run-8-cores --format csv > models.csv
  pathtune fit one.csv four.csv --cores 1,4`,
		Args: cobra.MinimumNArgs(1),
	})
	addFormat(cmd)
	cmd.Flags().IntSliceVar(&request.Cores, "cores", nil, "for each INPUT in turn, the cores of every task, if it does not record them")
	return cmd.Command
}
