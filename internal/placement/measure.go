package placement

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// excessPenalty divides the work for each rank too many under Exclusive. It is so large that any placement within the
// rule wins, and yet finite, so that a search can find its way there.
const excessPenalty = 1e9

// noResource stands for a program that is held back by no shared resource, only by its slowest rank.
const noResource = -1

// evaluator works out the measure of placements, and keeps the details of the latest. It is for one goroutine.
type evaluator struct {
	*Problem
	states  []programState
	uses    []use // by resource, and within that by program
	ranksOn []int // by node
	// evaluations counts the placements that it has scored.
	evaluations int
	// The rest is scratch space.
	overloaded []int
	poolOn     []poolOnNode // by node
}

// programState is how a program runs in the latest placement. Its ranks count from 0.
type programState struct {
	*Program
	index     int
	firstRank int // in a Placement

	// loads and channels are what a run asks for. They depend on the placement only where there are pools.
	loads    []float64
	channels []channel
	dealing  *dealing // or nil

	// times has how long each rank would take for a run if it shared nothing.
	times []float64
	// The rates are in runs a second: as it is, and if nothing were shared.
	rate, unsharedRate float64
	// isSettled is set once sharing has fixed the rate.
	isSettled        bool
	limitingResource int // or noResource
	limitingRank     int
	migrations       int
}

// channel is all that one rank sends to another in a run.
type channel struct {
	from, to int
	// waiter is the rank that waits for these messages.
	waiter int
	volume
}

// volume is an amount of traffic.
type volume struct {
	messages, bytes float64
}

func (v *volume) add(other volume) {
	v.messages += other.messages
	v.bytes += other.bytes
}

func (v *volume) times(factor float64) volume {
	return volume{messages: factor * v.messages, bytes: factor * v.bytes}
}

// use is what a run of one program asks of one resource.
type use struct {
	total float64
	// largest is the part of the rank or channel that asks most, and rank is whose that is.
	largest float64
	rank    int
}

func (u *use) add(amount float64, rank int) {
	u.total += amount
	if amount > u.largest {
		u.largest = amount
		u.rank = rank
	}
}

func (p *Problem) newEvaluator() *evaluator {
	e := &evaluator{
		Problem: p,
		uses:    make([]use, len(p.capacity)*len(p.Programs)),
		ranksOn: make([]int, len(p.Nodes)),
		poolOn:  make([]poolOnNode, len(p.Nodes)),
	}

	firstRank := 0
	for i := range p.Programs {
		program := &p.Programs[i]
		state := programState{
			Program:   program,
			index:     i,
			firstRank: firstRank,
			loads:     slices.Clone(program.Loads),
			times:     make([]float64, len(program.Loads)),
		}
		for _, t := range program.Traffic {
			sent := volume{messages: float64(t.Messages), bytes: t.Bytes}
			state.channels = append(state.channels, channel{from: t.From, to: t.To, waiter: t.To, volume: sent})
		}
		if program.pools != nil {
			state.dealing = newDealing(program, state.channels)
		}
		e.states = append(e.states, state)
		firstRank += len(program.Loads)
	}
	return e
}

// partOf returns the nodes of the program's ranks.
func (s *programState) partOf(placement Placement) Placement {
	return placement[s.firstRank:][:len(s.loads)]
}

// usesOf returns each program's use of a resource.
func (e *evaluator) usesOf(resource int) []use {
	return e.uses[resource*len(e.states):][:len(e.states)]
}

func (e *evaluator) useOf(resource int, program *programState) *use {
	return &e.uses[resource*len(e.states)+program.index]
}

// score is what the searches maximise: the work, with a penalty for what Exclusive rules out.
func (e *evaluator) score(placement Placement) float64 {
	e.evaluations++
	work := e.work(placement)
	if e.Exclusive {
		work /= 1 + excessPenalty*float64(e.excess())
	}
	return work
}

// work is the measure of a placement.
func (e *evaluator) work(placement Placement) float64 {
	meter.Add(len(placement))
	clear(e.ranksOn)
	for _, node := range placement {
		e.ranksOn[node]++
	}

	for round := range e.rounds() {
		e.dealJobs(placement, round)
		clear(e.uses)
		for i := range e.states {
			e.addDemands(&e.states[i], placement)
		}
		e.shareResources()
	}

	work := 0.0
	for i := range e.states {
		state := &e.states[i]
		state.migrations = e.migrationsOf(state, placement)
		work += e.workOf(state.Program, state.rate, state.migrations)
	}
	return work
}

// excess is how many ranks the nodes have beyond their CPUs.
func (e *evaluator) excess() int {
	count := 0
	for node, ranks := range e.ranksOn {
		count += max(0, ranks-e.Nodes[node].CPUs)
	}
	return count
}

func (e *evaluator) migrationsOf(program *programState, placement Placement) int {
	if e.Current == nil {
		return 0
	}
	count := 0
	for rank, node := range program.partOf(placement) {
		if node != e.Current[program.firstRank+rank] {
			count++
		}
	}
	return count
}

// addDemands notes what a program asks of each resource, and how fast it would run if it shared none.
func (e *evaluator) addDemands(program *programState, placement Placement) {
	nodes := program.partOf(placement)
	times := program.times
	for rank, load := range program.loads {
		node := nodes[rank]
		times[rank] = load / e.Nodes[node].Speed
		e.useOf(e.cpusOf(node), program).add(load, rank)
	}

	for i := range program.channels {
		c := &program.channels[i]
		from := nodes[c.from]
		to := nodes[c.to]
		wait, route := e.waitFor(c.volume, from, to)
		times[c.waiter] += float64(program.Dependency * wait)
		if route == nil {
			continue
		}
		e.useOf(e.lineOutOf(from), program).add(c.bytes, c.from)
		e.useOf(e.lineInto(to), program).add(c.bytes, c.to)
		for _, resource := range route.resources {
			e.useOf(resource, program).add(c.bytes, c.from)
		}
	}

	program.limitingRank = indexOfMax(times)
	longest := times[program.limitingRank]
	if program.dealing != nil {
		// The busiest rank is the limit, although a worker may take longer with its wait for the master.
		longest = program.dealing.addWaitsForMasters(times)
	}
	program.unsharedRate = 1 / longest
	program.rate = program.unsharedRate
	program.limitingResource = noResource
	program.isSettled = false
}

// waitFor returns how long some messages take from one node to another, and their route, or nil within a node.
func (e *evaluator) waitFor(sent volume, from, to int32) (float64, *route) {
	wait := 0.0
	cpus := e.Nodes[to].CPUs
	if extraRanks := e.ranksOn[to] - cpus; extraRanks > 0 {
		wait = sent.messages * e.switchDelay * float64(extraRanks) / float64(cpus)
	}
	if from == to {
		return wait, nil
	}

	route, latency, bandwidth := e.between(from, to)
	wait += float64(sent.messages*latency) + sent.bytes/bandwidth
	return wait, route
}

// indexOfMax takes the first of equal values.
func indexOfMax(values []float64) int {
	index := 0
	for i, value := range values {
		if value > values[index] {
			index = i
		}
	}
	return index
}
