package crews

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// addWorkers gives each larger crew's pools more units.
//
// Those are there from the start, but a real worker first runs its own code, as the recorded ones did. So no job may begin
// before the first recorded worker has come for it.
func (e *editor) addWorkers(changes []Change) {
	record := e.graph.Types(taskgraph.ByFunction).NewSweeper()
	record.Sweep(nil)
	gated := map[int32]bool{} // by pool
	for _, change := range changes {
		further := change.Size - len(change.Workers)
		if further <= 0 {
			continue
		}
		for _, pool := range change.pools {
			e.rules.Pools[pool].Size += further
			gated[pool] = len(change.Workers) > 1 // The own code of a single worker may be what makes the jobs.
		}
		for _, turns := range change.farms {
			e.rules.Pools[e.system.FarmOf(turns[0])].Size += further
			e.encloseFarm(turns, record)
		}
	}
	for _, kind := range kinds {
		e.awaitFirstWorkers(kind, gated, record)
	}
}

// passage is a worker's way from its own code to a pool, or back.
type passage struct {
	time float64
	task int32
	// count is 1 at the end of a task that gives a worker, and -1 at the start of one that takes it.
	count int
}

func inOrderOfRecord(a, b passage) int {
	return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.task, b.task), cmp.Compare(a.count, b.count))
}

// awaitFirstWorkers makes each job of some pools wait for the worker that last came when no other was there.
func (e *editor) awaitFirstWorkers(kind queueing.PoolKind, gated map[int32]bool, record *taskgraph.Sweeper) {
	openings := e.openings(kind, record)
	for task := int32(graph.Source + 1); task < e.edges.Sink(); task++ {
		pool := e.system.CrewOf(task, kind, queueing.Takes)
		if !gated[pool] || e.jobOf[kind][task] != task {
			continue
		}
		start := passage{time: record.Start(taskgraph.Task(task)), task: task}
		if earlier, _ := slices.BinarySearchFunc(openings[pool], start, inOrderOfRecord); earlier > 0 {
			e.further = append(e.further, queueing.Edge{From: openings[pool][earlier-1].task, To: task})
		}
	}
}

// openings returns for each pool the workers that came to it while all others were in their own code, in order.
func (e *editor) openings(kind queueing.PoolKind, record *taskgraph.Sweeper) map[int32][]passage {
	passages := map[int32][]passage{} // by pool
	for task := range e.graph.Tasks() {
		job := e.jobOf[kind][task]
		if job != queueing.None && e.system.CrewOf(job, kind, queueing.Takes) != queueing.None {
			continue
		}
		if pool := e.system.CrewOf(int32(task), kind, queueing.Takes); pool != queueing.None {
			passages[pool] = append(passages[pool], passage{record.Start(task), int32(task), -1})
		}
		if pool := e.system.CrewOf(int32(task), kind, queueing.Gives); pool != queueing.None {
			arrival := int32(task)
			if job != queueing.None { // A worker that has a job by its rank was free when that could begin.
				arrival = cmp.Or(e.meetingBefore(job), e.previous(job))
			}
			passages[pool] = append(passages[pool], passage{record.Finish(taskgraph.Task(arrival)), arrival, 1})
		}
	}

	openings := map[int32][]passage{}
	for pool, all := range passages {
		slices.SortFunc(all, inOrderOfRecord)
		present := 0
		for _, p := range all {
			if present == 0 && p.count > 0 {
				openings[pool] = append(openings[pool], p)
			}
			present = max(present+p.count, 0)
		}
	}
	return openings
}

// encloseFarm makes all turns wait for the first worker. The last one also waits for all jobs, which further workers
// would otherwise overtake.
func (e *editor) encloseFarm(turns []int32, record *taskgraph.Sweeper) {
	arrivals := make([]int32, len(turns))
	for i, turn := range turns {
		arrivals[i] = e.system.RequestOf(turn)
		e.further = append(e.further, queueing.Edge{From: e.system.GiverOf(turn), To: turns[len(turns)-1]})

		// A worker that gets a job unasked was free when the master sent that.
		if job := e.jobOf[queueing.Ranks][arrivals[i]]; job != queueing.None && e.system.RequestOf(job) == queueing.None {
			arrivals[i] = cmp.Or(e.causeBy(graph.MessageEdge, job), arrivals[i])
		}
	}

	first := slices.MinFunc(arrivals, func(a, b int32) int {
		return cmp.Compare(record.Finish(taskgraph.Task(a)), record.Finish(taskgraph.Task(b)))
	})
	for _, turn := range turns {
		e.further = append(e.further, queueing.Edge{From: first, To: turn})
	}
}
