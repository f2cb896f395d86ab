// Package synth makes up runs of any size, for tests and benchmarks.
package synth

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/pathtune/pathtune/taskgraph"
)

// MPI describes a coupled simulation. Its ranks form roles, each with functions of its own and some that all share.
// In each step a rank calls three functions, and then exchanges halos within its role or, now and then, meets all
// ranks at a barrier. A last step has no communication. The roles are about equally loaded, so that many paths compete.
type MPI struct {
	Ranks     int
	Roles     int
	Steps     int
	Functions int
	// Barrier is the number of steps from one barrier to the next.
	Barrier int
	// Jitter is the largest share by which one call strays from its function's mean.
	Jitter float64
	Seed   uint64
	// Faster takes a share off the named functions, and changes nothing else: the same run after tuning.
	Faster map[string]float64
}

const (
	callsPerStep = 3
	// Times are in nanoseconds.
	ticksPerSecond = 1e9
	meanCall       = 1e6
	latency        = 2000

	maxTasks     = 500_000_000
	maxFunctions = 1_000_000
	maxRanks     = 1_000_000
)

// Check reports what is out of range.
func (m MPI) Check() error {
	switch {
	case min(m.Ranks, m.Roles, m.Steps, m.Functions, m.Barrier) < 1:
		return errors.New("ranks, roles, steps, functions and the steps between barriers must each be 1 or more")
	case m.Roles > m.Ranks || m.Roles > m.Functions:
		return fmt.Errorf("%d roles need at least as many ranks and functions", m.Roles)
	case m.Ranks > maxRanks || m.Functions > maxFunctions || m.Steps > maxTasks/m.Ranks:
		return errors.New("the limits are a million ranks, a million functions and 500 million tasks")
	}
	return nil
}

// FunctionName returns the name of the function with the given index.
func FunctionName(index int) string { return fmt.Sprintf("kernel_%03d", index) }

// program is a description with its random choices made and its run simulated.
type program struct {
	MPI
	roles []role
	left  []float64 // by function: the share that Faster leaves
	exits [][]int64 // by rank and step: when its MPI call returns
}

type role struct {
	firstRank, ranks int
	functions        []int
	costs            []float64 // the mean time of each of those
}

func newProgram(m MPI) *program {
	const sharedEvery, loadSpread, costSpread = 8, 0.1, 1.0
	random := rand.New(rand.NewPCG(m.Seed, 0))
	p := &program{MPI: m, roles: make([]role, m.Roles)}
	owned := 0
	for f := range m.Functions {
		p.left = append(p.left, 1-m.Faster[FunctionName(f)])
		cost, isShared := math.Exp(costSpread*random.NormFloat64()), f%sharedEvery == sharedEvery-1
		for r := range p.roles {
			if isShared || owned%m.Roles == r {
				p.roles[r].functions, p.roles[r].costs = append(p.roles[r].functions, f), append(p.roles[r].costs, cost)
			}
		}
		if !isShared {
			owned++
		}
	}
	for i := range p.roles {
		r := &p.roles[i]
		r.firstRank = i * m.Ranks / m.Roles
		r.ranks = (i+1)*m.Ranks/m.Roles - r.firstRank
		sum, load := 0.0, 1+loadSpread*(2*random.Float64()-1)
		for _, cost := range r.costs {
			sum += cost
		}
		for j := range r.costs {
			r.costs[j] *= load * meanCall * float64(len(r.costs)) / sum
		}
	}
	p.simulate()
	return p
}

func (p *program) functions() (functions []taskgraph.Function) {
	line := 1
	for f := range p.Functions {
		length := 10 + int(190*math.Mod(float64(f)*math.Phi, 1)) // spread evenly, and unrelated to the cost
		functions = append(functions, taskgraph.Function{Name: FunctionName(f), File: "kernels.c", Line: line, LastLine: line + length - 1})
		line += length
	}
	return functions
}

func (p *program) roleOf(rank int) *role { return &p.roles[((rank+1)*p.Roles-1)/p.Ranks] }

type call struct {
	function int
	ticks    int64
}

// calls depends on nothing but its arguments, so that the ranks can be written one at a time.
func (p *program) calls(rank, step int) (calls [callsPerStep]call) {
	r := p.roleOf(rank)
	var source rand.PCG
	source.Seed(p.Seed+uint64(rank)*0x9E3779B97F4A7C15, uint64(step+1)*0xD1342543DE82EF95)
	for i := range calls {
		j := (step*callsPerStep + i) % len(r.functions)
		noise := 1 + p.Jitter*(2*float64(source.Uint64()>>11)/(1<<53)-1)
		calls[i] = call{r.functions[j], int64(math.Round(r.costs[j] * noise * p.left[r.functions[j]]))}
	}
	return calls
}

func (p *program) isBarrier(step int) bool { return (step+1)%p.Barrier == 0 }

// neighbours returns whom a rank sends to and hears from. The halos go round a role's ring, each step the other way.
func (p *program) neighbours(rank, step int) (to, from int) {
	r := p.roleOf(rank)
	to, from = r.firstRank+(rank-r.firstRank+1)%r.ranks, r.firstRank+(rank-r.firstRank+r.ranks-1)%r.ranks
	if step%2 == 1 {
		return from, to
	}
	return to, from
}

func (p *program) simulate() {
	p.exits = make([][]int64, p.Ranks)
	for rank := range p.exits {
		p.exits[rank] = make([]int64, p.Steps)
	}
	entries := make([]int64, p.Ranks)
	for step := range p.Steps {
		last := int64(0)
		for rank := range entries {
			if step > 0 {
				entries[rank] = p.exits[rank][step-1]
			}
			for _, c := range p.calls(rank, step) {
				entries[rank] += c.ticks
			}
			last = max(last, entries[rank])
		}
		for rank, entry := range entries {
			ready := last
			if !p.isBarrier(step) {
				_, from := p.neighbours(rank, step)
				ready = max(entry, entries[from])
			}
			p.exits[rank][step] = ready + latency
		}
	}
}
