package spool

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Folder is the name of the spool within a recording's folder.
const Folder = "spool"

// The files of a spool that belong to no one process.
const (
	// CallsFile has the names of the calls, each ended by a zero. A record refers to one by its offset.
	CallsFile = "calls"
	// LauncherFile exists if the recorder has met a launcher such as mpirun.
	LauncherFile = "launcher"
	// ForeignFile has a message if a program used another MPI than the one that the recorder was built for.
	ForeignFile = "foreign"
)

// LockForWriting keeps a spool from being finished while it is written, on the file systems that have locks.
// Several may hold this lock at once.
func LockForWriting(folder string) (unlock func(), err error) { return lock(folder, unix.LOCK_SH) }

// LockForFinishing fails if anyone else holds a lock on the spool.
func LockForFinishing(folder string) (unlock func(), err error) { return lock(folder, unix.LOCK_EX) }

func lock(folder string, how int) (unlock func(), err error) {
	recording := filepath.Dir(folder)
	opened, err := os.Open(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no unfinished recording", recording)
	}
	if err != nil {
		return nil, err
	}

	err = unix.Flock(int(opened.Fd()), how|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, errors.Join(fmt.Errorf("%s is still being recorded", recording), opened.Close())
	}
	return func() { opened.Close() }, nil
}

// Remove moves a spool aside first, since a process that has outlived the command may still make files there.
func Remove(folder string) error {
	aside := folder + "-done"
	if err := os.Rename(folder, aside); err != nil {
		return err
	}
	return os.RemoveAll(aside)
}

// WriteWhole writes a file of the spool so that it is either whole or absent. It does not wait for the disk, which would
// take too long.
func WriteWhole(path string, data []byte) error {
	if err := os.WriteFile(path+"~", data, 0o666); err != nil {
		return err
	}
	return os.Rename(path+"~", path)
}
