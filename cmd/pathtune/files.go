package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/internal/base/scratch"
	"github.com/pathtune/pathtune/internal/report/export"
	"github.com/pathtune/pathtune/trace"
)

func isStandardOutput(path string) bool { return path == "" || path == "-" }

// writeFile replaces the file only once all of it is written. Without a path it writes to standard output.
func writeFile(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if isStandardOutput(path) {
		return write(cmd.OutOrStdout())
	}
	if err := checkOutput(cmd, path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe or a device must not be renamed over
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	return replaceFile(paths.Target(path), write)
}

func replaceFile(path string, write func(io.Writer) error) error {
	var file *renameio.PendingFile
	create := func() (_ string, err error) {
		file, err = renameio.NewPendingFile(path,
			renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
		if err != nil {
			return "", &os.PathError{Op: "create", Path: path, Err: errors.Unwrap(err)}
		}
		return file.Name(), nil
	}
	fill := func(string) error { return write(file) }
	keep := func(string) error { return file.CloseAtomicallyReplace() }
	err := scratch.With(create, fill, keep)
	if file != nil {
		_ = file.Close() // it is closed already, unless the write failed
	}
	return err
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

// graphFormats are those of writeGraph.
var graphFormats = []string{"json", "dot"}

// writeGraph writes a run as JSON, or as DOT if the path says so. Without a path it does nothing.
func writeGraph(cmd *cobra.Command, path string, run *trace.Run) error {
	format, err := formatByName(path, graphFormats...)
	if err != nil || path == "" {
		return err
	}
	if format == "dot" {
		return asInputError(writeFile(cmd, path, func(w io.Writer) error { return export.DOT(w, run) }))
	}
	return asInputError(writeFile(cmd, path, run.WriteJSON))
}

// writeFolder has files written into a hidden folder within the given one, and moves them up only once all are complete.
// In order of name, the anchor of an archive comes last.
func writeFolder(path string, write func(folder string) error) error {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return err
	}
	create := func() (string, error) { return os.MkdirTemp(path, ".unfinished") }
	return scratch.With(create, write, func(pending string) error {
		entries, err := os.ReadDir(pending)
		for i := 0; i < len(entries) && err == nil; i++ {
			err = os.Rename(filepath.Join(pending, entries[i].Name()), filepath.Join(path, entries[i].Name()))
		}
		return err
	})
}
