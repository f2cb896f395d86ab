package trace

import (
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
)

// Run is an input as it was read.
type Run struct {
	Format Format
	Graph  *taskgraph.Graph
	// Pinned is set if tasks cannot move to another processor, as with the ranks of an MPI program.
	Pinned bool
	// Unit is "s" where times are seconds. It is empty for a graph in a unit of its own.
	Unit string
	// Events is the number of events in the trace, and Measured the length of the run; each is 0 where there is none.
	Events   int64
	Measured float64
	Messages Messages
	// SamplePeriod is the time that a sample stands for, or 0 if functions were not sampled.
	SamplePeriod float64
	// CPUTimes has an entry for each processor whose use of the CPU was measured, which only pathtune's own recorder does.
	CPUTimes []CPUTime
	// Traffic is what the ranks of an MPI program send each other, in order of the pair.
	Traffic []Traffic
	// Farms has, for each stretch in which a master hands out jobs, the tasks that end in a worker's request for one.
	// They are numbered as by Graph.Job, and in the order in which the master took the requests.
	Farms [][]int
	// Limits holds the input's own largest improvement for some types, by name.
	Limits   map[string]float64
	Warnings []Warning
	// Workflow is nil unless an engine handed out the tasks.
	Workflow *Workflow

	unreleased //nolint:unused // package hidden reaches it through an interface
}

// unreleased is what only this module's packages can reach, with rundata.Of.
type unreleased = hidden.Part[rundata.Data] //nolint:unused // see Run

// Messages counts the sends that found their receive, and the sends and receives that found nothing.
type Messages struct {
	Matched   int `json:"matched"`
	Unmatched int `json:"unmatched"`
}

// CPUTime divides up the wall time of one of the graph's Processors, in seconds.
// For a rank it covers the time from MPI_Init to MPI_Finalize, and for any other thread its whole life.
type CPUTime struct {
	Processor string
	Wall, CPU float64
	// Code is the part of Wall in the program's own code. Within that, Queued is spent waiting for a core,
	// and Blocked waiting in the kernel, as for a disk. Sleeps and waits for other ranks or threads are none of them.
	Code, Queued, Blocked float64
}

// Traffic is all that one of the graph's Processors sends another. A collective counts as messages between some of its members.
type Traffic struct {
	From, To int
	Messages int64
	Bytes    float64
}

// Warning is a doubt about a result. Code is stable; Message is for people.
type Warning struct {
	Code    string `json:"code"`
	Count   int    `json:"count"`
	Message string `json:"message"`
}

// Unreliable is the code of a warning after which no prediction should be trusted.
const Unreliable = "unreliable"

// Workload returns what must run and where it ran. Unlike Graph, it keeps the delays between tasks of one processor.
func (r *Run) Workload() (*taskgraph.Workload, taskgraph.Placement) {
	return rundata.Of(r).Jobs(r.Graph)
}

// WithWorkload returns the run with other tasks or places. What was measured no longer holds, and no engine hands them out.
// The result is Unreliable if the workload lacks the run's resources, or the placement does not keep within them.
func (r *Run) WithWorkload(workload *taskgraph.Workload, placement taskgraph.Placement) (*Run, error) {
	other, err := r.compiled(workload, placement)
	if err != nil {
		return nil, err
	}
	if name, isLost := r.resourceMissingFrom(workload); isLost {
		other.warn(warning.Unreliable.New(1, "the new schedule takes no account of resources such as %q, so it may be impossible", name))
	}
	other.warnIfOverbooked()
	return other, nil
}

// compiled returns a run of the same origin, with other tasks or places and no queues.
func (r *Run) compiled(workload *taskgraph.Workload, placement taskgraph.Placement) (*Run, error) {
	compiled, err := taskgraph.Compile(workload, placement)
	if err != nil {
		return nil, err
	}
	other := &Run{Format: r.Format, Graph: compiled, Pinned: r.Pinned, Unit: r.Unit, Limits: r.Limits, Warnings: r.Warnings}
	own := rundata.Of(r)
	*rundata.Of(other) = rundata.Data{Workload: workload, Placement: placement, Noun: own.Noun, MemoryUnit: own.MemoryUnit}
	rundata.Of(other).LacksCallPaths = own.LacksCallPaths
	rundata.Of(other).GPU = own.GPU
	if r.Graph != nil {
		rundata.Of(other).Origin = rundata.OriginOf(r)
	}
	return other, nil
}
