package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// Launch is a launcher's having started pathtune itself once for each rank, as in: srun pathtune record -- ./app.
// All then share one spool, and the last to end writes the archive.
type Launch struct {
	Rank, Size int
	// Name is the same on all ranks, and empty if the launcher gives none.
	Name string
}

// rankVariables has each launcher's, the innermost first: mpirun may itself start its daemons with srun.
var rankVariables = []struct {
	rank, size string
	names      []string
}{
	{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", []string{"PMIX_NAMESPACE"}},
	{"PMI_RANK", "PMI_SIZE", []string{"PATHTUNE_LAUNCH", "SLURM_JOB_ID", "SLURM_STEP_ID"}},
	{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", []string{"SLURM_JOB_ID", "SLURM_STEP_ID"}},
}

var (
	anyLauncher = regexp.MustCompile(`^((mpirun|mpiexec|orterun|prterun)(\.\w+)?|srun|aprun|jsrun|ibrun)$`)
	notInName   = regexp.MustCompile(`[^\w-]+`)
)

// FindLaunch returns nil unless this is one of several ranks. A user's shell from srun --pty has a rank too, and so may
// whatever goes on to start a job of its own.
func FindLaunch(command []string) *Launch {
	if anyLauncher.MatchString(filepath.Base(command[0])) || os.Getenv("SLURM_PTY_PORT") != "" {
		return nil
	}
	for _, variables := range rankVariables {
		rank, rankErr := strconv.Atoi(os.Getenv(variables.rank))
		size, sizeErr := strconv.Atoi(os.Getenv(variables.size))
		if rankErr != nil || sizeErr != nil {
			continue
		}
		if size < 2 {
			return nil
		}
		launch := &Launch{Rank: rank, Size: size}
		for _, name := range variables.names {
			if value := os.Getenv(name); value != "" {
				launch.Name += "-" + notInName.ReplaceAllString(value, "_")
			}
		}
		return launch
	}
	return nil
}

// marks is the folder in which each rank says that it has ended.
func (l *Launch) marks(spool string) string { return filepath.Join(spool, "ended"+l.Name) }

// joinSpool makes the folder, or takes it if it holds only what other ranks of this launch have made so far.
func (l *Launch) joinSpool(spool string) error {
	folder := filepath.Dir(spool)
	// The marks come first in a spool. So whatever is listed here is this launch's, if the marks are there afterwards.
	inFolder, _ := os.ReadDir(folder)
	inSpool, _ := os.ReadDir(spool)
	isFresh := len(inSpool) == 0 && (len(inFolder) == 0 || len(inFolder) == 1 && inFolder[0].Name() == spoolFolder)
	if !isFresh && !exists(l.marks(spool)) {
		return folderExists(folder)
	}
	return os.MkdirAll(l.marks(spool), 0o777)
}

// IsLastToEnd says that this rank's program has ended, and reports whether it falls to this one to write the archive.
func (l *Launch) IsLastToEnd(folder string) (bool, error) {
	marks := l.marks(filepath.Join(folder, spoolFolder))
	if err := os.WriteFile(filepath.Join(marks, fmt.Sprint(l.Rank)), nil, 0o666); err != nil {
		return false, err
	}
	// Of several that find all marks, the one that can move the folder away has won. To the others it is gone.
	ended, err := os.ReadDir(marks)
	if err == nil && len(ended) < l.Size {
		return false, nil
	}
	if err == nil {
		err = os.Rename(marks, marks+"-all")
	}
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
