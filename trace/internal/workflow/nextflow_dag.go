package workflow

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/internal/base/textfile"
)

// processDAG is a drawing whose nodes have been matched with a trace's processes.
type processDAG struct {
	*drawing
	path    string
	nodesOf map[string][]string // by process; only those that the drawing has
}

var drawingExtensions = []string{".dot", ".gv", ".mmd", ".mermaid", ".html", ".htm"}

// chooseDAG reads the DAG at dagPath or, if that is empty, the best one beside the trace.
// It returns nil if none beside the trace has any of its processes.
func chooseDAG(tracePath, dagPath string, processes []string) (*processDAG, error) {
	if dagPath == "" {
		return bestDAGBeside(tracePath, processes), nil
	}
	dag, err := readDAG(dagPath, processes)
	if err != nil {
		return nil, err
	}
	if len(dag.nodesOf) == 0 {
		return nil, fmt.Errorf("%s: this DAG has none of the processes of %s, such as %s", dagPath, tracePath, processes[0])
	}
	return dag, nil
}

func bestDAGBeside(tracePath string, processes []string) *processDAG {
	var best *processDAG
	for _, path := range drawingsBeside(tracePath) {
		// A file that is no DAG, such as Nextflow's report, is passed over.
		dag, err := readDAG(path, processes)
		if err == nil && len(dag.nodesOf) > 0 && (best == nil || dag.fitsBetter(best, tracePath)) {
			best = dag
		}
	}
	return best
}

// fitsBetter prefers the DAG with more of the trace's processes. Among equals, it prefers the one whose name ends
// more like the trace's, since both names often end in the time of the run.
func (d *processDAG) fitsBetter(other *processDAG, tracePath string) bool {
	if len(d.nodesOf) != len(other.nodesOf) {
		return len(d.nodesOf) > len(other.nodesOf)
	}
	return sharedEnding(d.path, tracePath) > sharedEnding(other.path, tracePath)
}

// sharedEnding counts the bytes that two paths share at their ends, without the extensions.
func sharedEnding(a, b string) int {
	a = withoutExtension(a)
	b = withoutExtension(b)
	length := 0
	for length < min(len(a), len(b)) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}
	return length
}

func withoutExtension(path string) string {
	path = strings.TrimSuffix(path, ".gz")
	return strings.TrimSuffix(path, filepath.Ext(path))
}

// drawingsBeside returns the files that may be a trace's DAG, by their names.
func drawingsBeside(tracePath string) []string {
	folder := filepath.Dir(tracePath)
	entries, _ := os.ReadDir(folder) // A folder that cannot be listed shows no DAG, and a warning says so.

	var found []string
	for _, entry := range entries {
		name := strings.ToLower(strings.TrimSuffix(entry.Name(), ".gz"))
		if !entry.IsDir() && slices.Contains(drawingExtensions, filepath.Ext(name)) {
			found = append(found, filepath.Join(folder, entry.Name()))
		}
	}
	return found
}

// IsDAGBeside reports whether a path leads to one of the DAGs among which that of a trace is chosen.
func IsDAGBeside(path, tracePath string) bool {
	isPath := func(drawing string) bool { return paths.Same(path, drawing) }
	if !slices.ContainsFunc(drawingsBeside(tracePath), isPath) {
		return false
	}
	_, err := readDAG(path, nil)
	return err == nil
}

func readDAG(path string, processes []string) (*processDAG, error) {
	text, err := textfile.ReadFile(path, textfile.Small)
	if err != nil {
		return nil, err
	}
	if err := textfile.CheckDOT(path, text); err != nil {
		return nil, err
	}

	drawn := parseDrawing(textfile.WithLF(text))
	// pathtune's own DOT draws tasks and not processes, and may well be written beside the trace.
	isExport := bytes.HasPrefix(text, []byte("digraph pathtune {"))
	if len(drawn.nodes) == 0 || isExport {
		return nil, fmt.Errorf("%s: this is no Nextflow DAG as DOT, Mermaid or HTML", path)
	}

	// In Mermaid, older versions of Nextflow draw a process as a box, and newer ones rounded. Take the shape that fits the trace.
	nodesOf := drawn.match(processes, rounded)
	if asBoxes := drawn.match(processes, boxed); len(asBoxes) > len(nodesOf) {
		nodesOf = asBoxes
	}
	return &processDAG{drawing: drawn, path: path, nodesOf: nodesOf}, nil
}

// match finds each process among the nodes of one shape.
// A node may lack the workflows around it, so the longest ending of the name counts: "MAIN:QC:TRIM", then "QC:TRIM", then "TRIM".
func (d *drawing) match(processes []string, wanted shape) map[string][]string {
	byFullName := map[string][]string{}
	byLabel := map[string][]string{}
	for _, node := range d.nodes {
		if node.shape == wanted {
			fullName := node.fullName()
			byFullName[fullName] = append(byFullName[fullName], node.id)
			byLabel[node.label] = append(byLabel[node.label], node.id)
		}
	}

	find := func(name string) []string {
		for byFullName[name] == nil {
			_, rest, hasWorkflow := strings.Cut(name, ":")
			if !hasWorkflow {
				return byLabel[name]
			}
			name = rest
		}
		return byFullName[name]
	}
	nodesOf := map[string][]string{}
	for _, process := range processes {
		if nodes := find(process); nodes != nil {
			nodesOf[process] = nodes
		}
	}
	return nodesOf
}

// upstream returns the processes that feed each of those that ran, in order of their names.
func (d *processDAG) upstream(processes []string) map[string][]string {
	processesAt := map[string][]string{}
	for _, process := range processes {
		for _, node := range d.nodesOf[process] {
			processesAt[node] = append(processesAt[node], process)
		}
	}

	upstreamOf := map[string][]string{}
	for _, process := range processes {
		found := d.nearestProcesses(d.nodesOf[process], processesAt)
		slices.Sort(found)
		upstreamOf[process] = slices.DeleteFunc(slices.Compact(found), func(other string) bool { return other == process })
	}
	return upstreamOf
}

// nearestProcesses looks back from some nodes, through operators and through processes that did not run, to those that did.
func (d *processDAG) nearestProcesses(from []string, processesAt map[string][]string) []string {
	var found []string
	isSeen := map[string]bool{}
	stack := slices.Clone(from)
	for len(stack) > 0 {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, source := range d.sources[node] {
			if ran := processesAt[source]; ran != nil {
				found = append(found, ran...)
			} else if !isSeen[source] {
				isSeen[source] = true
				stack = append(stack, source)
			}
		}
	}
	return found
}
