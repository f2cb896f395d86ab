// Package record runs a program with the library in pmpi preloaded, and turns what that spools into an OTF2 archive.
//
//  1. Run examines the command, has the user's compiler build the library, and starts the command.
//  2. Each thread of each process writes its records into a file of the spool. A collector here adds their samples.
//  3. Finish sorts the processes into jobs. It converts each rank by itself, together with the processes that it started,
//     and frees the disk of that rank's records.
//  4. It then joins the ranks' definitions into the archive's.
package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// Functions says how the code between MPI calls gets its names.
type Functions string

// The ways to name it. The values are what the library is told.
const (
	HooksOrSamples Functions = "hooks,samples"
	Samples        Functions = "samples"
	NoFunctions    Functions = "none"
)

// Options say what to run and how.
type Options struct {
	Command []string
	// Folder must not exist. All nodes must reach it and Cache, which by default is in the user's cache folder.
	Folder, Cache string
	Compiler      string // the program's mpicc, or empty to look for one
	Functions     Functions
	CallPaths     bool
	// UsesTimer samples with a timer's signal even where perf_event_open is allowed.
	UsesTimer bool
	// Launch is nil unless a launcher has started pathtune itself for each rank.
	Launch *Launch
	// Environment is added to the command's.
	Environment    []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs the command, and returns its exit status, as a shell would give it. Finish must follow.
func Run(ctx context.Context, o Options) (status int, err error) {
	preloaded, err := o.prepareLibrary(ctx)
	if err != nil {
		return 0, err
	}
	spool, unlock, err := o.openSpool(preloaded)
	if err != nil {
		return 0, err
	}
	defer unlock()
	var sampler *collector
	if o.Functions != NoFunctions && !o.CallPaths && !o.UsesTimer { // Only a thread itself can unwind its stack.
		sampler = startCollector(spool)
	}
	defer sampler.stop()
	environment := slices.Concat(os.Environ(), o.Environment, o.environment(preloaded, spool, sampler.address()))
	status, err = o.runToEnd(ctx, o.Command, environment)
	if errors.Is(err, unix.ENOEXEC) { // A shell takes such a file for a script of its own.
		script, _ := exec.LookPath(o.Command[0])
		status, err = o.runToEnd(ctx, slices.Concat([]string{"/bin/sh", script}, o.Command[1:]), environment)
	}
	if err != nil && o.Launch == nil {
		Discard(o.Folder)
	}
	return status, err
}

func (o Options) prepareLibrary(ctx context.Context) (string, error) {
	if runtime.GOOS != "linux" {
		return "", errors.New("recording needs Linux; a trace from there can be read anywhere")
	}
	if _, err := exec.LookPath(o.Command[0]); err != nil {
		return "", fmt.Errorf("%s cannot be run: %w", o.Command[0], errors.Unwrap(err))
	}
	found, err := examineCommand(o.Command)
	if err != nil {
		return "", err
	}
	if o.Cache == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w; name a folder with --cache", err)
		}
		o.Cache = filepath.Join(userCache, "pathtune")
	}
	return chooseLibrary(ctx, o, found)
}

// environment puts the recorder after what the user preloads, and in the place of any other recorder.
func (o Options) environment(library, spool, collector string) []string {
	preloads := strings.FieldsFunc(os.Getenv("LD_PRELOAD"), func(r rune) bool { return r == ':' || r == ' ' })
	preloads = slices.DeleteFunc(preloads, func(path string) bool { return filepath.Base(path) == libraryName })
	wanted := string(o.Functions)
	if o.CallPaths {
		wanted += ",paths"
	}
	before := func(variable, value, separator, fallback string) string {
		return variable + "=" + strings.TrimSuffix(value+separator+cmp.Or(os.Getenv(variable), fallback), separator)
	}
	return []string{
		"LD_PRELOAD=" + strings.Join(append(preloads, library), ":"),
		"OMPI_PATHTUNE_SPOOL=" + spool,
		"OMPI_PATHTUNE_WANTS=" + wanted,
		"OMPI_PATHTUNE_COLLECTOR=" + collector,
		// For a program with AddressSanitizer that has default options of its own; see pmpi/guards.c.
		before("ASAN_OPTIONS", "verify_asan_link_order=0", ":", ""),
		// Open MPI 5 hands these on to other nodes. For version 4, see pmpi/launchers.c.
		before("PMIX_MCA_pmdl_ompi_include_envars", "LD_PRELOAD,ASAN_OPTIONS,OMPI_PATHTUNE_*", ",", "OMPI_*,OPAL_*"),
	}
}

func (o Options) openSpool(library string) (spool string, unlock func(), err error) {
	names, err := callNames(library)
	if err != nil {
		return "", nil, err
	}
	if spool, err = filepath.Abs(filepath.Join(o.Folder, spoolFolder)); err != nil {
		return "", nil, err
	}
	if o.Launch != nil {
		err = o.Launch.joinSpool(spool)
	} else {
		err = cmp.Or(CheckFolder(o.Folder), makeSpool(spool))
	}
	if err == nil && (o.Launch == nil || o.Launch.Rank == 0) {
		err = os.WriteFile(filepath.Join(spool, callsFile), names, 0o666)
	}
	if err != nil {
		return "", nil, err
	}
	unlock, err = lock(spool, shared)
	return spool, unlock, err
}

// CheckFolder refuses an output folder that is there already.
func CheckFolder(folder string) error {
	if exists(folder) {
		return folderExists(folder)
	}
	return nil
}

func folderExists(folder string) error {
	return fmt.Errorf("%s exists already, and is left as it is; name another folder with -o", folder)
}

func makeSpool(spool string) error {
	folder := filepath.Dir(spool)
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	return os.Mkdir(spool, 0o777)
}

// Those who write a spool share its lock, and who finishes it needs it alone.
const (
	shared    = unix.LOCK_SH
	exclusive = unix.LOCK_EX
)

// lock keeps a spool from being finished while it is written, on the file systems that have locks.
func lock(spool string, how int) (unlock func(), _ error) {
	folder, err := os.Open(spool)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no unfinished recording", filepath.Dir(spool))
	} else if err != nil {
		return nil, err
	}
	if errors.Is(unix.Flock(int(folder.Fd()), how|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return nil, errors.Join(fmt.Errorf("%s is still being recorded", filepath.Dir(spool)), folder.Close())
	}
	return func() { folder.Close() }, nil
}

// Discard removes a folder in which nothing was recorded, unless the program has put files of its own there.
func Discard(folder string) {
	if os.RemoveAll(filepath.Join(folder, spoolFolder)) == nil {
		_ = os.Remove(folder)
	}
}
