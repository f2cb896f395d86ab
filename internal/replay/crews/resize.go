package crews

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// Resizing is a run whose crews have other sizes.
type Resizing struct {
	Summary
	// Scale is by task: the factor on the time of its functions for which IsWork holds.
	Scale []float64
	// LoopDoubt is roughly how far off the time of the static loops may be, where they are uneven.
	LoopDoubt float64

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
	// InTurnShare is the part of that rest that the threads of a smaller team take turns at.
	InTurnShare float64
	// KeepsRanges is set if some of those jobs lie in ranges, one for each recorded worker, that other workers would cut anew.
	KeepsRanges bool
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
	for _, doubt := range z.splits.doubts {
		z.LoopDoubt = max(z.LoopDoubt, doubt)
	}
	z.addUpShares()
	return z
}

func (z *Resizing) addUpShares() {
	r := z.roster
	var all, dealt, split, inTurn float64
	for task := int32(graph.Source + 1); task < r.edges.Sink(); task++ {
		work := r.workOf(task)
		all += work
		switch stretch := z.splits.ofTask[task]; {
		case z.isDealtAnew(task, queueing.Threads) || z.isDealtAnew(task, queueing.Ranks):
			dealt += work
			z.KeepsRanges = z.KeepsRanges || r.system.ClaimOf(task).Prefers != 0
		case z.splits.isSplitAnew(task):
			split += work
		case stretch != nil && z.sizeOf[stretch.crew] < len(stretch.crew.Workers):
			inTurn += work
		}
	}
	z.DealtShare = numeric.Ratio(dealt, all)
	z.SplitShare = numeric.Ratio(split, all)
	z.InTurnShare = numeric.Ratio(inTurn, all)
}

// isDealtAnew reports whether a task is part of a job of a changed crew.
func (z *Resizing) isDealtAnew(task int32, kind queueing.PoolKind) bool {
	job := z.roster.jobOf[kind][task]
	return job != queueing.None && z.sizeOf[z.roster.crewAt[kind][z.roster.processorOf(job)]] > 0
}

// Divided returns the same changes for jobs of threads that are cut to fit the team, as a guided loop's chunks are.
// Twice the threads with jobs of half the size take as long as the recorded threads do at twice the speed.
func (z *Resizing) Divided() *Resizing {
	r := z.roster
	divided := *z
	divided.Changes = slices.DeleteFunc(slices.Clone(z.Changes), func(change Change) bool { return change.Kind == queueing.Threads })
	divided.Scale = slices.Clone(z.Scale)
	for task := int32(graph.Source + 1); task < r.edges.Sink(); task++ {
		if z.isDealtAnew(task, queueing.Threads) {
			crew := r.crewAt[queueing.Threads][r.processorOf(r.jobOf[queueing.Threads][task])]
			divided.Scale[task] = float64(len(crew.Workers)) / float64(z.sizeOf[crew])
		}
	}
	return &divided
}

// System returns the run under the changes. Its jobs are those of the roster's system.
func (z *Resizing) System(seating Seating) *queueing.System {
	r := z.roster
	e := &editor{Roster: r, rules: &queueing.Rules{Pools: slices.Clone(r.system.Pools)}}
	e.rules.Claims = make([]queueing.Claim, r.system.Len())
	copy(e.rules.Claims, r.system.Claims)

	for _, change := range z.Changes {
		for _, pool := range change.pools {
			e.rules.Pools[pool].Resized = change.Size
		}
	}
	e.addWorkers(z.Changes)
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
