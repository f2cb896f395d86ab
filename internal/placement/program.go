package placement

import (
	"fmt"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Program is what one run asks of a cluster. Its ranks move in step, so the slowest sets the pace.
type Program struct {
	Name string
	// Priority is how much its speed counts.
	Priority float64
	// Loads has each rank's recorded time, on a CPU of speed 1.
	Loads   []float64
	Traffic []trace.Traffic
	// Dependency is the share of its messages' time that a rank waits for, and does not overlap.
	Dependency float64

	// model replays the run. It is nil in a program that was not made of one.
	model replay.Model
	// pools has the part of those loads and that traffic that goes to whichever worker asks first.
	pools []pool
}

// ProgramOf takes a run's processors for ranks.
func ProgramOf(name string, run *trace.Run) (Program, error) {
	g := run.Graph
	if graph.Of(g).HasThreads() || graph.Of(g).HasStreams() {
		return Program{}, fmt.Errorf("%s: its ranks have threads or GPUs, and placing ranks takes each to need one processor", name)
	}

	loads := make([]float64, len(g.Processors()))
	for task := range g.Tasks() {
		if rank := g.Processor(task); rank != taskgraph.None {
			loads[rank] += loadOf(g, task)
		} else if loadOf(g, task) > 0 {
			return Program{}, fmt.Errorf("%s: the task %q is on no processor, so this is no program of ranks", name, g.ID(task))
		}
	}

	program := Program{Name: name, Priority: 1, Dependency: 1, Loads: loads, Traffic: trafficOf(run)}
	program.model = replay.ModelOf(run, g.Types(taskgraph.ByFunction))
	for _, workers := range replay.WorkerPoolsOf(program.model) {
		if pool := newPool(g, workers); pool.load > 0 {
			program.pools = append(program.pools, pool)
		}
	}
	return program, nil
}

// loadOf returns a task's time on a CPU. It leaves out overhead, such as a late start and the tracer's own time.
func loadOf(g *taskgraph.Graph, task taskgraph.Task) float64 {
	load := 0.0
	calls := g.Calls()
	for work := range g.Work(task) {
		if calls.FunctionAt(work.Site).Kind != taskgraph.Overhead {
			load += work.Time
		}
	}
	return load
}

// trafficOf returns the recorded traffic. Where a graph file has none, each edge between two ranks is a message.
func trafficOf(run *trace.Run) []trace.Traffic {
	if run.Traffic != nil || run.Format == trace.OTF2 {
		return run.Traffic
	}

	workload, _ := run.Workload()
	rankOf := make([]int, len(workload.Jobs))
	for task := range run.Graph.Tasks() {
		rankOf[run.Graph.Job(task)] = run.Graph.Processor(task)
	}

	var traffic []trace.Traffic
	indexOf := map[[2]int]int{} // by pair of ranks
	for _, dependency := range workload.Dependencies {
		from := rankOf[dependency.From]
		to := rankOf[dependency.To]
		if from == to || from == taskgraph.None || to == taskgraph.None {
			continue
		}
		index, isKnown := indexOf[[2]int{from, to}]
		if !isKnown {
			index = len(traffic)
			indexOf[[2]int{from, to}] = index
			traffic = append(traffic, trace.Traffic{From: from, To: to})
		}
		traffic[index].Bytes += dependency.Bytes
		traffic[index].Messages++
	}
	return traffic
}
