package record

import (
	"bytes"
	"context"
	"crypto/sha256"
	"debug/elf"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/pathtune/pathtune/internal/base/scratch"
	"github.com/pathtune/pathtune/internal/record/runtimes"
)

//go:embed pmpi
var sources embed.FS

// The rules for the entry points are part of what is built, so the cache has to know when they change.
//
//go:embed functions.go
var entryPointRules []byte

// recipe is how the recorder is built.
type recipe struct {
	compiler string
	hasMPI   bool
	// lacksGOMP leaves out the wrappers of GCC's OpenMP runtime, for a program that would take them for the runtime itself.
	lacksGOMP bool
}

// chooseLibrary builds the recorder with MPI wherever it can, since any command may start an MPI program.
// Where the command plainly does, it must.
func chooseLibrary(ctx context.Context, o Options, found programs) (string, error) {
	if found.usesMPI || !found.probes.forMPI {
		path, err := libraryWithMPI(ctx, o, found)
		needsMPI := o.Compiler != "" || found.usesMPI
		if err == nil || needsMPI {
			return path, err
		}
	}

	compiler, err := findPlainCompiler()
	if err != nil {
		return "", err
	}
	return recipe{compiler: compiler, lacksGOMP: found.probes.forOpenMP}.library(ctx, o.Cache)
}

func libraryWithMPI(ctx context.Context, o Options, found programs) (string, error) {
	compiler, err := findMPICompiler(o.Compiler, o.Command[0], found.mpiLibrary)
	if err != nil {
		return "", err
	}
	return recipe{compiler: compiler, hasMPI: true, lacksGOMP: found.probes.forOpenMP}.library(ctx, o.Cache)
}

// library returns the path of the built recorder, and builds it if the cache lacks it.
func (r recipe) library(ctx context.Context, cache string) (string, error) {
	key, err := r.cacheKey()
	if err != nil {
		return "", err
	}
	path, err := filepath.Abs(filepath.Join(cache, key, runtimes.RecorderFile))
	if err != nil {
		return "", err
	}
	if strings.ContainsAny(path, " :,") { // These part the items of LD_PRELOAD, and of the launchers' lists.
		return "", fmt.Errorf("%s: the way to the recorder cannot have a space, a colon or a comma; "+
			"choose another folder with --cache", cache)
	}

	if exists(path) {
		return path, nil
	}
	return path, r.build(ctx, path)
}

// cacheKey is a digest of all that goes into the library: the recipe, the compiler and the sources.
func (r recipe) cacheKey() (string, error) {
	const bytesKept = 8
	info, err := os.Stat(r.compiler)
	if err != nil {
		return "", err
	}
	// Its name may be a link that a system switches between installations.
	target, _ := filepath.EvalSymlinks(r.compiler)

	digest := sha256.New()
	fmt.Fprint(digest, r, target, info.Size(), info.ModTime().UnixNano(), runtime.GOARCH, runtimes.CollectiveWords)
	digest.Write(entryPointRules)
	for _, name := range sourceFiles() {
		text, _ := sources.ReadFile(name) // It is embedded, so it is there.
		digest.Write(text)
	}
	return hex.EncodeToString(digest.Sum(nil)[:bytesKept]), nil
}

func sourceFiles() []string {
	files, _ := fs.Glob(sources, "pmpi/*") // The pattern is valid.
	return files
}

// build works in a folder of its own, since other jobs may be at it too. Where there are locks, they wait instead.
func (r recipe) build(ctx context.Context, path string) error {
	var entries []byte
	if r.hasMPI {
		header, err := r.preprocessHeader(ctx)
		if err != nil {
			return err
		}
		entries = entryPoints(declaredFunctions(header))
	}

	home := filepath.Dir(path)
	if err := os.MkdirAll(home, 0o777); err != nil {
		return err
	}
	if opened, err := os.Open(home); err == nil {
		defer opened.Close()
		isLocked := unix.Flock(int(opened.Fd()), unix.LOCK_EX) == nil
		if isLocked && exists(path) {
			return nil
		}
	}

	create := func() (string, error) { return os.MkdirTemp(home, "build") }
	fill := func(folder string) error { return r.compile(ctx, folder, entries) }
	keep := func(folder string) error { return os.Rename(filepath.Join(folder, runtimes.RecorderFile), path) }
	return scratch.With(create, fill, keep)
}

// preprocessHeader returns mpi.h as the compiler sees it, with Open MPI's extensions, which have a header of their own.
func (r recipe) preprocessHeader(ctx context.Context) (string, error) {
	const source = `#include <mpi.h>
#if defined OPEN_MPI && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif
`
	var complaints bytes.Buffer
	preprocess := exec.CommandContext(ctx, r.compiler, "-E", "-P", "-x", "c", "-")
	preprocess.Stdin = strings.NewReader(source)
	preprocess.Stderr = &complaints

	header, err := preprocess.Output()
	if err != nil {
		cause := firstCompilerError(complaints.Bytes(), err)
		return "", fmt.Errorf("%s cannot compile a program with mpi.h (%s); %s", r.compiler, cause, mpiPackages)
	}
	return string(header), nil
}

func (r recipe) compile(ctx context.Context, folder string, entries []byte) error {
	const entriesFile = "pmpi/mpi_functions.c"
	if err := os.CopyFS(folder, sources); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, entriesFile), entries, 0o666); err != nil {
		return err
	}

	arguments := []string{
		"-std=gnu11", "-O2", "-fexceptions", "-fPIC", "-shared",
		"-Wl,-z,now",      // It is bound at once, so that no signal handler has to call the loader.
		"-Wl,--as-needed", // It must not bring MPI into any process.
		"-o", runtimes.RecorderFile,
	}
	for _, name := range append(sourceFiles(), entriesFile) {
		if r.compiles(name) {
			arguments = append(arguments, name)
		}
	}
	arguments = append(arguments, "-ldl", "-lrt", "-lpthread")

	compile := exec.CommandContext(ctx, r.compiler, arguments...)
	compile.Dir = folder
	if output, err := compile.CombinedOutput(); err != nil {
		return fmt.Errorf("%s cannot compile the recorder: %s", r.compiler, firstCompilerError(output, err))
	}
	return nil
}

func (r recipe) compiles(file string) bool {
	switch {
	case filepath.Ext(file) != ".c":
		return false
	case strings.HasPrefix(file, "pmpi/mpi_"):
		return r.hasMPI
	case strings.HasPrefix(file, "pmpi/gomp"):
		return !r.lacksGOMP
	}
	return true
}

// firstCompilerError returns the first line of a compiler's output that speaks of an error, or else how it ended.
func firstCompilerError(output []byte, ending error) string {
	for line := range strings.Lines(string(output)) {
		if strings.Contains(strings.ToLower(line), "error") {
			return strings.TrimSpace(line)
		}
	}
	return ending.Error()
}

// callNames returns the section of the recorder that records refer to by offset.
func callNames(library string) ([]byte, error) {
	file, err := elf.Open(library)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; remove it, and it is built again", library, err)
	}
	defer file.Close()
	section := file.Section("pathtune_names")
	if section == nil {
		return nil, fmt.Errorf("%s: the linker has dropped the names of the calls", library)
	}
	return section.Data()
}
