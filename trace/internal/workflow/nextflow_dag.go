package workflow

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
)

// processDAG is a drawing whose nodes have been matched with a trace's processes.
type processDAG struct {
	*drawing
	path    string
	nodesOf map[string][]string // by process; only those that the drawing has
}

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
	for _, path := range filesBeside(tracePath, drawingName) {
		if IsNextflowReportFile(path) {
			continue
		}
		// A file that is no DAG, such as Nextflow's timeline, is passed over.
		dag, err := readDAG(path, processes)
		if err == nil && len(dag.nodesOf) > 0 && (best == nil || slices.Compare(dag.fit(tracePath), best.fit(tracePath)) > 0) {
			best = dag
		}
	}
	return best
}

// fit lists a DAG's merits for a trace, the weightiest first: its name has the time of the same run, it has more of the
// processes, its name is closer, and it merges fewer operators.
func (d *processDAG) fit(tracePath string) []int {
	closeness := kinship(d.path, tracePath)
	namesTheRun := 0
	if closeness == sameRun && runMark(tracePath) != "" {
		namesTheRun = 1
	}
	return []int{namesTheRun, len(d.nodesOf), closeness, -len(d.isMerged)}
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
// It does not look through the nodes for which isClosed is true.
func (d *processDAG) upstream(processes []string, isClosed func(node string) bool) map[string][]string {
	processesAt := map[string][]string{}
	for _, process := range processes {
		for _, node := range d.nodesOf[process] {
			processesAt[node] = append(processesAt[node], process)
		}
	}

	upstreamOf := map[string][]string{}
	for _, process := range processes {
		found := d.nearestProcesses(d.nodesOf[process], processesAt, isClosed)
		slices.Sort(found)
		upstreamOf[process] = slices.DeleteFunc(slices.Compact(found), func(other string) bool { return other == process })
	}
	return upstreamOf
}

// nearestProcesses looks back from some nodes, through operators and through processes that did not run, to those that did.
func (d *processDAG) nearestProcesses(from []string, processesAt map[string][]string, isClosed func(node string) bool) []string {
	var found []string
	isSeen := map[string]bool{}
	stack := slices.Clone(from)
	for len(stack) > 0 {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, source := range d.sources[node] {
			if ran := processesAt[source]; ran != nil {
				found = append(found, ran...)
			} else if !isSeen[source] && !isClosed(source) {
				isSeen[source] = true
				stack = append(stack, source)
			}
		}
	}
	return found
}
