package diagnose

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// team is one run of a parallel region, from its fork to its join.
type team struct {
	// fork is the master's task that ends in the fork, and join the one that begins with the join.
	fork, join int32
	// body is the index of the region's function, or None.
	body    int
	threads int
	work    float64 // of all threads together
	// start is how long the slowest thread takes to begin, and lastBarrier the residual of the master's last barrier.
	start, lastBarrier float64
	// isMixed is set if it has more than code and waits for its own threads, such as MPI, a nested team, or the phase's edge.
	isMixed bool
}

// teams has those of a run. Each is known by its index, of which 0 stands for none.
type teams struct {
	*analysis
	list   []team
	ofTask []int32

	// These are by task: the team that its end starts, and whether its end is a worker's last in a team.
	forkedBy  []int32
	isLeaving []bool
}

const noTeam = 0

// findTeams returns nil for a run without any.
func (a *analysis) findTeams() *teams {
	if !a.edges.HasKind(graph.ForkEdge) {
		return nil
	}

	tasks := len(a.edges.Processor)
	t := &teams{analysis: a, list: make([]team, 1), ofTask: make([]int32, tasks)}
	t.forkedBy = make([]int32, tasks)
	t.isLeaving = make([]bool, tasks)
	for edge, kind := range a.edges.Kind {
		from := a.edges.From[edge]
		if kind == graph.ForkEdge && t.forkedBy[from] == noTeam {
			t.forkedBy[from] = int32(len(t.list))
			t.list = append(t.list, team{fork: from, body: taskgraph.None})
		}
		if kind == graph.JoinEdge {
			t.isLeaving[from] = true
		}
	}

	for task := int32(graph.Source + 1); task < a.edges.Sink(); task++ {
		if a.edges.Processor[task] != graph.NoProcessor {
			t.place(task)
		}
	}
	return t
}

// place finds the team of a task, once the tasks before it have theirs.
func (t *teams) place(task int32) {
	previous := t.previous(task)
	current := t.ofTask[previous]
	if t.isLeaving[previous] {
		current = noTeam
	}
	if t.causeBy(graph.JoinEdge, task) != graph.Source {
		t.list[current].join = task
		return
	}

	entered := max(t.forkedBy[previous], t.forkedBy[t.causeBy(graph.ForkEdge, task)])
	if entered != noTeam {
		if current != noTeam {
			t.list[current].isMixed = true
		}
		current = entered
		t.enter(&t.list[current], task)
	}
	t.ofTask[task] = current
	if current != noTeam {
		t.addTask(&t.list[current], task)
	}
}

// causeBy returns a task that this one waits for by an edge of some kind, or the source.
func (a *analysis) causeBy(kind graph.EdgeKind, task int32) int32 {
	for edge, end := a.edges.Into(task); edge < end; edge++ {
		if a.edges.KindOf(edge) == kind {
			return a.edges.From[edge]
		}
	}
	return graph.Source
}

// enter takes a thread's first task in a team. The first code that it calls is the region's function.
func (t *teams) enter(entered *team, task int32) {
	entered.threads++
	entered.start = max(entered.start, t.residualBefore(task))
	for entry, end := t.work.Entries(task); entry < end && entered.body == taskgraph.None; entry++ {
		if key := t.work.Key[entry]; !key.IsResumed() && isCode(t.functionAt(key.Site())) {
			entered.body = t.calls.Sites[key.Site()].Function
		}
	}
}

func (t *teams) addTask(current *team, task int32) {
	current.work += t.timeWhere(task, isWork)
	if t.timeWhere(task, isForeign) > 0 {
		current.isMixed = true
	}

	isMaster := t.edges.Processor[task] == t.edges.Processor[current.fork]
	if isMaster && graph.IsMeeting(t.edges, t.work, t.causeBy(graph.ThreadEdge, task)) {
		current.lastBarrier = t.residualBefore(task)
	}
}

// isTeamwork reports whether a function's time would be gone with a single thread.
func isTeamwork(f *taskgraph.Function) bool {
	return f.Role == graph.ThreadRuntime || f.Role == graph.ThreadWait
}

// isWork includes what the kernel does for the code.
func isWork(f *taskgraph.Function) bool { return !isTeamwork(f) && f.Role != graph.Tracer }

func isForeign(f *taskgraph.Function) bool {
	return f.Kind == taskgraph.MPI || f.Role == graph.OutsidePhase
}
