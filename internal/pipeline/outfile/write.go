package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/internal/base/scratch"
)

// Write replaces a file only once all of the new one is written. If the path is a link, the file behind it is replaced.
func Write(path string, write func(io.Writer) error) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return writeInPlace(path, write)
	}
	return replace(paths.Target(path), write)
}

// writeInPlace is for a pipe or a device, which a rename would destroy.
func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func replace(path string, write func(io.Writer) error) error {
	var file *renameio.PendingFile
	create := func() (_ string, err error) {
		file, err = renameio.NewPendingFile(path,
			renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
		if err != nil {
			return "", CreateError(path, err)
		}
		return file.Name(), nil
	}
	fill := func(string) error { return write(file) }
	keep := func(string) error { return file.CloseAtomicallyReplace() }

	err := scratch.With(create, fill, keep)
	if file != nil {
		_ = file.Close() // It is closed already, unless the write failed.
	}
	return err
}

// CreateError turns the fault of a temporary file, or of a folder, into one of the path that the user has named.
func CreateError(path string, cause error) error {
	return &os.PathError{Op: "create", Path: path, Err: errors.Unwrap(cause)}
}

// WriteFolder has files written into a hidden folder within the given one, and moves them up once all are complete.
// They move in order of name, so that the anchor of an OTF2 archive comes last.
func WriteFolder(path string, write func(folder string) error) error {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return err
	}
	create := func() (string, error) { return os.MkdirTemp(path, ".unfinished") }
	keep := func(hidden string) error { return moveContent(hidden, path) }
	return scratch.With(create, write, keep)
}

func moveContent(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := os.Rename(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
