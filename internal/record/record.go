// Package record runs an MPI program with the library in pmpi preloaded, and turns what that spools into an OTF2 archive.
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
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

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
	Compiler      string // or empty to look for one
	Functions     Functions
	CallPaths     bool
	// Environment is added to the command's.
	Environment    []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs the command, and returns its exit status, as a shell would give it. Finish must follow.
func Run(ctx context.Context, o Options) (status int, err error) {
	if runtime.GOOS != "linux" {
		return 0, errors.New("recording needs Linux; a trace from there can be read anywhere")
	}
	compiler, err := FindCompiler(o.Compiler, o.Command[0])
	if err != nil {
		return 0, err
	}
	command := exec.CommandContext(ctx, o.Command[0], o.Command[1:]...)
	if _, err := exec.LookPath(o.Command[0]); err != nil {
		return 0, fmt.Errorf("%s cannot be run: %w", o.Command[0], errors.Unwrap(err))
	}
	if o.Cache == "" {
		if o.Cache, err = os.UserCacheDir(); err != nil {
			return 0, fmt.Errorf("%w; name a folder with --cache", err)
		}
		o.Cache = filepath.Join(o.Cache, "pathtune")
	}
	preloaded, err := library(ctx, compiler, o.Cache)
	if err != nil {
		return 0, err
	}
	spool, err := makeSpool(o.Folder)
	if err != nil {
		return 0, err
	}
	unlock, err := lock(spool)
	if err != nil {
		return 0, err
	}
	defer unlock()
	command.Env = slices.Concat(os.Environ(), o.Environment, o.environment(preloaded, spool))
	command.Stdin, command.Stdout, command.Stderr = o.Stdin, o.Stdout, o.Stderr
	return wait(command)
}

// Open MPI alone does not hand the environment to other nodes. Version 4 is made to by a file of options and version 5 by a list,
// both of which work from within a script and beside the user's own -x.
const (
	forwardFile    = "forward.conf"
	forwardOptions = "-x LD_PRELOAD\n-x PATHTUNE_SPOOL\n-x PATHTUNE_WANTS\n-x ASAN_OPTIONS\n"
)

func (o Options) environment(library, spool string) []string {
	before := func(variable, value, separator, fallback string) string {
		return variable + "=" + strings.TrimSuffix(value+separator+cmp.Or(os.Getenv(variable), fallback), separator)
	}
	wanted := string(o.Functions)
	if o.CallPaths {
		wanted += ",paths"
	}
	return []string{
		"LD_PRELOAD=" + strings.TrimPrefix(os.Getenv("LD_PRELOAD")+":"+library, ":"), "PATHTUNE_SPOOL=" + spool, "PATHTUNE_WANTS=" + wanted,
		before("ASAN_OPTIONS", "verify_asan_link_order=0", ":", ""), // else a program with AddressSanitizer refuses any preloading
		before("OMPI_MCA_mca_base_envar_file_prefix", filepath.Join(filepath.Dir(library), forwardFile), ",", ""),
		before("PMIX_MCA_pmdl_ompi_include_envars", "LD_PRELOAD,PATHTUNE_*,ASAN_OPTIONS", ",", "OMPI_*,OPAL_*"),
	}
}

func makeSpool(folder string) (string, error) {
	spool, err := filepath.Abs(filepath.Join(folder, spoolFolder))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(filepath.Dir(spool)), 0o777)
	}
	if err == nil {
		err = os.Mkdir(filepath.Dir(spool), 0o777)
	}
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s exists already, and is left as it is; name another folder with -o", folder)
	} else if err != nil {
		return "", err
	}
	return spool, os.Mkdir(spool, 0o777)
}

// lock keeps a spool from being finished while it is written, on the file systems that have locks.
func lock(spool string) (unlock func(), _ error) {
	folder, err := os.Open(spool)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no unfinished recording", filepath.Dir(spool))
	} else if err != nil {
		return nil, err
	}
	if errors.Is(unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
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

// wait hands signals on, so that it is the program that ends, and what it has recorded can still be written.
func wait(command *exec.Cmd) (int, error) {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(s) { // as under nohup, which the command then inherits
			signal.Notify(signals, s)
		}
	}
	defer close(signals)
	defer signal.Stop(signals)
	if err := command.Start(); err != nil {
		return 0, err
	}
	go func() {
		for s := range signals {
			if s != syscall.SIGINT || !isInForeground() { // a second Ctrl-C would cut mpirun's cleaning up short
				_ = command.Process.Signal(s)
			}
		}
	}()
	if err := command.Wait(); command.ProcessState == nil {
		return 0, err
	}
	if status, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return command.ProcessState.ExitCode(), nil
}

// isInForeground reports whether a terminal signals the command too.
func isInForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && int32(group) == int32(unix.Getpgrp())
}
