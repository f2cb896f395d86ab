package trace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/trace/internal/workflow"
)

// findInFolder returns what to read in a folder. The format is the one that was asked for, or else set if the folder shows it.
func findInFolder(folder string, format Format) (string, Format, error) {
	entries, err := os.ReadDir(folder)
	if err != nil || format == Snakemake {
		return folder, format, err
	}
	files := visibleFiles(entries)

	traces := filtered(files, isAnchorName)
	if len(traces) == 0 && format == "" && workflow.SnakemakeMetadata(folder) != "" {
		return folder, Snakemake, nil
	}
	if len(traces) == 0 {
		traces = filtered(files, func(name string) bool { return isNextflowTrace(filepath.Join(folder, name)) })
	}
	if len(traces) == 0 {
		traces = filtered(files, func(name string) bool { return workflow.IsNextflowReportFile(filepath.Join(folder, name)) })
	}

	if len(traces) == 0 && (format == "" || format == PyTorch) && len(pyTorchTracesIn(folder)) > 0 {
		return folder, PyTorch, nil
	}

	switch len(traces) {
	case 0:
		return findInRuns(folder, entries, format)
	case 1:
		return filepath.Join(folder, traces[0]), format, nil
	}
	for i, name := range traces {
		traces[i] = printable.Shell(name)
	}
	return "", "", fmt.Errorf("%s: the folder holds several traces; name one of %s", folder, strings.Join(traces, ", "))
}

// findInRuns is for a folder without a trace of its own. Unless it holds exactly one run, the error says what to do.
func findInRuns(folder string, entries []os.DirEntry, format Format) (string, Format, error) {
	isSpool := func(entry os.DirEntry) bool { return entry.IsDir() && entry.Name() == "spool" }
	isProfile := func(name string) bool { return filepath.Ext(name) == ".cubex" }
	runs := numberedRuns(folder)

	var problem string
	switch {
	case slices.ContainsFunc(entries, isSpool):
		problem = "the recording is still running, or was killed; if it was killed, write its trace with: " +
			"pathtune record --finish " + printable.Shell(folder)
	case slices.ContainsFunc(visibleFiles(entries), isProfile):
		problem = "the folder holds a Score-P profile but no trace; run again with SCOREP_ENABLE_TRACING=true"
	case len(runs) == 1:
		return findInFolder(runs[0], format)
	case len(runs) > 1:
		return "", "", severalRunsError{folder: folder, runs: runs}
	default:
		problem = "the folder holds no OTF2 anchor file, such as traces.otf2, no trace of PyTorch or Nextflow, " +
			"and no .snakemake/metadata or log"
	}
	return "", "", fmt.Errorf("%s: %s", folder, problem)
}

func visibleFiles(entries []os.DirEntry) []string {
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

func filtered(names []string, isWanted func(name string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isWanted(name) })
}

func isAnchorName(name string) bool { return filepath.Ext(name) == ".otf2" }

// isNextflowTrace opens only files that are named like tables, such as trace.txt.gz. The folder may hold large data too.
func isNextflowTrace(path string) bool {
	_, extensions, _ := strings.Cut(strings.ToLower(filepath.Base(path)), ".")
	hasExtension := func(extension string) bool { return strings.Contains(extensions, extension) }
	return slices.ContainsFunc([]string{"txt", "tsv", "csv"}, hasExtension) && formatOfFile(path) == Nextflow
}

// RunsIn returns the paths of the runs in a folder that holds several as run1, run2 and so on, in order of their numbers.
// For any other path, a folder with a trace of its own included, it returns that path alone.
func RunsIn(path string) []string {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}
	}
	_, _, err = findInFolder(path, "")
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

var numberedRunName = regexp.MustCompile(`^run[1-9][0-9]*$`)

// numberedRuns does not look inside the runs, so that one that is broken gets reported, and not left out.
func numberedRuns(folder string) []string {
	entries, _ := os.ReadDir(folder) // findInFolder has reported a folder that cannot be listed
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
