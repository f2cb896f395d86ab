package trace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
)

// RunsIn returns the paths of the runs in a folder that holds several as run1, run2 and so on, in order of their numbers.
// For any other path, a folder with a trace of its own included, it returns that path alone.
func RunsIn(path string) []string {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}
	}
	_, _, err = resolve(path, "")
	if several, isSeveral := errors.AsType[severalRunsError](err); isSeveral {
		return several.runs
	}
	return []string{path}
}

// severalRunsError is what Read says of a folder of runs.
type severalRunsError struct {
	folder string
	runs   []string
}

func (e severalRunsError) Error() string {
	return fmt.Sprintf("%s: the folder holds %d runs; name one of them, such as %s",
		e.folder, len(e.runs), printable.Shell(e.runs[0]))
}

// resolveRuns is resolve for a folder that has numberedRuns.
func resolveRuns(folder string, format Format) (string, Format, error) {
	runs := numberedRuns(folder)
	if len(runs) == 1 {
		return resolve(runs[0], format)
	}
	return "", "", severalRunsError{folder, runs}
}

var numberedRunName = regexp.MustCompile(`^run[1-9][0-9]*$`)

// numberedRuns does not look inside the runs, so that one that is broken gets reported, and not left out.
func numberedRuns(folder string) []string {
	entries, _ := os.ReadDir(folder) // resolve has reported a folder that cannot be listed
	var runs []string
	for _, entry := range entries {
		if !numberedRunName.MatchString(entry.Name()) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path) // which follows a link
		if err == nil && info.IsDir() {
			runs = append(runs, path)
		}
	}
	// The shorter name has the smaller number: run2 comes before run10.
	slices.SortFunc(runs, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	return runs
}
