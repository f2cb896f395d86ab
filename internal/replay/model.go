package replay

import (
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Shares has for each type the share of its time that comes off. Nil is no change.
type Shares = []float64

// Model predicts one run. It is not safe for concurrent use.
//
// The graphs that it returns number their types as its own Types do, and may have a fixed one more.
type Model interface {
	// Types returns those that Shares refer to.
	Types() *taskgraph.Types
	Traits() Traits

	// Makespan returns the length of the improved run.
	Makespan(x Shares) float64
	// Plays returns how often Makespan plays the run, which is what it costs.
	Plays() int
	// DisturbedMakespan is Makespan with times that stray a little, which shows what hangs on the luck of one order.
	// The same trial disturbs each job alike, whatever the improvements. It is negative after a deadlock.
	DisturbedMakespan(x Shares, trial int) float64
	// Timetable returns when and where the tasks of the improved run take place.
	Timetable(x Shares) *Timetable
	// Freeze returns the unchanged tasks, fixed in the order that they have at x.
	Freeze(x Shares) *taskgraph.Types
	// Relax returns a graph that no order beats, at any improvements within the limits.
	Relax(limit Shares) *taskgraph.Types
	// Doubts warns if the gain at x hangs on the luck of one order, or the queues end in a deadlock there.
	Doubts(x Shares) []warning.Warning

	// jobs returns the run as the simulator takes it.
	jobs() *jobs
}

// ModelOf picks the model of a run. The types are those of its graph, or of a variant with other work or delays.
func ModelOf(run *trace.Run, types *taskgraph.Types) Model {
	if keepsOrder(run) {
		return newFixed(run, types)
	}
	return newQueued(run, types)
}

// InFixedOrder returns the model in which any run keeps the order of the types' graph, as after a task was moved by hand.
func InFixedOrder(run *trace.Run, types *taskgraph.Types) Model { return newFixed(run, types) }

func keepsOrder(run *trace.Run) bool { return queuesOf(run) == nil && run.Farms == nil }

// queuesOf returns nil for a run without queues.
func queuesOf(run *trace.Run) *queueing.Rules { return rundata.Of(run).InForce(run.Workflow != nil) }

// jobs is a system for the simulator, with the task that each of its jobs is.
type jobs struct {
	*queueing.System
	// taskOf is noTask for a job that only serves the simulator, as the source, the sink and a farm's turns do.
	taskOf []taskgraph.Task
}

const noTask taskgraph.Task = 0

// jobsOf takes the run's graph or a variant of it.
func jobsOf(run *trace.Run, g *taskgraph.Graph) *jobs {
	rules := queuesOf(run)
	if rules.HasHosts() {
		workload, _ := run.Workload()
		return &jobs{System: queueing.OfWorkload(workload, rules), taskOf: queueing.TasksByJob(g)}
	}
	return jobsOfGraph(queueing.OfGraph(g, rules, run.Farms), g)
}

func jobsOfGraph(system *queueing.System, g *taskgraph.Graph) *jobs {
	taskOf := make([]taskgraph.Task, system.Len())
	for task := range g.Tasks() {
		taskOf[task] = task
	}
	return &jobs{System: system, taskOf: taskOf}
}

// byTask is the inverse of taskOf.
func (j *jobs) byTask(g *taskgraph.Graph) []int32 {
	jobOf := make([]int32, g.Len()+1)
	for job, task := range j.taskOf {
		jobOf[task] = int32(job)
	}
	return jobOf
}
