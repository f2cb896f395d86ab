package record

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const mpiPackages = "it comes with libopenmpi-dev or libmpich-dev on Debian, openmpi-devel or mpich-devel on Fedora, " +
	"or a cluster's MPI module; --mpicc names another"

// mpiLauncher captures the suffix by which a system tells its MPIs apart, as in mpirun.mpich.
var mpiLauncher = regexp.MustCompile(`^mpi(?:run|exec)(\.\w+)?$`)

// FindCompiler returns the mpicc that is named, or else the one beside the launcher, as mpicc.mpich is beside mpirun.mpich.
func FindCompiler(named, launcher string) (string, error) {
	return findMPICompiler(named, launcher, "")
}

// findMPICompiler goes by the MPI library that the program is linked to as well, where that is known.
func findMPICompiler(named, launcher, library string) (string, error) {
	var candidates []string
	if named == "" {
		candidates = likelyCompilers(launcher, library)
	}
	last := cmp.Or(named, "mpicc")
	for _, candidate := range append(candidates, last) {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("%s is not installed, and pathtune needs it to reach MPI; %s", last, mpiPackages)
}

// likelyCompilers returns those to try before plain mpicc, the likeliest first.
func likelyCompilers(launcher, library string) []string {
	launcherPath, err := exec.LookPath(launcher)
	folder := filepath.Dir(launcherPath)

	var candidates []string
	if strings.HasPrefix(library, "libmpi_abi") { // The standard ABI shares its launcher with the library's own.
		candidates = append(candidates, filepath.Join(folder, "mpicc_abi"), "mpicc_abi")
	}
	if match := mpiLauncher.FindStringSubmatch(filepath.Base(launcherPath)); err == nil && match != nil {
		suffix := strings.Replace(match[1], "hydra", "mpich", 1) // Hydra is MPICH's launcher.
		candidates = append(candidates, filepath.Join(folder, "mpicc"+suffix))
	}
	if strings.HasPrefix(library, "libmpich") {
		candidates = append(candidates, "mpicc.mpich")
	}
	return candidates
}

// findPlainCompiler returns a C compiler, for a recorder that knows no MPI.
func findPlainCompiler() (string, error) {
	for _, candidate := range []string{"cc", "gcc", "clang", os.Getenv("CC")} {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", errors.New("cc is not installed, and the recorder needs it; it comes with gcc and libc6-dev on Debian, or gcc on Fedora")
}
