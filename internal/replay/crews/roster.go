package crews

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// Crew is some workers that share their work. Pools and teams that have a worker in common are one crew.
type Crew struct {
	// Name is that of its first pool, or else says what it is.
	Name string
	// Kind is queueing.Threads or queueing.Ranks.
	Kind queueing.PoolKind
	// Workers has their processors, in rising order.
	Workers []int32

	pools []int32
	// farms has the turns of each phase, if the crew is a task farm's.
	farms            [][]int32
	hasWorkingMaster bool
}

// Deals reports whether the crew takes jobs from a queue. An OpenMP team may have none.
func (c *Crew) Deals() bool { return len(c.pools)+len(c.farms) > 0 }

// Roster has the crews of one run.
type Roster struct {
	Crews []*Crew

	graph  *taskgraph.Graph
	edges  *graph.Edges
	system *queueing.System
	// crewAt has for each kind the crew of each processor that is in one.
	crewAt map[queueing.PoolKind]map[int32]*Crew
	// jobOf has for each kind, by task, the job that takes a worker for it, or None. In a task farm that is a turn.
	jobOf map[queueing.PoolKind][]int32
}

// kinds are those of the crews whose size can change. A server is one rank by its nature.
var kinds = []queueing.PoolKind{queueing.Threads, queueing.Ranks}

// Find takes a system from queueing.OfGraph, and the graph that it was made of.
func Find(g *taskgraph.Graph, system *queueing.System) *Roster {
	r := &Roster{
		graph:  g,
		edges:  graph.Of(g).Edges,
		system: system,
		crewAt: map[queueing.PoolKind]map[int32]*Crew{queueing.Threads: {}, queueing.Ranks: {}},
		jobOf:  map[queueing.PoolKind][]int32{},
	}
	for index, pool := range system.Pools {
		if slices.Contains(kinds, pool.Kind) {
			crew := r.enlist(pool.Kind, pool.Name, pool.Workers)
			crew.pools = append(crew.pools, int32(index))
		}
	}
	for _, kind := range kinds {
		r.jobOf[kind] = system.DealtJobs(r.edges, kind)
	}
	r.findJobsByRank()
	r.enlistFarms()
	r.enlistTeams()
	return r
}

// enlist returns the crew of some workers, which it makes by joining those that any of them are in.
func (r *Roster) enlist(kind queueing.PoolKind, name string, workers []int32) *Crew {
	crewAt := r.crewAt[kind]
	var crew *Crew
	for _, worker := range workers {
		switch known := crewAt[worker]; {
		case known == nil || known == crew:
		case crew == nil:
			crew = known
		default:
			r.absorb(crew, known)
		}
	}
	if crew == nil {
		crew = &Crew{Name: name, Kind: kind}
		r.Crews = append(r.Crews, crew)
	}
	r.addWorkers(crew, workers)
	return crew
}

func (r *Roster) absorb(crew, other *Crew) {
	crew.pools = append(crew.pools, other.pools...)
	crew.farms = append(crew.farms, other.farms...)
	r.addWorkers(crew, other.Workers)
	r.Crews = slices.DeleteFunc(r.Crews, func(listed *Crew) bool { return listed == other })
}

func (r *Roster) addWorkers(crew *Crew, workers []int32) {
	for _, worker := range workers {
		r.crewAt[crew.Kind][worker] = crew
		if position, isThere := slices.BinarySearch(crew.Workers, worker); !isThere {
			crew.Workers = slices.Insert(crew.Workers, position, worker)
		}
	}
}

// enlistTeams puts each thread into the crew of the one that forks it.
func (r *Roster) enlistTeams() {
	crewAt := r.crewAt[queueing.Threads]
	for task := int32(graph.Source + 1); task < r.edges.Sink(); task++ {
		master := r.edges.Processor[r.causeBy(graph.ForkEdge, task)]
		worker := r.edges.Processor[task]
		if master == graph.NoProcessor || worker == graph.NoProcessor {
			continue
		}
		if crewAt[master] == nil || crewAt[master] != crewAt[worker] {
			r.enlist(queueing.Threads, "the OpenMP team of "+r.graph.Processors()[master], []int32{master, worker})
		}
	}
}

// causeBy returns a task that this one waits for by an edge of some kind, or the source.
func (r *Roster) causeBy(kind graph.EdgeKind, task int32) int32 {
	for edge, end := r.edges.Into(task); edge < end; edge++ {
		if r.edges.KindOf(edge) == kind {
			return r.edges.From[edge]
		}
	}
	return graph.Source
}

// previous returns the task before one on its processor, or the source.
func (r *Roster) previous(task int32) int32 {
	before := r.edges.From[r.edges.End[task-1]]
	if r.edges.Processor[before] != r.edges.Processor[task] {
		return graph.Source
	}
	return before
}

// selfBalancingShare is how much of a function must be in the jobs of one crew for it to balance itself. It is a judgement.
const selfBalancingShare = 0.9

// SelfBalancing says of each function whether one crew takes nearly all of it as jobs.
func (r *Roster) SelfBalancing() map[int]bool {
	functions := len(r.graph.Calls().Functions)
	totals := make([]float64, functions)
	dealt := map[crewFunction]float64{}
	for task := int32(graph.Source + 1); task < r.edges.Sink(); task++ {
		crew := r.dealerOf(task)
		r.eachWork(task, func(function int, time float64) {
			totals[function] += time
			if crew != nil {
				dealt[crewFunction{crew, function}] += time
			}
		})
	}

	balancesItself := map[int]bool{}
	for key, time := range dealt {
		if time >= selfBalancingShare*totals[key.function] {
			balancesItself[key.function] = true
		}
	}
	return balancesItself
}

// crewFunction is a function as one crew runs it.
type crewFunction struct {
	crew     *Crew
	function int
}

// dealerOf returns the crew whose job a task is part of, or nil. A rank's job has the loops within it.
func (r *Roster) dealerOf(task int32) *Crew {
	for _, kind := range slices.Backward(kinds) {
		if job := r.jobOf[kind][task]; job != queueing.None {
			return r.crewAt[kind][r.processorOf(job)]
		}
	}
	return nil
}

// processorOf returns the recorded processor of a task or a turn.
func (r *Roster) processorOf(job int32) int32 {
	if request := r.system.RequestOf(job); request != queueing.None {
		job = request
	}
	return r.edges.Processor[job]
}

// eachWork visits a task's time by function, without the time that would be gone with a single worker.
func (r *Roster) eachWork(task int32, visit func(function int, time float64)) {
	calls := r.graph.Calls()
	work := graph.Of(r.graph).Work
	for entry, end := work.Entries(task); entry < end; entry++ {
		if function := calls.Sites[work.Key[entry].Site()].Function; IsWork(&calls.Functions[function]) {
			visit(function, work.Time[entry])
		}
	}
}

func (r *Roster) workOf(task int32) (total float64) {
	r.eachWork(task, func(_ int, time float64) { total += time })
	return total
}

// IsWork reports whether a function's time is the program's own, wherever it runs.
func IsWork(f *taskgraph.Function) bool {
	return f.Kind == taskgraph.Code || f.Role == graph.OutsidePhase || f.Role == graph.Blocked
}

// Interchangeable returns groups of processors, within each of which any may stand in for another. A rank's threads go along
// with its jobs, so they are in its group. A task farm has none, since queueing.Whereabouts follows its workers.
func (r *Roster) Interchangeable() (groups [][]int32) {
	groupOf := map[*Crew]int{}
	arrays := graph.Of(r.graph)
	for processor := range arrays.Locations {
		crew := r.crewAt[queueing.Ranks][int32(arrays.RankOf(processor))]
		if crew == nil || crew.pools == nil {
			crew = r.crewAt[queueing.Threads][int32(processor)]
		}
		if crew == nil || crew.pools == nil {
			continue
		}
		if _, isKnown := groupOf[crew]; !isKnown {
			groupOf[crew] = len(groups)
			groups = append(groups, nil)
		}
		groups[groupOf[crew]] = append(groups[groupOf[crew]], int32(processor))
	}
	return groups
}

// ContinuesJob reports whether a task is of the same job as the one before it on its processor, and always follows that.
func (r *Roster) ContinuesJob(previous, task int32) bool {
	threadJobs := r.jobOf[queueing.Threads]
	rankJobs := r.jobOf[queueing.Ranks]
	isInJob := threadJobs[task] != queueing.None || rankJobs[task] != queueing.None
	return isInJob && threadJobs[previous] == threadJobs[task] && rankJobs[previous] == rankJobs[task] && !r.system.ClaimOf(task).IsDealt
}
