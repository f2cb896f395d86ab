package synth

import (
	"math"
	"math/rand/v2"

	"github.com/pathtune/pathtune/taskgraph"
)

// program is a description of a run with its random choices made.
type program struct {
	MPI
	roles     []role
	remaining []float64 // by function: the share of its time that Faster leaves
}

// role is some neighbouring ranks that run the same functions.
type role struct {
	firstRank int
	ranks     int
	functions []int
	costs     []float64 // the mean time of each of those
}

func newProgram(m MPI) *program {
	const loadSpread = 0.1 // by which a role may be busier than the mean
	random := rand.New(rand.NewPCG(m.Seed, mpiStream))
	p := &program{MPI: m, roles: make([]role, m.Roles)}
	for function := range m.Functions {
		p.remaining = append(p.remaining, 1-m.Faster[FunctionName(function)])
	}
	p.assignFunctions(random)

	for i := range p.roles {
		r := &p.roles[i]
		r.firstRank = i * m.Ranks / m.Roles
		r.ranks = (i+1)*m.Ranks/m.Roles - r.firstRank
		r.scaleCosts(aroundOne(loadSpread, random.Float64()))
	}
	return p
}

// assignFunctions gives each function a log-normal cost. Every eighth goes to all roles, and the rest to one after another.
func (p *program) assignFunctions(random *rand.Rand) {
	const sharedEvery = 8
	nextRole := 0
	for function := range p.Functions {
		cost := math.Exp(random.NormFloat64())
		if (function+1)%sharedEvery != 0 {
			p.roles[nextRole].add(function, cost)
			nextRole = (nextRole + 1) % p.Roles
			continue
		}
		for i := range p.roles {
			p.roles[i].add(function, cost)
		}
	}
}

func (r *role) add(function int, cost float64) {
	r.functions = append(r.functions, function)
	r.costs = append(r.costs, cost)
}

// scaleCosts makes the role's mean cost so many times meanCall.
func (r *role) scaleCosts(load float64) {
	sum := 0.0
	for _, cost := range r.costs {
		sum += cost
	}
	factor := load * meanCall * float64(len(r.costs)) / sum
	for i := range r.costs {
		r.costs[i] *= factor
	}
}

// functions makes up a source file, in which each has from 10 to 200 lines.
func (p *program) functions() []taskgraph.Function {
	var functions []taskgraph.Function
	line := 1
	for i := range p.Functions {
		// Multiples of the golden ratio are spread evenly, and are unrelated to the cost.
		length := 10 + int(190*math.Mod(float64(i)*math.Phi, 1))
		functions = append(functions, taskgraph.Function{Name: FunctionName(i), File: "kernels.c", Line: line, LastLine: line + length - 1})
		line += length
	}
	return functions
}

// roleOf is the inverse of how newProgram gives each role its first rank.
func (p *program) roleOf(rank int) *role { return &p.roles[((rank+1)*p.Roles-1)/p.Ranks] }

type call struct {
	function int
	ticks    int64
}

// calls returns what a rank computes in a step. Each step has its own random numbers, so that an archive can be written
// rank by rank, and a graph step by step.
func (p *program) calls(rank, step int) [callsPerStep]call {
	// These large odd numbers scatter the seeds of neighbouring ranks and steps.
	const (
		rankScatter = 0x9E3779B97F4A7C15
		stepScatter = 0xD1342543DE82EF95
	)
	var source rand.PCG
	source.Seed(p.Seed+uint64(rank)*rankScatter, uint64(step+1)*stepScatter)

	r := p.roleOf(rank)
	var calls [callsPerStep]call
	for i := range calls {
		turn := (step*callsPerStep + i) % len(r.functions)
		function := r.functions[turn]
		uniform := float64(source.Uint64()>>11) / (1 << 53) // A float64 holds 53 bits.
		ticks := r.costs[turn] * aroundOne(p.Jitter, uniform) * p.remaining[function]
		calls[i] = call{function: function, ticks: int64(math.Round(ticks))}
	}
	return calls
}

func (p *program) isBarrier(step int) bool { return (step+1)%p.Barrier == 0 }

// neighbours returns whom a rank sends to and hears from. The halos go round a role's ring, each step the other way.
func (p *program) neighbours(rank, step int) (to, from int) {
	r := p.roleOf(rank)
	place := rank - r.firstRank
	next := r.firstRank + (place+1)%r.ranks
	previous := r.firstRank + (place+r.ranks-1)%r.ranks
	if step%2 == 1 {
		return previous, next
	}
	return next, previous
}
