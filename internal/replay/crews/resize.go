package crews

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// Resizing is a run whose crews have other sizes.
type Resizing struct {
	Summary
	// Scale is by task: the factor on the time of its functions for which IsWork holds.
	Scale []float64

	roster *Roster
	splits *splits
	sizeOf map[*Crew]int
}

// Summary says what a Resizing has changed.
type Summary struct {
	Changes []Change
	// Unchanged has the other crews of the same kinds.
	Unchanged []*Crew
	// DealtShare is the part of the run's work that the changed crews take from queues, and SplitShare the part that they
	// are taken to split anew. The rest stays with the worker that ran it.
	DealtShare, SplitShare float64
}

// Resize makes some changes, of which each crew has at most one.
func (r *Roster) Resize(changes []Change) *Resizing {
	z := &Resizing{Summary: Summary{Changes: changes}, roster: r, sizeOf: map[*Crew]int{}}
	isChanged := map[queueing.PoolKind]bool{}
	for _, change := range changes {
		z.sizeOf[change.Crew] = change.Size
		isChanged[change.Kind] = true
	}
	for _, crew := range r.Crews {
		if isChanged[crew.Kind] && z.sizeOf[crew] == 0 {
			z.Unchanged = append(z.Unchanged, crew)
		}
	}

	z.splits = r.findSplits(z.sizeOf)
	z.Scale = make([]float64, len(r.edges.Processor))
	for task := range z.Scale {
		z.Scale[task] = z.splits.scaleOf(int32(task))
	}
	z.addUpShares()
	return z
}

func (z *Resizing) addUpShares() {
	r := z.roster
	var all, dealt, split float64
	for task := int32(graph.Source + 1); task < r.edges.Sink(); task++ {
		work := r.workOf(task)
		all += work
		if slices.ContainsFunc(kinds, func(kind queueing.PoolKind) bool { return z.isDealtAnew(task, kind) }) {
			dealt += work
		} else if z.splits.isSplitAnew(task) {
			split += work
		}
	}
	z.DealtShare = numeric.Ratio(dealt, all)
	z.SplitShare = numeric.Ratio(split, all)
}

// isDealtAnew reports whether a task is part of a job of a changed crew.
func (z *Resizing) isDealtAnew(task int32, kind queueing.PoolKind) bool {
	job := z.roster.jobOf[kind][task]
	return job != queueing.None && z.sizeOf[z.roster.crewAt[kind][z.roster.processorOf(job)]] > 0
}

// System returns the run under the changes. Its jobs are those of the roster's system.
func (z *Resizing) System(seating Seating) *queueing.System {
	r := z.roster
	e := &editor{Roster: r, rules: &queueing.Rules{Pools: slices.Clone(r.system.Pools)}}
	e.rules.Claims = make([]queueing.Claim, r.system.Len())
	copy(e.rules.Claims, r.system.Claims)

	var grown []Change
	for _, change := range z.Changes {
		if change.Size > len(change.Workers) {
			grown = append(grown, change)
		}
	}
	e.addWorkers(grown)
	for _, kind := range kinds {
		e.addSeats(z, kind, seating)
	}
	return r.system.WithEdges(e.further).Under(e.rules)
}

// editor changes a copy of a roster's rules.
type editor struct {
	*Roster
	rules   *queueing.Rules
	further []queueing.Edge
}

func (e *editor) addNeeds(job int32, needs ...queueing.Need) {
	claim := &e.rules.Claims[job]
	claim.Needs = slices.Concat(claim.Needs, needs)
}

// addWorkers lets the further ones come free along with the first of the recorded ones, since they too must start up.
func (e *editor) addWorkers(changes []Change) {
	if changes == nil {
		return
	}
	sweeper := e.graph.Types(taskgraph.ByFunction).NewSweeper()
	sweeper.Sweep(nil)
	first := map[int32]int32{} // by pool: the task at whose end its first worker is free
	e.eachArrival(func(pool, task int32) {
		known, isKnown := first[pool]
		if !isKnown || sweeper.Finish(taskgraph.Task(task)) < sweeper.Finish(taskgraph.Task(known)) {
			first[pool] = task
		}
	})

	for _, change := range changes {
		pools := slices.Clone(change.pools)
		for _, turns := range change.farms {
			pools = append(pools, e.system.FarmOf(turns[0]))
			e.awaitAllJobs(turns)
		}
		for _, pool := range pools {
			if task, isUsed := first[pool]; isUsed {
				e.addNeeds(task, slices.Repeat([]queueing.Need{{Pool: pool, Use: queueing.Gives}}, change.Size-len(change.Workers))...)
			}
		}
	}
}

// eachArrival visits the tasks at whose end a worker is free to take a job from some pool.
func (e *editor) eachArrival(visit func(pool, task int32)) {
	for task, claim := range e.system.Claims {
		for _, need := range claim.Needs {
			if need.Use == queueing.Gives {
				visit(need.Pool, int32(task))
			}
		}
	}

	// A worker that gets a job unasked was free when the master sent that.
	for _, turns := range e.system.TurnsByFarm() {
		for _, turn := range turns {
			job := e.jobOf[queueing.Ranks][e.system.RequestOf(turn)]
			if job == queueing.None || e.system.RequestOf(job) != queueing.None {
				continue
			}
			if sender := e.causeBy(graph.MessageEdge, job); sender != graph.Source {
				visit(e.system.FarmOf(turn), sender)
			}
		}
	}
}

// awaitAllJobs keeps a farm from ending while jobs still run, since the further workers would take its last turns.
func (e *editor) awaitAllJobs(turns []int32) {
	for _, turn := range turns {
		e.further = append(e.further, queueing.Edge{From: e.system.RequestOf(turn), To: turns[len(turns)-1]})
	}
}
