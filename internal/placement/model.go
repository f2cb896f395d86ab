package placement

import (
	"math"
	"slices"
)

// Limit is one of the thesis's four.
type Limit string

// The limits on a program's pace.
const (
	ByCPU     Limit = "cpu"     // the share that it gets of a node's CPUs
	ByNode    Limit = "node"    // of a node's line
	ByNetwork Limit = "network" // of a hub or a line between hubs
	ByBalance Limit = "balance" // a rank's own computing, waiting for messages, and task switches
)

// use is what one program asks of one resource for a run: in all, and most for one task or channel, with whose that is.
type use struct {
	sum, most float64
	rank      int32
}

func (u *use) add(amount float64, rank int32) {
	if u.sum += amount; amount > u.most {
		u.most, u.rank = amount, rank
	}
}

// pace is how a program runs.
type pace struct {
	rate, best float64 // runs a second: as it is, and with nothing shared
	rank       int32   // that limits it
	resource   int     // or -1 for that rank's balance
	isSettled  bool
	migrations int
}

// evaluator works out the measure of placements. It is for one goroutine.
type evaluator struct {
	*Problem
	uses    []use // by resource, and within that by program
	paces   []pace
	time    []float64 // by rank, for a run by itself
	ranksOn []int32   // by node
	shared  []int     // the resources that are asked for more than they have
}

func (p *Problem) newEvaluator() *evaluator {
	return &evaluator{
		Problem: p, uses: make([]use, len(p.capacity)*len(p.Programs)), paces: make([]pace, len(p.Programs)),
		time: make([]float64, p.Ranks()), ranksOn: make([]int32, len(p.Nodes)),
	}
}

func (e *evaluator) usesOf(resource int) []use {
	return e.uses[resource*len(e.paces):][:len(e.paces)]
}

// work is the measure of a placement: the sum over the programs.
func (e *evaluator) work(placement Placement) (work float64) {
	clear(e.uses)
	clear(e.ranksOn)
	for _, node := range placement {
		e.ranksOn[node]++
	}
	first := 0
	for i := range e.Programs {
		e.demand(i, int32(first), placement)
		first += len(e.Programs[i].Loads)
	}
	e.share()
	for i, pace := range e.paces {
		work += e.workOf(i, pace.rate, pace.migrations)
	}
	if e.Exclusive {
		const penalty = 1e9
		work /= 1 + penalty*float64(e.excess())
	}
	return work
}

// excess is how many ranks the nodes of the latest placement have beyond their CPUs.
func (e *evaluator) excess() (count int) {
	for node, ranks := range e.ranksOn {
		count += max(0, int(ranks)-e.Nodes[node].CPUs)
	}
	return count
}

// demand adds up what a program asks of each resource, and finds the pace that its ranks' balance allows.
func (e *evaluator) demand(index int, first int32, placement Placement) {
	program, pace, programs := &e.Programs[index], &e.paces[index], len(e.paces)
	nodes, time := placement[first:][:len(program.Loads)], e.time[first:][:len(program.Loads)]
	pace.migrations = 0
	for rank, load := range program.Loads {
		node := nodes[rank]
		time[rank] = load / e.Nodes[node].Speed
		e.uses[int(node)*programs+index].add(load, first+int32(rank))
		if e.Current != nil && e.Current[int(first)+rank] != node {
			pace.migrations++
		}
	}
	for i := range program.Traffic {
		t := &program.Traffic[i]
		from, to, messages, waiting := nodes[t.From], nodes[t.To], float64(t.Messages), 0.0
		if extra := int(e.ranksOn[to]) - e.Nodes[to].CPUs; extra > 0 {
			waiting = messages * e.switchDelay * float64(extra) / float64(e.Nodes[to].CPUs)
		}
		if from != to {
			route, latency, narrowest := e.between(from, to)
			waiting += float64(messages*latency) + t.Bytes/narrowest
			e.uses[e.outOf(from)*programs+index].add(t.Bytes, first+int32(t.From))
			e.uses[e.into(to)*programs+index].add(t.Bytes, first+int32(t.To))
			for _, resource := range route.resources {
				e.uses[int(resource)*programs+index].add(t.Bytes, first+int32(t.From))
			}
		}
		time[t.To] += float64(program.Dependency * waiting)
	}
	slowest := 0
	for rank := range time {
		if time[rank] > time[slowest] {
			slowest = rank
		}
	}
	pace.best, pace.rank, pace.resource, pace.isSettled = 1/time[slowest], first+int32(slowest), -1, false
	pace.rate = pace.best
}

func (e *evaluator) inUse(resource int) (sum float64) {
	for i, u := range e.usesOf(resource) {
		sum += float64(u.sum * e.paces[i].rate)
	}
	return sum
}

// share settles one program after another, first the one that is held back most. What it leaves goes to the others.
func (e *evaluator) share() {
	e.shared = e.shared[:0]
	for resource, capacity := range e.capacity {
		if e.inUse(resource) > capacity {
			e.shared = append(e.shared, resource)
		}
	}
	for len(e.shared) > 0 {
		worst, worstShare, worstResource, worstRate := -1, 1.0, 0, 0.0
		for _, resource := range e.shared {
			slice := e.slice(resource)
			for i, u := range e.usesOf(resource) {
				if pace := &e.paces[i]; !pace.isSettled && slice < worstShare*u.most*pace.best {
					worst, worstShare, worstResource, worstRate = i, slice/(u.most*pace.best), resource, slice/u.most
				}
			}
		}
		if worst < 0 {
			return
		}
		pace := &e.paces[worst]
		pace.rate, pace.isSettled, pace.resource, pace.rank = worstRate, true, worstResource, e.usesOf(worstResource)[worst].rank
		e.shared = slices.DeleteFunc(e.shared, func(resource int) bool { return e.inUse(resource) <= e.capacity[resource]*(1+1e-12) })
	}
}

// slice is the most that one task or channel gets of a resource. All get the same unless they need less, as those do that
// wait for a heavier one of their own program.
func (e *evaluator) slice(resource int) float64 {
	for slice := 0.0; ; {
		left, takers := e.capacity[resource], 0.0
		for i, u := range e.usesOf(resource) {
			if pace := &e.paces[i]; pace.isSettled || u.most*pace.rate <= slice {
				left -= float64(u.sum * pace.rate)
			} else {
				takers += u.sum / u.most
			}
		}
		if takers == 0 {
			return math.Inf(1)
		} else if left/takers <= slice {
			return slice
		}
		slice = left / takers
	}
}

// Outcome is how the programs run in a placement.
type Outcome struct {
	Placement Placement
	Work      float64
	Programs  []ProgramOutcome
	// Excess is how many ranks there are beyond their nodes' CPUs.
	Excess int
}

// ProgramOutcome is how one runs. Rank is the one that limits it.
type ProgramOutcome struct {
	Time       float64 // of one run
	Limit      Limit
	Rank       int
	Migrations int
}

// Evaluate applies the model.
func (p *Problem) Evaluate(placement Placement) Outcome {
	unpenalised := *p
	unpenalised.Exclusive = false
	e := unpenalised.newEvaluator()
	outcome, first := Outcome{Placement: placement, Work: e.work(placement), Excess: e.excess()}, 0
	for i, pace := range e.paces {
		limit := ByNetwork
		switch {
		case pace.resource < 0:
			limit = ByBalance
		case pace.resource < len(p.Nodes):
			limit = ByCPU
		case pace.resource < 3*len(p.Nodes):
			limit = ByNode
		}
		outcome.Programs = append(outcome.Programs, ProgramOutcome{1 / pace.rate, limit, int(pace.rank) - first, pace.migrations})
		first += len(p.Programs[i].Loads)
	}
	return outcome
}
