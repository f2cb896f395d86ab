package dispatch

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Farm has a master deal its jobs again. The master keeps its program, and each job stays with the reply that began it.
// Only the workers change places: all that followed the k-th request in the record now follows the k-th to arrive.
type Farm struct {
	Edges    *graph.Edges
	Requests [][]int32 // by farm: the tasks that end in one
	FarmOf   []int32   // by task, or -1
	// Stretch makes the unchanged run as long as recorded, which it is not quite where waiting requests were taken out of turn.
	Stretch float64

	successors graph.Groups // tasks
}

// NewFarm takes the recorded graph or a variant of it as g, and for each farm the jobs that end in a request.
func NewFarm(g, recorded *taskgraph.Graph, farms [][]int) *Farm {
	edges := withFreeThreads(g)
	f := &Farm{Edges: edges, FarmOf: slices.Repeat([]int32{-1}, len(edges.Processor)), Stretch: 1}
	to, taskOf := make([]int32, len(edges.From)), TasksByJob(g)
	for task := int32(1); task <= edges.Sink(); task++ {
		for edge := edges.End[task-1]; edge < edges.End[task]; edge++ {
			to[edge] = task
		}
	}
	f.successors = graph.GroupBy(len(edges.Processor), len(to), func(edge int) int { return int(edges.From[edge]) }).Mapped(func(edge int) int { return int(to[edge]) })
	for i, jobs := range farms {
		f.Requests = append(f.Requests, make([]int32, len(jobs)))
		for turn, job := range jobs {
			f.Requests[i][turn], f.FarmOf[taskOf[job]] = int32(taskOf[job]), int32(i)
		}
	}
	unchanged := *f
	if g != recorded {
		unchanged.Edges = withFreeThreads(recorded)
	}
	if dealt := unchanged.Deal(recorded.Types(taskgraph.ByFunction), nil).Makespan; dealt > 0 {
		f.Stretch = recorded.Makespan() / dealt
	}
	return f
}

// withFreeThreads lets a worker's threads go along with its jobs. Where a thread is joined and then forked again, its own
// order adds nothing in the record, and would tie the next job to the one that this worker happened to have before.
func withFreeThreads(g *taskgraph.Graph) *graph.Edges {
	recorded := graph.Of(g).Edges
	locations := graph.Of(g).Locations
	if !graph.Of(g).HasThreads() {
		return recorded
	}
	// leads reports whether a task's processor is the rank of another's thread.
	leads := func(task, other int32) bool {
		rank, thread := recorded.Processor[task], recorded.Processor[other]
		return rank != graph.NoProcessor && thread != graph.NoProcessor && locations[thread].HasParent() && locations[thread].Parent == int(rank)
	}
	edges, joinOf := recorded.Rewirable(), make([]int32, len(recorded.Processor))
	for task := int32(1); task < edges.Sink(); task++ {
		before, fork := edges.From[edges.End[task-1]:edges.End[task]], int32(0)
		for _, from := range before {
			if joinOf[from] == 0 && leads(task, from) {
				joinOf[from] = task
			} else if leads(from, task) {
				fork = max(fork, from)
			}
		}
		for i, from := range before {
			if edges.Processor[from] == edges.Processor[task] && joinOf[from] != 0 && joinOf[from] <= fork {
				before[i] = fork
			}
		}
	}
	return edges
}

// Dealing is one play of a farm.
type Dealing struct {
	Order    []int32   // of the tasks as they became ready
	StandIn  []int32   // by task: the one that has taken its place before its successors
	Finish   []float64 // by task, before the stretch; nil if the workers could not change places
	Makespan float64
}

// Deal runs all that can run, and then lets the earliest open request take its farm's next turn.
func (f *Farm) Deal(types *taskgraph.Types, improvement []float64) Dealing {
	sweeper, tasks := types.NewSweeper(), len(f.Edges.Processor)
	d := Dealing{Order: make([]int32, 1, tasks), StandIn: make([]int32, tasks), Makespan: sweeper.Sweep(improvement)}
	finish, missing, turns := make([]float64, tasks), make([]uint32, tasks), make([]int, len(f.Requests))
	for task := 1; task < tasks; task++ {
		missing[task] = f.Edges.End[task] - f.Edges.End[task-1]
	}
	release := func(place, task int32) {
		d.StandIn[place] = task
		for _, next := range f.successors.Of(int(place)) {
			if missing[next]--; missing[next] == 0 {
				d.Order = append(d.Order, next)
			}
		}
	}
	open := priority.NewQueue(func(a, b int32) int { return cmp.Or(cmp.Compare(finish[a], finish[b]), int(a-b)) })
	release(0, 0)
	for done := 1; done < len(d.Order) || open.Len() > 0; {
		if done == len(d.Order) {
			task := open.Next()
			farm := f.FarmOf[task]
			release(f.Requests[farm][turns[farm]], task)
			turns[farm]++
			continue
		}
		task := d.Order[done]
		for edge := f.Edges.End[task-1]; edge < f.Edges.End[task]; edge++ {
			finish[task] = max(finish[task], finish[d.StandIn[f.Edges.From[edge]]]+f.Edges.DelayOf(edge))
		}
		if done++; task != f.Edges.Sink() {
			finish[task] += sweeper.Duration(taskgraph.Task(task))
		}
		if f.FarmOf[task] >= 0 {
			open.Add(task)
		} else {
			release(task, task)
		}
	}
	if len(d.Order) == tasks {
		d.Finish, d.Makespan = finish, finish[f.Edges.Sink()]*f.Stretch
		return d
	}
	// The workers wait for each other too, so they cannot change places.
	d.Order = d.Order[:0]
	for task := range int32(tasks) {
		d.Order, d.StandIn[task] = append(d.Order, task), task
	}
	return d
}
