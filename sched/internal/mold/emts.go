package mold

import (
	"context"
	"math/rand/v2"
	"runtime"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// EMTS is Evolutionary Moldable Task Scheduling, from Hunold and Lepping, "Evolutionary Scheduling of Parallel Tasks Graphs
// onto Homogeneous Clusters". docs/moldable.md lists the readings that were chosen where the paper is silent.
//
// CPA stops at the first processor that does not pay, though a later one may. An evolution needs no such assumption about
// the time model. Its individuals are allocations, and the fittest has the shortest makespan:
//
//  1. Start with the allocations of MCPA, HCPA and DeltaCritical.
//  2. Make lambda children, each a random parent with some tasks' processors changed (mutation.go).
//  3. Keep the best mu of parents and children together (selection.go), and go on with step 2.
//
// Two things make that quick. Children are bred on several cores, and a child is rejected as soon as its mapping shows that
// it cannot survive. Each child has random numbers of its own, so neither changes the result.
func EMTS(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	g := newDAG(p)
	return scheduleWinner(ctx, g, newEvolution(g, seed).run(ctx))
}

// startingAllocators has the HCPA of 2007, unless the settings ask for the paper's, which on one cluster is CPA.
func startingAllocators(settings core.Evolution) []allocator {
	if settings.StartFromCPA {
		return []allocator{allocateMCPA, allocateCPA, allocateDeltaCritical}
	}
	return []allocator{allocateMCPA, allocateHCPA, allocateDeltaCritical}
}

// scheduleWinner is never worse than the starts. Edges that turn out to be free may put one of those ahead again.
func scheduleWinner(ctx context.Context, g *dag, winner *allocation) core.Result {
	m := g.newMapper()
	best := m.schedule(winner)
	if g.hasDelays() {
		for _, allocate := range startingAllocators(g.Evolution) {
			best = core.Shorter(best, m.schedule(allocate(ctx, g)))
		}
	}
	return best
}

// These two are judgements, and change no result.
const (
	// minChildrenPerWorker keeps a small generation from costing more to share out than to breed.
	minChildrenPerWorker = 4
	// tasksBetweenContextChecks counts the tasks of all children that one worker maps meanwhile.
	tasksBetweenContextChecks = 1 << 14
)

// evolution is one run of EMTS.
type evolution struct {
	*dag
	core.Evolution
	seed uint64
	// rejectsEarly is switched off only to show that it changes nothing, and how much time it saves.
	rejectsEarly bool

	steps    *stepTable
	breeders []*breeder // by worker

	generation int
	parents    []*allocation // the best first
	selection  *selection
	firstChild int // of the batch in hand
}

func newEvolution(g *dag, seed uint64) *evolution {
	return &evolution{dag: g, Evolution: g.Evolution, seed: seed, rejectsEarly: true}
}

// run returns the best allocation.
func (e *evolution) run(ctx context.Context) *allocation {
	e.breeders = make([]*breeder, e.workerCount())
	pool := newSpinPool(len(e.breeders))
	defer pool.stop()
	e.steps = newStepTable(e.Evolution) // while the workers wake

	allocators := startingAllocators(e.Evolution)
	e.parents = make([]*allocation, len(allocators))
	pool.run(len(e.parents), func(worker, i int) {
		start := allocators[i](ctx, e.dag)
		start.makespan = e.breederOf(worker).makespan(start, core.Infinite)
		e.parents[i] = start
	})
	e.selection = newSelection(e.Parents, e.parents)
	e.parents = e.selection.endGeneration(e.parents)

	for ; (e.generation < e.Generations || e.UntilStopped) && ctx.Err() == nil; e.generation++ {
		e.breedGeneration(ctx, pool)
		e.parents = e.selection.endGeneration(e.parents)
	}
	return e.parents[0]
}

func (e *evolution) workerCount() int {
	count := min(runtime.GOMAXPROCS(0), e.Offspring/minChildrenPerWorker)
	if e.Workers > 0 {
		count = min(count, e.Workers)
	}
	return max(count, 1)
}

func (e *evolution) breedGeneration(ctx context.Context, pool *spinPool) {
	batchSize := len(e.breeders) * max(1, tasksBetweenContextChecks/e.tasks)
	e.firstChild = 0
	for e.firstChild < e.Offspring && ctx.Err() == nil {
		children := min(e.Offspring-e.firstChild, batchSize)
		pool.run(children, e.breed)
		e.firstChild += children
	}
}

// breed makes one child, and offers it to the selection.
func (e *evolution) breed(worker, indexInBatch int) {
	b := e.breederOf(worker)
	index := e.firstChild + indexInBatch
	generation := uint64(e.generation)
	b.source.Seed(e.seed^scramble(generation), scramble(generation<<32|uint64(index)))

	b.child.copyFrom(e.parents[b.random.IntN(len(e.parents))])
	e.mutate(b)

	cutoff := core.Infinite
	if e.rejectsEarly {
		cutoff = e.selection.cutoff()
	}
	b.child.makespan = b.makespan(b.child, cutoff)
	if b.child.makespan > e.selection.cutoff() {
		return
	}

	b.child = e.selection.offer(b.child, index)
	if b.child == nil {
		b.child = e.newAllocation()
	}
}

// scramble is the last step of SplitMix64. It keeps the random numbers of neighbouring seeds apart.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// breeder is one worker's scratch space.
type breeder struct {
	*mapper
	source    rand.PCG
	random    *rand.Rand // draws from source
	child     *allocation
	isMutated []bool // by task
	_         cacheLine
}

// breederOf has each worker make its own, so that its memory lies apart from the others'.
func (e *evolution) breederOf(worker int) *breeder {
	if e.breeders[worker] == nil {
		b := &breeder{mapper: e.newMapper(), child: e.newAllocation(), isMutated: make([]bool, e.tasks)}
		b.random = rand.New(&b.source)
		e.breeders[worker] = b
	}
	return e.breeders[worker]
}
