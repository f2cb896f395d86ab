package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/bench/benchreport"
)

func benchAccuracyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accuracy [DIR]",
		Short: "Record MPI programs, really speed their functions up, and compare that with the predictions",
		Long: `Takes the built-in programs, or those in DIR/programs with the rows of DIR/TRUTH.tsv.
A program takes the shares in $FASTER off its functions, and prints its own time in seconds.`,
		Example: `  pathtune bench accuracy
  pathtune bench accuracy --programs climate,crunch --mpirun mpirun.mpich`,
		Args: cobra.MaximumNArgs(1),
	}
	var rules bench.AccuracyRules
	output, flags := addOutput(cmd), cmd.Flags()
	flags.StringSliceVar(&rules.Programs, "programs", nil, "only those of these `NAMES`")
	flags.StringVar(&rules.Launcher, "mpirun", "mpirun", "the `LAUNCHER`, beside which mpicc is looked for")
	flags.IntVar(&rules.Repeats, "repeats", 3, "of how many runs each time is the median")
	protectFolder(cmd, bench.WouldChangeReruns)
	cmd.RunE = func(*cobra.Command, []string) error {
		if rules.Repeats < 1 {
			return errors.New("--repeats must be 1 or more")
		}
		progress, done := startProgress(cmd, "running", false)
		rules.Folder, rules.Progress = flags.Arg(0), progress
		rows, err := bench.Accuracy(cmd.Context(), rules)
		if done(); err != nil {
			return inputError{err}
		}
		return asInputError(benchreport.Accuracy(output(), rows))
	}
	return cmd
}
