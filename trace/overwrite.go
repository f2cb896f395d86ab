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

	file, format, err := findInFolder(input, options.Format)
	switch {
	case err != nil: // it holds no run, or several
		return wouldChangeArchivesIn(output, input)
	case format == PyTorch && file == input:
		isOutput := func(path string) bool { return paths.Same(output, path) }
		return slices.ContainsFunc(pyTorchTracesIn(input), isOutput) || wouldAddAnchor(output, input)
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
	reader, _ := readerOf(format)
	return reader.alsoReads != nil && reader.alsoReads(output, file)
}

// belongsToArchive reports whether a file at path would be read with an OTF2 anchor file, or in its place.
func belongsToArchive(path, anchor string) bool {
	folder := filepath.Dir(anchor)
	if isOfArchive(path, anchor) || wouldAddAnchor(path, folder) {
		return true
	}
	// One recording of several MPI jobs has them side by side, in run1, run2 and so on.
	return isRunFolder(filepath.Base(folder)) && wouldChangeArchivesIn(path, filepath.Dir(folder))
}

// belongsToNextflow is the same for a Nextflow trace or report.
func belongsToNextflow(path, traceFile string) bool {
	return workflow.IsOfNextflow(path, traceFile) || wouldAddAnchor(path, filepath.Dir(traceFile))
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

// belongsToSnakemake covers the benchmark files that a log names.
func belongsToSnakemake(path, _ string) bool { return workflow.IsBenchmark(path) }
