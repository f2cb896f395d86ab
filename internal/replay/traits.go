package replay

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Traits is what callers may rely on, and what they should tell the user.
type Traits struct {
	// KeepsOrder is set if the tasks run in the order of the graph, whatever their times. Then a plan can be proved on it.
	KeepsOrder bool
	// BalancesItself is set if whoever is idle takes the next job, so that evening out work by hand gains nothing.
	BalancesItself bool
	// SharesCores is set if the processors are only cores, on which any task may land. Then no network lies between them,
	// figures by processor mean nothing, and their number may differ between runs, or be changed with Run.OnCores.
	SharesCores bool
	// NamesHaveScopes is set if a colon in a type's name ends a scope that may be left out, as in PIPELINE:ALIGN.
	NamesHaveScopes bool
	// NamesAreSymbols is set if the types are named as a compiler names functions, with much that a reader can do without.
	NamesAreSymbols bool
	// HasPossibleWaits is set if a prediction is a range because the trace does not say what some calls wait for.
	HasPossibleWaits bool
	// Communication is what the user calls the time in which ranks exchange data.
	Communication string
	// Noun is what the user calls a type: "function", "process", "rule" and so on.
	Noun string

	// Hosts limit the cores, and Cores is their sum. Without any, each task has its processor, or starts when it is ready.
	Hosts []queueing.Host
	Cores int
	// Quotas limit how many tasks of one type run at once.
	Quotas []queueing.Pool
	// Resources are all else that tasks queue for.
	Resources []queueing.Pool
	// Unlimited names what tasks ask for besides, and for which no limit is known.
	Unlimited []string

	// Reconstruction is nil if the graph is the run event for event. Otherwise the run's recorded length may differ from it.
	Reconstruction *Reconstruction

	// The assumptions are what a prediction rests on, as the end of a sentence: through the queues, and in a fixed order.
	QueuedAssumption string
	FixedAssumption  string
}

// Reconstruction says how a graph was put together from a list of tasks.
type Reconstruction struct {
	Edges, Order trace.Evidence
	// Basis tells people what inferred edges rest on.
	Basis string
	// Joins is how many tasks have no work, and only stand for many inferred edges.
	Joins int
}

// TraitsOf returns the traits of a run's model, without the cost of making that.
func TraitsOf(run *trace.Run) Traits {
	traits := Traits{
		KeepsOrder:       keepsOrder(run),
		BalancesItself:   run.Workflow != nil || run.Farms != nil || hasPoolOf(run, queueing.Ranks),
		SharesCores:      run.Workflow != nil,
		NamesHaveScopes:  run.Workflow != nil,
		NamesAreSymbols:  run.Pinned && run.Workflow == nil,
		HasPossibleWaits: hasPossibleWaits(run.Graph),
		Communication:    communicationOf(run),
		Noun:             nounOf(run),
		QueuedAssumption: queuedAssumption(run),
		FixedAssumption:  fixedAssumption(run),
	}
	if rules := queuesOf(run); rules != nil {
		traits.Hosts = rules.Hosts
		traits.Cores = rules.Cores()
		traits.Quotas = rules.Quotas()
		traits.Resources = rules.Resources()
		traits.Unlimited = rules.WithoutLimit()
	}
	if run.Workflow != nil {
		traits.Reconstruction = new(Reconstruction(*run.Workflow))
	}
	return traits
}

// IsJoin reports whether a task only stands for inferred edges, and so is nothing that ran.
func (t Traits) IsJoin(g *taskgraph.Graph, task taskgraph.Task) bool {
	work := graph.Of(g).Work
	return t.Reconstruction != nil && work.End[task] == work.End[task-1]
}

func communicationOf(run *trace.Run) string {
	if counted := rundata.Of(run).GPU; counted != nil && counted.IsOfPyTorch {
		return "Communication"
	}
	return "MPI"
}

func nounOf(run *trace.Run) string {
	data := rundata.Of(run)
	switch {
	case data.Noun != "":
		return data.Noun
	case run.Pinned:
		return "function"
	case data.Workload != nil && isNamedByTask(data.Workload):
		return "task"
	}
	return "type"
}

// isNamedByTask reports whether the input has no types, so that each task's code goes by the task's id.
func isNamedByTask(workload *taskgraph.Workload) bool {
	calls := workload.Calls
	for _, job := range workload.Jobs {
		for _, work := range job.Work {
			function := &calls.Functions[calls.Sites[work.Site].Function]
			if function.Kind == taskgraph.Code && function.Name != job.ID {
				return false
			}
		}
	}
	return true
}

func queuedAssumption(run *trace.Run) string {
	rules := queuesOf(run)
	switch {
	case rules.AreOfProgram():
		return assumptionOfQueues(run)
	case run.Farms != nil && !rules.HasHosts(), rules == nil:
		return "this is a task farm, whose master deals the same jobs in the same order to whichever worker asks first; " +
			"MPI keeps its speed"
	case len(rules.Hosts) > 1:
		return "tasks stay on their machines and start as " + whatIsShared(rules) + " come free there, and overhead stays as it is"
	case len(rules.Hosts) == 1:
		return "tasks start as " + whatIsShared(rules) + " come free, and overhead stays as it is"
	}
	return "tasks keep their processors and start as the resources that they need come free, and fixed time stays as it is"
}

func whatIsShared(rules *queueing.Rules) string {
	if len(rules.Resources()) > 0 {
		return "cores and resources"
	}
	return "cores"
}

func fixedAssumption(run *trace.Run) string {
	switch {
	case run.Pinned:
		return assumptionOfProgram(run)
	case run.Workflow != nil && queuesOf(run) == nil:
		return "tasks start as soon as they are ready"
	}
	return "tasks keep their processors and order, and edges their delays"
}

// hasMPI takes a graph that comes from no trace to have it.
func hasMPI(run *trace.Run) bool {
	isMPI := func(f taskgraph.Function) bool { return f.Kind == taskgraph.MPI }
	return run.Events == 0 || slices.ContainsFunc(run.Graph.Calls().Functions, isMPI)
}

func assumptionOfProgram(run *trace.Run) string {
	assumption := "messages keep their partners, and MPI its speed"
	if !hasMPI(run) {
		assumption = "time outside the program's code stays as it is"
	}
	if counted := rundata.Of(run).GPU; counted != nil && counted.IsOfPyTorch && hasMPI(run) {
		assumption = "transfers keep their speed"
	}
	switch {
	case graph.Of(run.Graph).HasStreams():
		return "each stream keeps its order, and kernels that run side by side keep their times; " + assumption
	case rundata.Of(run).GPU != nil:
		return assumption
	case len(rundata.Of(run).Unrecognised) > 0:
		return "the threads' work stays the same in sum, and comes in short jobs; " + assumption
	case graph.Of(run.Graph).HasThreads():
		return "each thread keeps its share of the work, as in a fixed split; " + assumption
	}
	return assumption
}
