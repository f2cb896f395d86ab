package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func generateMoldableCommands() []*cobra.Command {
	var points int
	var shape synth.DAGGEN
	fft := moldableCommand("fft", "an FFT", " --points 8", func(c synth.Costs) (*taskgraph.Workload, error) { return c.FFT(points) })
	fft.Flags().IntVar(&points, "points", 16, "a power of two; 2, 4, 8 and 16 give 5, 15, 39 and 95 tasks")
	strassen := moldableCommand("strassen", "Strassen's multiplication", "", func(c synth.Costs) (*taskgraph.Workload, error) { return c.Strassen(), nil })
	daggen := moldableCommand("daggen", "a random workflow, as DAGGEN does", " --tasks 50 --jump 2", func(c synth.Costs) (*taskgraph.Workload, error) { return c.Random(shape) })
	daggen.Flags().IntVar(&shape.Tasks, "tasks", 100, "how many tasks")
	addShare(daggen, &shape.Width, "width", "0.5", "a level has about tasks^width tasks")
	addShare(daggen, &shape.Regularity, "regularity", "0.8", "how alike the levels are in size")
	addShare(daggen, &shape.Density, "density", "0.2", "the most of the level above that a task has as parents")
	daggen.Flags().IntVar(&shape.Jump, "jump", 1, "how many levels an edge may span; 0 is layered, with the same flop within a level")
	return []*cobra.Command{fft, strassen, daggen}
}

func moldableCommand(name, what, example string, generate func(synth.Costs) (*taskgraph.Workload, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use:     name + " [-o FILE]",
		Short:   "Make up the moldable tasks of " + what,
		Long:    "Times are in flop, for --platform chti or grelon. Each task has an alpha of up to 25%.",
		Example: "  pathtune generate " + name + example + " -o " + name + ".json",
		Args:    cobra.NoArgs,
	}
	var costs synth.Costs
	cmd.Flags().Uint64Var(&costs.Seed, "seed", 1, "the same seed gives the same graph")
	addWord(cmd, &costs.Cost, "cost", "the flop for d numbers: any of a d, a d log d and d^1.5, or one of them",
		word("mixed", synth.Mixed), word("stencil", synth.Stencil), word("sort", synth.Sorting), word("product", synth.Product))
	path := cmd.Flags().StringP("output", "o", "", "write to this `FILE`, as JSON or by its name as .dot, and not to standard output")
	cmd.RunE = func(*cobra.Command, []string) error {
		workload, err := generate(costs)
		if err != nil {
			return err
		}
		run, err := new(trace.Run).WithWorkload(workload, taskgraph.Placement{})
		if err != nil {
			return err
		}
		return writeGraph(cmd, cmp.Or(*path, "-"), run)
	}
	return cmd
}
