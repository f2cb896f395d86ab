package record

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/pathtune/pathtune/internal/record/spool"
)

// Launch describes this process where a launcher has started pathtune itself once for each rank, as in:
// srun pathtune record -- ./app. All then share one spool, and the last to end writes the archive.
type Launch struct {
	Rank int
	Size int
	// Name is the same on all ranks, and empty if the launcher gives none.
	Name string
}

// rankVariables has the environment variables of each launcher, the innermost first: mpirun may itself start its daemons
// with srun.
var rankVariables = []struct {
	rank  string
	size  string
	names []string
}{
	{rank: "OMPI_COMM_WORLD_RANK", size: "OMPI_COMM_WORLD_SIZE", names: []string{"PMIX_NAMESPACE"}},
	{rank: "PMI_RANK", size: "PMI_SIZE", names: []string{"PATHTUNE_LAUNCH", "SLURM_JOB_ID", "SLURM_STEP_ID"}},
	{rank: "SLURM_PROCID", size: "SLURM_STEP_NUM_TASKS", names: []string{"SLURM_JOB_ID", "SLURM_STEP_ID"}},
}

var (
	anyLauncher = regexp.MustCompile(`^((mpirun|mpiexec|orterun|prterun)(\.\w+)?|srun|aprun|jsrun|ibrun)$`)
	notInName   = regexp.MustCompile(`[^\w-]+`)
)

// FindLaunch returns nil unless this is one of several ranks.
func FindLaunch(command []string) *Launch {
	// A user's shell from srun --pty has a rank too, and so may whatever goes on to start a job of its own.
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
		return &Launch{Rank: rank, Size: size, Name: launchName(variables.names)}
	}
	return nil
}

// launchName joins the values of some variables into a part of a file's name.
func launchName(variables []string) string {
	name := ""
	for _, variable := range variables {
		if value := os.Getenv(variable); value != "" {
			name += "-" + notInName.ReplaceAllString(value, "_")
		}
	}
	return name
}

// marksFolder is where each rank leaves an empty file when it has ended.
func (l *Launch) marksFolder(spoolPath string) string {
	return filepath.Join(spoolPath, "ended"+l.Name)
}

// joinSpool makes the folder, or takes it if it holds only what other ranks of this launch have made so far.
func (l *Launch) joinSpool(spoolPath string) error {
	folder := filepath.Dir(spoolPath)
	inFolder, _ := os.ReadDir(folder)
	inSpool, _ := os.ReadDir(spoolPath)
	hasOnlySpool := len(inFolder) == 1 && inFolder[0].Name() == spool.Folder
	isFresh := len(inSpool) == 0 && (len(inFolder) == 0 || hasOnlySpool)

	// The marks' folder comes first in a spool. So whatever was listed above is this launch's, if that is there now.
	if !isFresh && !exists(l.marksFolder(spoolPath)) {
		return folderExistsError(folder)
	}
	return os.MkdirAll(l.marksFolder(spoolPath), 0o777)
}

// IsLastToEnd says that this rank's program has ended, and reports whether it falls to this one to write the archive.
func (l *Launch) IsLastToEnd(folder string) (bool, error) {
	marks := l.marksFolder(filepath.Join(folder, spool.Folder))
	if err := os.WriteFile(filepath.Join(marks, strconv.Itoa(l.Rank)), nil, 0o666); err != nil {
		return false, err
	}

	ended, err := os.ReadDir(marks)
	if err == nil && len(ended) < l.Size {
		return false, nil
	}

	// Of several that find all marks, the one that can move the folder away has won. To the others it is gone.
	if err == nil {
		err = os.Rename(marks, marks+"-all")
	}
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
