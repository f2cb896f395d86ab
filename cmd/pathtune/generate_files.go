package main

import (
	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench/synth"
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
	path := cmd.Flags().StringP("output", "o", "", "write to this `FILE`, and not to standard output")
	cmd.RunE = func(*cobra.Command, []string) error {
		if _, err := formatByName(*path, "json"); err != nil { // DOT has no place for the files
			return err
		}
		workload, workers, err := sweep.Generate()
		if err != nil {
			return err
		}
		run, err := new(trace.Run).WithWorkload(workload, workers)
		if err != nil {
			return err
		}
		return asInputError(writeFile(cmd, *path, run.WriteJSON))
	}
	return cmd
}
