package replay

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// A program sets up for 4 s, and then its two threads take twelve jobs of 1 s. Its edges allow 5 s, and the work on its threads 8 s.
// Yet no order beats 10 s, since all jobs lie between the set-up and the end. Such jobs are a phase, and their work is a bound
// for the time between those two tasks.

// phase is the work of a crew, or under a lock, that lies between two tasks in any order.
type phase struct {
	// after is the job that it follows, or queueing.None.
	after int32
	load  load
}

// phases returns those that may be a bound within the limits, by the job that follows them, or under queueing.None.
func (m *queued) phases(limit Shares) map[int32][]phase {
	if !m.system.AreOfProgram() {
		return nil
	}
	g := m.types.Graph()
	rankOf := ranksOfTasks(g, m.system.System)
	var byRank, overAll *spines

	phases := map[int32][]phase{}
	for pool, holders := range m.holdersByPool() {
		if len(holders) == 0 {
			continue
		}
		isInOneRank := !slices.ContainsFunc(holders, func(job int32) bool { return rankOf[job] != rankOf[holders[0]] })
		if isInOneRank && byRank == nil {
			byRank = m.newSpines(rankOf)
		}
		if !isInOneRank && overAll == nil {
			overAll = m.newSpines(make([]int32, len(rankOf)))
		}

		along := overAll
		if isInOneRank {
			along = byRank
		}
		m.addPhasesOf(m.system.Pools[pool], holders, along, limit, phases)
	}
	return phases
}

// holdersByPool lists the tasks that run on a unit of each crew or lock: from one that takes, along its processor, to one that gives.
func (m *queued) holdersByPool() [][]int32 {
	g := m.types.Graph()
	holders := make([][]int32, len(m.system.Pools))
	heldOn := make([][]int32, len(g.Processors())) // by processor: the pools
	for task := range g.Tasks() {
		if g.Processor(task) == taskgraph.None {
			continue
		}
		held := &heldOn[g.Processor(task)]
		claim := &m.system.Claims[task]
		if claim.IsDealt { // Nothing keeps it behind the task that took those units.
			*held = (*held)[:0]
		}

		for _, need := range claim.Needs {
			kind := m.system.Pools[need.Pool].Kind
			if need.Use == queueing.Takes && (kind.IsCrew() || kind == queueing.Lock) && !slices.Contains(*held, need.Pool) {
				*held = append(*held, need.Pool)
			}
		}
		for _, pool := range *held {
			holders[pool] = append(holders[pool], int32(task))
		}
		for _, need := range claim.Needs {
			if need.Use == queueing.Gives {
				*held = slices.DeleteFunc(*held, func(pool int32) bool { return pool == need.Pool })
			}
		}
	}
	return holders
}

// addPhasesOf joins the holders of a pool that may run beside the same part of their spine.
func (m *queued) addPhasesOf(pool queueing.Pool, holders []int32, along *spines, limit Shares, phases map[int32][]phase) {
	spine := along.chains[along.familyOf[holders[0]]]
	units := float64(max(pool.Size+len(pool.Workers), 1))
	holders = slices.DeleteFunc(holders, func(job int32) bool { return along.first[job] > along.last[job] })
	slices.SortStableFunc(holders, func(a, b int32) int { return cmp.Compare(along.first[a], along.first[b]) })

	for len(holders) > 0 {
		first := along.first[holders[0]]
		last := first
		work := load{}
		for ; len(holders) > 0 && along.first[holders[0]] <= last; holders = holders[1:] {
			last = max(last, along.last[holders[0]])
			for k, time := range m.heldWork(holders[0]) {
				work[k] += time / units
			}
		}

		// Work that is shorter than the spine at its limits can never be the bound.
		if work.total() > m.lengthOf(spine[first:last+1], limit) {
			next := jobAt(spine, last+1)
			phases[next] = append(phases[next], phase{after: jobAt(spine, first-1), load: work})
		}
	}
}

func (m *queued) lengthOf(chain []int32, x Shares) (length float64) {
	for _, job := range chain {
		length += taskgraph.Path{Times: m.workOf(job)}.Length(x)
	}
	return length
}

// jobAt returns queueing.None beyond either end.
func jobAt(chain []int32, position int32) int32 {
	if position < 0 || int(position) >= len(chain) {
		return queueing.None
	}
	return chain[position]
}

// ranksOfTasks returns the processor of each task's rank. A task without a processor goes with the first that it waits for.
func ranksOfTasks(g *taskgraph.Graph, system *queueing.System) []int32 {
	locations := graph.Of(g).Locations
	rankOf := make([]int32, g.Len()+1)
	for task := range g.Tasks() {
		processor := g.Processor(task)
		switch {
		case processor == taskgraph.None:
			for edge := range system.EdgesInto(int32(task)) {
				if int(edge.From) < len(rankOf) {
					rankOf[task] = rankOf[edge.From]
				}
				break
			}
		case locations[processor].HasParent():
			rankOf[task] = int32(locations[processor].Parent)
		default:
			rankOf[task] = int32(processor)
		}
	}
	return rankOf
}
