package trace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/trace/internal/workflow"
)

// WouldChange reports whether writing a file at output would change an input of Read: by replacing one of its files,
// or by adding one that Read would take for part of it.
func WouldChange(output, input string, options Options) bool {
	if paths.Same(output, input) || paths.Same(output, options.DAG) {
		return true
	}
	info, err := os.Stat(input)
	if err != nil {
		return false
	}
	if !info.IsDir() {
		return wouldChangeFile(output, input, options.Format)
	}
	file, format, err := resolve(input, options.Format)
	switch {
	case err != nil: // it holds no run, or several
		return wouldChangeArchivesIn(output, input)
	case format == Snakemake:
		return workflow.IsOfSnakemake(output, input) || wouldAddAnchor(output, input)
	}
	return paths.Same(output, file) || wouldChangeFile(output, file, format)
}

// wouldChangeFile looks at the files that go with an input's main file.
func wouldChangeFile(output, file string, format Format) bool {
	if format == "" {
		format = formatOfFile(file)
	}
	folder := filepath.Dir(file)
	switch format {
	case OTF2:
		// One recording of several MPI jobs has them side by side, in run1, run2 and so on.
		isOneOfSeveral := isRunFolder(filepath.Base(folder))
		return isOfArchive(output, file) || wouldAddAnchor(output, folder) ||
			isOneOfSeveral && wouldChangeArchivesIn(output, filepath.Dir(folder))
	case Nextflow:
		return workflow.IsDAGBeside(output, file) || wouldAddAnchor(output, folder)
	}
	return false
}

// wouldAddAnchor is true of any content, since a folder's anchor is found by its name, and comes before any other trace.
func wouldAddAnchor(output, folder string) bool {
	output = paths.Target(output)
	return isAnchorName(output) && paths.Same(filepath.Dir(output), folder)
}

// wouldChangeArchivesIn looks at all archives of a folder, and at those of its run1, run2 and so on.
func wouldChangeArchivesIn(output, folder string) bool {
	entries, _ := os.ReadDir(folder) // Read reports a folder that cannot be listed
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		path := filepath.Join(folder, entry.Name())
		if isRunFolder(entry.Name()) && entry.IsDir() {
			return wouldChangeArchivesIn(output, path)
		}
		return isAnchorName(path) && (isOfArchive(output, path) || wouldAddAnchor(output, folder))
	})
}

func isRunFolder(name string) bool {
	number, isRun := strings.CutPrefix(name, "run")
	return isRun && number != "" && strings.Trim(number, "0123456789") == ""
}

// isOfArchive knows OTF2's layout: beside traces.otf2 are the definitions in traces.def, and the events in traces/.
func isOfArchive(path, anchor string) bool {
	stem := strings.TrimSuffix(anchor, filepath.Ext(anchor))
	return paths.Same(path, anchor) || paths.Same(path, stem+".def") || paths.Within(path, stem)
}
