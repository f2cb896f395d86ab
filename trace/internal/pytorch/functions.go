package pytorch

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// These stand for time that no span accounts for.
var (
	betweenOperators = &catalog.Function{Function: taskgraph.Function{Name: "(code between operators)"}}
	handingOver      = newOverhead("(handing over to a thread)", graph.ThreadRuntime)
	unseenWaking     = newOverhead("(a thread's unrecorded time)", graph.ThreadWait)
)

func newOverhead(name string, role graph.Role) *catalog.Function {
	return &catalog.Function{Function: taskgraph.Function{Name: name, Kind: taskgraph.Overhead, Role: role}}
}

// functionTable has the functions of all ranks. Their names are unique.
type functionTable struct {
	byName map[string]*catalog.Function
}

// newFunctionTable gives every label its function. Kernels get their names first, since an operator may be named after its kernel.
func newFunctionTable(ranks []*rank) *functionTable {
	t := &functionTable{byName: map[string]*catalog.Function{}}
	for _, own := range []*catalog.Function{betweenOperators, handingOver, unseenWaking, catalog.LateStart, catalog.IdleThread,
		catalog.BetweenKernels, catalog.IdleGPU} {
		t.byName[own.Name] = own
	}
	hasOperations := slices.ContainsFunc(ranks, func(r *rank) bool { return len(r.gpu.Streams) > 0 })

	kinds := []labelKind{operationLabel, collectiveLabel, loaderLabel, annotationLabel, operatorLabel, issueLabel, callLabel, frameLabel}
	for _, kind := range kinds {
		for _, r := range ranks {
			for _, l := range r.labels.all {
				if l.kind == kind {
					l.function = t.add(l.describe(hasOperations))
				}
			}
		}
	}
	return t
}

// add returns the known function that is equal, or else the given one under a name of its own.
func (t *functionTable) add(function *catalog.Function) *catalog.Function {
	known := t.byName[function.Name]
	switch {
	case known == nil:
		t.byName[function.Name] = function
		return function
	case known.Kind == function.Kind && known.Role == function.Role:
		return known
	}
	function.Name += fmt.Sprintf(" (%s)", function.Role)
	return t.add(function)
}

// communication returns the function for the time in which a backend's data moves.
func (t *functionTable) communication(name string, hasAllRanks bool) *catalog.Function {
	function := taskgraph.Function{Name: name, Kind: taskgraph.MPI}
	if !hasAllRanks {
		function.Name += " with absent ranks"
		function.Role = graph.AbsentRanks
	}
	return t.add(&catalog.Function{Function: function})
}

// pythonFrame is as "model.py(12): forward".
var pythonFrame = regexp.MustCompile(`^(.+)\((\d{1,9})\): (.+)$`)

func (l *label) describe(hasOperations bool) *catalog.Function {
	function := &catalog.Function{Function: taskgraph.Function{Name: l.name}}
	switch l.kind {
	case operationLabel, collectiveLabel:
		if l.isCopy {
			return catalog.NewGPUCode(l.name, graph.GPUCopy)
		}
		return catalog.NewGPUCode(l.name, graph.Kernel)
	case callLabel:
		if !hasOperations {
			return newOverhead(l.name, graph.GPUCall)
		}
		return catalog.NewGPUCall(l.name)
	case loaderLabel:
		function.Role = graph.DataLoader
	case annotationLabel:
		function.Role = graph.Annotation
	case operatorLabel, issueLabel:
		function.Role = graph.Operator
	case frameLabel:
		if frame := pythonFrame.FindStringSubmatch(l.name); frame != nil {
			function.Name = fmt.Sprintf("%s (%s:%s)", frame[3], path.Base(frame[1]), frame[2])
			function.File = frame[1]
			function.Line, _ = strconv.Atoi(frame[2]) // It has only digits.
		}
	}
	return function
}

// withLoaderCharged gives a data loader the time of all that it runs on the host, since more workers would hide all of that.
func withLoaderCharged(g *taskgraph.Graph) *taskgraph.Graph {
	calls := g.Calls()
	calls.Sites = slices.Clone(calls.Sites)
	loaderOf := slices.Repeat([]int{taskgraph.None}, len(calls.Sites))
	for i := range calls.Sites {
		site := &calls.Sites[i]
		function := &calls.Functions[site.Function]
		if site.Caller != taskgraph.None {
			loaderOf[i] = loaderOf[site.Caller]
		}
		switch {
		case loaderOf[i] == taskgraph.None && function.Role == graph.DataLoader:
			loaderOf[i] = site.Function
		case loaderOf[i] != taskgraph.None && function.Kind == taskgraph.Code && !function.Role.RunsOnGPU():
			site.Callee = function
			site.Function = loaderOf[i]
			site.Visits = 0 // these are no calls of the loader
		}
	}
	return graph.Variant(g, calls, graph.Of(g).Edges, graph.Of(g).Work)
}
