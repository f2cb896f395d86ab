package record

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/pathtune/pathtune/internal/record/spool"
)

// CheckFolder refuses an output folder that is there already.
func CheckFolder(folder string) error {
	if exists(folder) {
		return folderExistsError(folder)
	}
	return nil
}

// Discard removes a folder in which nothing was recorded, unless the program has put files of its own there.
func Discard(folder string) {
	if os.RemoveAll(filepath.Join(folder, spool.Folder)) == nil {
		_ = os.Remove(folder) // This fails unless it is empty.
	}
}

// createSpool makes the output folder with a spool for the library to write to, and returns the spool's absolute path.
func (o Options) createSpool(library string) (string, error) {
	names, err := callNames(library)
	if err != nil {
		return "", err
	}
	spoolPath, err := filepath.Abs(filepath.Join(o.Folder, spool.Folder))
	if err != nil {
		return "", err
	}

	if o.Launch != nil {
		err = o.Launch.joinSpool(spoolPath)
	} else {
		err = makeSpool(o.Folder, spoolPath)
	}
	if err != nil {
		return "", err
	}

	if o.Launch != nil && o.Launch.Rank != 0 { // One rank writes the names for all.
		return spoolPath, nil
	}
	return spoolPath, os.WriteFile(filepath.Join(spoolPath, spool.CallsFile), names, 0o666)
}

// makeSpool takes the output folder as the user named it, for its message. It fails if another recording makes that first.
func makeSpool(named, spoolPath string) error {
	if err := CheckFolder(named); err != nil {
		return err
	}
	folder := filepath.Dir(spoolPath)
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	return os.Mkdir(spoolPath, 0o777)
}

func folderExistsError(folder string) error {
	return fmt.Errorf("%s exists already, and is left as it is; name another folder with -o", folder)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
