package replay

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// WorkerPool is processors that change places: each job goes to whichever of them asks first, so a faster one takes more.
type WorkerPool struct {
	Workers []int32
	// Master is whom they ask, or graph.NoProcessor if the graph does not show it.
	Master int32
	// Jobs is how many are dealt, in so many Phases. In each phase all workers begin anew.
	Jobs, Phases int
	// Dealt has the tasks of those jobs. All else that a worker does stays with it.
	Dealt []taskgraph.Task
	// Serving has the master's tasks from the receipt of a request up to the reply.
	Serving []taskgraph.Task
}

// WorkerPoolsOf returns a pool for each master, and for each crew of ranks, in a model.
// Unlike the Traits, this takes a pass over the graph.
func WorkerPoolsOf(model Model) []WorkerPool {
	if model.Traits().KeepsOrder {
		return nil
	}
	system := model.jobs()
	if system.Workers == nil && !slices.ContainsFunc(system.Pools, isOfRanks) {
		return nil
	}

	finder := newPoolFinder(system.System, model.Types().Graph())
	for _, turns := range system.TurnsByFarm() {
		finder.addPhase(turns)
	}
	finder.addServing()
	finder.addCrews(system.System)
	return finder.pools
}

func isOfRanks(pool queueing.Pool) bool { return pool.Kind == queueing.Ranks }

// addCrews counts a phase for each time that all workers go on with their own code.
func (f *poolFinder) addCrews(system *queueing.System) {
	crews := make([]WorkerPool, len(system.Pools)) // by pool
	ownTurns := make([]int, len(system.Pools))
	for task := range f.graph.Tasks() {
		pool := system.CrewOf(int32(task), queueing.Ranks, queueing.Takes)
		if job := f.jobs[int32(task)]; job != nil {
			crews[pool].Jobs++
			crews[pool].Dealt = append(crews[pool].Dealt, job.tasks...)
		} else if pool != queueing.None {
			ownTurns[pool]++
		}
	}
	for pool, crew := range crews {
		if crew.Jobs > 0 {
			crew.Workers = system.Pools[pool].Workers
			crew.Master = graph.NoProcessor
			crew.Phases = max(1, ownTurns[pool]/len(crew.Workers))
			f.pools = append(f.pools, crew)
		}
	}
}

// poolFinder reads the pools off a system in which each turn hands a worker its next job.
type poolFinder struct {
	graph       *taskgraph.Graph
	whereabouts *queueing.Whereabouts
	jobs        map[int32]*dealtJob // by turn
	pools       []WorkerPool
	// replyTo has, by task that receives a request, the one that replies to it.
	replyTo []taskgraph.Task
}

// dealtJob is what one turn brought. Its receipt and reply are tasks of the master, or noTask.
type dealtJob struct {
	tasks          []taskgraph.Task
	receipt, reply taskgraph.Task
}

func newPoolFinder(system *queueing.System, g *taskgraph.Graph) *poolFinder {
	f := &poolFinder{
		graph:       g,
		whereabouts: queueing.NewWhereabouts(system, g),
		jobs:        map[int32]*dealtJob{},
		replyTo:     make([]taskgraph.Task, g.Len()+1),
	}
	f.whereabouts.MoveOnlyJobs()

	for task := range g.Tasks() {
		turn := f.whereabouts.TurnOf(int32(task))
		if turn == queueing.None {
			continue
		}
		if f.jobs[turn] == nil {
			f.jobs[turn] = &dealtJob{}
		}
		f.jobs[turn].tasks = append(f.jobs[turn].tasks, task)
	}
	for _, edge := range system.Edges {
		f.noteMessage(edge)
	}
	return f
}

// noteMessage takes the first task outside a job that hears of its turn for the receipt, and the last that the job
// hears from for the reply.
func (f *poolFinder) noteMessage(edge queueing.Edge) {
	isOutsideJobs := func(job int32) bool {
		return f.whereabouts.TurnOf(job) == queueing.None && f.whereabouts.Recorded(job) != graph.NoProcessor
	}
	if job := f.jobs[edge.From]; job != nil && job.receipt == noTask && isOutsideJobs(edge.To) {
		job.receipt = taskgraph.Task(edge.To)
	}
	if job := f.jobs[f.whereabouts.TurnOf(edge.To)]; job != nil && isOutsideJobs(edge.From) {
		job.reply = max(job.reply, taskgraph.Task(edge.From))
	}
}

func (f *poolFinder) addPhase(turns []int32) {
	pool := f.poolOf(f.masterOf(turns))
	pool.Phases++
	for _, turn := range turns {
		pool.Workers = append(pool.Workers, f.whereabouts.Recorded(turn))
		if job := f.jobs[turn]; job != nil {
			pool.Jobs++
			pool.Dealt = append(pool.Dealt, job.tasks...)
			f.replyTo[job.receipt] = max(f.replyTo[job.receipt], job.reply)
		}
	}
	slices.Sort(pool.Workers)
	pool.Workers = slices.Compact(pool.Workers)
}

func (f *poolFinder) masterOf(turns []int32) int32 {
	for _, turn := range turns {
		if job := f.jobs[turn]; job != nil && job.receipt != noTask {
			return f.whereabouts.Recorded(int32(job.receipt))
		}
	}
	return graph.NoProcessor
}

func (f *poolFinder) poolOf(master int32) *WorkerPool {
	index := slices.IndexFunc(f.pools, func(pool WorkerPool) bool { return pool.Master == master })
	if index < 0 {
		index = len(f.pools)
		f.pools = append(f.pools, WorkerPool{Master: master})
	}
	return &f.pools[index]
}

// addServing lists each task once, although several requests may be open during it.
func (f *poolFinder) addServing() {
	poolOf := map[int]*WorkerPool{} // by master
	for i, pool := range f.pools {
		if pool.Master != graph.NoProcessor {
			poolOf[int(pool.Master)] = &f.pools[i]
		}
	}

	lastReply := make([]taskgraph.Task, len(f.graph.Processors())) // by master: to the requests that it has received so far
	for task := range f.graph.Tasks() {
		master := f.graph.Processor(task)
		pool := poolOf[master]
		if pool == nil {
			continue
		}
		lastReply[master] = max(lastReply[master], f.replyTo[task])
		if task <= lastReply[master] {
			pool.Serving = append(pool.Serving, task)
		}
	}
}
