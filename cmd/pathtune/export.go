package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/report"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export INPUT --to json",
		Short:   "Write the task graph in another format",
		Example: "  pathtune export testdata/climate --to json -o climate.json",
	}
	read := addInput(cmd)
	var to string
	addChoice(cmd, &to, "to", "json", "the format to write", "json")
	path := cmd.Flags().StringP("output", "o", "", "write to this `FILE` and not to standard output")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if isSameFile(*path, args[0]) {
			return errors.New("the output would replace the input")
		}
		run, err := read()
		if err != nil {
			return err
		}
		report.Output{Notes: cmd.ErrOrStderr()}.Warn(run.Warnings)
		return asInputError(writeFile(cmd, *path, run.WriteJSON))
	}
	return cmd
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// writeFile replaces the file only once all of it is written. Without a path it writes to standard output.
func writeFile(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(cmd.OutOrStdout())
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe or a device must not be renamed over
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return &os.PathError{Op: "create", Path: path, Err: errors.Unwrap(err)}
	}
	if err = write(file); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	return errors.Join(err, file.Cleanup())
}
