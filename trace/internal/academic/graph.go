// Package academic reads the task-graph formats of the scheduling literature: weighted DOT, Sinnen's DOT and GXL,
// the Standard Task Graph set, and DAGGEN's two.
package academic

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// attributes are what is known of a node, an edge or the graph. Each format has several names for them.
type attributes struct {
	time, weight, size, start, alpha *float64
	processor, typ                   string
	processors                       int
	isOrder                          bool // an edge that only shows a processor's order
}

var targetSystem = regexp.MustCompile(`(?i)^homogeneous-(\d+)$`)

// set ignores the keys that say nothing about the run, such as a colour.
func (a *attributes) set(key, value string) error {
	var target **float64
	switch value = strings.TrimSpace(value); strings.ToLower(strings.TrimSpace(key)) {
	case "duration", "delay":
		target = &a.time
	case "weight":
		target = &a.weight
	case "size":
		target = &a.size
	case "start", "start time":
		target = &a.start
	case "alpha":
		target = &a.alpha
	case "processor":
		a.processor = value
	case "order":
		a.isOrder = value == "true"
	case "type":
		a.typ = value
	case "number of processors":
		a.processors, _ = strconv.Atoi(value) // without a number, the schedule or the user says how many
	case "targetsystem":
		if match := targetSystem.FindStringSubmatch(value); match != nil && a.processors == 0 {
			a.processors, _ = strconv.Atoi(match[1])
		}
	}
	if target == nil {
		return nil
	}
	number, err := units.ParseNumber(value)
	if err != nil || number < 0 {
		return fmt.Errorf("its %s %q is not a number from 0", key, value)
	}
	*target = &number
	return nil
}

type node struct {
	id   string
	line int
	attributes
}

// graph collects nodes and edges in any order.
type graph struct {
	path       string
	nodes      []node
	index      map[string]int
	edges      []taskgraph.Dependency
	edgeIndex  map[[2]int]int
	processors int
}

func newGraph(path string) *graph {
	return &graph{path: path, index: map[string]int{}, edgeIndex: map[[2]int]int{}}
}

func (g *graph) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", g.path, max(line, 1), fmt.Sprintf(format, args...))
}

// node returns the index of a node, which it adds if this is its first mention.
func (g *graph) node(id string, line int) int {
	if _, known := g.index[id]; !known {
		g.index[id], g.nodes = len(g.nodes), append(g.nodes, node{id: id, line: line})
	}
	return g.index[id]
}

// edge merges an edge that comes twice, as DAGGEN's do. A size is in bytes, and is the delay too at a bandwidth of 1.
func (g *graph) edge(from, to int, a attributes) {
	if a.isOrder {
		return
	}
	zero := new(0.0)
	if _, known := g.edgeIndex[[2]int{from, to}]; !known {
		g.edgeIndex[[2]int{from, to}], g.edges = len(g.edges), append(g.edges, taskgraph.Dependency{From: from, To: to})
	}
	d := &g.edges[g.edgeIndex[[2]int{from, to}]]
	d.Delay, d.Bytes = max(d.Delay, *cmp.Or(a.time, a.weight, a.size, zero)), max(d.Bytes, *cmp.Or(a.size, zero))
}

func (g *graph) result() (*ingest.Result, error) {
	if len(g.nodes) == 0 {
		return nil, g.errorAt(1, "the graph has no tasks")
	}
	w, sites := &taskgraph.Workload{Dependencies: g.edges}, map[string]int{}
	for _, n := range g.nodes {
		time, typ := cmp.Or(n.time, n.weight, n.size), cmp.Or(n.typ, n.id)
		if n.id == "" {
			return nil, g.errorAt(max(n.line, 1), "a task has no name")
		} else if time == nil {
			return nil, g.errorAt(n.line, "task %q has no weight", n.id)
		}
		if _, known := sites[typ]; !known {
			sites[typ] = len(w.Calls.Sites)
			w.Calls.Functions = append(w.Calls.Functions, taskgraph.Function{Name: typ})
			w.Calls.Sites = append(w.Calls.Sites, taskgraph.Site{Function: sites[typ], Caller: taskgraph.None})
		}
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: n.id, Work: []taskgraph.Work{{Site: sites[typ], Time: *time}}})
		if n.alpha != nil {
			w.Jobs[len(w.Jobs)-1].Scaling = &taskgraph.Scaling{Alpha: *n.alpha}
		}
	}
	order, err := w.Order()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", g.path, err)
	}
	result := &ingest.Result{Workload: w}
	if result.Placement, err = g.placement(order, w); err != nil {
		return nil, err
	}
	if inFileOrder := withFileOrder(result.Placement); inFileOrder != nil {
		if result.Graph, err = taskgraph.Compile(w, *inFileOrder); err == nil { // DOT names nodes in any order, which need not be one to run in
			result.Placement = *inFileOrder
			return result, nil
		}
	}
	if result.Graph, err = taskgraph.Compile(w, result.Placement); err != nil {
		return nil, fmt.Errorf("%s: %w", g.path, err)
	}
	return result, nil
}

// withFileOrder returns the placement with the tasks that have no start in the file's order, or nil if they are so already.
func withFileOrder(placement taskgraph.Placement) (sorted *taskgraph.Placement) {
	placement.Processors = slices.Clone(placement.Processors)
	for i, p := range placement.Processors {
		if p.Starts == nil && !slices.IsSorted(p.Jobs) {
			placement.Processors[i].Jobs, sorted = slices.Sorted(slices.Values(p.Jobs)), &placement
		}
	}
	return sorted
}

// placement orders each processor by start, and tasks that start together so that no edge is crossed.
func (g *graph) placement(order []int, w *taskgraph.Workload) (placement taskgraph.Placement, err error) {
	const mostProcessors = 1 << 16
	if g.processors > mostProcessors {
		return placement, g.errorAt(1, "the graph is for %d processors, and the limit is %d", g.processors, mostProcessors)
	}
	jobs := map[string][]int{}
	for _, job := range order {
		if n := g.nodes[job]; n.processor != "" {
			jobs[n.processor] = append(jobs[n.processor], job)
		}
	}
	for spare := 0; len(jobs) < g.processors; spare++ { // the idle ones count too
		if name := strconv.Itoa(spare); jobs[name] == nil {
			jobs[name] = []int{}
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(jobs), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }) {
		p := taskgraph.Processor{Name: name, Jobs: jobs[name]}
		if at := slices.IndexFunc(p.Jobs, func(job int) bool { return (g.nodes[job].start == nil) != (g.nodes[p.Jobs[0]].start == nil) }); at >= 0 {
			n := g.nodes[p.Jobs[at]]
			return placement, g.errorAt(n.line, "only one of the tasks %q and %q has a start, so their order on processor %q is unclear", g.nodes[p.Jobs[0]].id, n.id, name)
		}
		if len(p.Jobs) > 0 && g.nodes[p.Jobs[0]].start != nil {
			slices.SortStableFunc(p.Jobs, func(a, b int) int {
				return cmp.Or(cmp.Compare(*g.nodes[a].start, *g.nodes[b].start), cmp.Compare(w.Jobs[a].Time(), w.Jobs[b].Time()))
			})
			for _, job := range p.Jobs {
				p.Starts = append(p.Starts, *g.nodes[job].start)
			}
		}
		placement.Processors = append(placement.Processors, p)
	}
	return placement, nil
}
