package exact

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// facts hold for every schedule.
type facts struct {
	isUniform, isWhole bool
	perVolume          float64   // on the fastest link
	least              []float64 // by task: its time on its fastest processor
	after              []float64 // what must pass after its finish
	afterIfLast        []float64 // the same if it is the last on its processor, so that its successors run elsewhere
	byAfterIfLast      []int
	preds              []uint64
	outranks           []uint64 // the tasks whose successors are all its own too, over edges no heavier
}

func newFacts(p *core.Problem) facts {
	minima, n := p.Minima(), p.Tasks()
	f := facts{
		isUniform: p.IsUniform(), isWhole: p.HasWholeTimes(), least: minima.Cost, perVolume: minima.PerVolume,
		after: make([]float64, n), afterIfLast: make([]float64, n), preds: make([]uint64, n), outranks: make([]uint64, n),
	}
	for task, succs := range p.Succs {
		f.byAfterIfLast = append(f.byAfterIfLast, task)
		for _, edge := range succs {
			f.preds[edge.Task] |= 1 << task
		}
		for other, others := range p.Succs {
			if !slices.ContainsFunc(others, func(theirs core.Edge) bool {
				return !slices.ContainsFunc(succs, func(own core.Edge) bool { return own.Task == theirs.Task && own.Volume >= theirs.Volume })
			}) {
				f.outranks[task] |= 1 << other
			}
		}
	}
	f.spreadTails(p)
	return f
}

// spreadTails passes what is known to follow each task on to those before it.
func (f facts) spreadTails(p *core.Problem) {
	tails := make([]float64, p.Tasks())
	for task := range tails {
		tails[task] = f.least[task] + f.after[task]
	}
	p.RaiseTails(tails)
	for task, succs := range p.Succs {
		f.after[task] = max(f.after[task], tails[task]-f.least[task])
		for _, edge := range succs {
			f.afterIfLast[task] = max(f.afterIfLast[task], f.after[task], p.Latency+edge.Volume*f.perVolume+tails[edge.Task])
		}
	}
	slices.SortFunc(f.byAfterIfLast, func(a, b int) int { return cmp.Compare(f.afterIfLast[a], f.afterIfLast[b]) })
}

// canMeetDeadline checks every chain of tasks, and the room that the processors have left.
// On the way it raises each start to what its predecessors allow, and rules out those that are too late,
// which makes more states alike.
func (t *tree) canMeetDeadline(l *level) bool {
	never := math.Inf(1)
	opens := t.opens
	for p := range opens {
		opens[p] = never
	}
	work := 0.0
	for left := l.left; left != 0; left &= left - 1 {
		task := bits.TrailingZeros64(left)
		row := t.row(l, task)
		for _, edge := range t.Preds[task] {
			if l.left>>edge.Task&1 == 0 {
				continue
			}
			cost := t.least[edge.Task]
			remote := t.heads[edge.Task] + cost + t.Latency + edge.Volume*t.perVolume
			for p, start := range t.row(l, edge.Task) {
				if start += cost; start > remote {
					start = remote
				}
				if start > row[p] {
					row[p] = start
				}
			}
		}
		head, latest := never, t.deadline-t.after[task]-t.least[task]
		for p, start := range row {
			if start > latest {
				row[p] = never
				continue
			}
			if start < head {
				head = start
			}
			if start < opens[p] {
				opens[p] = start
			}
		}
		if t.heads[task], work = head, work+t.least[task]; head == never {
			return false
		}
	}
	// Each processor in use has a last task of its own. Pairing the earliest with the least gives the most room.
	slices.Sort(opens)
	room := 0.0
	for _, task := range t.byAfterIfLast {
		if l.left>>task&1 == 1 {
			if room, opens = room+max(0, t.deadline-t.afterIfLast[task]-opens[0]), opens[1:]; len(opens) == 0 {
				break
			}
		}
	}
	return room >= work
}

// worthTrying returns the ready tasks of which some goes next in an optimal schedule.
//
// A task that can start no later than any other on each processor, and outranks them all, loses nothing by going first:
// those that it delays still end before it would have. Of tasks that are interchangeable, the first will do.
func (t *tree) worthTrying(l *level) uint64 {
	var ready uint64
	for left := l.left; left != 0; left &= left - 1 {
		if task := bits.TrailingZeros64(left); t.preds[task]&l.left == 0 {
			ready |= 1 << task
		}
	}
	worth := ready
	for tasks := ready; tasks != 0; tasks &= tasks - 1 {
		task := bits.TrailingZeros64(tasks)
		if ready&^t.outranks[task] == 0 && t.startsFirst(l, task, ready) {
			return 1 << task
		}
		for twins := t.outranks[task] & tasks &^ (1 << task); twins != 0 && t.isUniform; twins &= twins - 1 {
			twin := bits.TrailingZeros64(twins)
			if t.least[twin] == t.least[task] && t.outranks[twin]>>task&1 == 1 && slices.Equal(t.row(l, task), t.row(l, twin)) {
				worth &^= 1 << twin
			}
		}
	}
	return worth
}

func (t *tree) startsFirst(l *level, task int, among uint64) bool {
	own := t.row(l, task)
	for ; among != 0; among &= among - 1 {
		for p, start := range t.row(l, bits.TrailingZeros64(among)) {
			if start < own[p] && !math.IsInf(own[p], 1) {
				return false
			}
		}
	}
	return true
}
