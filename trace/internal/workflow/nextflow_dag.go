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
	nodesOf map[string][]string // by process
}

// chooseDAG reads the given DAG, or else the best one beside the trace: that with most of its processes, and then the one
// whose name ends most like the trace's, since both often end in the time of the run. It is nil if none has any.
func chooseDAG(tracePath, dagPath string, processes []string) (best *processDAG, err error) {
	if dagPath != "" {
		if best, err = readDAG(dagPath, processes); err == nil && len(best.nodesOf) == 0 {
			err = fmt.Errorf("%s: this DAG has none of the processes of %s, such as %s", dagPath, tracePath, processes[0])
		}
		return best, err
	}
	for _, path := range drawingsBeside(tracePath) {
		dag, err := readDAG(path, processes)
		if err != nil || len(dag.nodesOf) == 0 {
			continue
		}
		if best == nil || len(dag.nodesOf) > len(best.nodesOf) ||
			len(dag.nodesOf) == len(best.nodesOf) && sharedEnding(dag.path, tracePath) > sharedEnding(best.path, tracePath) {
			best = dag
		}
	}
	return best, nil
}

// drawingsBeside returns the files that may be a trace's DAG, by their names.
func drawingsBeside(tracePath string) (found []string) {
	entries, _ := os.ReadDir(filepath.Dir(tracePath)) // a folder that cannot be listed shows no DAG, and a warning says so
	for _, entry := range entries {
		name := strings.ToLower(strings.TrimSuffix(entry.Name(), ".gz"))
		if slices.Contains([]string{".dot", ".gv", ".mmd", ".mermaid", ".html", ".htm"}, filepath.Ext(name)) && !entry.IsDir() {
			found = append(found, filepath.Join(filepath.Dir(tracePath), entry.Name()))
		}
	}
	return found
}

// IsDAGBeside reports whether a path leads to one of the DAGs among which that of a trace is chosen.
func IsDAGBeside(path, tracePath string) bool {
	if !slices.ContainsFunc(drawingsBeside(tracePath), func(drawing string) bool { return paths.Same(path, drawing) }) {
		return false
	}
	_, err := readDAG(path, nil)
	return err == nil
}

func sharedEnding(a, b string) (length int) {
	stem := func(path string) string {
		path = strings.TrimSuffix(path, ".gz")
		return strings.TrimSuffix(path, filepath.Ext(path))
	}
	for a, b = stem(a), stem(b); length < min(len(a), len(b)) && a[len(a)-1-length] == b[len(b)-1-length]; {
		length++
	}
	return length
}

func readDAG(path string, processes []string) (*processDAG, error) {
	text, err := textfile.ReadFile(path, textfile.Small)
	if err == nil {
		err = textfile.CheckDOT(path, text)
	}
	if err != nil {
		return nil, err
	}
	d := parseDrawing(textfile.WithLF(text))
	isExport := bytes.HasPrefix(text, []byte("digraph pathtune {")) // which draws tasks, and may well be written beside the trace
	if len(d.nodes) == 0 || isExport {
		return nil, fmt.Errorf("%s: this is no Nextflow DAG as DOT, Mermaid or HTML", path)
	}
	// Mermaid's shapes for processes and for the rest have changed places, so take the one that fits the trace.
	dag := &processDAG{drawing: d, path: path, nodesOf: d.match(processes, rounded)}
	if other := d.match(processes, boxed); len(other) > len(dag.nodesOf) {
		dag.nodesOf = other
	}
	return dag, nil
}

// match finds each process among the nodes of a shape: by the longest ending of its name, since a node may lack its workflows.
func (d *drawing) match(processes []string, s shape) map[string][]string {
	byName, byLabel := map[string][]string{}, map[string][]string{}
	for _, n := range d.nodes {
		if n.shape == s {
			name := strings.Join(append(slices.Clone(n.within), n.label), ":")
			byName[name], byLabel[n.label] = append(byName[name], n.id), append(byLabel[n.label], n.id)
		}
	}
	nodesOf := map[string][]string{}
	for _, process := range processes {
		for ending, more := process, true; more && nodesOf[process] == nil; _, ending, more = strings.Cut(ending, ":") {
			if nodes := byName[ending]; nodes != nil {
				nodesOf[process] = nodes
			} else if nodes := byLabel[ending]; nodes != nil && !strings.Contains(ending, ":") {
				nodesOf[process] = nodes
			}
		}
	}
	return nodesOf
}

// upstream looks back from each process, through operators and through processes that did not run, to those that did.
func (d *processDAG) upstream(processes []string) map[string][]string {
	processesAt, result := map[string][]string{}, map[string][]string{}
	for _, process := range processes {
		for _, node := range d.nodesOf[process] {
			processesAt[node] = append(processesAt[node], process)
		}
	}
	for _, process := range processes {
		var found []string
		isSeen := map[string]bool{}
		for stack := slices.Clone(d.nodesOf[process]); len(stack) > 0; {
			node := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, source := range d.sources[node] {
				if found = append(found, processesAt[source]...); !isSeen[source] && processesAt[source] == nil {
					isSeen[source], stack = true, append(stack, source)
				}
			}
		}
		slices.Sort(found)
		result[process] = slices.DeleteFunc(slices.Compact(found), func(p string) bool { return p == process })
	}
	return result
}
