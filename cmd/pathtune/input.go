package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/trace"
)

// addInput makes a command take one INPUT, adds the flags for reading it, and returns what reads it.
func addInput(cmd *cobra.Command) func() (*trace.Run, error) {
	cmd.Args = oneInput
	read := addReading(cmd)
	return func() (*trace.Run, error) { return read(cmd.Flags().Arg(0)) }
}

func oneInput(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s needs one INPUT, a trace folder or a file, and got %d", cmd.Name(), len(args))
	}
	return nil
}

func atLeastOneInput(cmd *cobra.Command, args []string) error {
	return oneInput(cmd, args[:min(len(args), 1)])
}

// runsOf puts its runs in the place of each folder of runs.
func runsOf(inputs []string) (paths []string) {
	for _, input := range inputs {
		paths = append(paths, trace.RunsIn(input)...)
	}
	return paths
}

// addReading adds the flags for reading inputs, and returns what reads one.
func addReading(cmd *cobra.Command) func(path string) (*trace.Run, error) {
	var options trace.Options
	formats := []meaning[trace.Format]{word("auto", trace.Format(""))}
	for _, format := range trace.Formats() {
		formats = append(formats, word(string(format), format))
	}
	addWord(cmd, &options.Format, "input-format", "auto tells it from the content", formats...)
	cmd.Flags().StringVar(&options.DAG, "dag", "", "a Nextflow run's DAG `FILE`, as DOT, Mermaid or HTML (default: the one beside the trace)")
	cmd.Flags().BoolVar(&options.WholeRun, "whole-run", false, "include MPI_Init, MPI_Finalize and the code outside them")
	cmd.Flags().BoolVar(&options.Strict, "strict", false, "refuse a damaged trace, in place of keeping its sound part")
	addWord(cmd, &options.Farm, "farm", "whether a master deals its jobs to whichever rank asks first", word("auto", (*bool)(nil)), word("on", new(true)), word("off", new(false)))
	addFlag(cmd, &options.EagerLimit, flagSpec{"eager-limit", "BYTES", fmt.Sprint(trace.DefaultEagerLimit>>10, "KiB"), "a larger send waits for its receive"}, parseSize)
	return func(path string) (*trace.Run, error) {
		if options.EagerLimit == 0 {
			options.EagerLimit = -1
		}
		progress, done := startProgress(cmd, "reading", true)
		defer done()
		options.Progress = progress
		run, err := trace.Read(cmd.Context(), path, options)
		return run, asInputError(err)
	}
}
