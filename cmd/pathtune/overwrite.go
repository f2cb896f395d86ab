package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/trace"
)

// outputFlagNames are the flags that only write. Every other FILE or DIR counts as an input, so a new flag is safe by default.
var outputFlagNames = []string{"output", "rankfile", "hostfile", "charts"}

// checkOutput refuses a path that cannot be written, or that would change an input of the command.
// writeFile calls it in any case; a command calls it first, so that the refusal comes before the work.
func checkOutput(cmd *cobra.Command, path string) error {
	if isStandardOutput(path) {
		return nil
	}
	var options trace.Options
	if flag := cmd.Flag("input-format"); flag != nil && !strings.EqualFold(flag.Value.String(), "auto") {
		options.Format = trace.Format(strings.ToLower(flag.Value.String()))
	}
	for _, input := range cmd.Flags().Args() {
		if trace.WouldChange(path, input, options) {
			return changesInputError(path, input)
		}
	}
	for _, input := range inputsOfFlags(cmd) {
		if paths.Same(path, input) {
			return changesInputError(path, input)
		}
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return inputError{&os.PathError{Op: "create", Path: path, Err: errors.Unwrap(err)}}
	}
	return nil
}

// checkSideOutput is checkOutput for a file that is written beside the result on standard output.
func checkSideOutput(cmd *cobra.Command, path string) error {
	if path == "-" {
		return errors.New("this output needs a file, since standard output has the result")
	}
	return checkOutput(cmd, path)
}

func changesInputError(output, input string) error {
	return fmt.Errorf("writing %s would replace or change the input %s; choose another name", output, input)
}

func inputsOfFlags(cmd *cobra.Command) (inputs []string) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if takesPath(flag) && !slices.Contains(outputFlagNames, flag.Name) {
			inputs = append(inputs, valuesOf(flag)...)
		}
	})
	return inputs
}

// protectFolder is for a command whose argument is no run, but a folder of files that it chooses by a rule of its own.
func protectFolder(cmd *cobra.Command, wouldChange func(output, folder string) bool) {
	cmd.PreRunE = func(_ *cobra.Command, folders []string) error {
		for _, name := range []string{"output", "results"} {
			if len(folders) == 0 || !cmd.Flags().Changed(name) {
				continue
			}
			path := cmd.Flag(name).Value.String()
			if !isStandardOutput(path) && wouldChange(path, folders[0]) {
				return changesInputError(path, folders[0])
			}
		}
		return nil
	}
}

// checkDistinct refuses outputs of which one would replace another. Empty paths do not count.
func checkDistinct(outputs []string) error {
	for i, path := range outputs {
		if slices.ContainsFunc(outputs[:i], func(other string) bool { return paths.Same(path, other) }) {
			return fmt.Errorf("%s is named for two outputs, which need a file each", path)
		}
	}
	return nil
}
