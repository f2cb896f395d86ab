package record

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

//go:embed pmpi
var sources embed.FS

const libraryName = "libpathtune.so"

var launcherName = regexp.MustCompile(`^mpi(?:run|exec)(\.\w+)?$`)

// FindCompiler returns the mpicc that is named, or else the one beside the launcher, as mpicc.mpich is beside mpirun.mpich.
func FindCompiler(named, launcher string) (string, error) {
	candidates := []string{cmp.Or(named, "mpicc")}
	if path, err := exec.LookPath(launcher); err == nil && named == "" {
		if match := launcherName.FindStringSubmatch(filepath.Base(path)); match != nil {
			candidates = slices.Insert(candidates, 0, filepath.Join(filepath.Dir(path), "mpicc"+strings.Replace(match[1], "hydra", "mpich", 1)))
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("%s is not installed, and the recorder needs it; %s", candidates[len(candidates)-1], packages)
}

const packages = "it comes with libopenmpi-dev or libmpich-dev on Debian, openmpi-devel or mpich-devel on Fedora, or a cluster's MPI module; --mpicc names another"

// library returns the recorder as built by a compiler, which it is asked to do only once for each MPI and source.
func library(ctx context.Context, compiler, cache string) (string, error) {
	files, _ := fs.Glob(sources, "pmpi/*")
	info, err := os.Stat(compiler)
	if err != nil {
		return "", err
	}
	// Its name may be a link that a system switches between installations.
	target, _ := filepath.EvalSymlinks(compiler)
	identity := fmt.Append(nil, compiler, target, info.Size(), info.ModTime().UnixNano(), runtime.GOARCH)
	for _, name := range files {
		text, _ := sources.ReadFile(name)
		identity = append(identity, text...)
	}
	sum := sha256.Sum256(identity)
	path, err := filepath.Abs(filepath.Join(cache, fmt.Sprintf("%x", sum[:8]), libraryName))
	if err != nil {
		return "", err
	} else if strings.ContainsAny(path, " :,") {
		return "", fmt.Errorf("%s: the way to the recorder cannot have a space, a colon or a comma; choose another folder with --cache", cache)
	} else if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	return path, build(ctx, compiler, files, path)
}

// build works in a folder of its own, since other jobs may be at it too.
func build(ctx context.Context, compiler string, files []string, path string) error {
	probe := exec.CommandContext(ctx, compiler, "-E", "-o", os.DevNull, "-x", "c", "-")
	probe.Stdin = strings.NewReader("#include <mpi.h>\n")
	if out, err := probe.CombinedOutput(); err != nil {
		return fmt.Errorf("%s cannot compile a program with mpi.h (%s); %s", compiler, firstFault(out, err), packages)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	folder, err := os.MkdirTemp(filepath.Dir(path), "build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := os.CopyFS(folder, sources); err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(name string) bool { return filepath.Ext(name) != ".c" })
	compile := exec.CommandContext(ctx, compiler, slices.Concat([]string{"-std=gnu11", "-O2", "-fexceptions", "-fPIC", "-shared", "-o", libraryName}, files, []string{"-ldl", "-lrt", "-lpthread"})...)
	compile.Dir = folder
	if out, err := compile.CombinedOutput(); err != nil {
		return fmt.Errorf("%s cannot compile the recorder: %s", compiler, firstFault(out, err))
	}
	if err := renameio.WriteFile(filepath.Join(filepath.Dir(path), forwardFile), []byte(forwardOptions), 0o666); err != nil {
		return err
	}
	return os.Rename(filepath.Join(folder, libraryName), path)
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
