package exact

// The order search is a depth-first branch and bound. A branch appends a ready task to a processor, as early as it can
// start there. Some sequence of such branches gives an optimal schedule.
//
// The same partial schedule is reached in many orders, and many others leave the same future. So a node does not keep
// where the placed tasks are, but only what they mean for the rest (state.go), and each such state is searched once.

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

const (
	// maxRememberedStates keeps each search's table to about 300 MB.
	maxRememberedStates = 1 << 23
	// minImprovement is the share by which a schedule must be shorter to count, so that rounding alone makes none.
	// It is a tenth of core.Tolerance, within which a schedule counts as optimal.
	minImprovement = 1e-10

	nodesBetweenContextChecks = 256
)

type orderSearch struct {
	*core.Problem
	facts
	processors    int       // that are searched
	earliestStart []float64 // by task
	// finished has the hashes of the states below which nothing is left to find. It lasts from turn to turn.
	finished map[uint64]struct{}

	// These are for one turn.
	ctx       context.Context
	nodesLeft int
	toBeat    float64
	deadline  float64  // a schedule must end by then to be better
	found     solution // the best of this turn, if any

	// These describe the way to the node in hand.
	states  []state // by depth
	partial solution

	// These are scratch for canMeetDeadline.
	firstStart []float64 // by task
	opensAt    []float64 // by processor
}

// solution is a schedule as an order of the tasks, and a processor for each.
type solution struct{ order, processorOf []int }

func (s solution) clone() solution {
	return solution{order: slices.Clone(s.order), processorOf: slices.Clone(s.processorOf)}
}

// reversed turns a solution of the reversed problem into one of the problem itself.
func (s solution) reversed() solution {
	s = s.clone()
	slices.Reverse(s.order)
	slices.Reverse(s.processorOf)
	for i, task := range s.order {
		s.order[i] = len(s.order) - 1 - task
	}
	return s
}

func newOrderSearch(p *core.Problem) *orderSearch {
	tasks := p.Tasks()
	s := &orderSearch{
		Problem:       p,
		facts:         newFacts(p),
		processors:    p.Processors(),
		earliestStart: make([]float64, tasks),
		finished:      map[uint64]struct{}{},
		states:        make([]state, tasks+1),
		partial:       solution{order: make([]int, tasks), processorOf: make([]int, tasks)},
		firstStart:    make([]float64, tasks),
	}
	if s.isUniform {
		// More equal processors than tasks are of no use.
		s.processors = min(s.processors, tasks)
	}

	s.opensAt = make([]float64, s.processors)
	for depth := range s.states {
		s.states[depth].starts = make([]float64, tasks*s.processors)
		s.states[depth].processorHashes = make([]uint64, s.processors)
	}
	return s
}

// run looks for schedules of the given tasks that are shorter than a makespan, and reports whether it has seen all.
// If it runs out of nodes, the next turn is soon back at that place, since finished states are remembered.
func (s *orderSearch) run(ctx context.Context, tasks set, makespan float64, nodes int) bool {
	s.beginTurn(ctx, makespan, nodes)
	root := &s.states[0]
	root.unplaced = tasks
	for i := range root.starts {
		root.starts[i] = s.earliestStart[i/s.processors]
	}
	return s.visit(0, 0)
}

func (s *orderSearch) beginTurn(ctx context.Context, makespan float64, nodes int) {
	s.ctx = ctx
	s.nodesLeft = nodes
	s.found = solution{}
	s.mustBeat(makespan)
}

func (s *orderSearch) mustBeat(makespan float64) {
	s.toBeat = makespan
	if s.hasWholeTimes {
		s.deadline = makespan - 1
	} else {
		s.deadline = makespan * (1 - minImprovement)
	}
}

// visit searches below the state at some depth, whose placed tasks end at makespan. It returns false if the turn is over.
func (s *orderSearch) visit(depth int, makespan float64) bool {
	current := &s.states[depth]
	if current.unplaced == 0 {
		s.found = s.partial.clone()
		s.mustBeat(makespan)
		return true
	}

	s.nodesLeft--
	if s.nodesLeft < 0 || s.nodesLeft%nodesBetweenContextChecks == 0 && s.ctx.Err() != nil {
		return false
	}
	if !s.canMeetDeadline(current) {
		return true
	}
	hash := s.hash(current)
	if _, isFinished := s.finished[hash]; isFinished {
		return true
	}

	s.listBranches(current)
	for _, b := range current.branches {
		// The deadline may have moved since the branches were listed.
		start := s.startsOf(current, b.task)[b.processor]
		if s.isTooLate(b.task, b.processor, start) {
			continue
		}

		finish := start + s.Cost(b.task, b.processor)
		s.partial.order[depth] = b.task
		s.partial.processorOf[b.task] = b.processor
		s.place(current, &s.states[depth+1], b, finish)
		if !s.visit(depth+1, max(makespan, finish)) {
			return false
		}

		// If what is placed already fails the new deadline, that says nothing of this state, so it is not remembered.
		if makespan > s.deadline {
			return true
		}
	}

	if len(s.finished) < maxRememberedStates {
		s.finished[hash] = struct{}{}
	}
	return true
}
