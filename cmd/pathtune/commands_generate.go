package main

import (
	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/pipeline"
)

func generateCommand() *cobra.Command {
	return groupCommand("generate KIND", "Make up an input of any size",
		generateMPICommand(), generateOptSchedCommand(), generateFilesCommand(),
		generateFFTCommand(), generateStrassenCommand(), generateDAGGENCommand())
}

func generateMPICommand() *cobra.Command {
	var request pipeline.GenerateMPI
	cmd := newCommand(&request, &cobra.Command{
		Use:   "mpi [-o DIR | -o FILE.json]",
		Short: "Make up the trace or graph of an MPI program with roles, halo exchanges, barriers and jitter",
		Example: `  pathtune generate mpi --tasks 100000 --types 50 -o made-up
  pathtune generate mpi --ranks 8 --roles 1 -o made-up.json`,
		Args: cobra.NoArgs,
	})
	program := &request.Program
	flags := cmd.Flags()
	flags.IntVar(&request.Tasks, "tasks", 10_000, "about how many tasks in all")
	flags.IntVar(&program.Functions, "types", 50, "how many functions")
	flags.IntVar(&program.Ranks, "ranks", 32, "how many ranks")
	flags.IntVar(&program.Roles, "roles", 4, "how many groups of ranks run different code")
	flags.IntVar(&program.Barrier, "barrier-every", 10, "the steps from one barrier to the next")
	addShare(cmd, &program.Jitter, "jitter", "10%", "how far one call strays from its function's mean")
	addSeed(cmd, &program.Seed, "run")
	addOutput(cmd, &request.Path, "write to this `PATH`: an OTF2 archive into a folder, or a graph file if it ends in .json "+
		"(default: the graph, on standard output)")
	return cmd.Command
}

func generateOptSchedCommand() *cobra.Command {
	var request pipeline.GenerateOptSched
	cmd := newCommand(&request, &cobra.Command{
		Use:     "optsched -o DIR",
		Short:   "Write 7,200 graphs in the structure of the OptSched test bench",
		Example: "  pathtune generate optsched --seed 1 -o suite",
		Args:    cobra.NoArgs,
	})
	addSeed(cmd, &request.Seed, "suite")
	addOutput(cmd, &request.Folder, "the new or empty `DIR` for the folder tree")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	return cmd.Command
}

func generateFilesCommand() *cobra.Command {
	var request pipeline.GenerateFiles
	cmd := newCommand(&request, &cobra.Command{
		Use:     "files [-o FILE]",
		Short:   "Make up independent tasks that share files, with unequal workers for them",
		Example: "  pathtune generate files --family partitioned --ratio 10 -o sweep.json",
		Args:    cobra.NoArgs,
	})
	sweep := &request.Sweep
	addChoice(cmd, &sweep.Family, "family", "how the tasks share files", words(synth.Families...)...)
	cmd.Flags().IntVar(&sweep.Tasks, "tasks", 1500, "how many tasks")
	cmd.Flags().IntVar(&sweep.Workers, "workers", 20, "how many workers")
	addFlag(cmd, &sweep.Ratio, units.ParseNumber,
		flagSpec{name: "ratio", valueName: "R", preset: "1", usage: "the mean time to send a task all its files, against that to run it"})
	addSeed(cmd, &sweep.Seed, "graph")
	addOutput(cmd, &request.File, usualOutputUsage)
	return cmd.Command
}

func generateFFTCommand() *cobra.Command {
	request := pipeline.GenerateMoldable{Shape: pipeline.FFT}
	cmd := newMoldableCommand(&request, &cobra.Command{
		Use:     "fft [-o FILE]",
		Short:   "Make up the moldable tasks of an FFT",
		Example: "  pathtune generate fft --points 8 -o fft.json",
	})
	cmd.Flags().IntVar(&request.Points, "points", 16, "a power of two; 2, 4, 8 and 16 give 5, 15, 39 and 95 tasks")
	return cmd.Command
}

func generateStrassenCommand() *cobra.Command {
	cmd := newMoldableCommand(&pipeline.GenerateMoldable{Shape: pipeline.Strassen}, &cobra.Command{
		Use:     "strassen [-o FILE]",
		Short:   "Make up the moldable tasks of Strassen's multiplication",
		Example: "  pathtune generate strassen -o strassen.json",
	})
	return cmd.Command
}

func generateDAGGENCommand() *cobra.Command {
	request := pipeline.GenerateMoldable{Shape: pipeline.DAGGEN}
	cmd := newMoldableCommand(&request, &cobra.Command{
		Use:     "daggen [-o FILE]",
		Short:   "Make up the moldable tasks of a random workflow, as DAGGEN does",
		Example: "  pathtune generate daggen --tasks 50 --jump 2 -o daggen.json",
	})
	shape := &request.Random
	cmd.Flags().IntVar(&shape.Tasks, "tasks", 100, "how many tasks")
	addShare(cmd, &shape.Width, "width", "0.5", "a level has about tasks^width tasks")
	addShare(cmd, &shape.Regularity, "regularity", "0.8", "how alike the levels are in size")
	addShare(cmd, &shape.Density, "density", "0.2", "the most of the level above that a task has as parents")
	cmd.Flags().IntVar(&shape.Jump, "jump", 1, "how many levels an edge may span; 0 is layered, with the same flop within a level")
	return cmd.Command
}

// newMoldableCommand adds what the generators of moldable tasks have in common.
func newMoldableCommand(request *pipeline.GenerateMoldable, description *cobra.Command) *command {
	cmd := newCommand(request, description)
	cmd.Long = "Times are in flop, for --platform chti or grelon. Each task has an alpha of up to 25%."
	cmd.Args = cobra.NoArgs
	addSeed(cmd, &request.Costs.Seed, "graph")
	addChoice(cmd, &request.Costs.Cost, "cost", "the flop for d numbers: any of a d, a d log d and d^1.5, or one of them",
		word("mixed", synth.Mixed), word("stencil", synth.Stencil), word("sort", synth.Sorting), word("product", synth.Product))
	addOutput(cmd, &request.File, "write to this `FILE`, as JSON or by its name as .dot, and not to standard output")
	return cmd
}
