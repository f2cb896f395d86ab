package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/optsched"
)

func generateOptSchedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "optsched -o DIR",
		Short:   "Write 7,200 graphs in the structure of the OptSched test bench",
		Example: "  pathtune generate optsched --seed 1 -o suite",
		Args:    cobra.NoArgs,
	}
	seed := cmd.Flags().Uint64("seed", 1, "the same seed gives the same suite")
	dir := cmd.Flags().StringP("output", "o", "", "the new or empty `DIR` for the folder tree")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cmd.RunE = func(*cobra.Command, []string) error {
		if entries, _ := os.ReadDir(*dir); len(entries) > 0 {
			return inputError{fmt.Errorf("%s: the folder is not empty", *dir)}
		}
		warnOfEnding(cmd, *dir, "a folder")
		return asInputError(writeFolder(*dir, func(folder string) error { return writeSuite(folder, *seed) }))
	}
	return cmd
}

// writeSuite works through an os.Root, which cannot make the folder anew once Ctrl-C has removed it.
func writeSuite(folder string, seed uint64) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, input := range optsched.Suite(seed) {
		var text bytes.Buffer
		run, err := input.Read()
		if err != nil {
			return err
		}
		if err := cmp.Or(run.WriteJSON(&text), root.MkdirAll(filepath.Dir(input.Name), 0o777)); err != nil {
			return err
		}
		if err := root.WriteFile(input.Name, text.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return nil
}
