package academic

import (
	"cmp"
	"fmt"

	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// draft is a graph that is still being read. An edge may name a node before the file describes it.
type draft struct {
	path           string
	processorCount int // 0 if the file does not say

	nodes     []node
	nodeIndex map[string]int // by id

	edges     []taskgraph.Dependency
	edgeIndex map[edgeEnds]int
}

type node struct {
	id   string
	line int // where it is first named, or 0 if that is not known
	attributes
}

type edgeEnds struct{ from, to int }

func newDraft(path string) *draft {
	return &draft{path: path, nodeIndex: map[string]int{}, edgeIndex: map[edgeEnds]int{}}
}

func (d *draft) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", d.path, max(line, 1), fmt.Sprintf(format, args...))
}

// mention returns the index of a node, which it adds if the id is new.
func (d *draft) mention(id string, line int) int {
	index, isKnown := d.nodeIndex[id]
	if !isKnown {
		index = len(d.nodes)
		d.nodeIndex[id] = index
		d.nodes = append(d.nodes, node{id: id, line: line})
	}
	return index
}

// define gives a node all its attributes at once, and returns its index.
func (d *draft) define(id string, line int, given attributes) int {
	index := d.mention(id, line)
	d.nodes[index].attributes = given
	return index
}

// addEdge joins two nodes. DAGGEN writes some edges twice, so a repeat is merged, and the larger numbers hold.
func (d *draft) addEdge(from, to int, given attributes) {
	if given.isOrderEdge {
		return
	}

	ends := edgeEnds{from: from, to: to}
	index, isKnown := d.edgeIndex[ends]
	if !isKnown {
		index = len(d.edges)
		d.edgeIndex[ends] = index
		d.edges = append(d.edges, taskgraph.Dependency{From: from, To: to})
	}

	edge := &d.edges[index]
	if delay := given.time(); delay != nil {
		edge.Delay = max(edge.Delay, *delay)
	}
	if given.size != nil {
		edge.Bytes = max(edge.Bytes, *given.size)
	}
}

// finish checks the draft and compiles it.
func (d *draft) finish() (*ingest.Result, error) {
	workload, err := d.workload()
	if err != nil {
		return nil, err
	}
	topologicalOrder, err := workload.Order()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.path, err)
	}
	placement, err := d.placement(topologicalOrder)
	if err != nil {
		return nil, err
	}

	// Tasks without a start run in the file's order where they can. But DOT may name a node before one that it waits for.
	if asInFile, differs := inFileOrder(placement); differs {
		compiled, err := taskgraph.Compile(workload, asInFile)
		if err == nil {
			return &ingest.Result{Graph: compiled, Workload: workload, Placement: asInFile}, nil
		}
	}

	compiled, err := taskgraph.Compile(workload, placement)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.path, err)
	}
	return &ingest.Result{Graph: compiled, Workload: workload, Placement: placement}, nil
}

// workload has one job for each node, at the same index.
func (d *draft) workload() (*taskgraph.Workload, error) {
	if len(d.nodes) == 0 {
		return nil, d.errorAt(1, "the graph has no tasks")
	}

	var calls ingest.FlatCalls
	jobs := make([]taskgraph.Job, len(d.nodes))
	for i, task := range d.nodes {
		if task.id == "" {
			return nil, d.errorAt(task.line, "a task has no name")
		}
		time := task.time()
		if time == nil {
			return nil, d.errorAt(task.line, "task %q has no weight", task.id)
		}

		site := calls.SiteOf(taskgraph.Function{Name: cmp.Or(task.function, task.id)})
		jobs[i] = taskgraph.Job{ID: task.id, Work: []taskgraph.Work{{Site: site, Time: *time}}}
		if task.alpha != nil {
			jobs[i].Scaling = &taskgraph.Scaling{Alpha: *task.alpha}
		}
	}
	return &taskgraph.Workload{Calls: calls.Tree, Jobs: jobs, Dependencies: d.edges}, nil
}
