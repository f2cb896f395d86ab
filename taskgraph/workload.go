package taskgraph

import "github.com/pathtune/pathtune/internal/graph"

// Workload is what must run, wherever it runs.
type Workload struct {
	Calls        CallTree
	Jobs         []Job
	Dependencies []Dependency
	Files        []File
	// Resources are for a scheduler. A Graph knows only the order that keeps within them.
	Resources []Resource
}

// Resource is a stock that jobs share beside the processors, such as memory or licences. Names are unique.
type Resource struct {
	Name string
	Size int
}

// Host is Count of a platform's processors in a row, from First on. The zero value stands for all.
type Host struct{ First, Count int }

// Hold is an Amount of one of Workload.Resources that a job has while it runs.
type Hold struct{ Resource, Amount int }

// File is data that jobs read or write. Names are unique.
type File struct {
	Name string
	Size float64 // in bytes; 0 if not known
}

// Job is a task that has not been placed.
type Job struct {
	ID   string
	Work []Work
	// Durations, if not nil, is its time on each processor of a platform, for a scheduler. A Graph uses Work.
	Durations []float64
	// Cores is how many it holds while it does that Work. 0 counts as 1.
	Cores int
	// Scaling, if not nil, makes it moldable: a scheduler may give it other Cores. It does not go with Durations.
	Scaling *Scaling
	// Inputs and Outputs index Workload.Files. They make no job wait; only a Dependency does.
	Inputs, Outputs []int
	// Holds names each resource at most once.
	Holds []Hold
	// LaunchDelay, for a scheduler, must pass between the arrival of its last input and its start. It holds nothing meanwhile.
	LaunchDelay float64
	// Host, for a scheduler, is where it must run.
	Host Host
}

// Time returns the time of all the job's work.
func (j Job) Time() (time float64) {
	for _, work := range j.Work {
		time += work.Time
	}
	return time
}

// Dependency makes one job wait for another. From and To index Workload.Jobs.
type Dependency struct {
	From, To int
	Delay    float64 // counts only between different processors
	Bytes    float64 // 0 if not known
	Kind     EdgeKind
}

// EdgeKind says why a job waits for another, such as for a message. The zero value is a plain dependency.
// Its text forms are those of the graph file.
type EdgeKind = graph.EdgeKind

// Placement says where jobs run and in what order. A job that it leaves out has a processor to itself.
type Placement struct {
	Processors []Processor
	// Waits keep the order of jobs that share more than the one processor that lists each, such as further cores.
	Waits []Wait
	// Latency, and each processor's Speed and Bandwidth, tell a scheduler what platform the workload's times are for.
	// They do not change those times, and are 0 where not known.
	Latency float64
}

// Wait makes the job To wait for From because of where they run, and not because it needs anything of it.
type Wait struct{ From, To int }

// Processor is one processor's list of jobs, as indices into Workload.Jobs.
type Processor struct {
	Name             string
	Speed, Bandwidth float64
	Jobs             []int
	Starts           []float64 // when each of Jobs was said to start, or nil; only their order binds
	Location         Location
}

// Location says what a processor is, such as a thread of some rank. The zero value is a plain core.
// The text forms of its Kind are those of the graph file.
type Location = graph.Location

// WithJobs returns a workload that differs only in its jobs.
func (w *Workload) WithJobs(jobs []Job) *Workload {
	other := *w
	other.Jobs = jobs
	return &other
}
