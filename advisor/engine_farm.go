package advisor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/flat"
	"github.com/pathtune/pathtune/internal/priority"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// farmEngine has a master deal its jobs again. The master keeps its program, and each job stays with the reply that began it.
// Only the workers change places: all that followed the k-th request in the record now follows the k-th to arrive.
type farmEngine struct {
	types      *taskgraph.Types
	edges      *flat.Edges
	successors flat.Groups // tasks
	farms      [][]int32   // the tasks that end in a request
	farmOf     []int32     // by task, or -1
	// stretch makes the unchanged run as long as recorded, which it is not quite where waiting requests were taken out of turn.
	stretch float64
}

func newFarmEngine(run *trace.Run, types *taskgraph.Types) *farmEngine {
	g := types.Graph()
	edges := withFreeThreads(g)
	e := &farmEngine{types: types, edges: edges, farmOf: slices.Repeat([]int32{-1}, len(edges.Processor)), stretch: 1}
	to, taskOf := make([]int32, len(edges.From)), make([]int32, g.Len())
	for task := int32(1); task <= edges.Sink(); task++ {
		for edge := edges.End[task-1]; edge < edges.End[task]; edge++ {
			to[edge] = task
		}
	}
	e.successors = flat.GroupBy(len(edges.Processor), len(to), func(edge int) int { return int(edges.From[edge]) }).Mapped(func(edge int) int { return int(to[edge]) })
	for t := range g.Tasks() {
		taskOf[g.Job(t)] = int32(t)
	}
	for i, jobs := range run.Farms {
		e.farms = append(e.farms, make([]int32, len(jobs)))
		for turn, job := range jobs {
			e.farms[i][turn], e.farmOf[taskOf[job]] = taskOf[job], int32(i)
		}
	}
	unchanged := *e
	if g != run.Graph {
		unchanged.types = run.Graph.Types(taskgraph.ByFunction)
		unchanged.edges = withFreeThreads(run.Graph)
	}
	if dealt := unchanged.replay(nil); dealt > 0 {
		e.stretch = run.Graph.Makespan() / dealt
	}
	return e
}

// withFreeThreads lets a worker's threads go along with its jobs. Where a thread is joined and then forked again, its own
// order adds nothing in the record, and would tie the next job to the one that this worker happened to have before.
func withFreeThreads(g *taskgraph.Graph) *flat.Edges {
	recorded, _ := g.Arrays()
	names := g.Processors()
	if !slices.ContainsFunc(names, flat.IsThread) {
		return recorded
	}
	// leads reports whether a task's processor is the rank of another's thread.
	leads := func(task, other int32) bool {
		rank, thread := recorded.Processor[task], recorded.Processor[other]
		return rank != flat.NoProcessor && thread != flat.NoProcessor && strings.HasPrefix(names[thread], names[rank]+":")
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

// dealing is one play of the run.
type dealing struct {
	order    []int32 // of the tasks as they became ready
	standIn  []int32 // by task: the one that has taken its place before its successors
	makespan float64
}

// deal runs all that can run, and then lets the earliest open request take its farm's next turn.
func (e *farmEngine) deal(changes []change) dealing {
	sweeper, tasks := e.types.NewSweeper(), len(e.edges.Processor)
	d := dealing{order: make([]int32, 1, tasks), standIn: make([]int32, tasks), makespan: sweeper.Sweep(sharesOf(changes, e.types))}
	finish, missing, turns := make([]float64, tasks), make([]uint32, tasks), make([]int, len(e.farms))
	for task := 1; task < tasks; task++ {
		missing[task] = e.edges.End[task] - e.edges.End[task-1]
	}
	release := func(place, task int32) {
		d.standIn[place] = task
		for _, next := range e.successors.Of(int(place)) {
			if missing[next]--; missing[next] == 0 {
				d.order = append(d.order, next)
			}
		}
	}
	open := priority.NewQueue(func(a, b int32) int { return cmp.Or(cmp.Compare(finish[a], finish[b]), int(a-b)) })
	release(0, 0)
	for done := 1; done < len(d.order) || open.Len() > 0; {
		if done == len(d.order) {
			task := open.Next()
			farm := e.farmOf[task]
			release(e.farms[farm][turns[farm]], task)
			turns[farm]++
			continue
		}
		task := d.order[done]
		for edge := e.edges.End[task-1]; edge < e.edges.End[task]; edge++ {
			finish[task] = max(finish[task], finish[d.standIn[e.edges.From[edge]]]+e.edges.DelayOf(edge))
		}
		if done++; task != e.edges.Sink() {
			finish[task] += sweeper.Duration(taskgraph.Task(task))
		}
		if e.farmOf[task] >= 0 {
			open.Add(task)
		} else {
			release(task, task)
		}
	}
	if len(d.order) == tasks {
		d.makespan = finish[e.edges.Sink()] * e.stretch
		return d
	}
	// The workers wait for each other too, so they cannot change places.
	d.order = d.order[:0]
	for task := range int32(tasks) {
		d.order, d.standIn[task] = append(d.order, task), task
	}
	return d
}

func (e *farmEngine) replay(changes []change) float64 { return e.deal(changes).makespan }
func (e *farmEngine) doubts([]change) []trace.Warning { return nil }
func (e *farmEngine) size() int                       { return len(e.edges.Processor) }

// rebuild lists the tasks in an order, with each edge from its start's stand-in, and further tasks beside them all.
func (e *farmEngine) rebuild(order, standIn []int32, stretch float64, beside [][]float64) *taskgraph.Types {
	edges, work := flat.NewEdges(0, len(order), len(e.edges.From)), flat.NewWork(e.types.Len(), len(order), len(order))
	number := make([]int32, len(standIn))
	for _, task := range order[1 : len(order)-1] {
		number[task] = edges.Begin(flat.NoProcessor)
		for edge := e.edges.End[task-1]; edge < e.edges.End[task]; edge++ {
			if from := number[standIn[e.edges.From[edge]]]; from != 0 {
				edges.AfterDelay(from, e.edges.DelayOf(edge)*stretch)
			}
		}
		for k, piece := range e.types.Work(taskgraph.Task(task)) {
			work.Spend(uint32(k)<<1, piece.Time*stretch)
		}
		work.EndTask()
	}
	for _, times := range beside {
		edges.Begin(flat.NoProcessor)
		for k, time := range times {
			work.Spend(uint32(k)<<1, time*stretch)
		}
		work.EndTask()
	}
	edges.Finish()
	work.EndTask()
	g, err := taskgraph.Assemble(asFunctions(e.types), nil, edges, work)
	if err != nil {
		panic(err) // it is no larger than the run's own graph
	}
	return g.Types(taskgraph.ByFunction)
}

func (e *farmEngine) ordered(changes []change) *taskgraph.Types {
	d := e.deal(changes)
	return e.rebuild(d.order, d.standIn, e.stretch, nil)
}

// relaxed lets every request be there from the start, and has beside that the workers' time spread evenly over them.
func (e *farmEngine) relaxed([]float64) *taskgraph.Types {
	order, standIn, isWorker := make([]int32, e.size()), make([]int32, e.size()), map[int32]bool{}
	for task := range int32(e.size()) {
		if order[task] = task; e.farmOf[task] < 0 {
			standIn[task] = task
		} else {
			isWorker[e.edges.Processor[task]] = true
		}
	}
	spread := make([]float64, e.types.Len())
	for t := range e.types.Graph().Tasks() {
		for k, piece := range e.types.Work(t) {
			if isWorker[e.edges.Processor[t]] {
				spread[k] += piece.Time / float64(len(isWorker))
			}
		}
	}
	return e.rebuild(order, standIn, min(e.stretch, 1), [][]float64{spread})
}
