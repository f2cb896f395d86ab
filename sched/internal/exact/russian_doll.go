package exact

import (
	"context"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// russianDollBounds raises a search's tails by solving smaller problems first. The idea is known from constraint
// optimisation as Russian doll search.
//
// A task's doll is that task with all its descendants. From the task's start, the run takes at least as long as the best
// schedule of its doll alone. The dolls are solved from the last task to the first. In trees and series-parallel graphs
// they nest, so each bound makes the next doll easy.
type russianDollBounds struct {
	search *orderSearch // shares the facts that are raised, and has a table of its own
	dolls  []set        // by task

	task     int     // whose doll is being solved; those after it are done
	shortest float64 // of that doll's schedules so far
}

// minDollSize leaves out a task with one descendant, whose tail is exact already.
const minDollSize = 3

func newRussianDollBounds(whole *orderSearch) *russianDollBounds {
	r := &russianDollBounds{
		search:   newOrderSearch(whole.Problem),
		dolls:    make([]set, whole.Tasks()),
		task:     whole.Tasks() - 1,
		shortest: core.Infinite,
	}
	r.search.facts = whole.facts

	for task := whole.Tasks() - 1; task >= 0; task-- {
		r.dolls[task] = only(task)
		for _, edge := range whole.Succs[task] {
			r.dolls[task] |= r.dolls[edge.Task]
		}
	}
	return r
}

// tighten solves dolls until it has used up its nodes, and the next call goes on from there.
// The makespan is that of some whole schedule, which no doll needs to exceed.
func (r *russianDollBounds) tighten(ctx context.Context, makespan float64, nodes int) {
	s := r.search
	for ; r.task >= 0; r.task-- {
		doll := r.dolls[r.task]
		if doll.size() >= minDollSize && doll.size() < s.Tasks() {
			isSolved := s.run(ctx, doll, min(r.shortest, makespan), nodes)
			r.shortest = s.toBeat
			nodes = s.nodesLeft
			if !isSolved {
				return
			}

			s.after[r.task] = max(s.after[r.task], r.shortest-s.maxCost(r.task))
			r.shortest = core.Infinite
			// What could not meet this doll's deadline may well meet the next one's.
			s.finished = map[uint64]struct{}{}
		}
		s.propagateTails(s.Problem)
	}
}

func (s *orderSearch) maxCost(task int) (longest float64) {
	for processor := range s.processors {
		longest = max(longest, s.Cost(task, processor))
	}
	return longest
}
