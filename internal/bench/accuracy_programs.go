package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/pathtune/pathtune/internal/record"
)

// Setup says how a program of Accuracy is built and started.
type Setup struct {
	Program string `json:"program"`
	// Ranks is 0 for a program without MPI, and Threads for one that is not told a number.
	Ranks   int `json:"ranks"`
	Threads int `json:"threads,omitempty"`
	// Compiler is empty for the system's own.
	Compiler  string `json:"compiler,omitempty"`
	IsSampled bool   `json:"sampled"`
	// MeanOf is 0, or of how many runs each time is the mean, for a program whose runs differ by chance.
	MeanOf int `json:"mean_of,omitempty"`
}

// Name tells the setups of one program apart.
func (s Setup) Name() string {
	if s.Compiler == "" {
		return s.Program
	}
	return s.Program + " (" + s.Compiler + ")"
}

// compile builds the program's source in a folder, which is C or C++.
func (s Setup) compile(ctx context.Context, folder, launcher string) error {
	program := filepath.Join(folder, s.Program)
	arguments := []string{"-O2", "-g", "-fopenmp", "-pthread", "-o", program, program + ".c", "-lm"}
	if _, err := os.Stat(program + ".cpp"); err == nil {
		arguments = []string{"-O2", "-g", "-fopenmp", "-pthread", "-o", program, program + ".cpp", "-lm", "-lstdc++"}
	}
	if !s.IsSampled {
		arguments = append(arguments, "-finstrument-functions")
	}

	compile := exec.CommandContext(ctx, cmp.Or(s.Compiler, "cc"), append(arguments, "-DWITHOUT_MPI")...)
	if s.Ranks > 0 {
		mpicc, err := record.FindCompiler("", launcher)
		if err != nil {
			return err
		}
		compile = exec.CommandContext(ctx, mpicc, arguments...)
	}
	if s.Compiler != "" {
		compile.Env = append(os.Environ(), "OMPI_CC="+s.Compiler, "MPICH_CC="+s.Compiler)
	}
	if output, err := compile.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// command starts the program that was built in a folder.
func (s Setup) command(folder, launcher string) []string {
	program := filepath.Join(folder, s.Program)
	if s.Ranks == 0 {
		return []string{program}
	}
	return []string{launcher, "-np", strconv.Itoa(s.Ranks), program}
}

// environment tells the program what to speed up. The programs sleep, so they may have more ranks than there are cores.
func (s Setup) environment(faster string) []string {
	variables := []string{
		"FASTER=" + faster,
		"OMPI_MCA_rmaps_base_oversubscribe=1",
		"PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
		"OMPI_ALLOW_RUN_AS_ROOT=1",
		"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
	}
	if s.Threads > 0 {
		variables = append(variables, "THREADS="+strconv.Itoa(s.Threads), "OMP_NUM_THREADS="+strconv.Itoa(s.Threads))
	}
	return variables
}
