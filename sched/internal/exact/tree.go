package exact

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// mostRemembered keeps each direction's table of searched states to about 300 MB.
const mostRemembered = 1 << 23

// tree is the search in one direction.
type tree struct {
	*core.Problem
	facts
	processors int       // of which more than one for each task are of no use if all are alike
	earliest   []float64 // by task: a time before which it cannot start
	levels     []level
	searched   map[uint64]struct{}

	ctx       context.Context
	nodesLeft int
	toBeat    float64
	deadline  float64 // a schedule must end by then to be better

	order, placedOn           []int
	bestOrder, bestProcessors []int
	heads, opens              []float64 // scratch
}

// level is a partial schedule.
type level struct {
	left       uint64    // the tasks still to place
	starts     []float64 // by task and processor: how early it could start, by what is placed
	signatures []uint64  // by processor
	branches   []branch
}

type branch struct {
	task, processor int
	rank            float64
}

func newTree(p *core.Problem) *tree {
	n := p.Tasks()
	t := &tree{
		Problem: p, facts: newFacts(p), processors: p.Processors(), levels: make([]level, n+1), searched: map[uint64]struct{}{},
		order: make([]int, n), placedOn: make([]int, n), heads: make([]float64, n),
	}
	if t.isUniform {
		t.processors = min(t.processors, n)
	}
	for i := range t.levels {
		t.levels[i] = level{starts: make([]float64, n*t.processors), signatures: make([]uint64, t.processors)}
	}
	t.opens, t.earliest = make([]float64, t.processors), make([]float64, n)
	return t
}

func (t *tree) beat(makespan float64) {
	t.toBeat = makespan
	if t.deadline = makespan * (1 - 1e-10); t.isWhole {
		t.deadline = makespan - 1
	}
}

// search looks for a schedule of the given tasks that is shorter than the makespan, and reports whether it has seen all. Another turn goes on quickly,
// since finished states are remembered.
func (t *tree) search(ctx context.Context, tasks uint64, makespan float64, nodes int) bool {
	t.levels[0].left = tasks
	for i := range t.levels[0].starts {
		t.levels[0].starts[i] = t.earliest[i/t.processors]
	}
	t.ctx, t.nodesLeft, t.bestOrder = ctx, nodes, nil
	t.beat(makespan)
	return t.visit(0, 0)
}

func (t *tree) row(l *level, task int) []float64 { return l.starts[task*t.processors:][:t.processors] }

func (t *tree) visit(depth int, makespan float64) bool {
	l := &t.levels[depth]
	if l.left == 0 {
		t.bestOrder, t.bestProcessors = slices.Clone(t.order), slices.Clone(t.placedOn)
		t.beat(makespan)
		return true
	}
	if t.nodesLeft--; t.nodesLeft < 0 || t.nodesLeft%256 == 0 && t.ctx.Err() != nil {
		return false
	}
	if !t.canMeetDeadline(l) {
		return true
	}
	key := t.sign(l)
	if _, known := t.searched[key]; known {
		return true
	}
	t.listBranches(l)
	for _, b := range l.branches {
		start := t.row(l, b.task)[b.processor]
		if t.isTooLate(b.task, b.processor, start) {
			continue
		}
		finish := start + t.Cost(b.task, b.processor)
		t.order[depth], t.placedOn[b.task] = b.task, b.processor
		t.place(l, &t.levels[depth+1], b, finish)
		if !t.visit(depth+1, max(makespan, finish)) {
			return false
		}
		if makespan > t.deadline { // what is placed already fails the new deadline, which says nothing of this state
			return true
		}
	}
	if len(t.searched) < mostRemembered {
		t.searched[key] = struct{}{}
	}
	return true
}

func (t *tree) isTooLate(task, processor int, start float64) bool {
	return start+t.Cost(task, processor)+t.after[task] > t.deadline
}

func (t *tree) place(from, to *level, b branch, finish float64) {
	to.left = from.left &^ (1 << b.task)
	copy(to.starts, from.starts)
	for left := to.left; left != 0; left &= left - 1 {
		if start := &to.starts[bits.TrailingZeros64(left)*t.processors+b.processor]; finish > *start {
			*start = finish
		}
	}
	for _, edge := range t.Succs[b.task] {
		row := t.row(to, edge.Task)
		for p := range row {
			if ready := finish + t.Transfer(edge.Volume, b.processor, p); ready > row[p] {
				row[p] = ready
			}
		}
	}
}

func mix(x uint64) uint64 {
	high, low := bits.Mul64(x^0x9E3779B97F4A7C15, 0xD1342543DE82EF95)
	return high ^ low
}

// sign hashes the state, whatever the order of processors that are alike.
// Two states of ten million share a hash about once in 300,000 searches, and that seldom hides the only better schedule.
func (t *tree) sign(l *level) uint64 {
	for p := range l.signatures {
		if l.signatures[p] = 0; !t.isUniform {
			l.signatures[p] = uint64(p)
		}
	}
	for left := l.left; left != 0; left &= left - 1 {
		for p, start := range t.row(l, bits.TrailingZeros64(left)) {
			l.signatures[p] = mix(l.signatures[p] + math.Float64bits(start))
		}
	}
	key := mix(l.left)
	for _, signature := range l.signatures {
		key += mix(signature)
	}
	return key
}

func (t *tree) listBranches(l *level) {
	l.branches = l.branches[:0]
	for tasks := t.worthTrying(l); tasks != 0; tasks &= tasks - 1 {
		task := bits.TrailingZeros64(tasks)
		for p, start := range t.row(l, task) {
			if !t.isTooLate(task, p, start) && !slices.Contains(l.signatures[:p], l.signatures[p]) {
				l.branches = append(l.branches, branch{task, p, start - t.least[task] - t.after[task]})
			}
		}
	}
	slices.SortStableFunc(l.branches, func(a, b branch) int { return cmp.Compare(a.rank, b.rank) })
}
