package mold

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"runtime"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// evolution is a run of EMTS, a (mu + lambda) strategy whose individuals are allocations.
// Each child has random numbers of its own, so neither the number of workers nor rejection changes the result.
type evolution struct {
	*dag
	core.Evolution
	seed       uint64
	rejects    bool
	steps      *steps
	breeders   []*breeder
	population []*allocation // the best first
	generation int
	firstChild int // of the batch in hand
	next       *selection
}

// breeder is one worker's scratch space.
type breeder struct {
	*mapper
	source   rand.PCG
	random   *rand.Rand
	child    *allocation
	isPicked []bool
	_        [64]byte // keeps another's off its cache line
}

func emts(ctx context.Context, p *core.Problem, seed uint64) core.Result {
	g := newGraph(p)
	return g.evolved(ctx, g.evolve(ctx, p.Evolution, seed, true))
}

var starts = []allocator{(*dag).mcpa, (*dag).hcpa, (*dag).deltaCritical}

// evolved schedules the winner. Edges that turn out to be free may put one of the starts ahead again.
func (g *dag) evolved(ctx context.Context, winner *allocation) core.Result {
	m := g.newMapper()
	best := m.schedule(winner)
	for i := 0; i < len(starts) && g.preds.delay != nil; i++ {
		best = core.Shorter(best, m.schedule(starts[i](g, ctx)))
	}
	return best
}

func (g *dag) evolve(ctx context.Context, settings core.Evolution, seed uint64, rejects bool) *allocation {
	e := &evolution{dag: g, Evolution: settings, seed: seed, rejects: rejects}
	const fewestChildrenEach = 4
	e.breeders = make([]*breeder, max(1, min(cmp.Or(e.Workers, math.MaxInt), runtime.GOMAXPROCS(0), e.Offspring/fewestChildrenEach)))
	workers := newCrew(len(e.breeders))
	defer workers.stop()
	e.steps = newSteps(settings) // while the helpers wake
	e.population = make([]*allocation, len(starts))
	workers.run(len(starts), func(worker, i int) {
		e.population[i] = starts[i](g, ctx)
		e.population[i].makespan = e.breeder(worker).makespan(e.population[i], core.Infinite)
	})
	e.next = newSelection(e.Parents, e.population)
	e.population = e.next.close(e.population)
	for breed := e.breed; (e.generation < e.Generations || e.UntilStopped) && ctx.Err() == nil; e.generation++ {
		const mostTasksUnasked = 1 << 20 // between two looks at the context
		for e.firstChild = 0; e.firstChild < e.Offspring && ctx.Err() == nil; {
			children := min(e.Offspring-e.firstChild, max(len(e.breeders), mostTasksUnasked/e.n))
			workers.run(children, breed)
			e.firstChild += children
		}
		e.population = e.next.close(e.population)
	}
	return e.population[0]
}

// breeder is made by its own worker, so that its memory lies apart from the others'.
func (e *evolution) breeder(worker int) *breeder {
	if e.breeders[worker] == nil {
		b := &breeder{mapper: e.newMapper(), child: e.newAllocation(), isPicked: make([]bool, e.n)}
		b.random, e.breeders[worker] = rand.New(&b.source), b
	}
	return e.breeders[worker]
}

func (e *evolution) breed(worker, job int) {
	b, index := e.breeder(worker), e.firstChild+job
	b.source.Seed(e.seed^mix(uint64(e.generation)), mix(uint64(e.generation)<<32|uint64(index)))
	b.child.copyFrom(e.population[b.random.IntN(len(e.population))])
	e.mutate(b)
	cutoff := core.Infinite
	if e.rejects {
		cutoff = e.next.cutoff()
	}
	if b.child.makespan = b.makespan(b.child, cutoff); b.child.makespan <= e.next.cutoff() {
		if b.child = e.next.offer(b.child, index); b.child == nil {
			b.child = e.newAllocation()
		}
	}
}

// mix is SplitMix64's last step, which keeps the streams of neighbouring seeds apart.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
