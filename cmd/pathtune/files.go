package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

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

func readFile[T any](path string, read func(name string, r io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, inputError{err}
	}
	defer file.Close()
	value, err = read(path, file)
	return value, asInputError(err)
}

func checkGraphOutput(path string, inputs ...string) error {
	if path == "-" {
		return errors.New("this output needs a file, since standard output has the result")
	}
	return checkOutput(path, inputs...)
}

// checkOutput refuses before the work what would fail after it.
func checkOutput(path string, inputs ...string) error {
	if slices.ContainsFunc(inputs, func(input string) bool { return isSameFile(path, input) }) {
		return errors.New("the output would replace an input")
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return inputError{&os.PathError{Op: "create", Path: path, Err: errors.Unwrap(err)}}
	}
	return nil
}

// writeGraph writes a run as JSON, or as DOT if the path says so. Without a path it does nothing.
func writeGraph(cmd *cobra.Command, path string, run *trace.Run) error {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".dot", ".gv":
		return asInputError(writeFile(cmd, path, func(w io.Writer) error { return report.DOT(w, run) }))
	}
	if path == "" {
		return nil
	}
	return asInputError(writeFile(cmd, path, run.WriteJSON))
}

// writeFolder has files written into a hidden folder within the given one, and moves them up only once all are complete.
// In order of name, the anchor of an archive comes last.
func writeFolder(path string, write func(folder string) error) error {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return err
	}
	pending, err := os.MkdirTemp(path, ".unfinished")
	if err != nil {
		return err
	}
	defer os.RemoveAll(pending)
	if err := write(pending); err != nil {
		return err
	}
	entries, err := os.ReadDir(pending)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = os.Rename(filepath.Join(pending, entries[i].Name()), filepath.Join(path, entries[i].Name()))
	}
	return err
}
