package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/optsched"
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
		return asInputError(writeFolder(*dir, func(folder string) error {
			for _, input := range optsched.Suite(*seed) {
				var text bytes.Buffer
				run, err := input.Read()
				if err != nil {
					return err
				}
				path := filepath.Join(folder, input.Name)
				if err := cmp.Or(run.WriteJSON(&text), os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text.Bytes(), 0o666)); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	return cmd
}
