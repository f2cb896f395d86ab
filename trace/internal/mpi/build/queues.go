package build

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// rulesOf states a plan in terms of the graph's jobs. It returns nil if the run keeps its order.
func rulesOf(plan *dealing.Plan, order *orderer) *queueing.Rules {
	if len(plan.Uses) == 0 {
		return nil
	}
	rules := &queueing.Rules{Pools: plan.Pools, Claims: make([]queueing.Claim, order.edges.Sink()-1)}
	claimOf := func(task int32) *queueing.Claim { return &rules.Claims[task-1] } // Jobs are numbered without the source.

	known := needLists{}
	for _, use := range plan.Uses {
		task := order.taskEndingAt(use.Call)
		if use.Use == queueing.Takes {
			task = order.taskAfter(use.Call)
		}
		claim := claimOf(task)
		claim.Needs = known.extend(claim.Needs, queueing.Need{Pool: int32(use.Pool), Use: use.Use, Amount: int(use.Amount)})
		claim.Rank = max(claim.Rank, use.Turn.Rank)
		claim.Tie = max(claim.Tie, use.Turn.Tie)
		claim.Prefers = max(claim.Prefers, use.Prefers)
		claim.Nesting = claim.Nesting.With(use.Nesting)
	}

	for _, call := range plan.Detached {
		task := order.taskAfter(call)
		first, end := order.edges.Into(task)
		hasCause := end-first > 1 // Without one, it would be ready from the start of the run.
		claimOf(task).IsDealt = hasCause
	}
	return rules
}

// taskAfter returns the graph's number for the task that begins with a call's residual.
func (o *orderer) taskAfter(call timeline.Point) int32 {
	call.Call++
	return o.taskEndingAt(call)
}

// needLists lets the many jobs with the same needs share one list.
type needLists map[extension][]queueing.Need

// extension is a shared list, known by its last element, and one more need.
type extension struct {
	list *queueing.Need
	need queueing.Need
}

// extend takes nil, or a list that it has returned.
func (n needLists) extend(list []queueing.Need, need queueing.Need) []queueing.Need {
	key := extension{need: need}
	if len(list) > 0 {
		key.list = &list[len(list)-1]
	}
	if n[key] == nil {
		n[key] = slices.Clip(append(list, need))
	}
	return n[key]
}
