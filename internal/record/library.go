package record

import (
	"bytes"
	"context"
	"crypto/sha256"
	"debug/elf"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/pathtune/pathtune/internal/base/scratch"
)

//go:embed pmpi
var sources embed.FS

// The rules for the entry points are part of what is built, so the cache has to know when they change.
//
//go:embed functions.go
var entryPointRules []byte

const libraryName = "libpathtune.so"

// recipe is how the recorder is built.
type recipe struct {
	compiler  string
	hasMPI    bool
	lacksGOMP bool
}

// chooseLibrary builds the recorder with MPI wherever it can, since any command may start an MPI program.
// Where the command plainly does, it must.
func chooseLibrary(ctx context.Context, o Options, found programs) (string, error) {
	needsMPI := o.Compiler != "" || found.usesMPI
	if found.usesMPI || !found.forMPI {
		compiler, err := findMPICompiler(o.Compiler, o.Command[0], found.mpiLibrary)
		path := ""
		if err == nil {
			path, err = recipe{compiler: compiler, hasMPI: true, lacksGOMP: found.forOpenMP}.library(ctx, o.Cache)
		}
		if err == nil || needsMPI {
			return path, err
		}
	}
	compiler, err := findPlainCompiler()
	if err != nil {
		return "", err
	}
	return recipe{compiler: compiler, lacksGOMP: found.forOpenMP}.library(ctx, o.Cache)
}

// library returns the built recorder. A compiler is asked for that only once for each MPI and source.
func (r recipe) library(ctx context.Context, cache string) (string, error) {
	files, _ := fs.Glob(sources, "pmpi/*")
	info, err := os.Stat(r.compiler)
	if err != nil {
		return "", err
	}
	// Its name may be a link that a system switches between installations.
	target, _ := filepath.EvalSymlinks(r.compiler)
	identity := fmt.Append(slices.Clone(entryPointRules), r, target, info.Size(), info.ModTime().UnixNano(), runtime.GOARCH)
	for _, name := range files {
		text, _ := sources.ReadFile(name)
		identity = append(identity, text...)
	}
	sum := sha256.Sum256(identity)
	path, err := filepath.Abs(filepath.Join(cache, fmt.Sprintf("%x", sum[:8]), libraryName))
	switch {
	case err != nil:
		return "", err
	case strings.ContainsAny(path, " :,"):
		return "", fmt.Errorf("%s: the way to the recorder cannot have a space, a colon or a comma; "+
			"choose another folder with --cache", cache)
	case exists(path):
		return path, nil
	}
	return path, r.build(ctx, files, path)
}

// build works in a folder of its own, since other jobs may be at it too. Where there are locks, they wait instead.
func (r recipe) build(ctx context.Context, files []string, path string) error {
	var entries []byte
	if r.hasMPI {
		header, err := r.preprocessHeader(ctx)
		if err != nil {
			return err
		}
		entries = entryPoints(declaredFunctions(header))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		defer folder.Close()
		if unix.Flock(int(folder.Fd()), unix.LOCK_EX) == nil && exists(path) {
			return nil
		}
	}
	return scratch.With(
		func() (string, error) { return os.MkdirTemp(filepath.Dir(path), "build") },
		func(folder string) error { return r.compile(ctx, folder, files, entries) },
		func(folder string) error { return os.Rename(filepath.Join(folder, libraryName), path) },
	)
}

// preprocessHeader includes Open MPI's extensions, which have a header of their own.
func (r recipe) preprocessHeader(ctx context.Context) (string, error) {
	const source = "#include <mpi.h>\n#if defined OPEN_MPI && __has_include(<mpi-ext.h>)\n#include <mpi-ext.h>\n#endif\n"
	var complaints bytes.Buffer
	preprocess := exec.CommandContext(ctx, r.compiler, "-E", "-P", "-x", "c", "-")
	preprocess.Stdin = strings.NewReader(source)
	preprocess.Stderr = &complaints
	header, err := preprocess.Output()
	if err != nil {
		return "", fmt.Errorf("%s cannot compile a program with mpi.h (%s); %s", r.compiler, firstFault(complaints.Bytes(), err), mpiPackages)
	}
	return string(header), nil
}

func (r recipe) compile(ctx context.Context, folder string, files []string, entries []byte) error {
	const entriesFile = "pmpi/mpi_functions.c"
	if err := os.CopyFS(folder, sources); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, entriesFile), entries, 0o666); err != nil {
		return err
	}
	files = slices.DeleteFunc(append(files, entriesFile), func(name string) bool {
		return filepath.Ext(name) != ".c" || !r.hasMPI && strings.HasPrefix(name, "pmpi/mpi_") || r.lacksGOMP && name == "pmpi/gomp.c"
	})
	// It is bound at once, so that no signal handler has to call the loader. It must not bring MPI into any process.
	flags := []string{"-std=gnu11", "-O2", "-fexceptions", "-fPIC", "-shared", "-Wl,-z,now", "-Wl,--as-needed", "-o", libraryName}
	compile := exec.CommandContext(ctx, r.compiler, slices.Concat(flags, files, []string{"-ldl", "-lrt", "-lpthread"})...)
	compile.Dir = folder
	if out, err := compile.CombinedOutput(); err != nil {
		return fmt.Errorf("%s cannot compile the recorder: %s", r.compiler, firstFault(out, err))
	}
	return nil
}

func firstFault(output []byte, err error) string {
	for line := range bytes.Lines(output) {
		if bytes.Contains(bytes.ToLower(line), []byte("error")) {
			err = errors.New(string(bytes.TrimSpace(line)))
			break
		}
	}
	return err.Error()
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
