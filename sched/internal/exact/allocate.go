package exact

import (
	"context"
	"math"
	"math/bits"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// allocator is another search, for equal processors: it chooses each task's processor first, and an order only then.
// That settles early which edges cost time and how full each processor is, which decides graphs with heavy edges or wide forks.
type allocator struct {
	*tree                   // orders a full allocation
	forward      *tree      // knows the tails and earliest starts
	allowed      [][]uint64 // by depth and task: a set of processors
	heads, tails []float64  // by task and processor: the time before its start, and after its finish
	arrivals     []arrival
	members      []int
}

func newAllocator(forward *tree) *allocator {
	n := forward.Tasks()
	a := &allocator{
		tree: newTree(forward.Problem), forward: forward, allowed: make([][]uint64, n+1),
		heads: make([]float64, n*forward.processors), tails: make([]float64, n*forward.processors),
	}
	for depth := range a.allowed {
		a.allowed[depth] = make([]uint64, n)
	}
	return a
}

// search is as the tree's, but starts afresh each turn.
func (a *allocator) search(ctx context.Context, makespan float64, nodes int) bool {
	a.ctx, a.nodesLeft, a.bestOrder = ctx, nodes, nil
	a.beat(makespan)
	for task := range a.allowed[0] {
		a.allowed[0][task] = math.MaxUint64 >> (64 - a.processors)
	}
	return a.allocate(0, 0)
}

// allocate goes on from a depth at which the processors below used have tasks.
func (a *allocator) allocate(depth, used int) bool {
	const nodeCost = 4 // in nodes of the tree
	if a.nodesLeft -= nodeCost; a.nodesLeft < 0 || a.ctx.Err() != nil {
		return false
	}
	allowed := a.allowed[depth]
	if !a.narrow(allowed) {
		return true
	}
	offered := uint64(math.MaxUint64) >> (64 - min(used+1, a.processors)) // one empty processor stands for all
	task, hardest := -1, 0.0
	for candidate, set := range allowed {
		if set&(set-1) == 0 {
			continue
		}
		if hardness := a.weight(candidate) / float64(bits.OnesCount64(set&offered)); task < 0 || hardness > hardest {
			task, hardest = candidate, hardness
		}
	}
	if task < 0 {
		return a.orderAllocation(allowed)
	}
	for set := allowed[task] & offered; set != 0; set &= set - 1 {
		p := bits.TrailingZeros64(set)
		copy(a.allowed[depth+1], allowed)
		if a.allowed[depth+1][task] = 1 << p; !a.allocate(depth+1, max(used, p+1)) {
			return false
		}
	}
	return true
}

// weight is how much a task's place decides: its own time, and its edges'.
func (a *allocator) weight(task int) float64 {
	weight := a.least[task]
	for _, edges := range [...][]core.Edge{a.Preds[task], a.Succs[task]} {
		for _, edge := range edges {
			weight += a.Latency + edge.Volume*a.perVolume
		}
	}
	return weight
}

func (a *allocator) orderAllocation(allowed []uint64) bool {
	root := &a.levels[0]
	root.left = math.MaxUint64 >> (64 - len(allowed))
	for task, set := range allowed {
		p, row := bits.TrailingZeros64(set), a.row(root, task)
		for q := range row {
			row[q] = math.Inf(1)
		}
		row[p], a.after[task], a.afterIfLast[task] = a.heads[task*a.processors+p], a.tails[task*a.processors+p], 0
	}
	clear(a.searched)
	return a.visit(0, 0)
}

// narrow takes from each task the processors on which it cannot meet the deadline, and reports whether any schedule still can.
func (a *allocator) narrow(allowed []uint64) bool {
	for isChanged := true; isChanged; {
		isChanged = false
		for task := range allowed {
			a.reach(a.heads, task, a.Preds[task], allowed[task], a.forward.earliest[task])
		}
		for task := len(allowed) - 1; task >= 0; task-- {
			a.reach(a.tails, task, a.Succs[task], allowed[task], a.forward.after[task])
		}
		room, work := 0.0, 0.0
		for p := range a.processors {
			spare, removed := a.narrowProcessor(allowed, p)
			if room, isChanged = room+spare, isChanged || removed; spare < 0 {
				return false
			}
		}
		for task, set := range allowed {
			if work += a.least[task]; set == 0 {
				return false
			}
		}
		if room < work*(1-1e-12) { // the two sums round differently
			return false
		}
	}
	return true
}

// arrival is when a neighbour's part can be over: if it runs elsewhere, and if it runs here, from when and for how long.
type arrival struct{ remote, begin, length float64 }

// reach sets a task's heads from its predecessors', or its tails from its successors'.
// The neighbours whose edges would take longest run on its own processor, one by one, as far as that helps.
func (a *allocator) reach(times []float64, task int, edges []core.Edge, allowed uint64, atLeast float64) {
	row := times[task*a.processors:][:a.processors]
	for p := range row {
		if row[p] = math.Inf(1); allowed>>p&1 == 0 {
			continue
		}
		a.arrivals = a.arrivals[:0]
		for _, edge := range edges {
			other, elsewhere := times[edge.Task*a.processors:][:a.processors], math.Inf(1)
			for q, time := range other {
				if q != p && time < elsewhere {
					elsewhere = time
				}
			}
			next := arrival{elsewhere + a.least[edge.Task] + a.Latency + edge.Volume*a.perVolume, other[p], a.least[edge.Task]}
			at := len(a.arrivals)
			for a.arrivals = append(a.arrivals, next); at > 0 && a.arrivals[at-1].remote < next.remote; at-- {
				a.arrivals[at] = a.arrivals[at-1]
			}
			a.arrivals[at] = next
		}
		local, first, sum := 0.0, math.Inf(1), 0.0
		for _, next := range a.arrivals {
			row[p] = min(row[p], max(local, next.remote))
			first, sum = min(first, next.begin), sum+next.length
			if local = max(local, first+sum, next.begin+next.length); local >= row[p] {
				break
			}
		}
		row[p] = max(atLeast, min(row[p], local))
	}
}

// narrowProcessor checks the tasks that must run on p, and takes p from those that do not fit beside them.
// It returns the most work that p can do, or less than 0 if it is overfull.
func (a *allocator) narrowProcessor(allowed []uint64, p int) (room float64, removed bool) {
	head := func(task int) float64 { return a.heads[task*a.processors+p] }
	tail := func(task int) float64 { return a.tails[task*a.processors+p] }
	members := a.members[:0]
	load, firstHead, lastTail := 0.0, math.Inf(1), math.Inf(1)
	for task, set := range allowed {
		if set == 1<<p {
			at := len(members)
			for members = append(members, task); at > 0 && tail(members[at-1]) < tail(task); at-- {
				members[at] = members[at-1]
			}
			members[at], load, firstHead, lastTail = task, load+a.least[task], min(firstHead, head(task)), min(lastTail, tail(task))
		}
	}
	a.members = members
	for _, from := range members { // all that begin no sooner than this one, down to each length of tail
		end := head(from)
		for _, task := range members {
			if head(task) >= head(from) {
				if end += a.least[task]; end+tail(task) > a.deadline {
					return -1, false
				}
			}
		}
	}
	openFrom, openUntil, offered := firstHead, lastTail, load
	for task, set := range allowed {
		if set>>p&1 == 0 || set == 1<<p {
			continue
		}
		if a.least[task]+max(head(task)+tail(task), min(firstHead, head(task))+load+min(lastTail, tail(task))) > a.deadline {
			allowed[task], removed = set&^(1<<p), true
		} else {
			openFrom, openUntil, offered = min(openFrom, head(task)), min(openUntil, tail(task)), offered+a.least[task]
		}
	}
	return max(0, min(offered, a.deadline-openFrom-openUntil)), removed
}
