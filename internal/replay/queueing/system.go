package queueing

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// None stands for no job, and for no demand.
const None = taskgraph.None

// sameInstant is the share of the time so far within which two events count as simultaneous, so that rounding decides
// no order. It is a choice: sums of some thousand times differ by less, and no clock in a record is as fine.
const sameInstant = 1e-11

// System is what a Simulator plays: jobs, the edges between them, and the rules. It does not change once it is made.
type System struct {
	// Rules has a claim for each of the system's jobs, or none at all if no job claims anything.
	*Rules
	Edges []Edge
	// Workers has the processors that change places with each other, as those of a task farm do.
	Workers []int32

	jobs        int
	into, outOf graph.Groups // the edges, by job
	widths      []int32      // by job, where there are hosts: the cores that it asks for, or 0 for a join
	requestOf   []int32      // by turn: the task whose place it has taken
	preferred   []int32      // by job, where any claim Prefers another
	nest        *nest        // nil unless tasks nest
	// These are nil unless the master of a farm does jobs. standInUntil is by job: for a turn that it may take, the end of the job.
	standInUntil []int32
	polling      []Polling // by job: for a turn, that of its master
	ownTurns     map[int32]bool
	demands
}

// Edge makes one job wait for the end of another, and then for a delay.
type Edge struct {
	From, To int32
	Delay    float64
}

// NewSystem returns so many jobs that wait only for each other.
func NewSystem(jobs int, edges []Edge) *System {
	return connect(jobs, edges).Under(&Rules{})
}

func connect(jobs int, edges []Edge) *System {
	return &System{
		Edges: edges,
		jobs:  jobs,
		into:  graph.GroupBy(jobs, len(edges), func(edge int) int { return int(edges[edge].To) }),
		outOf: graph.GroupBy(jobs, len(edges), func(edge int) int { return int(edges[edge].From) }),
	}
}

// OfWorkload returns the system of a checked workload whose jobs get their cores from the rules' hosts.
// A job without work only joins others, and holds nothing. Delays are left out, since no job has a processor of its own.
func OfWorkload(workload *taskgraph.Workload, rules *Rules) *System {
	edges := make([]Edge, len(workload.Dependencies))
	for i, dependency := range workload.Dependencies {
		edges[i] = Edge{From: int32(dependency.From), To: int32(dependency.To)}
	}

	system := connect(len(workload.Jobs), edges)
	system.widths = make([]int32, len(workload.Jobs))
	for i, job := range workload.Jobs {
		if len(job.Work) > 0 {
			system.widths[i] = int32(min(max(job.Cores, 1), math.MaxInt32))
		}
	}
	return system.Under(rules)
}

// OfGraph returns the system of a graph whose tasks keep their processors. The rules have no hosts, and may be nil.
// The farms are those of trace.Run, and may be nil too.
//
// Job t is task t, the source and the sink included. After those come the farms' turns.
func OfGraph(g *taskgraph.Graph, rules *Rules, farms [][]int) *System {
	if rules == nil && farms == nil {
		return NewSystem(g.Len()+2, edgesOf(graph.Of(g).Edges, nil))
	}

	own := &Rules{Claims: make([]Claim, g.Len()+2)}
	var claimed *Rules // nil where the graph's own edges all hold
	if rules != nil {
		own.Pools = slices.Clone(rules.Pools)
		claimed = own
		claims := own.Claims
		for task := range g.Tasks() {
			claims[task] = rules.Claims[g.Job(task)]
			claims[task].Tie = cmp.Or(claims[task].Tie, int32(g.Job(task))) // a task's own number changes with the graph's order
		}
	}

	arrays := graph.Of(g).Edges
	if farms != nil || slices.ContainsFunc(own.Pools, func(pool Pool) bool { return pool.Kind == Ranks || pool.Kind == Server }) {
		arrays = withFreeThreads(g)
	}
	if farms != nil {
		return withFarms(g, edgesOf(arrays, claimed), own, farms)
	}
	return connect(len(own.Claims), edgesOf(arrays, claimed)).Under(own)
}

// edgesOf lists a graph's edges, except those that the rules decide anew. They have a claim for each task, or are nil.
func edgesOf(arrays *graph.Edges, rules *Rules) []Edge {
	var claims []Claim
	if rules != nil {
		claims = rules.Claims
	}
	isOfProgram := rules.AreOfProgram()
	edges := make([]Edge, 0, len(arrays.From))
	for task := int32(1); task <= arrays.Sink(); task++ {
		first, end := arrays.Into(task)
		// The edge along a processor is a task's first.
		if claims != nil && claims[task].IsDealt && followsOnProcessor(arrays, task, arrays.From[first]) {
			first++
		}
		for edge := first; edge < end; edge++ {
			if claims == nil || !claims[task].decidesAnew(arrays.KindOf(edge), isOfProgram) {
				edges = append(edges, Edge{From: arrays.From[edge], To: task, Delay: arrays.DelayOf(edge)})
			}
		}
	}
	return edges
}

func followsOnProcessor(arrays *graph.Edges, task, other int32) bool {
	return arrays.Processor[task] != graph.NoProcessor && arrays.Processor[task] == arrays.Processor[other]
}

// decidesAnew reports whether an edge into the job only has the order in which the record served it.
// A program's lock that has no pool is held briefly, and a chance meeting there must not tie jobs that change places.
func (c *Claim) decidesAnew(kind graph.EdgeKind, isOfProgram bool) bool {
	if kind == graph.LockEdge {
		return isOfProgram || slices.ContainsFunc(c.Needs, func(need Need) bool { return need.Use != Gives })
	}
	return kind == graph.QueueEdge
}

// Under returns the same jobs and edges under other rules.
func (s *System) Under(rules *Rules) *System {
	other := *s
	other.Rules = rules
	other.demands = other.gatherDemands()
	other.preferred = other.gatherPreferred()
	other.nest = other.gatherNest()
	return &other
}

// Len returns the number of jobs.
func (s *System) Len() int { return s.jobs }

// ClaimOf returns what a job asks for.
func (s *System) ClaimOf(job int32) Claim {
	if s.Claims == nil {
		return Claim{}
	}
	return s.Claims[job]
}

// CoresOf returns how many cores of its host a job holds: 0 for a join or without a limit, and at most all of them.
func (s *System) CoresOf(job int32) int {
	if !s.HasHosts() {
		return 0
	}
	return min(int(s.widths[job]), s.Hosts[s.Claims[job].Host].Cores)
}

// EdgesInto yields what a job waits for.
func (s *System) EdgesInto(job int32) iter.Seq[Edge] { return s.edgesIn(s.into.Of(int(job))) }

func (s *System) edgesIn(group []int32) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for _, edge := range group {
			if !yield(s.Edges[edge]) {
				return
			}
		}
	}
}

// Durations returns the time of each of a workload's jobs.
func Durations(workload *taskgraph.Workload) []float64 {
	durations := make([]float64, len(workload.Jobs))
	for i, job := range workload.Jobs {
		durations[i] = job.Time()
	}
	return durations
}

// TasksByJob is the inverse of taskgraph.Graph.Job.
func TasksByJob(g *taskgraph.Graph) []taskgraph.Task {
	tasks := make([]taskgraph.Task, g.Len())
	for task := range g.Tasks() {
		tasks[g.Job(task)] = task
	}
	return tasks
}
