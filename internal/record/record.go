package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/pathtune/pathtune/internal/record/runtimes"
	"github.com/pathtune/pathtune/internal/record/sampler"
	"github.com/pathtune/pathtune/internal/record/spool"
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
	// Folder must not exist. All nodes must reach it.
	Folder string
	// Cache holds the built library, and by default is in the user's cache folder. All nodes must reach it too.
	Cache     string
	Compiler  string // the program's mpicc, or empty to look for one
	Functions Functions
	CallPaths bool
	// UsesTimer samples with a timer's signal even where perf_event_open is allowed.
	UsesTimer bool
	// Launch is nil unless a launcher has started pathtune itself for each rank.
	Launch *Launch
	// Environment is added to the command's.
	Environment []string

	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer
}

// Run runs the command, and returns its exit status, as a shell would give it. Finish must follow.
func Run(ctx context.Context, o Options) (status int, err error) {
	library, err := o.prepareLibrary(ctx)
	if err != nil {
		return 0, err
	}
	spoolPath, err := o.createSpool(library)
	if err != nil {
		return 0, err
	}
	unlock, err := spool.LockForWriting(spoolPath)
	if err != nil {
		return 0, err
	}
	defer unlock()

	var collector *sampler.Collector
	if o.Functions != NoFunctions && !o.CallPaths && !o.UsesTimer { // Only a thread itself can unwind its stack.
		collector = sampler.Start(spoolPath)
	}
	defer collector.Stop()

	environment := slices.Concat(os.Environ(), o.Environment, o.environment(library, spoolPath, collector.Address()))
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

// prepareLibrary checks that the command can be recorded, and returns the path of the library to preload.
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
		o.Cache, err = UsualCache()
		if err != nil {
			return "", fmt.Errorf("%w; name a folder with --cache", err)
		}
	}
	return chooseLibrary(ctx, o, found)
}

// UsualCache returns the folder for what pathtune compiles, unless a flag names another.
func UsualCache() (string, error) {
	if named := os.Getenv("PATHTUNE_CACHE"); named != "" {
		return named, nil
	}
	userCache, err := os.UserCacheDir()
	return filepath.Join(userCache, "pathtune"), err
}

// environment returns the variables that load the recorder and tell it what to do.
// Their names begin with OMPI_, since Open MPI hands those on to other nodes.
func (o Options) environment(library, spoolPath, collector string) []string {
	wanted := string(o.Functions)
	if o.CallPaths {
		wanted += ",paths"
	}
	return []string{
		"LD_PRELOAD=" + preloadsWith(library),
		"OMPI_PATHTUNE_SPOOL=" + spoolPath,
		"OMPI_PATHTUNE_WANTS=" + wanted,
		"OMPI_PATHTUNE_COLLECTOR=" + collector,
		// For a program with AddressSanitizer that has default options of its own; see pmpi/guards.c.
		prependTo("ASAN_OPTIONS", "verify_asan_link_order=0", ":", ""),
		// Open MPI 5 hands these on to other nodes. For version 4, see pmpi/launchers.c.
		prependTo("PMIX_MCA_pmdl_ompi_include_envars", "LD_PRELOAD,ASAN_OPTIONS,OMPI_PATHTUNE_*", ",", "OMPI_*,OPAL_*"),
	}
}

// preloadsWith puts the recorder after what the user preloads, and in the place of any other recorder.
func preloadsWith(library string) string {
	preloads := strings.FieldsFunc(os.Getenv("LD_PRELOAD"), func(r rune) bool { return r == ':' || r == ' ' })
	preloads = slices.DeleteFunc(preloads, func(path string) bool { return filepath.Base(path) == runtimes.RecorderFile })
	return strings.Join(append(preloads, library), ":")
}

// prependTo returns a setting that puts items before a variable's list, or before its default if it is not set.
func prependTo(variable, items, separator, byDefault string) string {
	list := items + separator + cmp.Or(os.Getenv(variable), byDefault)
	return variable + "=" + strings.TrimSuffix(list, separator)
}
